"""From versioned ops of any version to today's. The input comes from a file, and may lie."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from portable import ir
from portable.errors import Lines, PortableError
from portable.ir.columns import listed_once
from portable.versions import CURRENT, RELEASE, Version
from portable.vhlo import history, op_attributes, steps
from portable.vhlo.forms import Fields, Versioned
from portable.vhlo.values import Raised

# What a later version may allow. Damage and limits mean the same in every version.
_CONSTRAINTS = ("constraint", "invalid-attribute", "invalid-type", "structure")


def upgrade(versioned: Versioned, producer: str) -> ir.Tables:
    """Give today's ops, which are not yet verified."""
    lacking = dict.fromkeys(unknown_ops([fields[0] for fields in versioned.forms]))
    raised = Raised(lacking)
    heads: dict[tuple[str, ir.DictAttr], tuple[str, ir.DictAttr]] = {}
    forms: list[Fields] = []
    try:
        for fields in versioned.forms:
            key = fields[:2]
            head = heads.get(key)
            if head is None:
                head = heads[key] = _head(*key, raised)
            forms.append(head + fields[2:])
    except PortableError:
        if not lacking:
            raise
    if lacking:
        raise newer_artifact(lacking, producer)
    return _end_functions(Versioned(forms, versioned.columns).tables())


def unknown_ops(names: Iterable[str]) -> list[str]:
    """Name, for a message, the versioned ops that only a later release has."""
    unknown = []
    for name in dict.fromkeys(names):
        if name.startswith("vhlo.") and name not in history.OPS:
            op = history.unversioned(name)
            unknown.append(f"a later version of {op}" if op in history.LINEAGES else f"the op {op}")
    return unknown


def newer_artifact(lacking: Iterable[str], producer: str) -> PortableError:
    lines = [f"this file, written by {producer or 'an unknown producer'}, uses:", *lacking]
    return _too_new(lines)


@contextmanager
def written_for(target: Version | None, producer: str) -> Iterator[None]:
    """Read or verify a program in here. If its target is beyond ours, a constraint that it breaks
    may have been relaxed since, so it is called newer and not invalid."""
    try:
        yield
    except PortableError as error:
        if target is None or target.opset <= CURRENT or error.code not in _CONSTRAINTS:
            raise
        writer = producer or "an unknown producer"
        heading = (
            f"this file, written by {writer} for StableHLO {target}, "
            f"does something that StableHLO {CURRENT} does not allow:"
        )
        raise _too_new([heading, error.reason], error.where) from None


def _too_new(lines: list[str], where: str = "") -> PortableError:
    hint = (
        f"This is stablehlo-portable {RELEASE}, which knows StableHLO up to {CURRENT}. "
        f"Upgrade it, or have the file written again for target {CURRENT} or lower."
    )
    return PortableError("newer-artifact", Lines(lines, "  "), where, hint)


def _head(name: str, attributes: ir.DictAttr, raised: Raised) -> tuple[str, ir.DictAttr]:
    version = history.OPS.get(name)
    if version is None:
        return name, ir.DictAttr({key: raised[value] for key, value in attributes.items()})
    steps.check_complete(version, attributes.entries)
    newest, given = steps.step(version, attributes.entries, CURRENT)
    return newest.op, op_attributes.raise_(newest, given, raised)


def _end_functions(tables: ir.Tables) -> ir.Tables:
    """There is one versioned return. Where it ends a function, it is `func.return`."""
    forms, op_forms = list(tables.forms), list(tables.columns.op_forms)
    added: dict[int, int] = {}
    for owner, last, _, _ in tables.regions:
        if last != ir.NO_OP and forms[op_forms[owner]].name == "func.func":
            if (index := op_forms[last]) not in added and forms[index].name == "stablehlo.return":
                added[index] = len(forms)
                forms.append(forms[index].replace("func.return"))
            op_forms[last] = added.get(index, index)
    used, columns = listed_once(forms, tables.columns._replace(op_forms=op_forms))
    return ir.Tables(used, columns, tables.regions)

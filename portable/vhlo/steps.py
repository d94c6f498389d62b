"""Conversions between adjacent versions of an op. Both directions follow from the history."""

from __future__ import annotations

import functools

from portable import ir
from portable.errors import PortableError
from portable.versions import MINIMUM, Version
from portable.vhlo import history
from portable.vhlo.defaults import DEFAULTS, Attributes
from portable.vhlo.history import OpVersion
from portable.vhlo.needs import Need
from portable.vhlo.op_attributes import todays_name, without_defaults
from portable.vhlo.relaxations import RULES

_RELAXED: dict[str, list[tuple[Version, str]]] = {}
for _rule, (_since, _ops) in history.RELAXATIONS.items():
    for _op in _ops:
        _RELAXED.setdefault(_op, []).append((_since, _rule))


def attribute_needs(version: OpVersion, attributes: Attributes) -> list[Need]:
    """What keeps an op from the oldest target, whatever its operands and results are."""
    op, first = version.op, history.LINEAGES[version.op][0].since
    needs = [Need("op", op, first)] if first > MINIMUM else []
    if version.since > first:
        for name in without_defaults(version, attributes):
            if (declared := version.attributes.get(name)) and declared.since > first:
                needs.append(Need("attribute", f"{todays_name(op, name)} in {op}", declared.since))
    return needs


@functools.cache
def depends_on_signature(op: str) -> bool:
    """Whether `signature_needs` can find anything."""
    lineage = history.LINEAGES[op]
    return op in _RELAXED or len({(v.operands, v.results, v.regions) for v in lineage}) > 1


def signature_needs(op: str, form: ir.Form, attributes: Attributes) -> list[Need]:
    needs = []
    for older in history.LINEAGES[op]:
        if older.until and (misfit := _misfit(older, form)):
            needs.append(Need("use", f"{op} with {misfit}", older.until))
    for since, rule in _RELAXED.get(op, ()):
        description, relies_on = RULES[rule]
        if relies_on(form, attributes):
            needs.append(Need("use", f"{op} with {description}", since))
    return needs


def _misfit(version: OpVersion, form: ir.Form) -> str:
    for noun, count, allowed in (
        ("operand", len(form.operand_types), version.operands),
        ("result", len(form.result_types), version.results),
        ("region", form.region_count, version.regions),
    ):
        if count not in allowed:
            return f"{count} {noun}{'' if count == 1 else 's'}"
    return ""


def step(version: OpVersion, given: Attributes, target: Version) -> tuple[OpVersion, Attributes]:
    """The op at `target`, which must meet its needs."""
    lineage = history.LINEAGES[version.op]
    while version.since > target or (version.until and version.until <= target):
        following = lineage[lineage.index(version) + (-1 if version.since > target else 1)]
        dropped = version.attributes.keys() - following.attributes.keys()
        attributes = {name: value for name, value in given.items() if name not in dropped}
        for name, (_, default, _) in following.attributes.items():
            if name not in version.attributes:
                if name in attributes:
                    reason = f"{version.op}: the name '{name}' is taken at version {target}"
                    raise PortableError("unrepresentable", reason, hint="Rename the attribute.")
                attributes[name] = DEFAULTS[default].make(attributes)
        version, given = following, attributes
    return version, given


def check_complete(version: OpVersion, attributes: Attributes) -> None:
    if missing := version.attributes.keys() - attributes.keys():
        raise PortableError("damaged", f"{version.op}: the attribute '{min(missing)}' is missing")


def convert(form: ir.Form, target: Version) -> ir.Form:
    """A versioned form as `target` has it; any other as it is. Types are left to the gate."""
    version = history.OPS.get(form.name)
    if version is None:
        return form
    given = form.attributes.entries
    check_complete(version, given)
    needs = attribute_needs(version, given) + signature_needs(version.op, form, given)
    unmet = [f"{n.name} needs {n.version}" for n in needs if n.version and n.version > target]
    if unmet:
        reason = f"target {target} is too old: {'; '.join(dict.fromkeys(unmet))}"
        raise PortableError("too-new", reason)
    version, attributes = step(version, given, target)
    return form.replace(version.name, ir.DictAttr(attributes))


def essence(form: ir.Form) -> tuple[str, ir.DictAttr]:
    """A versioned form's name and attributes without what its version put there: the suffix and
    the defaults. They stay the same when a later version adds a defaulted attribute."""
    version = history.OPS.get(form.name)
    if version is None:
        return form.name, form.attributes
    return version.op, ir.DictAttr(without_defaults(version, form.attributes.entries))

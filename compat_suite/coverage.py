"""Every part of the op history must occur in a case. A gap is charged to the part's version."""

from compat_suite import compendium
from compat_suite.results import Result
from portable import ir, versions, vhlo
from portable.vhlo import history
from portable.vhlo.defaults import DEFAULTS
from portable.vhlo.relaxations import RULES

_AT_DEFAULT = {True: "at its default", False: "away from its default"}


def check(cases) -> list[Result]:
    required, met = dict(_required()), set()
    for case in cases.values():
        met.update(_met(case))
    results = []
    for version in sorted({*versions.VERSIONS, *required.values()}):
        parts = [part for part, since in required.items() if since == version]
        gaps = [
            f"{part}: no case in compat_suite/cases has it" for part in parts if part not in met
        ]
        results.append(Result("coverage", version, len(parts), gaps, "it adds nothing to cover"))
    return results


def _required():
    for name, op in history.OPS.items():
        yield name, op.since
        today = history.LINEAGES[op.op][-1].attributes
        for attribute, declared in op.attributes.items():
            if declared.default:
                yield f"{attribute} of {name} {_AT_DEFAULT[True]}", op.since
            if declared.default and attribute in today:  # No program can set one that is gone.
                yield f"{attribute} of {name} {_AT_DEFAULT[False]}", op.since
    for rule, (since, ops) in history.RELAXATIONS.items():
        yield from ((f"{op} with {rule}", since) for op in ops)
    for kind, enum in history.ENUMS.items():
        yield from ((f"{value} of #{kind}", enum.since) for value in enum.codes)
    yield from ((f"#{kind}", struct.since) for kind, struct in history.STRUCTS.items())
    yield from ((f"!{name}", since) for name, since in (history.TYPES | history.LATE_TYPES).items())
    for name, dictionary in history.DICTIONARIES.items():
        yield from ((f"{field} of #{name}", dictionary.since) for field in dictionary.fields)


def _met(case):
    for form in vhlo.lower_quietly(ir.flatten(compendium.root(case.module))).tables().forms:
        if newest := history.OPS.get(form.name):
            for op in history.LINEAGES[newest.op]:
                if op.until is None or case.since < op.until:
                    yield from _in_op(op, vhlo.convert(form, max(op.since, case.since)))


def _in_dictionary(kind, value):
    if kind in history.DICTIONARIES and isinstance(value, ir.DictAttr):
        for field, inner in value.items():
            yield f"{field} of #{kind}"
            yield from _in_dictionary(history.DICTIONARIES[kind].fields[field].rstrip("?"), inner)


def _in_op(op, form):
    yield form.name
    given = form.attributes.entries
    for attribute, declared in op.attributes.items():
        if declared.default:
            is_default = DEFAULTS[declared.default].holds(given[attribute], given)
            yield f"{attribute} of {op.name} {_AT_DEFAULT[is_default]}"
        yield from _in_dictionary(declared.kind, given[attribute])
    for rule, (_, ops) in history.RELAXATIONS.items():
        if op.op in ops and RULES[rule][1](form, given):
            yield f"{op.op} with {rule}"
    trees = [form.attributes, *form.operand_types, *form.result_types]
    while trees:
        tree = trees.pop()
        trees += tree.children()
        if isinstance(tree, ir.Type):
            yield from (f"!{vhlo.type_name(tree)}", f"!{tree}")
        elif isinstance(tree, ir.EnumAttr):
            yield f"{tree.value} of #{tree.kind}"
        elif isinstance(tree, ir.StructAttr):
            yield f"#{tree.kind}"

"""Today's op set and the history are written apart, so importing them checks that they agree.

Otherwise a writer could write what its own reader refuses.
"""

from collections.abc import Iterator

from portable import ir, opset
from portable.opset.declaration import AttributeSpec
from portable.versions import MINIMUM, ROWS
from portable.vhlo import history, op_attributes
from portable.vhlo.defaults import DEFAULTS
from portable.vhlo.values import DICTIONARY_KINDS, VERSIONED_KINDS, Lowered

# What the history must call a kind that it holds in another form.
_HELD_AS = {
    "[symbol]": "symbols",
    **{kind: kind for kind in ("ints", "bools", "unit", "symbol")},
    **{f"#{kind}": name for kind, name in DICTIONARY_KINDS.items()},
}


def check() -> None:
    if found := list(_disagreements()):
        raise ImportError("\n  ".join(["opset/ and vhlo/history.py disagree:", *found]))


def _disagreements() -> Iterator[str]:
    for name in opset.OPS:
        if name.startswith("stablehlo.") and name not in history.LINEAGES:
            yield f"{name} has no line in the history"
    for name, lineage in history.LINEAGES.items():
        if lineage[-1].since not in ROWS:
            yield f"{lineage[-1].name}: {lineage[-1].since} has no row in versions.py"
        if name not in opset.OPS:
            yield f"{name} is not declared"
        elif name.startswith("stablehlo."):
            yield from _of_op(opset.OPS[name], lineage[-1])
    for kind, values in opset.ENUMS.items():
        if kind.startswith("stablehlo."):
            frozen = history.ENUMS.get(VERSIONED_KINDS.get(kind, ""))
            if not frozen or tuple(frozen.codes) != values:
                yield f"the enum #{kind} needs a line in the history with {' '.join(values)}"
    for kind in VERSIONED_KINDS.keys() - opset.ENUMS.keys() - opset.STRUCTS.keys():
        yield f"#{kind} is not in opset/attributes.py"
    for kind, name in DICTIONARY_KINDS.items():
        if opset.STRUCTS.get(kind, {}).keys() != history.DICTIONARIES[name].fields.keys():
            yield f"#{kind} has other fields in opset/attributes.py than in the history"


def _of_op(declared: opset.OpDef, newest: history.OpVersion) -> Iterator[str]:
    held, names = newest.attributes, declared.attributes.keys()
    if held.keys() != names:
        todays = {op_attributes.todays_name(newest.op, name).partition(".")[0] for name in held}
        for name in todays ^ names:
            yield f"{newest.name}: '{name}' is in only one of its line and its declaration"
    for name, spec in declared.attributes.items():
        if name in held and (problem := _of_attribute(spec, held[name])):
            yield f"{newest.name}: '{name}' {problem}"


def _of_attribute(spec: AttributeSpec, held: history.Attribute) -> str:
    if held.kind == "api_version":
        return ""
    kind = _HELD_AS.get(spec.kind.name, "")
    if held.kind != kind:
        needed = f"the kind :{kind}" if kind else "no kind"
        return f"needs {needed} in the history"
    # Upstream's first select_and_scatter has none for its window, and writers refuse one without.
    if spec.optional and not held.default and held.since > MINIMUM:
        return "may be left out, so it needs a default in the history"
    is_plain = isinstance(spec.default, ir.EnumAttr | ir.IntegerAttr)
    if spec.default and is_plain and not DEFAULTS[held.default].holds(Lowered()[spec.default], {}):
        return f"is declared with another default than {held.default}"
    return ""

"""Keeps annotations and types true when ops are replaced, refined or lose operands.

Every rule's result goes through `carry`. A sharding or a layout describes a value, so it follows
that value to the op that now defines it, and never stays on another step of the replacement.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from portable import ir, opset
from portable.errors import PortableError
from portable.ir.rewriter import Rewriter
from portable.opset import compatibility
from portable.passes import shardings

_SHARDINGS = (shardings.HLO, shardings.SDY)
# These spell out a result's whole shape or the order of its axes.
_LAYOUTS = ("xla_shape", "result_layout", "mhlo.layout_mode")
# This one names every dimension of the operands and results, with its size.
_SHARDING_RULE = "sdy.sharding_rule"
_FRONTEND = "mhlo.frontend_attributes"
# The one frontend attribute that belongs to the op itself, rather than to its result.
_PAYLOAD = "xla_metadata_payload"
# These configure the op that they are on, and would mean something else on another.
_NOT_CARRIED = (_SHARDING_RULE, "mhlo.attributes", "mhlo.backend_config", "mhlo.version")
_ALIASED_OUTPUT = "tf.aliasing_output"

Changes = dict[str, ir.Attribute | None]


def carry(
    b: Rewriter, old: ir.Op, values: Sequence[ir.Value], start: int, refining: bool = False
) -> Sequence[ir.Value]:
    """Finish the replacement of `old` by `values`, whose new ops are `b.block[start:]`.

    A value whose shape is only compatible with the old one is cast to it, unless `refining`.
    """
    if annotations := _annotations(old.form):
        new = b.block[start:]
        _clear_copies(b, old, annotations, new)
        bequeath(b, old, values, set(new))
    carried = []
    for value, type in zip(values, old.form.result_types):
        if value.type is not type and _differ_in_shape_alone(value.type, type):
            wanted = most_specific(type, value.type) if refining else type
            if wanted is not value.type:
                (value,) = b.keep(shape_cast(value, wanted, old.location))
        carried.append(value)
    return carried


def shape_cast(value: ir.Value, type: ir.Type, location: ir.Location) -> ir.Op:
    """An op that gives `value` a type that is more or less static."""
    plain = all(
        isinstance(t, ir.TensorType)
        and isinstance(t.element, ir.IntegerType | ir.FloatType | ir.ComplexType)
        for t in (value.type, type)
    )
    name = "stablehlo.convert" if plain else "builtin.unrealized_conversion_cast"
    return ir.make_op(name, ir.NO_ATTRIBUTES, (value,), (type,), (), location)


def most_specific(declared: ir.Type, learned: ir.Type) -> ir.Type:
    """`declared` with the sizes and bounds that `learned` adds. A size ends a dimension's bound."""
    if learned is declared:
        return declared
    if isinstance(declared, ir.TupleType) and isinstance(learned, ir.TupleType):
        return ir.TupleType(map(most_specific, declared.types, learned.types))
    if not isinstance(learned, ir.TensorType):
        return declared
    if isinstance(declared, ir.UnrankedTensorType):
        return learned.with_element(declared.element)
    if not isinstance(declared, ir.TensorType):
        return declared
    merged = compatibility.merge([declared, learned], most_specific=True)
    if not isinstance(merged, ir.TensorType):
        raise PortableError("pass-failed", f"{learned} contradicts {declared}")
    return ir.TensorType(merged.shape, declared.element, merged.bounds, declared.encoding)


def refines(specific: ir.Type, general: ir.Type) -> bool:
    """Whether every value of the first type is also one of the second."""
    if specific is general or not _differ_in_shape_alone(specific, general):
        return specific is general
    try:
        return most_specific(general, specific) is specific
    except PortableError:
        return False


def retyped(form: ir.Form, result_types: Sequence[ir.Type]) -> ir.Form:
    """The form with more specific results, and without what described only the old ones."""
    if tuple(result_types) == form.result_types:
        return form
    stale: Changes = dict.fromkeys(("xla_shape", _SHARDING_RULE))
    for name in _SHARDINGS:
        if attribute := form.attributes.get(name):
            parts = shardings.split(attribute, len(result_types)) or ()
            if not all(map(shardings.fits, parts, result_types)):
                stale[name] = None
    return form.replace(attributes=form.attributes.updated(stale), result_types=result_types)


def restated(
    form: ir.Form, operand_types: tuple[ir.Type, ...], result_types: Iterable[ir.Type] | None
) -> ir.Form:
    """Makes the form of a rule's copy. Shardings and layouts return in `carry`, if they apply."""
    copy = form.replace(operand_types=operand_types, result_types=result_types)
    stale = [*_SHARDINGS, *_LAYOUTS] if copy is form else [*_SHARDINGS, *_LAYOUTS, _SHARDING_RULE]
    found = [name for name in stale if name in form.attributes]
    return copy.updated(dict.fromkeys(found)) if found else copy


def without_operands(form: ir.Form, dropped: Collection[int]) -> ir.Form:
    """Drops operands of a call or a custom call, with their layouts, aliases and attributes."""
    kept = [i for i in range(len(form.operand_types)) if i not in dropped]
    changes: Changes = {_SHARDING_RULE: None}
    for name in ("operand_layouts", "arg_attrs"):
        if listed := form.get(name, ir.ArrayAttr):
            changes[name] = ir.ArrayAttr(a for i, a in enumerate(listed.items) if i not in dropped)
    if aliases := form.get("output_operand_aliases", ir.ArrayAttr):
        changes["output_operand_aliases"] = ir.ArrayAttr(
            opset.struct(alias.kind, **{**alias.fields, "operand_index": kept.index(index)})
            for alias in aliases.items
            if isinstance(alias, ir.StructAttr)
            and (index := alias.integer("operand_index")) in kept
        )
    types = [form.operand_types[i] for i in kept]
    return form.replace(attributes=form.attributes.updated(changes), operand_types=types)


def with_signature(
    function: ir.Form, signature: ir.FunctionType, dropped: Collection[int] = ()
) -> ir.Form:
    """A function's form, once it has lost the `dropped` arguments and has these types."""
    changes: Changes = {"function_type": ir.TypeAttr(signature)}
    for name, types, gone in (
        ("arg_attrs", signature.inputs, dropped),
        ("res_attrs", signature.results, ()),
    ):
        if listed := function.get(name, ir.ArrayAttr):
            kept = [item for i, item in enumerate(listed.items) if i not in gone]
            changes[name] = ir.ArrayAttr(_still_true(*pair, signature) for pair in zip(kept, types))
    return function.updated(changes)


def _still_true(entries: ir.Attribute, type: ir.Type, signature: ir.FunctionType) -> ir.Attribute:
    """The attributes of one argument or result, now that it has this type."""
    assert isinstance(entries, ir.DictAttr)
    stale: Changes = {}
    sharding = entries.get(shardings.HLO)
    if isinstance(sharding, ir.StringAttr) and not shardings.fits(sharding.value, type):
        stale[shardings.HLO] = None
    alias = entries.get(_ALIASED_OUTPUT)
    if isinstance(alias, ir.IntegerAttr) and 0 <= alias.value < len(signature.results):
        pair = type, signature.results[alias.value]
        if len({t.size for t in pair if isinstance(t, ir.TensorType) and t.is_static}) == 2:
            stale[_ALIASED_OUTPUT] = None
    return entries.updated(stale)


def _annotations(form: ir.Form) -> dict[str, ir.Attribute]:
    return {name: a for name, a in form.attributes.items() if "." in name or name in _LAYOUTS}


def _clear_copies(
    b: Rewriter, old: ir.Op, annotations: dict[str, ir.Attribute], new: list[ir.Op]
) -> None:
    for op in new:
        if op.name == old.name:  # A rule's copy of the old op, perhaps on other shapes.
            stale = [*_SHARDINGS, *_LAYOUTS]
            if op.form.operand_types != old.form.operand_types:
                stale.append(_SHARDING_RULE)
            copied = [n for n in stale if op.form.attributes.get(n) is annotations.get(n)]
            b.amend(op, op.form.updated(dict.fromkeys(copied)))


def bequeath(
    b: Rewriter, old: ir.Op, values: Sequence[ir.Value], fresh: Collection[ir.Op | None]
) -> None:
    """Give the annotations of `old` to the ops behind `values`. The `fresh` ones are new."""
    annotations, position = _annotations(old.form), {v: index for index, v in enumerate(values)}
    for heir in dict.fromkeys(map(ir.producer, values)):
        if heir and heir is not old and (heir in fresh or _can_absorb(heir.form, old.form)):
            places = [position.get(result) for result in heir.results]
            b.amend(heir, heir.form.updated(_inherited(old.form, annotations, heir.form, places)))


def _can_absorb(earlier: ir.Form, old: ir.Form) -> bool:
    """Whether an op that was already there may take the annotations of one that did nothing."""
    opaque = earlier.name in ("stablehlo.custom_call", "func.call") or earlier.dialect == "sdy"
    return old.is_plain and earlier.is_plain and not opaque


def _inherited(
    old: ir.Form, annotations: dict[str, ir.Attribute], heir: ir.Form, places: list[int | None]
) -> Changes:
    """What `heir` gains, if its results replace those of `old` at `places`."""
    gained: Changes = {}
    for name, attribute in annotations.items():
        own = heir.attributes.get(name)
        if (
            name == _FRONTEND
            and isinstance(own, ir.DictAttr)
            and isinstance(attribute, ir.DictAttr)
        ):
            payload = own.get(_PAYLOAD) or attribute.get(_PAYLOAD)
            gained[name] = own.updated({**attribute.entries, _PAYLOAD: payload})
        elif own is not None or name in _NOT_CARRIED:
            continue
        elif name in _SHARDINGS:
            gained[name] = _sharding(attribute, old, heir, places)
        elif name not in _LAYOUTS or _keeps_results(old, heir, places):
            gained[name] = attribute
    return gained


def _sharding(
    attribute: ir.Attribute, old: ir.Form, heir: ir.Form, places: list[int | None]
) -> ir.Attribute | None:
    if _keeps_results(old, heir, places):
        return attribute
    parts = shardings.split(attribute, len(old.result_types))
    if parts is None or None in places:
        return None
    chosen = [parts[place] for place in places if place is not None]
    fit = all(map(shardings.fits, chosen, heir.result_types))
    return shardings.join(chosen) if fit else None


def _keeps_results(old: ir.Form, heir: ir.Form, places: list[int | None]) -> bool:
    return heir.result_types == old.result_types and places == list(range(len(places)))


def _differ_in_shape_alone(a: ir.Type, b: ir.Type) -> bool:
    if isinstance(a, ir.TupleType) and isinstance(b, ir.TupleType):
        return all(x is y or _differ_in_shape_alone(x, y) for x, y in zip(a.types, b.types))
    tensors = ir.TensorType | ir.UnrankedTensorType
    return isinstance(a, tensors) and isinstance(b, tensors) and a.element is b.element

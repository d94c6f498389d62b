"""CHLO: the ops that frameworks emit and `chlo-legalize-to-stablehlo` decomposes."""

from __future__ import annotations

import math
from collections.abc import Sequence

from portable import ir
from portable.ir import DYNAMIC
from portable.opset import dot, elementwise
from portable.opset.compatibility import (
    all_compatible,
    bounds_of,
    compatible,
    compatible_sizes,
    compatible_with_same_element,
    dimensions_of,
    element_of,
    from_dimensions,
    select_dimensions,
    shapes_match,
    tensor,
)
from portable.opset.constraints import (
    Broken,
    at_least,
    dimension_in,
    dimensions_in,
    has_length,
    operands,
    same_baseline_element,
    show,
    show_shape,
    unique,
)
from portable.opset.declaration import OpDef, declare

_ANY = "tensor+axis+unranked"
_FLOAT = "float+unranked"
_BOOL = "bool+unranked"
_COMMUTATIVE = ("add", "and", "maximum", "minimum", "multiply", "or", "xor")


def _compatible_and_as_ranked(inferred: ir.Type, given: ir.Type) -> bool:
    return type(inferred) is type(given) and compatible(inferred, given)


def _elementwise(name: str, operand_names: str, kind: str, result: str) -> OpDef:
    groups = " ".join(f"{operand}:{kind}" for operand in operand_names.split())
    traits = "elementwise commutative" if name == "mulhi" else "elementwise"
    syntax = "%* {} : arrow"
    declared = declare(f"chlo.{name}", groups, f"result:{result}", syntax=syntax, traits=traits)
    if operand_names == "operand":
        declared.matches = _compatible_and_as_ranked
    return declared


for _operands, _kind, _names in (
    ("operand", "complex+unranked", "_asin_acos_kernel"),
    ("operand", "float+complex+unranked", "acos acosh asin asinh atan atanh bessel_i1e conj"),
    ("operand", "float+complex+unranked", "cosh sinh square tan"),
    ("operand", _FLOAT, "digamma erf erf_inv erfc lgamma"),
    ("x y", _FLOAT, "next_after"),
    ("n x", _FLOAT, "polygamma"),
    ("x q", _FLOAT, "zeta"),
    ("lhs rhs", "int", "mulhi"),
):
    for _name in _names.split():
        elementwise.has_one_type(_elementwise(_name, _operands, _kind, _kind), "")

for _name in ("is_inf", "is_neg_inf", "is_pos_inf"):
    _elementwise(_name, "operand", _FLOAT, _BOOL).infers(elementwise.infer_predicate)


def _broadcast_dimension(a: tuple[int, int], b: tuple[int, int]) -> tuple[int, int] | None:
    if max(a) == 1 or max(b) == 1:
        return b if max(a) == 1 else a
    return a if a == b else None


def _broadcast_size(a: tuple[int, int], b: tuple[int, int]) -> tuple[int, int] | None:
    """Without bounds, a dynamic size is taken to be whatever the other needs."""
    sizes = {a[0], b[0]} - {1}
    if len(sizes - {DYNAMIC}) > 1:
        return None
    return DYNAMIC if sizes == {0, DYNAMIC} else max(sizes, default=1), DYNAMIC


def _broadcast(
    types: Sequence[ir.Type], element: ir.Type, mapping: Sequence[int] | None = None
) -> ir.Type:
    """Shapes that do not broadcast give no rank: libStablehlo refuses them only on legalizing."""
    unknown = ir.UnrankedTensorType(element)
    ranked = sorted((t for t in types if isinstance(t, ir.TensorType)), key=lambda t: t.rank)
    if len(ranked) < len(types):
        return unknown
    bounded = mapping is None and all(t.is_static or t.bounds for t in ranked)
    combine = _broadcast_dimension if bounded else _broadcast_size
    result = dimensions_of(ranked.pop())
    if not bounded:
        result = [(size, DYNAMIC) for size, _ in result]
    for type in ranked:
        places = range(len(result) - type.rank, len(result)) if mapping is None else mapping
        if len(places) != type.rank or max(places, default=-1) >= len(result):
            return unknown
        for place, dimension in zip(places, dimensions_of(type)):
            if (combined := combine(result[place], dimension)) is None:
                return unknown
            result[place] = combined
    return from_dimensions(result, element)


def _infer_broadcasting(form: ir.Form) -> Sequence[ir.Type]:
    element, other = map(element_of, form.operand_types)
    same_baseline_element("", "lhs and rhs", (element, other))
    if form.name == "chlo.broadcast_compare":
        element = ir.I1
    elif form.name == "chlo.broadcast_complex":
        element = ir.ComplexType(element)
    mapping = form.get("broadcast_dimensions", ir.DenseArrayAttr)
    at_least("", "broadcast_dimensions", mapping.values if mapping else (), 0)
    return (_broadcast(form.operand_types, element, mapping.values if mapping else None),)


def _check_identical_elements(form: ir.Form) -> None:
    elements = [element_of(type) for type in form.operand_types + form.result_types]
    if len(set(elements)) > 1:
        raise Broken("", f"operands and result must have one element type, not {show(elements)}")


def _broadcasting(name: str, kind: str, result: str, attributes: str = "") -> OpDef:
    declared = declare(
        f"chlo.broadcast_{name}",
        f"lhs:{kind} rhs:{kind}",
        f"result:{result}",
        f"broadcast_dimensions:ints? {attributes}",
        syntax="%* {} : function",
        traits="commutative" if name in _COMMUTATIVE else "",
    )
    declared.infers(_infer_broadcasting)
    return declared


for _name in ("add", "maximum", "minimum"):
    _broadcasting(_name, _ANY, _ANY)
for _name in ("and", "or", "xor"):
    _broadcasting(_name, "bool+int+unranked", _ANY)
for _name in (
    *("atan2", "divide", "multiply", "next_after", "polygamma", "power", "remainder", "subtract"),
    *("shift_left", "shift_right_arithmetic", "shift_right_logical"),
):
    _broadcasting(_name, _ANY, _ANY).checks(_check_identical_elements)
_broadcasting("zeta", _FLOAT, _FLOAT)
_broadcasting("complex", _FLOAT, "complex+unranked")
_broadcasting(
    "compare",
    _ANY,
    _BOOL,
    "comparison_direction:#chlo.comparison_direction compare_type:#chlo.comparison_type?",
)

BROADCAST_SELECT = declare(
    "chlo.broadcast_select",
    f"pred:bool on_true:{_ANY} on_false:{_ANY}",
    f"result:{_ANY}",
    syntax="%* {} : function",
    matches=shapes_match,
)


@BROADCAST_SELECT.infers
def _infer_broadcast_select(form: ir.Form) -> Sequence[ir.Type]:
    _, on_true, on_false = map(element_of, form.operand_types)
    if on_true is not on_false:
        raise Broken("", f"on_true has elements of {on_true}, but on_false of {on_false}")
    return (_broadcast(form.operand_types, on_true),)


CONSTANT = declare(
    "chlo.constant", "", "output:tensor/static", "value:elements", syntax="<constant>"
)


@CONSTANT.infers
def _infer_constant(form: ir.Form) -> Sequence[ir.Type]:
    return (form.need("value", ir.Elements).type,)


CONSTANT_LIKE = declare(
    "chlo.constant_like",
    f"operand:{_ANY}",
    f"result:{_ANY}",
    "value:any",
    matches=compatible_with_same_element,
)


@CONSTANT_LIKE.infers
def _infer_constant_like(form: ir.Form) -> Sequence[ir.Type]:
    value = form.need("value", ir.Attribute)
    if isinstance(value, ir.IntegerAttr | ir.FloatAttr):
        return (ir.with_element(form.operand_types[0], value.type),)
    for part in ir.COMPLEX_PARTS:
        if isinstance(value, ir.OpaqueAttr) and value.text.startswith(f"#complex.number<:{part}"):
            return (ir.with_element(form.operand_types[0], ir.ComplexType(part)),)
    raise Broken("", "'value' must be an integer, a float or a #complex.number")


TOP_K = declare(
    "chlo.top_k",
    f"operand:{_ANY}",
    f"values:{_ANY} indices:{_ANY}",
    "k:i64 is_stable:bool=true",
    syntax="(%operand, k = $k[, is_stable = $is_stable]?) {} : arrow",
)


@TOP_K.infers
def _infer_top_k(form: ir.Form) -> Sequence[ir.Type]:
    values, k = form.operand_types[0], form.integer("k")
    if isinstance(values, ir.TensorType):
        if not values.rank:
            raise Broken("", f"the operand needs a dimension to select from, unlike {values}")
        if not 0 <= k <= (math.inf if values.shape[-1] == DYNAMIC else values.shape[-1]):
            raise Broken("", f"k is {k}, which does not fit the last dimension of {values}")
        values = tensor((*values.shape[:-1], k), values.element, (*bounds_of(values)[:-1], DYNAMIC))
    return values, ir.with_element(values, ir.I32)


RAGGED_DOT = declare(
    "chlo.ragged_dot",
    "lhs:tensor+axis rhs:tensor+axis group_sizes:int",
    "result:tensor+axis",
    "ragged_dot_dimension_numbers:#chlo.ragged_dot precision_config:[#chlo.precision]?",
    matches=shapes_match,
)


@RAGGED_DOT.infers
def _infer_ragged_dot(form: ir.Form) -> Sequence[ir.Type]:
    lhs, rhs, group_sizes = operands(form)
    numbers = form.struct("ragged_dot_dimension_numbers")
    dot.check_precision("", form)
    lhs_batch, rhs_batch, lhs_contracting, rhs_contracting = dot.dimensions(lhs, rhs, numbers)
    ragged = numbers.integers("lhs_ragged_dimensions")
    groups = numbers.integers("rhs_group_dimensions")
    has_length("", "lhs_ragged_dimensions", ragged, 1)
    dimension_in("", "the ragged dimension", ragged[0], lhs.rank)
    dimensions_in("", "rhs_group_dimensions", groups, rhs.rank)
    rhs_used = groups + rhs_batch + rhs_contracting
    unique("", "the group, batching and contracting dimensions of rhs", rhs_used)
    lhs_free = dot.free_dimensions(lhs, lhs_batch + lhs_contracting)

    order = lhs_batch + (lhs_free if ragged[0] in lhs_free else lhs_contracting)
    outer = tuple(lhs.shape[d] for d in order[: order.index(ragged[0])])
    if not group_sizes.rank or group_sizes.shape[:-1] not in ((), outer):
        expected = f"[groups] or {show_shape(outer)} + [groups]"
        raise Broken("", f"group_sizes is {group_sizes}, but its shape must be {expected}")
    count = group_sizes.shape[-1]
    has_length("", "rhs_group_dimensions", groups, int(ragged[0] in lhs_free))
    if groups and not compatible_sizes(count, rhs.shape[groups[0]]):
        raise Broken("", f"group_sizes has {count} groups, but rhs has {rhs.shape[groups[0]]}")

    shape = [count] if ragged[0] in lhs_contracting else []
    shape += [lhs.shape[d] for d in lhs_batch + lhs_free]
    shape += [rhs.shape[d] for d in dot.free_dimensions(rhs, rhs_used)]
    return (ir.TensorType(shape, dot.result_element(form)),)


# The segment sizes divide the operands into inputs and inits, the results into outputs and carries.
SCAN = declare(
    "chlo.scan",
    "operands:tensor+axis*",
    f"results:{_ANY}*",
    "dimension:i64>=0 scan_dim_size:i64>=0? is_reverse:bool=false is_associative:bool? "
    "operandSegmentSizes:segments resultSegmentSizes:segments",
    regions="body",
    syntax="<scan>",
    traits="isolated",
    matches=shapes_match,
)


def _segments(form: ir.Form, name: str, total: int) -> tuple[int, ...]:
    sizes = form.integers(name)
    if len(sizes) != 2 or min(sizes) < 0 or sum(sizes) != total:
        raise Broken("", f"{name} is {show(sizes)}, but must be two counts that add up to {total}")
    return sizes


@SCAN.infers_with_regions
def _infer_scan(form: ir.Form, regions: Sequence[ir.Region]) -> Sequence[ir.Type]:
    input_count, carry_count = _segments(form, "operandSegmentSizes", len(form.operand_types))
    types, dimension = operands(form), form.integer("dimension")
    length = form.integer("scan_dim_size", DYNAMIC)
    expected: list[ir.Type] = []
    for input in types[:input_count]:
        dimension_in("", "dimension", dimension, input.rank)
        if not compatible_sizes(length, input.shape[dimension]):
            raise Broken("", f"the scan has {length} steps, which does not fit {input}")
        length = max(length, input.shape[dimension])
        step = dot.free_dimensions(input, (dimension,))
        expected.append(select_dimensions(input, step, input.element))
    expected += types[input_count:]
    if not all_compatible(expected, arguments := regions[0].argument_types):
        raise Broken("", f"the body must take {show(expected)}, not {show(arguments)}")

    returned = [value.tensor for value in regions[0].returned]
    output_count = len(returned) - carry_count
    if output_count < 0:
        raise Broken("", f"the body must return {carry_count} carries, not {show(returned)}")
    for index, output in enumerate(returned[:output_count]):
        dimension_in("", "dimension", dimension, output.rank + 1)
        shape = output.shape
        returned[index] = output.with_shape((*shape[:dimension], length, *shape[dimension:]))
    return returned


@SCAN.checks
def _check_scan(form: ir.Form) -> None:
    inputs, _ = _segments(form, "operandSegmentSizes", len(form.operand_types))
    outputs, _ = _segments(form, "resultSegmentSizes", len(form.result_types))
    if not inputs and not outputs:
        raise Broken("", "needs at least one input or output")

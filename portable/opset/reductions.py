"""Ops that apply a scalar computation along dimensions or over windows."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.opset import windows
from portable.opset.compatibility import (
    compatible_shapes,
    element_of,
    select_dimensions,
    shapes_match,
    tensor,
)
from portable.opset.constraints import (
    Broken,
    at_least,
    dimensions_in,
    has_length,
    not_empty,
    operands,
    same_shape,
    show,
    show_shape,
    unique,
)
from portable.opset.declaration import declare
from portable.opset.reducers import accumulators, same_or_floats, signature

REDUCE = declare(
    "reduce",
    "inputs* init_values*",
    "results*",
    "dimensions:ints",
    regions="body",
    syntax="<reduce>",
    labels="count:C3 shape:C7 element:C8",
)


@REDUCE.infers_with_regions
def _infer_reduce(form: ir.Form, regions: Sequence[ir.Region]) -> Sequence[ir.Type]:
    inputs, inits = REDUCE.split(operands(form))
    not_empty("C3", "input", inputs)
    same_shape("C1", "the inputs", inputs)
    first, reduced = inputs[0], form.integers("dimensions")
    dimensions_in("C4", "dimensions", reduced, first.rank)
    unique("C5", "dimensions", reduced)
    kept = [d for d in range(first.rank) if d not in reduced]
    elements = accumulators("C6", regions[0], inputs, inits, [first.shape[d] for d in kept], "C2")
    return [select_dimensions(first, kept, element) for element in elements]


REDUCE_WINDOW = declare(
    "reduce_window",
    "inputs* init_values*",
    "results*",
    "window_dimensions:ints window_strides:ints? base_dilations:ints? "
    "window_dilations:ints? padding:dense_i64?",
    regions="body",
    labels="count:C1 shape:C15 element:C16",
)


@REDUCE_WINDOW.infers_with_regions
def _infer_reduce_window(form: ir.Form, regions: Sequence[ir.Region]) -> Sequence[ir.Type]:
    inputs, inits = REDUCE_WINDOW.split(operands(form))
    not_empty("C1", "input", inputs)
    same_shape("C2", "the inputs", inputs)
    rank, sizes = inputs[0].rank, form.integers("window_dimensions")
    has_length("C4", "window_dimensions", sizes, rank)
    at_least("C5", "window_dimensions", sizes, 1)
    window = (
        sizes,
        windows.factors(form, "window_strides", rank, "C6", "C7"),
        windows.padding(form, rank, "C12"),
        windows.factors(form, "base_dilations", rank, "C8", "C9"),
        windows.factors(form, "window_dilations", rank, "C10", "C11"),
    )
    results = []
    for input, element in zip(inputs, accumulators("C13", regions[0], inputs, inits, sizes, "C3")):
        bounds = windows.count_windows(input.bounds or (), *window)
        results.append(tensor(windows.count_windows(input.shape, *window), element, bounds))
    return results


SELECT_AND_SCATTER = declare(
    "select_and_scatter",
    "operand source init_value",
    "result",
    "window_dimensions:ints? window_strides:ints? padding:dense_i64?",
    regions="select scatter",
    labels="shape:C11 element:C12",
)


def _is_predicate(region: ir.Region) -> bool:
    return [value.type for value in region.returned] == [ir.TensorType((), ir.I1)]


@SELECT_AND_SCATTER.infers_with_regions
def _infer_select_and_scatter(form: ir.Form, regions: Sequence[ir.Region]) -> Sequence[ir.Type]:
    (operand, source, init), (select, scatter) = operands(form), regions
    if not same_or_floats(operand.element, source.element):
        raise Broken("C1", f"operand and source must have one element type: {operand}, {source}")
    rank, sizes = operand.rank, form.integers("window_dimensions", ())
    has_length("C4", "window_dimensions", sizes, rank)
    at_least("C5", "window_dimensions", sizes, 1)
    strides, ones = windows.factors(form, "window_strides", rank, "C6", "C7"), (1,) * rank
    padding = windows.padding(form, rank, "C8")
    counts = windows.count_windows(operand.shape, sizes, strides, padding, ones, ones)
    if not compatible_shapes(counts, source.shape):
        raise Broken("C2", f"source is {source}, but there are {show_shape(counts)} windows")
    scalar = operand.with_shape(())
    fits = [
        shapes_match(t, scalar) and same_or_floats(element_of(t), scalar.element)
        for t in select.argument_types
    ]
    if fits != [True, True] or not _is_predicate(select):
        text = f"select must compare two tensor<{operand.element}> and return tensor<i1>"
        raise Broken("C9", f"{text}, but is {signature(select)}")
    (element,) = accumulators("C10", scatter, [source], [init], (), "C3")
    return (operand.with_element(element),)


SORT = declare(
    "sort",
    "inputs*",
    "results*",
    "dimension:i64=-1 is_stable:bool=false",
    regions="comparator",
    labels="count:C2 shape:C2 element:C2",
)


@SORT.infers_with_regions
def _infer_sort(form: ir.Form, regions: Sequence[ir.Region]) -> Sequence[ir.Type]:
    inputs, dimension = operands(form), form.integer("dimension", -1)
    not_empty("C1", "input", inputs)
    same_shape("C3", "inputs and results", inputs + form.result_types)
    if not -inputs[0].rank <= dimension < inputs[0].rank:
        raise Broken("C4", f"dimension is {dimension}, which {inputs[0]} does not have")
    expected = tuple([input.with_shape(()) for input in inputs for _ in range(2)])
    if regions[0].argument_types != expected or not _is_predicate(regions[0]):
        text = f"the comparator must be {show(expected)} -> [tensor<i1>]"
        raise Broken("C5", f"{text}, but is {signature(regions[0])}")
    return inputs


MAP = declare(
    "map",
    "inputs*",
    "result",
    "dimensions:ints",
    regions="computation",
    traits="deprecated",
    labels="shape:C1 element:C4",
)


@MAP.infers_with_regions
def _infer_map(form: ir.Form, regions: Sequence[ir.Region]) -> Sequence[ir.Type]:
    inputs, dimensions = operands(form), form.integers("dimensions")
    not_empty("C2", "input", inputs)
    same_shape("C1", "inputs and result", inputs + form.result_types)
    if dimensions != tuple(range(inputs[0].rank)):
        raise Broken("C3", f"dimensions is {show(dimensions)}, but must list all of {inputs[0]}")
    expected = tuple([input.with_shape(()) for input in inputs])
    match regions[0].returned:
        case [ir.Value(type=ir.TensorType((), element))] if regions[0].argument_types == expected:
            return (ir.TensorType(inputs[-1].shape, element),)
    text = f"the computation must take {show(expected)} and return one scalar"
    raise Broken("C4", f"{text}, but is {signature(regions[0])}")

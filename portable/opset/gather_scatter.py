"""Reading and writing slices at computed indices."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.ir import DYNAMIC
from portable.opset.compatibility import (
    compatible_shapes,
    compatible_sizes,
    compatible_with_same_element,
    dimensions_of,
    from_dimensions,
)
from portable.opset.constraints import (
    Broken,
    ascending,
    constant_integers,
    dimension_in,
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
from portable.opset.reducers import accumulators
from portable.opset.slicing import check_slice_sizes


def _check_index_vector(
    label: str, name: str, mapping: Sequence[int], indices: ir.TensorType, vector: int
) -> None:
    size = (*indices.shape, 1)[vector]
    if not compatible_sizes(size, len(mapping)):
        raise Broken(label, f"{name} is {show(mapping)}, but an index has {size} numbers")


def _check_batch_sizes(
    label: str,
    operand: ir.TensorType,
    own: Sequence[int],
    indices: Sequence[int],
    theirs: Sequence[int],
) -> None:
    a, b = [operand.shape[d] for d in own], [indices[d] for d in theirs]
    if not compatible_shapes(a, b):
        sizes = f"{show_shape(a)} in the operand, but {show_shape(b)} in the indices"
        raise Broken(label, f"the batching dimensions have the sizes {sizes}")


GATHER = declare(
    "gather",
    "operand start_indices:int",
    "result",
    "dimension_numbers:#gather slice_sizes:ints indices_are_sorted:bool=false",
    labels="shape:C22 element:C23",
    matches=compatible_with_same_element,
)


def _check_gather_dimensions(form: ir.Form) -> None:
    operand, indices, numbers = form.operand(0), form.operand(1), form.struct("dimension_numbers")
    offsets, collapsed = numbers.integers("offset_dims"), numbers.integers("collapsed_slice_dims")
    batching = numbers.integers("operand_batching_dims")
    index_batching = numbers.integers("start_indices_batching_dims")
    mapping, vector = numbers.integers("start_index_map"), numbers.integer("index_vector_dim")
    name = "offset_dims with collapsed_slice_dims and operand_batching_dims"
    has_length("C1", name, offsets + collapsed + batching, operand.rank)
    dimension_in("C2", "index_vector_dim", vector, indices.rank + 1)
    _check_index_vector("C3", "start_index_map", mapping, indices, vector)
    unique("C4", "offset_dims", offsets)
    ascending("C4", "offset_dims", offsets)
    dimensions_in(
        "C5", "offset_dims", offsets, len(offsets) + indices.rank - (vector < indices.rank)
    )
    unique("C6", "collapsed_slice_dims and operand_batching_dims", collapsed + batching)
    ascending("C7", "collapsed_slice_dims", collapsed)
    dimensions_in("C8", "collapsed_slice_dims", collapsed, operand.rank)
    ascending("C10", "operand_batching_dims", batching)
    dimensions_in("C11", "operand_batching_dims", batching, operand.rank)
    unique("C13", "start_indices_batching_dims", index_batching)
    dimensions_in("C14", "start_indices_batching_dims", index_batching, indices.rank)
    if vector in index_batching:
        raise Broken("C15", f"index_vector_dim {vector} is also in start_indices_batching_dims")
    has_length("C16", "start_indices_batching_dims", index_batching, len(batching))
    _check_batch_sizes("C17", operand, batching, indices.shape, index_batching)
    unique("C18", "start_index_map and operand_batching_dims", mapping + batching)
    dimensions_in("C19", "start_index_map", mapping, operand.rank)


def _gather(form: ir.Form, count: int, sizes: Sequence[int] | None) -> Sequence[ir.Type]:
    """There are `count` slice sizes, which may not be known."""
    _check_gather_dimensions(form)
    operand, indices, numbers = form.operand(0), form.operand(1), form.struct("dimension_numbers")
    if count != operand.rank:
        raise Broken("C20", f"slice_sizes has {count} entries, but the operand is {operand}")
    if sizes is None:
        sizes = (DYNAMIC,) * count
    else:
        check_slice_sizes("C21", sizes, operand)
    dropped: set[int] = set()
    for label, name in (("C9", "collapsed_slice_dims"), ("C12", "operand_batching_dims")):
        dimensions = numbers.integers(name)
        if any(sizes[d] > 1 for d in dimensions):
            text = f"slice_sizes is {show(sizes)}, but must be at most 1 in {name}"
            raise Broken(label, f"{text} {show(dimensions)}")
        dropped.update(dimensions)
    result, vector = dimensions_of(indices), numbers.integer("index_vector_dim")
    del result[vector : vector + 1]
    kept = [size for d, size in enumerate(sizes) if d not in dropped]
    for place, size in zip(numbers.integers("offset_dims"), kept):
        result.insert(place, (size, DYNAMIC))
    return (from_dimensions(result, operand.element),)


@GATHER.infers
def _infer_gather(form: ir.Form) -> Sequence[ir.Type]:
    sizes = form.integers("slice_sizes")
    return _gather(form, len(sizes), sizes)


DYNAMIC_GATHER = declare(
    "dynamic_gather",
    "operand start_indices:int slice_sizes:int/static/1d",
    "result",
    "dimension_numbers:#gather indices_are_sorted:bool=false",
    labels="shape:C13 element:C14",
)
# The specification numbers dynamic_gather's constraints as if it had no batching dimensions.
_RENUMBERED = {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 6, 8: 7, 9: 8, 18: 9, 19: 10, 20: 11, 21: 12}


@DYNAMIC_GATHER.infers_with_operands
def _infer_dynamic_gather(form: ir.Form, values: Sequence[ir.Value]) -> Sequence[ir.Type]:
    try:
        return _gather(form, form.operand(2).size, constant_integers(values[2]) if values else None)
    except Broken as broken:
        number = _RENUMBERED.get(int(broken.label[1:]))
        raise Broken(f"C{number}" if number else f"{broken.label} of gather", broken.text) from None


SCATTER = declare(
    "scatter",
    "inputs* scatter_indices:any_integer+index updates*",
    "results*",
    "scatter_dimension_numbers:#scatter indices_are_sorted:bool=false unique_indices:bool=false",
    regions="update_computation",
    labels="count:C5 shape:C24 element:C25",
)


def _check_scatter(
    numbers: ir.StructAttr, input: ir.TensorType, indices: ir.TensorType, update: ir.TensorType
) -> None:
    window = numbers.integers("update_window_dims")
    inserted = numbers.integers("inserted_window_dims")
    batching = numbers.integers("input_batching_dims")
    index_batching = numbers.integers("scatter_indices_batching_dims")
    mapping = numbers.integers("scatter_dims_to_operand_dims")
    vector = numbers.integer("index_vector_dim")
    name = "update_window_dims with inserted_window_dims and input_batching_dims"
    has_length("C2", name, window + inserted + batching, input.rank)
    dimension_in("C22", "index_vector_dim", vector, indices.rank + 1)
    unique("C7", "update_window_dims", window)
    ascending("C7", "update_window_dims", window)
    dimensions_in("C8", "update_window_dims", window, update.rank)
    unique("C9", "inserted_window_dims and input_batching_dims", inserted + batching)
    ascending("C10", "inserted_window_dims", inserted)
    dimensions_in("C11", "inserted_window_dims", inserted, input.rank)
    ascending("C12", "input_batching_dims", batching)
    dimensions_in("C13", "input_batching_dims", batching, input.rank)
    unique("C14", "scatter_indices_batching_dims", index_batching)
    dimensions_in("C15", "scatter_indices_batching_dims", index_batching, indices.rank)
    if vector in index_batching:
        raise Broken("C16", f"index_vector_dim {vector} is also in scatter_indices_batching_dims")
    has_length("C17", "scatter_indices_batching_dims", index_batching, len(batching))
    _check_batch_sizes("C18", input, batching, indices.shape, index_batching)
    _check_index_vector("C19", "scatter_dims_to_operand_dims", mapping, indices, vector)
    unique("C20", "scatter_dims_to_operand_dims and input_batching_dims", mapping + batching)
    dimensions_in("C21", "scatter_dims_to_operand_dims", mapping, input.rank)

    positions = indices.shape[:vector] + indices.shape[vector + 1 :]
    if not compatible_shapes([s for d, s in enumerate(update.shape) if d not in window], positions):
        text = f"outside update_window_dims, {update} must have the sizes {show_shape(positions)}"
        raise Broken("C4", text)
    room = [size for d, size in enumerate(input.shape) if d not in inserted + batching]
    if any(DYNAMIC != most < update.shape[d] for d, most in zip(window, room)):
        raise Broken("C4", f"the windows of {update} are larger than {show_shape(room)}")


@SCATTER.infers_with_regions
def _infer_scatter(form: ir.Form, regions: Sequence[ir.Region]) -> Sequence[ir.Type]:
    inputs, (indices,), updates = SCATTER.split(operands(form))
    not_empty("C5", "input", inputs)
    same_shape("C1", "the inputs", inputs)
    same_shape("C3", "the updates", updates)
    for input, update in zip(inputs, updates):
        _check_scatter(form.struct("scatter_dimension_numbers"), input, indices, update)
    scalars = [update.with_shape(()) for update in updates]
    elements = accumulators("C23", regions[0], inputs, scalars, (), "C6")
    return [input.with_element(element) for input, element in zip(inputs, elements)]


TORCH_INDEX_SELECT = declare(
    "torch_index_select", "operand index", "result", "dim:i64 batch_dims:i64", traits="deprecated"
)

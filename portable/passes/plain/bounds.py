"""What a scatter or a gather shows of the places that it reaches."""

from __future__ import annotations

from portable import ir
from portable.passes import matching


def window_axes(form: ir.Form) -> dict[int, int]:
    """For each axis of the input along which a window lies, return its axis in the updates."""
    numbers = form.struct("scatter_dimension_numbers")
    dropped = numbers.integers("inserted_window_dims") + numbers.integers("input_batching_dims")
    kept = [axis for axis in range(form.operand().rank) if axis not in dropped]
    return dict(zip(kept, numbers.integers("update_window_dims")))


def indexed_depth(form: ir.Form) -> int:
    """Return how many axes of the input come before those that every update covers whole."""
    indexed = form.struct("scatter_dimension_numbers").integers("scatter_dims_to_operand_dims")
    windows, updates = window_axes(form), form.operand(len(form.operand_types) - 1).shape
    depth = 0
    for axis, size in enumerate(form.operand().shape):
        is_whole = axis in windows and updates[windows[axis]] == size != ir.DYNAMIC
        if axis in indexed or not is_whole:
            depth = axis + 1
    return depth


def is_of_rows(form: ir.Form) -> bool:
    """Whether it is NumPy's `x[i, j] = rows`, with a last axis of the indices for `i` and `j`."""
    numbers = form.struct("scatter_dimension_numbers")
    indices = form.operand(len(form.result_types))
    rank = form.operand(len(form.operand_types) - 1).rank
    leading, batch_rank = tuple(range(indexed_depth(form))), numbers.integer("index_vector_dim")
    return (
        len(leading) > 0
        and batch_rank >= indices.rank - 1
        and numbers.integers("scatter_dims_to_operand_dims") == leading
        and numbers.integers("inserted_window_dims") == leading
        and numbers.integers("update_window_dims") == tuple(range(batch_rank, rank))
    )


def is_loose_scatter(op: ir.Op) -> bool:
    """Whether an op is a scatter whose indices are neither constants in bounds nor clamped."""
    if op.name != "stablehlo.scatter":
        return False
    numbers = op.form.struct("scatter_dimension_numbers")
    axes = numbers.integers("scatter_dims_to_operand_dims")
    indices = op.operands[len(op.results)]
    joined = matching.made_by(indices, "concatenate")
    columns = [indices] * len(axes)
    is_by_column = joined and joined.form.integer("dimension") == numbers.integer(
        "index_vector_dim"
    )
    if joined and is_by_column and len(joined.operands) == len(axes):
        columns = list(joined.operands)
    windows, updates = window_axes(op.form), op.operands[-1].shape
    return not all(
        _fits(column, updates[windows[axis]] if axis in windows else 1, op.operands[0], axis)
        for column, axis in zip(columns, axes)
    )


def gathers_rows(form: ir.Form) -> bool:
    """Whether a gather is NumPy's `x[i]`, with a last axis of one element in the indices."""
    numbers = form.struct("dimension_numbers")
    return (
        numbers.integers("start_index_map") == numbers.integers("collapsed_slice_dims") == (0,)
        and numbers.integer("index_vector_dim") == form.operand(1).rank - 1
        and form.integers("slice_sizes")[1:] == form.operand().shape[1:]
    )


def is_loose_gather(op: ir.Op) -> bool:
    """Whether an op gathers rows by indices that are neither constants in bounds nor clamped."""
    if op.name != "stablehlo.gather" or not gathers_rows(op.form):
        return False
    x, indices = op.operands
    return not _fits(indices, 1, x, 0)


def _fits(starts: ir.Value, length: int, x: ir.Value, axis: int) -> bool:
    clamp = matching.made_by(starts, "clamp")
    low, high = (clamp.operands[0], clamp.operands[2]) if clamp else (starts, starts)
    lows, highs = _numbers(low), _numbers(high)
    if not lows or min(lows) < 0 or length == ir.DYNAMIC:
        return False
    if x.shape[axis] == ir.DYNAMIC:
        return length == 1 and _is_last_position(high, x, axis)
    return bool(highs) and min(highs) >= 0 and max(highs) + length <= x.shape[axis]


def _numbers(value: ir.Value) -> tuple[int, ...]:
    """Return the numbers in a constant, which may have been broadcast, or else none."""
    broadcast = matching.made_by(value, "broadcast_in_dim")
    value = broadcast.operands[0] if broadcast else value
    number = matching.splat(value)
    if number is not None:
        return (int(number),)
    dense = matching.constant(value)
    return dense.integers() if dense else ()


def _is_last_position(value: ir.Value, x: ir.Value, axis: int) -> bool:
    difference = matching.made_by(value, "subtract")
    if difference is None or matching.splat(difference.operands[1]) != 1:
        return False
    size = matching.made_by(difference.operands[0], "get_dimension_size")
    return size is not None and size.operands[0] is x and size.form.integer("dimension") == axis

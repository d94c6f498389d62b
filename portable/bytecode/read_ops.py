"""Reads the IR section into columns that still hold the file's indices.

A region reserves a slot for each of its values, after the slots of the regions around it, and an
operand names a slot. The regions of an isolated op start again from slot 0.
"""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from portable import limits
from portable.bytecode import wire
from portable.bytecode.scan import scan
from portable.bytecode.stream import Stream
from portable.bytecode.wire import damaged
from portable.errors import PortableError

Array: TypeAlias = NDArray[Any]

_KEY_HEAD = 6
_MULTIPLIER = np.uint64(0x9E37_79B9_7F4A_7C15)


class Ops(NamedTuple):
    """As in `ir.Columns`."""

    keys: list[list[int]]
    """Each form: its name, attributes and properties; its numbers of regions, results and operands;
    its result types and operand types."""
    op_forms: Array
    op_locations: list[int]
    operands: list[int]
    region_sizes: list[int]
    region_arguments: list[int]
    argument_types: list[int]
    argument_locations: list[int]


class _Regions(NamedTuple):
    op: Array
    parent: Array
    first_slot: Array
    values: Array
    arguments: Array
    size: Array


def read(section: memoryview, format: int, op_names: int) -> Ops:
    limits.PROGRAM_BYTES.check(len(section))
    stream = Stream(section)
    outline = scan(stream, format, op_names)
    regions = _Regions(*np.array(outline.regions).reshape(-1, len(_Regions._fields)).T)
    heads = stream.heads(np.array(outline.op_starts, np.int32))
    results, at = stream.optional(heads.ends, heads.masks, wire.HAS_RESULTS, 0)
    limits.VALUES.check(int(results.sum()) + len(outline.argument_types))
    result_types, at = stream.lists(at, results)
    operands, at = stream.optional(at, heads.masks, wire.HAS_OPERANDS, 0)
    limits.OPERANDS.check(int(operands.sum()))
    slots, _ = stream.lists(at, operands)

    run_starts, run_regions = np.array(outline.runs).reshape(-1, 2).T
    owners = np.repeat(run_regions, np.diff(run_starts, append=len(results)))
    earlier = _values_before(regions, owners, results)
    # All values are numbered region by region, each region's as its slots are.
    first_values = _starts(regions.values)
    types = np.empty(regions.values.sum(), np.int32)
    types[_ranges(first_values, regions.arguments)] = outline.argument_types
    types[_ranges(first_values[owners] + earlier, results)] = result_types
    homes, positions, distances = _find_operands(regions, owners, earlier, operands, slots)

    region_counts = np.bincount(regions.op[1:], minlength=len(results))
    key_heads = heads.names, heads.attributes, heads.properties, region_counts, results, operands
    keys, op_forms = _distinct_keys(key_heads, result_types, types[first_values[homes] + positions])
    return Ops(
        keys,
        op_forms,
        heads.locations.tolist(),
        distances.tolist(),
        regions.size[1:].tolist(),
        regions.arguments[1:].tolist(),
        outline.argument_types,
        outline.argument_locations,
    )


def _starts(sizes: Array) -> Array:
    return np.cumsum(sizes) - sizes  # type: ignore[no-any-return]


def _ranges(starts: Array, sizes: Array) -> Array:
    """The numbers of each range, joined."""
    return np.repeat(starts - _starts(sizes), sizes) + np.arange(sizes.sum())  # type: ignore[no-any-return]


def _values_before(regions: _Regions, owners: Array, results: Array) -> Array:
    """For each op, how many values its own region defines before it."""
    defined = np.bincount(owners, results, len(regions.op)).astype(np.int64)
    if not np.array_equal(defined + regions.arguments, regions.values):
        raise damaged("a region does not have as many values as it declares")
    by_region = np.argsort(owners, kind="stable")
    earlier = np.empty(len(owners), np.int64)
    earlier[by_region] = _starts(results[by_region])
    return earlier + (regions.arguments - _starts(defined))[owners]  # type: ignore[no-any-return]


def _find_operands(
    regions: _Regions, owners: Array, earlier: Array, counts: Array, slots: Array
) -> tuple[Array, Array, Array]:
    """For each operand: the region that defines it, its position there, and its distance."""
    homes, visible = np.repeat(owners, counts), np.repeat(earlier, counts)
    passed = np.zeros(len(slots), np.int64)
    outside = np.flatnonzero(slots < regions.first_slot[homes])
    while len(outside):
        inner = homes[outside]
        passed[outside] += visible[outside]
        visible[outside] = earlier[regions.op[inner]]
        homes[outside] = outer = regions.parent[inner]
        outside = outside[slots[outside] < regions.first_slot[outer]]
    positions = slots - regions.first_slot[homes]
    if np.any(positions >= regions.values[homes]):
        raise damaged("an op uses a value that does not exist")
    if np.any(positions >= visible):
        raise PortableError("structure", "an op uses a value before it is defined")
    return homes, positions, passed + visible - 1 - positions


def _distinct_keys(
    heads: tuple[Array, ...], result_types: Array, operand_types: Array
) -> tuple[list[list[int]], Array]:
    """The keys in the order of first use, and each op's index among them. Few may come twice."""
    *_, results, operands = heads
    sizes = results + operands + _KEY_HEAD
    starts = _starts(sizes)
    keys = np.empty(sizes.sum(), np.int32)
    for position, column in enumerate(heads):
        keys[starts + position] = column
    keys[_ranges(starts + _KEY_HEAD, results)] = result_types
    keys[_ranges(starts + _KEY_HEAD + results, operands)] = operand_types

    positions = _ranges(np.zeros_like(starts), sizes)
    weights = np.cumprod(np.full(sizes.max(), _MULTIPLIER))
    hashes = np.add.reduceat(keys.view(np.uint32) * weights[positions], starts)
    _, firsts, groups = np.unique(hashes, return_index=True, return_inverse=True)
    models = firsts[groups]
    # Equal hashes only suggest equal keys. An op that differs from its model is its own.
    agrees = keys == keys[np.repeat(starts[models], sizes) + positions]
    ops = np.arange(len(sizes))
    models = np.where(np.logical_and.reduceat(agrees, starts), models, ops)
    is_model = models == ops
    spans = zip(starts[is_model].tolist(), (starts + sizes)[is_model].tolist())
    return [keys[start:stop].tolist() for start, stop in spans], np.cumsum(is_model)[models] - 1

"""Finds where each op and region of the IR section starts. This part cannot be done in bulk."""

from __future__ import annotations

from typing import NamedTuple

from portable import limits
from portable.bytecode import wire
from portable.bytecode.read_locations import ABSENT
from portable.bytecode.stream import Stream
from portable.bytecode.wire import damaged
from portable.errors import PortableError

_AFTER_OPERANDS = wire.HAS_USE_LIST_ORDERS | wire.HAS_REGIONS | wire.NEVER_IN_STABLEHLO


class Outline(NamedTuple):
    """Region 0 is the file itself, which holds the module. The others are in the text's order."""

    op_starts: list[int]
    regions: list[int]
    """Six numbers for each: its op, its parent, its first slot, and how many values, arguments and
    ops it has."""
    runs: list[int]
    """Pairs of an op and a region: from that op on, ops are directly in that region."""
    argument_types: list[int]
    argument_locations: list[int]


def scan(stream: Stream, format: int, op_names: int) -> Outline:
    outline = Outline([], [0, 0, 0, 0, 0, 1], [0, 0], [], [])
    starts, regions, runs, argument_types, argument_locations = outline
    data, numbers, after = stream.bytes.data, stream.numbers.data, stream.after.data
    operand_ends = stream.operand_ends(op_names).data
    has_optional_locations = format >= wire.OPTIONAL_ARGUMENT_LOCATIONS

    def count_at(at: int, flags: int = 0) -> int:
        if (count := numbers[at] >> flags) > stream.size - at:
            raise damaged("a count among its ops is larger than the file could hold")
        return count

    def skip(at: int, count: int) -> int:
        for _ in range(count):
            at = after[at]
        return at

    def step_through(start: int) -> tuple[int, int]:
        """Where an op's operands end, and how many results it has."""
        mask = data[after[start]]
        tables = bool(mask & wire.HAS_ATTRIBUTES) + bool(mask & wire.HAS_PROPERTIES)
        at, results = skip(after[start] + 1, 1 + tables), 0
        if mask & wire.HAS_RESULTS:
            results = count_at(at)
            at = skip(at, 1 + results)
        return (skip(at, 1 + count_at(at)) if mask & wire.HAS_OPERANDS else at), results

    def skip_use_list_orders(at: int, values: int) -> int:
        """They order MLIR's lists of uses, which we do not keep."""
        orders, at = (count_at(at), after[at]) if values > 1 else (1, at)
        for _ in range(orders):
            at = after[at] if values > 1 else at
            at = skip(at, 1 + count_at(at, flags=1))
        return at

    def ops(at: int, count: int, region: int, free_slot: int, depth: int) -> int:
        limits.OPS.check(len(starts) + count)
        for _ in range(count):
            starts.append(start := at)
            at = operand_ends[start] or step_through(start)[0]
            if (mask := data[after[start]]) & _AFTER_OPERANDS:
                if mask & wire.HAS_UNDEFINED_PART:
                    raise damaged("an op has a part that no format defines")
                if mask & wire.HAS_SUCCESSORS:
                    raise _branches()
                if mask & wire.HAS_USE_LIST_ORDERS:
                    at = skip_use_list_orders(at, step_through(start)[1])
                if mask & wire.HAS_REGIONS:
                    at = nested(at, region, free_slot, depth + 1)
        return at

    def nested(at: int, parent: int, first_slot: int, depth: int) -> int:
        limits.REGION_DEPTH.check(depth)
        op, (count, is_isolated), at = len(starts) - 1, divmod(numbers[at], 2), after[at]
        if is_isolated:
            first_slot = 0
            if format >= wire.LAZY_REGIONS:
                if data[at] != wire.Section.IR:
                    raise damaged("an op's regions are not in a section of ops")
                at = after[at + 1]  # Its size is for readers that skip it.
        for _ in range(count):
            blocks, at = count_at(at), after[at]
            if blocks > 1:
                raise _branches()
            values = size = arguments = 0
            if blocks:
                values, at = count_at(at), after[at]
                size, has_arguments, at = count_at(at, flags=1), numbers[at] & 1, after[at]
                if has_arguments:
                    arguments = count_at(at)
                    at = read_arguments(after[at], arguments)
            region = len(regions) // 6
            limits.TABLE.check(region)
            regions.extend((op, parent, first_slot, values, arguments, size))
            runs.extend((len(starts), region))
            at = ops(at, size, region, first_slot + values, depth)
        runs.extend((len(starts), parent))
        return at

    def read_arguments(at: int, count: int) -> int:
        for _ in range(count):
            type, location, at = numbers[at], ABSENT, after[at]
            if type & 1 or not has_optional_locations:
                location, at = numbers[at], after[at]
            argument_types.append(type >> has_optional_locations)
            argument_locations.append(location)
        if format < wire.USE_LIST_ORDERS:
            return at
        return skip_use_list_orders(at + 1, count) if data[at] else at + 1

    if numbers[0] != 1 << 1:
        raise PortableError("structure", "the bytecode does not hold exactly one module")
    try:
        is_whole = ops(after[0], 1, 0, 0, 0) == stream.size
    except IndexError:
        is_whole = False
    if not is_whole:
        raise damaged("its ops do not fill their section exactly")
    return outline


def _branches() -> PortableError:
    reason = "the bytecode has a branch or a region of several blocks, which StableHLO does not"
    return PortableError("structure", reason)

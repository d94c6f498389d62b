"""The IR section's numbers, read at many offsets at once.

Varints have no marks between them, so the section is first decoded at every offset. Reading a
field of all ops is then one look-up in an array.
"""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from portable.bytecode import wire

Ints: TypeAlias = NDArray[np.int32]

NONE = -1
"""For an op's attributes or properties, where it has none."""
_HUGE = (1 << 31) - 1
_SHORT_LIST = 3
_FEW_LISTS = 32
_BATCH = 1 << 16


class Heads(NamedTuple):
    """Ops, up to their results: the parts that have no lists."""

    names: Ints
    masks: NDArray[np.uint8]
    locations: Ints
    attributes: Ints
    properties: Ints
    ends: Ints


class Stream:
    def __init__(self, section: memoryview) -> None:
        self.size = len(section)
        # Reading past the end arrives at `size + 1`, and stays there.
        data = bytes(section) + bytes(8)
        count = self.size + 2
        lengths = np.frombuffer(data.translate(wire.LENGTHS), np.uint8, count)
        words = np.ndarray(count, "<u4", data, strides=(1,)).astype(np.uint32)
        unused = 32 - 8 * np.minimum(lengths, 4)
        words <<= unused
        words >>= unused + lengths
        words[lengths > 4] = _HUGE  # Such a number is beyond every limit.
        self.bytes = np.frombuffer(data, np.uint8, count)
        self.numbers: Ints = words.view(np.int32)
        self.after: Ints = np.minimum(np.arange(count, dtype=np.int32) + lengths, self.size + 1)

    def heads(self, starts: Ints) -> Heads:
        at = self.after.take(starts)
        masks = self.bytes.take(at)
        locations = self.numbers.take(at + 1, mode="clip")
        at = self.after.take(at + 1, mode="clip")
        attributes, at = self.optional(at, masks, wire.HAS_ATTRIBUTES, NONE)
        properties, at = self.optional(at, masks, wire.HAS_PROPERTIES, NONE)
        return Heads(self.numbers.take(starts), masks, locations, attributes, properties, at)

    def optional(
        self, at: Ints, masks: NDArray[np.uint8], part: int, default: int
    ) -> tuple[Ints, Ints]:
        """The numbers where the masks have this part, and the offsets after them."""
        present = masks & part != 0
        values = np.where(present, self.numbers.take(at), np.int32(default))
        return values, np.where(present, self.after.take(at), at)

    def lists(self, at: Ints, counts: Ints) -> tuple[Ints, Ints]:
        """The items of lists that are known to fit, joined; and the offsets after the lists."""
        at, stops = at.copy(), np.cumsum(counts)
        items = np.empty(counts.sum(), np.int32)
        active, done = np.flatnonzero(counts), 0
        while len(active) > _FEW_LISTS:
            offsets, sizes = at[active], counts[active]
            items[stops[active] - sizes + done] = self.numbers.take(offsets)
            at[active] = self.after.take(offsets)
            done += 1
            active = active[sizes > done]
        after = self.after.data
        for index in active.tolist():
            offset, left = int(at[index]), int(counts[index]) - done
            chain = [offset, *[offset := after[offset] for _ in range(left)]]
            items[stops[index] - left : stops[index]] = self.numbers.take(chain[:-1])
            at[index] = offset
        return items, at

    def operand_ends(self, op_names: int) -> Ints:
        """For each offset where an op with short lists may start: where its operands end.

        Elsewhere 0. This only saves `scan` from stepping through each op itself.
        """
        ends = np.zeros(len(self.numbers), np.int32)
        for first in range(0, self.size, _BATCH):
            batch = slice(first, first + _BATCH)
            is_mask = self.bytes.take(self.after[batch]) & wire.NEVER_IN_STABLEHLO == 0
            starts = np.flatnonzero(is_mask & (self.numbers[batch] < op_names)).astype(np.int32)
            starts += first
            _, masks, _, _, _, at = self.heads(starts)
            for part in (wire.HAS_RESULTS, wire.HAS_OPERANDS):
                counts, at = self.optional(at, masks, part, 0)
                short = np.flatnonzero(counts <= _SHORT_LIST)
                starts, masks, counts, at = starts[short], masks[short], counts[short], at[short]
                for done in range(_SHORT_LIST):
                    longer = np.flatnonzero(counts > done)
                    at[longer] = self.after.take(at.take(longer))
            ends[starts] = at
        return ends

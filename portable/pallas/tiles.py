"""How the TPU tiles each ref, and so which multiples the indices into it must be."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from portable import ir
from portable.versions import Version

LANES, SUBLANES = 128, 8
RECORDED = Version(0, 12, 1)
"""The release whose compiler's verdicts the rules were checked against."""

# Later compilers seem to split the long tile of a ref of one dimension.
_LONG_TILES_SEEN = Version(0, 10, 0)

_ACCESSES = {
    **dict.fromkeys(("vector.load", "tpu.vector_load", "tpu.strided_load"), "load"),
    **dict.fromkeys(("vector.store", "tpu.vector_store", "tpu.strided_store"), "store"),
    **dict.fromkeys(("tpu.load", "vector.maskedload"), "load"),
    **dict.fromkeys(("tpu.store", "vector.maskedstore"), "store"),
}
# These address any row by itself.
_BY_ROW = ("tpu.strided_load", "tpu.strided_store", "tpu.load", "tpu.store")
# Pallas makes none of these for the TensorCore, and the public source has no rule for them.
_UNCHARTED = ("tpu.load", "tpu.store", "vector.maskedload", "vector.maskedstore")
_SLICE = "tpu.memref_slice"
_VIEWS = (
    *(_SLICE, "tpu.memref_squeeze", "tpu.memref_reshape", "tpu.memref_bitcast"),
    *("tpu.reinterpret_cast", "tpu.erase_memref_layout", "memref.cast"),
)
_RELEVANT = {*_ACCESSES, *_VIEWS, "tpu.enqueue_dma"}


class Tile(NamedTuple):
    """Along one dimension: the size that is likely, and the one that it has at least."""

    likely: int
    least: int

    def unsure(self) -> Tile:
        return Tile(self.likely, 1)


_UNTILED = Tile(1, 1)


class Tiling(NamedTuple):
    """What is sure of a release's tiles."""

    long: bool
    """That of a ref of one dimension may be longer than 128."""
    tall: bool
    """That of an 8-bit ref may have 32 rows."""

    @classmethod
    def of(cls, release: Version) -> Tiling:
        return cls(release <= _LONG_TILES_SEEN, release >= RECORDED)


class Need(NamedTuple):
    op: ir.Op
    access: str
    """load, store or copy; or view, for a slice that no copy uses."""
    dimension: int
    tile: Tile
    operand: int | None
    """The position of the index, or of the size if that is not static."""
    size: int | None = None
    """Set if it is the slice's size, rather than its index, that must be a multiple."""


def needs(ops: Sequence[ir.Op], tiling: Tiling) -> Iterator[Need]:
    tiles = _Tiles(tiling)
    ops = [op for op in ops if op.form.name in _RELEVANT]
    copied: set[ir.Value] = set()
    rows: set[ir.Value] = set()
    lanes: set[ir.Value] = set()
    for op in reversed(ops):  # How each view is used, so what its own indices must be.
        if op.name == "tpu.enqueue_dma":
            copied.update(op.operands)
        elif op.name in _ACCESSES and op.name not in _UNCHARTED:
            lanes.update(op.operands)
            rows.update(() if _takes_any_row(op) else op.operands)
        elif op.name in _VIEWS:
            for uses in (copied, rows, lanes):
                uses.update(op.operands[:1] if op in uses else ())
    for op in ops:
        if op.name in _VIEWS and op.operands:
            tiles.add_view(op)
        if op.name == _SLICE and op in copied:
            yield from _of_copy(op, tiles)
        elif op.name == _SLICE and op in lanes:
            for dimension, operand, tile in _indices(op, tiles):
                is_sure = op in rows or tile.least >= LANES
                yield Need(op, "view", dimension, tile if is_sure else tile.unsure(), operand)
        elif op.name in _ACCESSES:
            indices = list(_indices(op, tiles))
            for dimension, operand, tile in indices[-1:] if _takes_any_row(op) else indices:
                tile = tile.unsure() if op.name in _UNCHARTED else tile
                yield Need(op, _ACCESSES[op.name], dimension, tile, operand)


def _indices(op: ir.Op, tiles: _Tiles) -> Iterator[tuple[int, int, Tile]]:
    """In every one of these ops, the indices follow the ref."""
    for start, ref in enumerate(op.operands[:2], 1):
        if isinstance(ref.type, ir.BufferType):
            for dimension, tile in enumerate(tiles.of(ref)[: len(op.operands) - start]):
                yield dimension, start + dimension, tile
            return


def _takes_any_row(op: ir.Op) -> bool:
    strides = op.form.get("strides", ir.DenseArrayAttr)
    if op.name in _BY_ROW or (strides and max(strides.values, default=1) > 1):
        return True
    moved = (op.form.result_types + op.form.operand_types)[:1]
    return any(
        isinstance(type, ir.VectorType) and type.shape[-2:-1] == (1,) and _bits(type) == 32
        for type in moved
    )


def _of_copy(op: ir.Op, tiles: _Tiles) -> Iterator[Need]:
    whole, part = _shape(op.operands[0].type) if op.operands else (), _shape(op.type)
    sizes = iter(range(1 + len(whole), len(op.operands)))
    for (dimension, operand, tile), full, size in zip(_indices(op, tiles), whole, part):
        is_row, packing = dimension == len(whole) - 2, _packing(op.operands[0].type)
        is_narrow = is_row and 0 <= whole[-1] <= LANES  # The words of such rows follow each other.
        start = Tile(tile.likely, min(tile.least, packing)) if is_narrow else tile
        yield Need(op, "copy", dimension, start, operand)
        if is_row and size == packing == 1:
            continue
        if is_row:  # A copy may end inside a tall tile.
            tile = Tile(min(tile.likely, SUBLANES), min(tile.least, SUBLANES))
        if size == ir.DYNAMIC:
            if (position := next(sizes, None)) is not None:
                yield Need(op, "copy", dimension, tile, position, size)
        elif size != full:
            yield Need(op, "copy", dimension, tile, None, size)


class _Tiles:
    def __init__(self, tiling: Tiling) -> None:
        self._tiling = tiling
        self._known: dict[ir.Value, list[Tile]] = {}

    def of(self, ref: ir.Value) -> list[Tile]:
        if ref not in self._known:
            self._known[ref] = self._of_type(ref.type)
        return self._known[ref]

    def add_view(self, op: ir.Op) -> None:
        source = op.operands[0]
        tiles, old, new = self.of(source), _shape(source.type), _shape(op.type)
        if op.name == "tpu.memref_squeeze":
            kept: list[Tile] = []
            for size, tile in zip(reversed(old), reversed(tiles)):
                if len(kept) < len(new) and size == new[~len(kept)]:
                    kept.append(tile)
            tiles = kept[::-1]
        elif op.name != _SLICE:
            tiles = [t if t.least >= LANES else t.unsure() for t in self._of_type(op.type)]
        self._known[op] = tiles

    def _of_type(self, type: ir.Type) -> list[Tile]:
        if not isinstance(type, ir.BufferType) or not type.shape or "smem" in type.details:
            return []
        shape, bits = type.shape, _bits(type)
        if stated := re.search(
            r"#tpu\.tiled<\(([1-9][0-9]{0,5})(?:, ?([1-9][0-9]{0,5}))?\)", type.details
        ):
            last = [Tile(int(size), int(size)) for size in stated.groups() if size]
        elif bits not in (2, 4, 8, 16, 32):
            return []
        elif len(shape) == 1:
            rows = _rows(-(-shape[0] // LANES), 32 // bits)
            last = [Tile(rows * LANES, LANES * (rows if self._tiling.long else 1))]
        else:
            last = [self._row_tile(shape[-2], shape[-1], bits), Tile(LANES, LANES)]
        return ([_UNTILED] * len(shape) + last)[-len(shape) :]

    def _row_tile(self, rows: int, columns: int, bits: int) -> Tile:
        if bits == 32 and 0 <= columns <= LANES:  # The rows follow each other in memory.
            return _UNTILED
        plain, tall = _rows(rows, 32 // bits), SUBLANES * 32 // bits
        if bits >= 16 or rows % tall:
            return Tile(plain, plain)
        return Tile(tall, tall if bits == 8 and self._tiling.tall else plain)


def _rows(rows: int, packing: int) -> int:
    """A short ref has a short tile, though never part of a word."""
    return max(packing, min(SUBLANES, 1 << (rows - 1).bit_length()) if rows > 0 else SUBLANES)


def _packing(type: ir.Type) -> int:
    """Return how many rows share a word of 32 bits."""
    bits = _bits(type) if isinstance(type, ir.BufferType) else 0
    return 32 // bits if 0 < bits < 32 else 1


def _shape(type: ir.Type) -> tuple[int, ...]:
    return type.shape if isinstance(type, ir.BufferType) else ()


def _bits(type: ir.BufferType | ir.VectorType) -> int:
    element = type.element
    return element.width if isinstance(element, ir.IntegerType | ir.FloatType) else 0

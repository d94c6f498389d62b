"""What is known of one value before the program runs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from portable import ir
from portable.models.sizes import Size

Sizes = Sequence[Size | None]
"""None stands for a size that is not known."""


class Known(NamedTuple):
    shape: tuple[Size | None, ...] | None = None
    """It is None unless the value is a ranked tensor."""
    numbers: tuple[Size, ...] | None = None
    """The elements of a small tensor of integers. A boolean is 0 or 1."""
    parts: tuple[Known, ...] = ()
    """The elements of a tuple."""

    @staticmethod
    def of(type: ir.Type) -> Known:
        if isinstance(type, ir.TupleType):
            return Known(parts=tuple(map(Known.of, type.types)))
        if not isinstance(type, ir.TensorType):
            return Known()
        return Known(tuple(None if n == ir.DYNAMIC else Size.of(n) for n in type.shape))

    def with_sizes(self, sizes: Sizes) -> Known:
        """Fill in the sizes that are not known yet."""
        if self.shape is None or None not in self.shape:
            return self
        more = [*sizes, *[None] * len(self.shape)]
        shape = tuple(new if old is None else old for old, new in zip(self.shape, more))
        return self._replace(shape=shape)

    def with_shapes_of(self, other: Known) -> Known:
        parts = tuple(map(Known.with_shapes_of, self.parts, other.parts)) or self.parts
        return self.with_sizes(other.shape or ())._replace(parts=parts)

    def without_numbers(self) -> Known:
        return Known(self.shape, None, tuple(part.without_numbers() for part in self.parts))

"""Fourier transforms, as products of real matrices.

A short axis is multiplied by the transform's matrix. A longer one is split into two factors (Cooley
and Tukey, 1965), and one that has no such factors becomes a convolution (Bluestein, 1970). So the
constants grow in proportion to the length.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from portable import ir
from portable.passes import shapes
from portable.passes.expansion.step import step
from portable.passes.rules import Builder
from portable.passes.tensor import Tensor, concatenate, make_complex, pad

if TYPE_CHECKING:
    from portable.ir.arrays import Array

_SHORT = 128
_LONGEST = 2**22
"""The constants for an axis of this length take tens of megabytes."""


class _Parts(NamedTuple):
    """A complex tensor, as two real ones."""

    real: Tensor
    imag: Tensor

    @property
    def length(self) -> int:
        return self.real.value.shape[-1]

    def conjugate(self) -> _Parts:
        return _Parts(self.real, -self.imag)

    def first(self, count: int) -> _Parts:
        return _Parts(*[part[..., :count] for part in self])

    def swapped(self) -> _Parts:
        return _Parts(self.real.T, self.imag.T)

    def reshaped(self, axes: int, *sizes: int) -> _Parts:
        """Give the last few axes these sizes."""
        return _Parts(*[part.reshape(*part.shape[:-axes], *sizes) for part in self])

    def constant(self, array: Array) -> _Parts:
        b, element = self.real.b, self.real.element
        return _Parts(*[Tensor(b, b.constant(part, element)) for part in (array.real, array.imag)])

    def times(self, array: Array) -> _Parts:
        (a, b), (c, d) = self, self.constant(array)
        return _Parts(a * c - b * d, a * d + b * c)

    def times_matrix(self, array: Array) -> _Parts:
        (a, b), (c, d) = self, self.constant(array)
        return _Parts(a @ c - b @ d, a @ d + b @ c)


@step("fft", "products with the transform's matrices", may_round=True)
def by_matrices(b: Builder, op: ir.Op) -> ir.Value | None:
    kind, given = op.form.enum("fft_type"), Tensor(b, op.operands[0])
    count = len(op.form.integers("fft_length"))
    lengths = (op.shape if kind == "IRFFT" else given.value.shape)[-count:]
    if ir.DYNAMIC in (*lengths, *given.value.shape[-count:]) or max(lengths) > _LONGEST:
        return None
    if 0 in lengths or 0 in given.value.shape:
        return shapes.zeros(b, op.shape, op.element) if op.tensor.is_static else None

    wide = ir.F32 if ir.bit_width(given.real_element) < 32 else given.real_element
    x = _Parts(given.real.to(wide), given.imag.to(wide))
    if kind in ("IFFT", "IRFFT"):  # The inverse is the conjugate of the conjugate's transform.
        x = x.conjugate()
    if kind == "RFFT":
        x = _transformed(x).first(lengths[-1] // 2 + 1)
    for axis in range(-count, -1):
        x = _along(x, axis)
    if kind == "IRFFT":
        real = _transformed(_whole_spectrum(x, lengths[-1])).real
        return (real / math.prod(lengths)).to(op.element).value
    if kind != "RFFT":
        x = _transformed(x)
    if kind == "IFFT":
        x = _Parts(x.real / math.prod(lengths), x.imag / -math.prod(lengths))
    return make_complex(*[part.to(given.real_element) for part in x]).value


def _along(x: _Parts, axis: int) -> _Parts:
    order = list(range(x.real.rank))
    order[axis], order[-1] = order[-1], order[axis]
    moved = _transformed(_Parts(*[part.transpose(*order) for part in x]))
    return _Parts(*[part.transpose(*order) for part in moved])


def _whole_spectrum(half: _Parts, length: int) -> _Parts:
    """The other half of a real signal's spectrum is the conjugate of this one, backwards."""
    missing = length - half.length
    if missing == 0:
        return half
    # Some releases of IREE get the reverse of a slice wrong, but not a slice of the reverse.
    other = _Parts(*[part[..., ::-1][..., -missing - 1 : -1] for part in half]).conjugate()
    return _Parts(*[concatenate(pair, -1) for pair in zip(half, other)])


def _transformed(x: _Parts) -> _Parts:
    """Transform the last axis."""
    length = x.length
    if length <= _SHORT:
        return x.times_matrix(_roots(length, length, length))
    rows = max(n for n in range(1, math.isqrt(length) + 1) if length % n == 0)
    if rows == 1:
        return _by_convolution(x)
    columns = length // rows
    by_column = _transformed(x.reshaped(1, rows, columns).swapped())
    by_row = _transformed(by_column.times(_roots(columns, rows, length)).swapped())
    return by_row.swapped().reshaped(2, length)


def _by_convolution(x: _Parts) -> _Parts:
    import numpy as np

    length = x.length
    room = 1 << (2 * length - 1).bit_length()
    chirp = np.exp(-1j * np.pi * (np.arange(length) ** 2 % (2 * length)) / length)
    kernel = np.concatenate([chirp, np.zeros(room - 2 * length + 1), chirp[:0:-1]]).conj()
    padded = _Parts(*[pad(part, -1, 0, room - length) for part in x.times(chirp)])
    product = _transformed(padded).times(np.fft.fft(kernel) / room)
    return _transformed(product.conjugate()).conjugate().first(length).times(chirp)


def _roots(rows: int, columns: int, length: int) -> Array:
    """Return the matrix whose element (j, k) is a `length`-th root of one to the power j * k."""
    import numpy as np

    powers = np.outer(np.arange(rows), np.arange(columns)) % length
    roots: Array = np.exp(-2j * np.pi * powers / length)
    return roots

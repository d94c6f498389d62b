"""Seeded shapes and values of every element type."""

import numpy as np

from tests.interpreter.support import array, dtype

SIGNED = ["i4", "i8", "i16", "i32", "i64"]
UNSIGNED = ["ui4", "ui8", "ui16", "ui32", "ui64"]
INTEGERS = SIGNED + UNSIGNED
FLOATS = ["bf16", "f16", "f32", "f64"]
SMALL_FLOATS = [
    "f8E4M3FN",
    "f8E5M2",
    "f8E4M3FNUZ",
    "f8E5M2FNUZ",
    "f8E4M3B11FNUZ",
    "f8E4M3",
    "f8E3M4",
]
COMPLEX = ["complex<f32>", "complex<f64>"]
COMMON = ["i1", "i8", "i32", "ui16", "ui64", *FLOATS, "complex<f32>"]


class Draw:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def integer(self, least, most):
        return int(self.rng.integers(least, most, endpoint=True))

    def integers(self, count, least, most):
        return [self.integer(least, most) for _ in range(count)]

    def one(self, choices):
        return choices[self.integer(0, len(choices) - 1)]

    def order(self, count):
        return self.rng.permutation(count).tolist()

    def some(self, choices, count):
        return [choices[i] for i in self.order(len(choices))[:count]]

    def shape(self, least=0, most=3):
        return self.integers(self.integer(least, most), 1, 4)

    def values(self, shape, element):
        """Of moderate size, so that sums are well conditioned."""
        if element in INTEGERS or element == "i1":
            return np.array(
                self.rng.integers(-7, 8, shape) & (1 if element == "i1" else -1)
            ).astype(dtype(element))
        drawn = self.rng.standard_normal(shape) * 2
        if element in COMPLEX:
            drawn = drawn + 1j * self.rng.standard_normal(shape)
        return np.array(drawn).astype(dtype(element))

    def edgy(self, element, shape=(6, 16)):
        """With the values at which definitions differ. No subnormals: XLA's CPU flushes them."""
        x = self.values(shape, element)
        if element in INTEGERS:
            width = int(element.lstrip("ui"))
            edges = np.array(
                [0, 1, -1, width - 1, width, 1 << width - 2, -1 << width - 1, ~(-1 << width - 1)]
            )
        elif element in FLOATS:
            edges = np.array([0.0, -0.0, np.inf, -np.inf, np.nan, 0.5, -1.0, 1.5, 2.5, -2.5])
        else:
            return x
        return np.where(
            self.rng.random(shape) < 0.5, self.rng.choice(edges, shape).astype(x.dtype), x
        )

    def indices(self, shape, least, most):
        element = self.one(["i32", "i64", "ui32", "i8"])
        least = max(least, 0) if element in UNSIGNED else least
        return array(self.rng.integers(least, most, shape, endpoint=True), element)

"""The dtypes of a model's inputs, outputs and weights, and the code that each framework stores."""

from typing import NamedTuple

from portable import ir
from portable.ir.dtype_names import ELEMENTS, NAMES


class Dtype(NamedTuple):
    name: str
    """NumPy's name, or else that of the one framework that has it."""
    element: ir.Type | None
    """The element type in a program, if a program can hold it."""
    jax: int | None = None
    tensorflow: int | None = None

    @property
    def is_key(self) -> bool:
        """Whether it is a random key, which a program holds as a last axis of its element type."""
        return self.name.startswith("key<")


# A name, JAX's code and TensorFlow's.
_CODES = (
    ("bool", 0, 10),
    ("int4", 15, 29),
    ("int8", 1, 6),
    ("int16", 2, 5),
    ("int32", 3, 3),
    ("int64", 4, 9),
    ("uint4", 16, 30),
    ("uint8", 5, 4),
    ("uint16", 6, 17),
    ("uint32", 7, 22),
    ("uint64", 8, 23),
    ("float4_e2m1fn", 26, None),
    ("float8_e3m4", 24, None),
    ("float8_e4m3", 23, None),
    ("float8_e4m3b11fnuz", 17, None),
    ("float8_e4m3fn", 18, 25),
    ("float8_e4m3fnuz", 19, None),
    ("float8_e5m2", 20, 24),
    ("float8_e5m2fnuz", 21, None),
    ("float8_e8m0fnu", 25, None),
    ("bfloat16", 14, 14),
    ("float16", 9, 19),
    ("float32", 10, 1),
    ("float64", 11, 2),
    ("complex64", 12, 8),
    ("complex128", 13, 18),
    ("float0", 22, None),
    ("key<fry>", 27, None),
    ("key<rbg>", 28, None),
    ("key<urbg>", 29, None),
    ("string", None, 7),
    ("resource", None, 20),
    ("variant", None, 21),
)
_ELEMENTS = ELEMENTS | {
    "float0": ir.I1,  # The cotangent of what has no gradient, such as an integer.
    "key<fry>": ir.UI32,
    "key<rbg>": ir.UI32,
    "key<urbg>": ir.UI32,
}

BY_NAME = {name: Dtype(name, element) for name, element in ELEMENTS.items()} | {
    name: Dtype(name, _ELEMENTS.get(name), jax, tensorflow) for name, jax, tensorflow in _CODES
}
BY_JAX = {dtype.jax: dtype for dtype in BY_NAME.values() if dtype.jax is not None}
BY_TENSORFLOW = {d.tensorflow: d for d in BY_NAME.values() if d.tensorflow is not None}


def named(name: str) -> Dtype:
    """Look up a dtype. One that is not known has no element type and no codes."""
    return BY_NAME.get(name) or Dtype(name, None)


def of_element(element: ir.Type) -> Dtype:
    """Return the dtype of an array with this element type."""
    return BY_NAME[NAMES[element]] if element in NAMES else Dtype(str(element), element)

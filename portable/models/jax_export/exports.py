"""What the wrapper says, whichever release of JAX laid it out."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from portable import ir
from portable.models import dtypes
from portable.models.trees import Tree

DEVICE_MEMORY = 1
NARROWER = {"int64": "int32", "uint64": "uint32", "float64": "float32", "complex128": "complex64"}
"""What JAX makes of an argument's dtype, unless 64 bits are enabled."""
PLATFORM_CHECK = 0
"""The kind of the check that a call is made on one of the listed platforms."""


class Layout(NamedTuple):
    """Which fields a file has. Releases differ in those, and most of them store the number 2."""

    number: int
    short_devices: bool
    """Whether it has the count of devices in 16 bits."""
    long_devices: bool
    hlo_shardings: bool
    named_shardings: bool
    tables: bool = False
    """Avals, meshes and named shardings are also listed once each, and referred to by index."""


class Aval(NamedTuple):
    """An input or an output, with its sharding in either encoding or in both."""

    shape: tuple[str, ...]
    dtype: int
    memory_space: int = 0
    weak_type: bool = False
    kind: int = 0
    hlo: bytes | None = None
    """An OpSharding message."""
    named: Mapping[str, Any] | None = None
    """A NamedSharding table, with its mesh in it."""

    @property
    def dtype_name(self) -> str:
        known = dtypes.BY_JAX.get(self.dtype)
        return known.name if known else f"dtype {self.dtype}"

    @property
    def sizes(self) -> tuple[int | str, ...]:
        return tuple(int(n) if n.isdecimal() and len(n) < 20 else n for n in self.shape)

    @property
    def is_sharded(self) -> bool:
        return self.hlo is not None or self.named is not None

    @property
    def is_unreduced(self) -> bool:
        """Whether each device holds a partial sum of it."""
        return bool(self.named and self.named["spec"].get("unreduced"))

    def describes(self, type: ir.Type) -> bool:
        """Tell whether JAX can pass it for that type, or take that type for it."""
        dtype = dtypes.BY_JAX.get(self.dtype)
        if dtype is None or self.kind:
            return True
        if not isinstance(type, ir.TensorType) or type.element is not dtype.element:
            return False
        shape = type.shape[:-1] if dtype.is_key else type.shape
        if self.is_unreduced and len(shape) > len(self.shape):
            shape = shape[1:]  # From JAX 0.12.1, the program has an axis for the partial sums.
        if len(shape) != len(self.shape) or (dtype.is_key and not type.rank):
            return False
        pairs = zip(self.sizes, shape)
        return all(isinstance(size, str) or found in (size, ir.DYNAMIC) for size, found in pairs)


class Export(NamedTuple):
    """One function: the model's own, or the VJP of the one before."""

    function_name: str
    in_tree: Tree
    out_tree: Tree
    inputs: Sequence[Aval]
    outputs: Sequence[Aval]
    kept: Sequence[int]
    """The inputs that the program takes. It has dropped the others as unused."""
    devices: int
    platforms: Sequence[str]
    ordered_effects: Sequence[Mapping[str, Any]]
    unordered_effects: Sequence[Mapping[str, Any]]
    disabled_checks: Sequence[Mapping[str, Any]]
    calling_convention_version: int
    uses_global_constants: bool
    jax_version: str | None

    @property
    def tokens(self) -> int:
        """The number of tokens that precede the program's inputs and outputs."""
        return len(self.ordered_effects) if self.calling_convention_version >= 9 else 0

    @property
    def leading(self) -> int:
        """The number of arguments before the inputs: the index of several platforms, and tokens."""
        return self.tokens + 1 if len(self.platforms) > 1 else self.tokens

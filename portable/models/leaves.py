"""The symbolic sizes in the shapes of an interface's leaves."""

from collections.abc import Iterable, Mapping

from portable.models import sizes
from portable.models.interface import Leaf
from portable.models.sizes import Size


def variables(leaves: Iterable[Leaf]) -> set[str]:
    symbolic = [size for leaf in leaves for size in leaf.shape or () if isinstance(size, str)]
    return {name for size in symbolic for name in sizes.parse(size).variables}


def substituted(leaf: Leaf, values: Mapping[str, Size | int]) -> Leaf:
    if leaf.shape is None or not values:
        return leaf
    shape = [
        sizes.parse(size).substitute(values).plain if isinstance(size, str) else size
        for size in leaf.shape
    ]
    return leaf._replace(shape=tuple(shape))

"""How arrays are nested in tuples, lists, dictionaries and a framework's registered types."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

LEAF, NONE, TUPLE, LIST, DICT, CUSTOM = range(6)  # A jax.export file stores these numbers.
_BRACKETS: dict[int, Sequence[str]] = {
    LEAF: ("*", ""),
    NONE: ("None", ""),
    TUPLE: "()",
    LIST: "[]",
    DICT: "{}",
}


class Tree(NamedTuple):
    kind: int = LEAF
    children: Sequence["Tree"] = ()
    children_names: Sequence[str] | None = None
    custom_name: str | None = None
    custom_auxdata: bytes | None = None
    """What a registered type keeps beside its children. Only its framework can interpret it."""

    @staticmethod
    def row(length: int) -> "Tree":
        """Make a tuple of arrays."""
        return Tree(TUPLE, [Tree()] * length)

    @staticmethod
    def keyed(names: Sequence[str]) -> "Tree":
        """Make a dictionary of arrays."""
        return Tree(DICT, [Tree()] * len(names), list(names))

    def walk(self) -> Iterator["Tree"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def leaf_count(self) -> int:
        return sum(node.kind == LEAF for node in self.walk())

    def paths(self, root: str) -> list[str]:
        """Name each leaf as Python would index it."""
        if self.kind == LEAF:
            return [root]
        keys = self.children_names if self.kind == DICT else None
        steps = zip(keys or count(), self.children)
        return [path for key, child in steps for path in child.paths(f"{root}[{key!r}]")]

    def __str__(self) -> str:
        inside = list(map(str, self.children))
        if self.kind == DICT:
            inside = [f"{key!r}: {child}" for key, child in zip(self.children_names or (), inside)]
        start, end = _BRACKETS.get(self.kind, (f"{self.custom_name}(", ")"))
        return f"{start}{', '.join(inside)}{end}"

    def leaves(self, value: Any) -> list[Any]:
        """Flatten a value, or raise ValueError if it is nested otherwise."""
        if self.kind == LEAF and not isinstance(value, Mapping):
            return [value]
        if self.kind == NONE and value is None:
            return []
        keys = self.children_names or ()
        if self.kind == DICT and isinstance(value, Mapping) and set(value) == set(keys):
            value = [value[key] for key in keys]
        elif self.kind in (LEAF, NONE, DICT) or not isinstance(value, tuple | list):
            raise ValueError(self)
        pairs = zip(self.children, value, strict=True)
        return [leaf for child, part in pairs for leaf in child.leaves(part)]

    def without(self, dropped: Collection[int], numbers: Iterator[int]) -> "Tree | None":
        """Remove the leaves whose numbers are dropped, and give None if that leaves nothing."""
        if self.kind == LEAF:
            return None if next(numbers) in dropped else self
        left = [child.without(dropped, numbers) for child in self.children]
        if left and not any(left):
            return None
        if self.kind == CUSTOM:  # A registered type has a fixed number of fields.
            return self._replace(children=[child or Tree(NONE) for child in left])
        names = self.children_names and [n for n, c in zip(self.children_names, left) if c]
        return self._replace(children=list(filter(None, left)), children_names=names)


class Structure:
    """How a function's arguments and results are nested. `arguments` is that of (args, kwargs)."""

    __slots__ = ("arguments", "results")

    def __init__(self, arguments: Tree, results: Tree) -> None:
        self.arguments = arguments
        self.results = results

    @staticmethod
    def positional(inputs: int, outputs: int) -> "Structure":
        """Describe a function of so many arrays, which returns an array or a tuple of them."""
        results = Tree() if outputs == 1 else Tree.row(outputs)
        return Structure(Tree(TUPLE, [Tree.row(inputs), Tree.keyed(())]), results)

    @staticmethod
    def named(inputs: Sequence[str], outputs: Sequence[str]) -> "Structure":
        """Describe a function of keyword arguments, which returns a dictionary."""
        return Structure(Tree(TUPLE, [Tree.row(0), Tree.keyed(inputs)]), Tree.keyed(outputs))

    @property
    def input_paths(self) -> list[str]:
        if len(self.arguments.children) != 2:
            return self.arguments.paths("args")
        positional, keywords = self.arguments.children
        return positional.paths("args") + keywords.paths("kwargs")

    @property
    def output_paths(self) -> list[str]:
        return self.results.paths("result")

    def without(self, inputs: Collection[int], outputs: Collection[int] = ()) -> "Structure":
        """Remove the inputs and outputs at these positions."""
        numbers = count()
        parts = [p.without(inputs, numbers) or Tree(p.kind) for p in self.arguments.children]
        results = self.results.without(outputs, count()) or Tree.row(0)
        return Structure(self.arguments._replace(children=parts), results)

    def _custom_data(self) -> list[bytes]:
        nodes = (*self.arguments.walk(), *self.results.walk())
        return [node.custom_auxdata or b"" for node in nodes]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Structure):
            return NotImplemented
        return (str(self), self._custom_data()) == (str(other), other._custom_data())

    def __hash__(self) -> int:
        return hash(str(self))

    def __str__(self) -> str:
        return f"{self.arguments} -> {self.results}"

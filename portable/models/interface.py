"""A program as its caller knows it, in no framework's terms."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple, TypeVar

from portable import ir
from portable.ir.entry import entry_function, entry_of
from portable.models import dtypes
from portable.models.trees import Structure

T = TypeVar("T")
_QUOTED = r"'(?:[^'\\]|\\.)*'" + r'|"(?:[^"\\]|\\.)*"'
SYMBOLIC = "jax.uses_shape_polymorphism"
"""The attribute of a module that has a runtime refine its shapes for each call."""
_GLOBAL, _INDEX = "jax.global_constant", ir.StringAttr("_platform_index")
INDEX_ATTRIBUTES = ir.DictAttr({_GLOBAL: _INDEX})
"""They mark the argument that is the platform's index."""


class Leaf(NamedTuple):
    """One array of the caller's arguments or results."""

    name: str
    shape: tuple[int | str | None, ...] | None
    """A size is a number, a symbolic expression, or None. All of it is None for an unknown rank."""
    dtype: str

    @staticmethod
    def of_type(name: str, type: ir.Type) -> "Leaf":
        if not isinstance(type, ir.TensorType):
            return Leaf(name, None, str(type))
        shape = tuple(None if size == ir.DYNAMIC else size for size in type.shape)
        return Leaf(name, shape, dtypes.of_element(type.element).name)

    @staticmethod
    def of_types(root: str, types: Sequence[ir.Type]) -> list["Leaf"]:
        return [Leaf.of_type(f"{root}[{position}]", type) for position, type in enumerate(types)]

    @property
    def type(self) -> ir.TensorType | None:
        """Its type in a program, if it is a plain array of a known rank and dtype."""
        dtype = dtypes.named(self.dtype)
        if self.shape is None or dtype.element is None or dtype.is_key:
            return None
        shape = [size if isinstance(size, int) else ir.DYNAMIC for size in self.shape]
        return ir.TensorType(shape, dtype.element)

    def retyped(self, type: ir.Type) -> ir.Type:
        """Give the type of the leaf's argument or result the dtype that the caller sees."""
        element = dtypes.named(self.dtype).element
        if element is None or not isinstance(type, ir.TensorType):
            return type
        return type.with_element(element)

    @property
    def is_static(self) -> bool:
        return self.shape is not None and all(isinstance(size, int) for size in self.shape)

    def __str__(self) -> str:
        sizes = ["..."] if self.shape is None else ["?" if n is None else n for n in self.shape]
        return f"{self.name}: {self.dtype}[{', '.join(map(str, sizes))}]"


class Feed(NamedTuple):
    """Where one argument of a program comes from."""

    source: Literal["input", "weight", "platform", "token"]
    key: int | str = 0
    """An input's position among the caller's, or a weight's name."""

    def moved(self, positions: Mapping[int, int]) -> "Feed":
        """Follow an input from its old position to its new one."""
        return Feed("input", positions[int(self.key)]) if self.source == "input" else self


class Interface(NamedTuple):
    """A kind of model gives the first five fields, and `Model.interface_of` adds the others."""

    inputs: Sequence[Leaf]
    outputs: Sequence[Leaf]
    feeds: Sequence[Feed] | None
    """One for each argument of the program. None if the framework's own ops lie between.

    Where a leaf's dtype is not that of its argument or result, a conversion lies between.
    """
    results: Sequence[int]
    """Which of the program's results each output is."""
    structure: Structure
    constraints: Sequence[str] = ()
    """What the symbolic sizes must satisfy, such as `b >= 4`."""
    platforms: tuple[str, ...] = ()
    """They are in lower case, and there are none if any will do."""
    devices: int = 1

    @staticmethod
    def of_program(program: ir.Program, name: str | None = None) -> "Interface":
        """Describe a bare program, whose caller gives every argument and gets every result."""
        function = entry_function(program.root, name)
        signature = function.form.need("function_type", ir.TypeAttr).value
        assert isinstance(signature, ir.FunctionType)
        inputs = Leaf.of_types("args", signature.inputs)
        if names := argument_names(function.regions[0].arguments):
            inputs = [leaf._replace(name=own or leaf.name) for leaf, own in zip(inputs, names)]
        outputs = Leaf.of_types("result", signature.results)
        feeds = [Feed("input", position) for position in range(len(inputs))]
        structure = Structure.positional(len(inputs), len(outputs))
        return Interface(inputs, outputs, feeds, range(len(outputs)), structure)

    def arguments(
        self, inputs: Sequence[T], weight: Callable[[str], T], platform: T, token: T
    ) -> list[T]:
        """Give each of the program's arguments its value."""

        def value(feed: Feed) -> T:
            if feed.source == "input":
                return inputs[int(feed.key)]
            if feed.source == "weight":
                return weight(str(feed.key))
            return platform if feed.source == "platform" else token

        return list(map(value, self.feeds or ()))

    def without_inputs(self, dropped: Collection[int]) -> "Interface":
        """Describe a program that no longer takes the inputs at these positions."""
        left = [position for position in range(len(self.inputs)) if position not in dropped]
        positions = {old: new for new, old in enumerate(left)}
        feeds = [f for f in self.feeds or () if f.source != "input" or f.key in positions]
        return self._replace(
            inputs=[self.inputs[position] for position in left],
            feeds=[feed.moved(positions) for feed in feeds],
            structure=self.structure.without(dropped),
        )

    def leaves(self, arguments: Sequence[Any]) -> list[Any] | None:
        """Flatten nested arguments, if they fit. Keyword arguments come as a last dictionary."""
        for nested in ((arguments, dict[str, Any]()), (arguments[:-1], *arguments[-1:])):
            with suppress(ValueError):
                return self.structure.arguments.leaves(nested)
        return None

    def keys(self) -> tuple[list[str], list[str]]:
        """Name the inputs and the outputs for a framework that has only flat names."""
        inputs = []
        for leaf, path in zip(self.inputs, self.structure.input_paths):
            is_keyword = path.startswith("kwargs")
            inputs.append(path if is_keyword else leaf.name)
        return _keys(inputs, "args"), _keys(self.structure.output_paths, "output")


def needs_refining(program: ir.Program) -> bool:
    """Tell whether a runtime has to make its shapes static, and check its assertions on them."""
    types = {type for form in program.forms for type in form.operand_types + form.result_types}
    is_dynamic = any(isinstance(type, ir.TensorType) and not type.is_static for type in types)
    return is_dynamic or program.form(0).flag(SYMBOLIC) or any(map(is_assertion, program.forms))


def index_position(program: ir.Program) -> int | None:
    """Find the argument that JAX has marked as the platform's index."""
    entry = entry_of(program)
    listed = entry and entry.get("arg_attrs", ir.ArrayAttr)
    for position, entries in enumerate(listed.items if listed else ()):
        if isinstance(entries, ir.DictAttr) and entries.get(_GLOBAL) is _INDEX:
            return position
    return None


def is_assertion(form: ir.Form) -> bool:
    is_call = form.name == "stablehlo.custom_call"
    return is_call and form.string("call_target_name") == "shape_assertion"


def argument_names(arguments: Sequence[ir.Value]) -> list[str]:
    """Read the names from the arguments' locations. There are none unless they tell all apart."""
    places = [getattr(argument, "location", None) for argument in arguments]
    names = [place.name if isinstance(place, ir.NameLoc) else "" for place in places]
    return names if len(set(names)) == len(names) else []


def _keys(paths: Sequence[str], noun: str) -> list[str]:
    """Turn `result['y']` into `y`, and `result[0]` into `output_0`."""
    from ast import literal_eval

    digits = len(str(len(paths) - 1))  # With leading zeros, sorting keeps the positions' order.
    keys: dict[str, None] = {}
    for path in paths:
        key = path
        if path == "result" and noun == "output":
            key = "output_0"
        elif numbered := re.fullmatch(r"(?:args|result)\[([0-9]+)\](.*)", path, re.DOTALL):
            key = f"{noun}_{numbered[1].zfill(digits)}{numbered[2]}"
        elif named := re.fullmatch(rf"(?:kwargs|result)\[({_QUOTED})\](.*)", path, re.DOTALL):
            with suppress(ValueError, SyntaxError):
                key = literal_eval(named[1]) + named[2]
        while key in keys or not key:
            key += "_"
        keys[key] = None
    return list(keys)

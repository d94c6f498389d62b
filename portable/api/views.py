"""Read-only handles on the ops and values of a program."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, Self, TypeVar

from portable import host, ir
from portable.api.mappings import Lazy
from portable.errors import PortableError, printable
from portable.lazy import cached

if TYPE_CHECKING:
    import numpy as np

    from portable.formats.text.printer import Printer

T = TypeVar("T")
_MANY_USERS = 32
_new = object.__new__


class Graph:
    """What the views of one program share. Each index is made when it is first needed."""

    def __init__(self, program: ir.Program) -> None:
        self.program = program
        self.substitutes: dict[ir.Value, ir.Value] = {}
        """During a rewrite: the value that stands for an old one."""
        self.replaced: dict[ir.Value, list[ir.Value]] = {}
        """The other way round."""
        self.bodies: dict[ir.Region, list[ir.Op]] = {}
        """During a rewrite: the ops of each finished region that has changed."""
        self._many: dict[ir.Value, tuple[Op, ...]] = {}

    @cached
    def functions(self) -> dict[str, ir.Op]:
        return ir.functions(self.program.root)

    @cached
    def printer(self) -> Printer:
        from portable.formats.text.printer import Printer

        return Printer(self.program.root, False, False, lossless=True, aliases=False)

    @cached
    @host.step
    def _users(self) -> dict[ir.Value, list[ir.Op]]:
        users: dict[ir.Value, list[ir.Op]] = {}
        for op in self.program.root.walk():
            for value in op.operands:
                users.setdefault(value, []).append(op)
        return users

    def users(self, value: ir.Value) -> tuple[Op, ...]:
        if value in self._many:
            return self._many[value]
        olds = (value, *self.replaced.get(value, ()))
        found = {op: None for old in olds for op in self._users.get(old, ())}
        users = tuple(self.ops(found))
        if len(users) > _MANY_USERS:  # Keeping views makes a cycle, which delays freeing weights.
            self._many[value] = users
        return users

    def replace(self, old: ir.Value, new: ir.Value) -> None:
        self.substitutes[old] = new
        self.replaced.setdefault(new, []).append(old)
        self._many.pop(new, None)

    def ops(self, ops: Iterable[ir.Op]) -> Iterator[Op]:
        for op in ops:
            view = _new(Op)
            view._node, view._graph = op, self
            yield view

    def values(self, values: Sequence[ir.Value]) -> tuple[Value, ...]:
        current = map(self.substitutes.get, values, values) if self.substitutes else values
        return tuple([Value(value, self) for value in current])


class _View:
    __slots__ = ("_graph", "_node")

    def __init__(self, node: Any, graph: Graph) -> None:
        self._node = node
        self._graph = graph

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and other._node is self._node

    def __hash__(self) -> int:
        return hash(self._node)

    def __deepcopy__(self, memo: object = None) -> Self:
        return self

    __copy__ = __deepcopy__

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a portable.{type(self).__name__} cannot be pickled; pickle its Module")


class Value(_View):
    """An argument, or a result of an op. Views of the same value are equal."""

    __slots__ = ()
    _node: ir.Value

    @property
    def type(self) -> str:
        """As it prints, such as `tensor<?x4xf32>`."""
        return str(self._node.type)

    @property
    def shape(self) -> tuple[int | None, ...] | None:
        """A dynamic size is None. So is the whole, for a type without a rank."""
        shape = getattr(self._node.type, "shape", None)
        return shape and tuple([None if size == ir.DYNAMIC else size for size in shape])

    @property
    def dtype(self) -> np.dtype[Any] | None:
        """Of the elements, as stored if they are quantized. None where NumPy has no such type."""
        from portable.ir.arrays import dtype_of

        type = self._node.type
        try:
            return dtype_of(
                type if isinstance(type, ir.ComplexType) else getattr(type, "element", type)
            )
        except PortableError:
            return None

    @property
    def producer(self) -> Op | None:
        """The op of which this is a result; None for an argument."""
        op = ir.producer(self._node)
        return Op(op, self._graph) if op else None

    @property
    def users(self) -> tuple[Op, ...]:
        """The ops that take it, once each. In a rule: as they were before the rewrite."""
        return self._graph.users(self._node)

    def __repr__(self) -> str:
        return printable(f"{self._graph.printer.name(self._node)}: {self.type}")


class Op(_View):
    """An op of a module. Views of the same op are equal, and the repr is the op as it prints."""

    __slots__ = ()
    _node: ir.Op

    @property
    def name(self) -> str:
        """With its dialect, such as `stablehlo.add`."""
        return self._node.form.name

    @property
    def attributes(self) -> Mapping[str, Any]:
        """Those that the op states, as plain values. A tensor is a read-only array, not a copy."""
        from portable.api.attributes import plain

        attributes = self._node.form.attributes
        if isinstance(own := attributes.get(ir.PROPERTIES), ir.DictAttr):
            attributes = attributes.updated({**own.entries, ir.PROPERTIES: None})
        return Lazy(attributes.entries, plain, attributes)

    @property
    def operands(self) -> tuple[Value, ...]:
        """The values that it takes."""
        operands, graph = self._node.operands, self._graph
        if graph.substitutes or not 0 < len(operands) < 3:
            return graph.values(operands)
        # Most ops have one or two, for which a loop and constructors would double the cost.
        first = _new(Value)
        first._node, first._graph = operands[0], graph
        if len(operands) == 1:
            return (first,)
        second = _new(Value)
        second._node, second._graph = operands[1], graph
        return first, second

    @property
    def results(self) -> tuple[Value, ...]:
        """The values that it gives."""
        return tuple([Value(value, self._graph) for value in self._node.results]) or NO_RESULTS

    @property
    def regions(self) -> tuple[Region, ...]:
        """Each has `arguments`, `results` and `ops`, as a function does."""
        return tuple([Region(region, self._graph) for region in self._node.regions])

    @property
    def location(self) -> str:
        """As it prints without aliases, such as `loc("model.py":12:4)`."""
        from portable.formats.text.locations import spell_in_full

        try:
            return f"loc({spell_in_full(self._node.location)})"
        except PortableError:  # Its shared parts would be too long to write out.
            return f"loc({ir.quoted(ir.locations.describe(self._node.location))})"

    @host.nesting
    def __repr__(self) -> str:
        operands = [value._node for value in self.operands]
        return printable(self._graph.printer.line(self._node, operands))


class _NoResults(tuple[Value, ...]):
    """Lets a rule keep an op without results, where `()` removes it."""

    __slots__ = ()


NO_RESULTS = _NoResults()


class Region(_View):
    """The body of an op. Iterating over it gives its ops."""

    __slots__ = ("_ops",)
    _node: ir.Region
    _ops: tuple[Op, ...]

    @property
    def arguments(self) -> tuple[Value, ...]:
        """The values that it is given."""
        return self._graph.values(self._node.arguments)

    @property
    def results(self) -> tuple[Value, ...]:
        """The values that it returns."""
        ops = self._graph.bodies.get(self._node, self._node.ops)
        return self._graph.values(ops[-1].operands if ops else ())

    @property
    def ops(self) -> tuple[Op, ...]:
        """Its own ops in order, the one that returns included."""
        if not hasattr(self, "_ops"):
            ops = self._graph.bodies.get(self._node, self._node.ops)
            self._ops = tuple(self._graph.ops(ops))
        return self._ops

    def __iter__(self) -> Iterator[Op]:
        return iter(self.ops)

    def __repr__(self) -> str:
        return f"<region of {len(self.ops):,} ops>"


class Function(Region):
    """A function of a module. One that is only declared has no arguments, results or ops."""

    __slots__ = ("_op",)

    def __init__(self, op: ir.Op, graph: Graph) -> None:
        super().__init__(op.regions[0], graph)
        self._op = op

    @property
    def name(self) -> str:
        """Without the `@`."""
        return self._op.form.string("sym_name")

    @property
    def public(self) -> bool:
        """Whether it can be called from outside the module."""
        return self._op.form.string("sym_visibility", "public") == "public"

    def __repr__(self) -> str:
        return repr(Op(self._op, self._graph))


def values_of(given: object, what: str) -> list[ir.Value]:
    """What stands behind one Value, or behind several."""
    items: Sequence[Any] = given if isinstance(given, list | tuple) else [given]
    for item in items:
        if not isinstance(item, Value):
            hint = "Take its `results`." if isinstance(item, Op | Region) else ""
            reason = f"{what} must be portable.Value, not {type(item).__name__}"
            raise PortableError("bad-option", reason, hint=hint)
    return [item._node for item in items]

"""Shardy's attributes. The IR holds them as canonical text; here they become plain values and back.

mesh                    Mesh
sharding                Sharding
sharding_per_value      tuple[Sharding, ...]
op_sharding_rule        Rule
manual_axes             tuple[str, ...]
axis_ref_list           tuple[Axis, ...]
list_of_axis_ref_lists  tuple[tuple[Axis, ...], ...]
all_to_all_param_list   tuple[Exchange, ...]
"""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from portable import ir, limits
from portable.errors import PortableError

T = TypeVar("T")

REDUCTIONS = ("sum", "max", "min")
FACTOR_KINDS = ("reduction", "need_replication", "permutation", "blocked_propagation")


class Mesh(NamedTuple):
    axes: tuple[tuple[str, int], ...]
    device_ids: tuple[int, ...] = ()


class Axis(NamedTuple):
    name: str
    part: tuple[int, int] | None = None
    """A sub-axis's pre-size and size."""


class Dimension(NamedTuple):
    axes: tuple[Axis, ...]
    closed: bool = True
    priority: int | None = None


class Sharding(NamedTuple):
    mesh: Mesh | str
    """A string names an `sdy.mesh`."""
    dimensions: tuple[Dimension, ...]
    replicated: tuple[Axis, ...] = ()
    unreduced: tuple[Axis, ...] = ()
    reduction: str = "sum"


class Exchange(NamedTuple):
    axes: tuple[Axis, ...]
    source: int
    target: int


Mapping = tuple[tuple[int, ...], ...]
"""The factors of each dimension of a tensor."""


class Rule(NamedTuple):
    sizes: tuple[int, ...]
    operands: tuple[Mapping, ...]
    results: tuple[Mapping, ...]
    special: tuple[tuple[int, ...], ...]
    """The factors of each of FACTOR_KINDS."""
    custom: bool = False


_TOKEN = re.compile(
    r'(?:\s|//[^\n]*+)*+(@?"(?:[^"\\\n]|\\.)*+"|->|-?[0-9]++|@?[A-Za-z_][\w$.]*+|.|)', re.ASCII
)
_HEAD = re.compile(r"#sdy(?:\.|(<)\s*)(\w+)")
_ESCAPES = {b"n": b"\n", b"t": b"\t", b'"': b'"', b"\\": b"\\"}


class _Reader:
    def __init__(self, text: str, position: int) -> None:
        self.text, self.token, self.end, self.taken = text, "", position, position
        self.take()

    def take(self) -> str:
        found = _TOKEN.match(self.text, self.end)
        assert found
        token, self.token, self.taken, self.end = self.token, found[1], self.end, found.end()
        return token

    def accept(self, token: str) -> bool:
        return self.token == token and bool(self.take())

    def expect(self, *tokens: str) -> None:
        for token in tokens:
            if not self.accept(token):
                raise self.expected(f"'{token}'")

    def expected(self, what: str) -> PortableError:
        found = f"'{self.token[:40]}'" if self.token else "its end"
        return PortableError("syntax", f"expected {what} in this sdy attribute, not {found}")

    def items(self, brackets: str, item: Callable[[_Reader], T]) -> tuple[T, ...]:
        self.expect(brackets[0])
        items = [] if self.token == brackets[1] else [item(self)]
        while items and self.accept(","):
            items.append(item(self))
        self.expect(brackets[1])
        return tuple(items)

    def integer(self) -> int:
        if not re.fullmatch(r"-?[0-9]{1,19}", self.token) or abs(int(self.token)) >> 63:
            raise self.expected("a 64-bit integer")
        return int(self.take())

    def string(self) -> str:
        if self.token[:1] != '"' or len(self.token) < 2:
            raise self.expected("a string")
        return _unquote(self.take())


def _unquote(literal: str) -> str:
    def replace(escape: re.Match[bytes]) -> bytes:
        if len(escape[1]) == 1 and escape[1] not in _ESCAPES:
            raise PortableError("syntax", "a string in this sdy attribute has an unknown escape")
        return _ESCAPES.get(escape[1]) or bytes([int(escape[1], 16)])

    return ir.from_bytes(re.sub(rb"\\([0-9a-fA-F]{2}|.)", replace, ir.to_bytes(literal[1:-1])))


def _mesh_axis(r: _Reader) -> tuple[str, int]:
    name = r.string()
    r.expect("=")
    return name, r.integer()


def _mesh(r: _Reader) -> Mesh:
    r.expect("<")
    mesh = Mesh(r.items("[]", _mesh_axis))
    limits.MESH_AXES.check(len(mesh.axes))
    if r.accept(","):
        r.expect("device_ids", "=")
        ids = r.items("[]", _Reader.integer)
        in_order = ids == tuple(range(len(ids))) and len(ids) == math.prod(dict(mesh.axes).values())
        mesh = mesh if mesh.axes and in_order else Mesh(mesh.axes, ids)
    r.expect(">")
    return mesh


def _axis(r: _Reader) -> Axis:
    name = r.string()
    if not r.accept(":"):
        return Axis(name)
    r.expect("(")
    pre_size = r.integer()
    r.expect(")")
    return Axis(name, (pre_size, r.integer()))


def _axes(r: _Reader) -> tuple[Axis, ...]:
    return r.items("{}", _axis)


def _dimension(r: _Reader) -> Dimension:
    items = r.items("{}", lambda r: None if r.accept("?") else _axis(r))
    if None in items[:-1]:
        raise PortableError("syntax", "'?' must come last in a dimension's sharding")
    priority = None
    if r.token[:1] == "p":
        if not re.fullmatch(r"p(0|[1-9][0-9]{0,17})", r.token):
            raise r.expected("a priority such as p0")
        priority = int(r.take()[1:])
    return Dimension(tuple(filter(None, items)), None not in items, priority)


def _sharding(r: _Reader) -> Sharding:
    r.expect("<")
    mesh: Mesh | str
    if r.accept("mesh"):
        mesh = _mesh(r)
    elif r.token[:1] == "@" and len(r.token) > 1:
        mesh = _unquote(r.take()[1:]) if r.token[1] == '"' else r.take()[1:]
    else:
        raise r.expected("a mesh, or its name")
    r.expect(",")
    dimensions, reduction = r.items("[]", _dimension), "sum"
    lists: dict[str, tuple[Axis, ...]] = {}
    while r.accept(","):
        if r.token not in ("replicated", "unreduced") or r.token in lists:
            raise r.expected("'replicated' or 'unreduced', once each,")
        key = r.take()
        r.expect("=")
        if key == "unreduced" and r.token in REDUCTIONS:
            reduction = r.take()
        lists[key] = _axes(r)
    r.expect(">")
    unreduced = lists.get("unreduced", ())
    reduction = reduction if unreduced else "sum"
    return Sharding(mesh, dimensions, lists.get("replicated", ()), unreduced, reduction)


def _shardings(r: _Reader) -> tuple[Sharding, ...]:
    """An op's own syntax leaves out the angle brackets."""
    bracketed = r.accept("<")
    shardings = r.items("[]", _sharding)
    if bracketed:
        r.expect(">")
    return shardings


def _exchange(r: _Reader) -> Exchange:
    axes = _axes(r)
    r.expect(":")
    source = r.integer()
    r.expect("->")
    return Exchange(axes, source, r.integer())


# Factors are called i to z, and then z_1, z_2 and so on.
_FACTOR = r"z_[1-9][0-9]{0,8}|[i-z]"


def _factors(r: _Reader) -> tuple[int, ...]:
    if not re.fullmatch(f"(?:{_FACTOR})++", r.token):
        raise r.expected("factors such as i or jk")
    return tuple(ord(f[0]) - ord("i") + int(f[2:] or 0) for f in re.findall(_FACTOR, r.take()))


def _factor(r: _Reader) -> int:
    if not re.fullmatch(_FACTOR, r.token):
        raise r.expected("a factor such as i")
    return _factors(r)[0]


def _factor_size(r: _Reader) -> tuple[int, int]:
    factor = _factor(r)
    r.expect("=")
    return factor, r.integer()


def _rule(r: _Reader) -> Rule:
    r.expect("<")
    operands = r.items("()", lambda r: r.items("[]", _factors))
    r.expect("->")
    results = r.items("()", lambda r: r.items("[]", _factors))
    sizes = r.items("{}", _factor_size) if r.token == "{" else ()
    if [factor for factor, _ in sizes] != list(range(len(sizes))):
        raise PortableError("syntax", "a sharding rule gives its factors' sizes in order, from i")
    special: list[tuple[int, ...]] = []
    for kind in FACTOR_KINDS:
        if given := r.accept(kind):
            r.expect("=")
        special.append(r.items("{}", _factor) if given else ())
    if custom := r.accept(","):
        r.expect("custom")
    r.expect(">")
    return Rule(tuple(size for _, size in sizes), operands, results, tuple(special), custom)


def _quote(name: str) -> str:
    def spell(byte: int) -> str:
        if byte == ord("\\"):
            return "\\\\"
        return chr(byte) if 32 <= byte < 127 and byte != ord('"') else f"\\{byte:02X}"

    return f'"{"".join(map(spell, ir.to_bytes(name)))}"'


def _list(brackets: str, spell: Callable[[T], str], items: Iterable[T]) -> str:
    return f"{brackets[0]}{', '.join(map(spell, items))}{brackets[1]}"


def _spell_mesh(mesh: Mesh) -> str:
    ids = f", device_ids={list(mesh.device_ids)}" if mesh.device_ids else ""
    return f"<{_list('[]', lambda axis: f'{_quote(axis[0])}={axis[1]}', mesh.axes)}{ids}>"


def spell_axis(axis: Axis) -> str:
    return _quote(axis.name) + (f":({axis.part[0]}){axis.part[1]}" if axis.part else "")


def _spell_axes(axes: Iterable[Axis]) -> str:
    return _list("{}", spell_axis, axes)


def _spell_dimension(dimension: Dimension) -> str:
    items = [*map(spell_axis, dimension.axes), *([] if dimension.closed else ["?"])]
    return _list("{}", str, items) + (
        "" if dimension.priority is None else f"p{dimension.priority}"
    )


def _spell_sharding(sharding: Sharding) -> str:
    if isinstance(mesh := sharding.mesh, Mesh):
        text = f"mesh{_spell_mesh(mesh)}"
    else:
        text = f"@{mesh if re.fullmatch(r'[A-Za-z_][A-Za-z0-9_$.]*', mesh) else _quote(mesh)}"
    text += f", {_list('[]', _spell_dimension, sharding.dimensions)}"
    if sharding.replicated:
        text += f", replicated={_spell_axes(sharding.replicated)}"
    if sharding.unreduced:
        reduction = "" if sharding.reduction == "sum" else sharding.reduction
        text += f", unreduced={reduction}{_spell_axes(sharding.unreduced)}"
    return f"<{text}>"


def _spell_factor(factor: int) -> str:
    beyond = factor - (ord("z") - ord("i"))
    return f"z_{beyond}" if beyond > 0 else chr(ord("i") + factor)


def _spell_rule(rule: Rule) -> str:
    def mapping(tensor: Mapping) -> str:
        return _list("[]", lambda factors: "".join(map(_spell_factor, factors)), tensor)

    text = f"{_list('()', mapping, rule.operands)}->{_list('()', mapping, rule.results)}"
    if rule.sizes:
        sizes = [f"{_spell_factor(factor)}={size}" for factor, size in enumerate(rule.sizes)]
        text += f" {_list('{}', str, sizes)}"
    for kind, factors in zip(FACTOR_KINDS, rule.special):
        if factors:
            text += f" {kind}={_list('{}', _spell_factor, factors)}"
    return f"<{text}{', custom' if rule.custom else ''}>"


def _spell_exchange(exchange: Exchange) -> str:
    return f"{_spell_axes(exchange.axes)}: {exchange.source}->{exchange.target}"


_GRAMMARS: dict[str, tuple[Callable[[_Reader], Any], Callable[[Any], str]]] = {
    "mesh": (_mesh, _spell_mesh),
    "sharding": (_sharding, _spell_sharding),
    "sharding_per_value": (_shardings, lambda items: f"<{_list('[]', _spell_sharding, items)}>"),
    "op_sharding_rule": (_rule, _spell_rule),
    "manual_axes": (lambda r: r.items("{}", _Reader.string), lambda v: _list("{}", _quote, v)),
    "axis_ref_list": (_axes, _spell_axes),
    "list_of_axis_ref_lists": (
        lambda r: r.items("[]", _axes),
        lambda v: _list("[]", _spell_axes, v),
    ),
    "all_to_all_param_list": (
        lambda r: r.items("[]", _exchange),
        lambda items: _list("[]", _spell_exchange, items),
    ),
}


def mnemonic(attribute: ir.Attribute | None) -> str | None:
    """Which of the attributes above this one is, if any."""
    head = _HEAD.match(attribute.text) if isinstance(attribute, ir.OpaqueAttr) else None
    return head[2] if head and head[2] in _GRAMMARS else None


def read(attribute: ir.Attribute) -> Any:
    """The value of an attribute that has a `mnemonic`."""
    return _read(attribute.text if isinstance(attribute, ir.OpaqueAttr) else "")


@functools.lru_cache(maxsize=64)  # Every sharding asks for its mesh.
def _read(text: str) -> Any:
    head = _HEAD.match(text)
    if head is None or head[2] not in _GRAMMARS:
        raise PortableError("invalid-attribute", "expected one of sdy's attributes")
    reader = _Reader(head.string, head.end())
    value = _GRAMMARS[head[2]][0](reader)
    if head[1]:
        reader.expect(">")
    if reader.token:
        raise reader.expected("nothing more")
    return value


def make(mnemonic: str, value: Any) -> ir.OpaqueAttr:
    body = mnemonic + _GRAMMARS[mnemonic][1](value)
    return ir.OpaqueAttr(f"#sdy.{body}" if body[len(mnemonic)] == "<" else f"#sdy<{body}>")


def canonical(attribute: ir.OpaqueAttr) -> ir.OpaqueAttr:
    """Attributes that are not listed above, such as Shardy's debugging aids, stay as written."""
    name = mnemonic(attribute)
    return attribute if name is None else make(name, read(attribute))


def read_short(mnemonic: str, text: str, position: int) -> tuple[ir.OpaqueAttr, int]:
    """The attribute that an op's own syntax spells at this position, and where it ends."""
    reader = _Reader(text, position)
    return make(mnemonic, _GRAMMARS[mnemonic][0](reader)), reader.taken


def spell_short(attribute: ir.Attribute) -> str:
    value, name = read(attribute), mnemonic(attribute) or ""
    body = _GRAMMARS[name][1](value)
    return body[1:-1] if name == "sharding_per_value" else body

"""What a type or an attribute needs of a target, counting all that is inside it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, Self

from portable import ir
from portable.versions import MINIMUM, OTHER_DIALECTS, Version
from portable.vhlo import history
from portable.vhlo.values import DICTIONARY_KINDS, VERSIONED_KINDS

Kind = Literal["op", "attribute", "use", "type", "dialect", "unrepresentable", "changed", "elided"]


class Need(NamedTuple):
    kind: Kind
    name: str
    version: Version | None
    """It is None for what no target holds or any holds in a changed form, and missing values."""
    path: tuple[str, ...] = ()
    """The keys that lead to the value, inside an attribute."""

    def under(self, key: str) -> Self:
        return self._replace(path=(key, *self.path))


_BY_CLASS: dict[type, str] = {
    ir.BufferType: "buffer",
    ir.ComplexType: "complex",
    ir.FunctionType: "func",
    ir.FutureType: "future",
    ir.TensorType: "tensor",
    ir.TupleType: "tuple",
    ir.UnrankedTensorType: "unranked_tensor",
}
_BUILTIN_ATTRIBUTES: dict[type, str] = {
    ir.AffineMapAttr: "affine_map",
    ir.StridedAttr: "strided",
    ir.VectorAttr: "dense",
}
_BY_SPELLING = {
    "i1": "bool",
    "tf32": "tf31",
    "!stablehlo.token": "token",
    "!shape.witness": "witness",
}
_NOUNS = {
    "vhlo.buffer_v1": "buffer (memref)",
    "vhlo.future_v1": "!stablehlo.future",
    "vhlo.quant_per_axis_v1": "per-axis !quant.uniform",
}


def type_name(type: ir.Type) -> str | None:
    """Give the history's name for a type, whatever is inside it, or None if it has none."""
    if isinstance(type, ir.QuantizedType):
        stem = "quant" if type.dimension is None else "quant_per_axis"
    elif isinstance(type, ir.IntegerType | ir.FloatType | ir.KeywordType):
        stem = _BY_SPELLING.get(str(type), str(type))
    else:
        stem = _BY_CLASS.get(type.__class__, "")
    name = f"vhlo.{stem}_v1"
    return name if name in history.TYPES else None


def _brief(text: str) -> str:
    """Spell another dialect's type or attribute without its parameters."""
    return text.partition("<")[0][:80]


class Needs(dict[ir.Tree, tuple[Need, ...]]):
    """What each of today's types and attributes needs, worked out when it is first looked up.

    Those of a versioned op are `converted`. A module's, a location's and another dialect's are
    written as they are, so they may use all of MLIR's builtin types and attributes.
    """

    def __init__(self, converted: bool) -> None:
        self.converted = converted

    def __missing__(self, tree: ir.Tree) -> tuple[Need, ...]:
        # The first cases are those of which a program has thousands.
        if tree.is_textual:
            return ()
        if type(tree) is ir.TensorType and not tree.encoding:
            needs = self[tree.element]
        elif type(tree) is ir.DenseAttr:
            needs = self[tree.type]
        elif type(tree) is ir.ElidedAttr:
            needs = (Need("elided", f"dense_resource<{tree.name}>", None), *self[tree.type])
        elif name := _BUILTIN_ATTRIBUTES.get(type(tree)):
            needs = (Need("dialect", name, OTHER_DIALECTS),)
        elif type(tree) is ir.VectorType:  # Its elements are not converted either.
            needs = _once(self._of_type(tree))
        elif type(tree) is ir.DictAttr:
            needs = ()
            if any(map(self.__getitem__, tree.entries.values())):
                needs = _once(n.under(key) for key, value in tree.items() for n in self[value])
        else:
            inside = [need for child in tree.children() for need in self[child]]
            if isinstance(tree, ir.StructAttr):  # Its mesh's name is a symbol again once read.
                inside = [need for need in inside if need.kind != "changed"]
            needs = _once([*self._own(tree), *inside])
        self[tree] = needs
        return needs

    def _own(self, tree: ir.Tree) -> Iterable[Need]:
        if isinstance(tree, ir.Type):
            return self._of_type(tree)
        if isinstance(tree, ir.DialectAttr):
            return [Need("dialect", _brief(str(tree)), OTHER_DIALECTS)]
        if isinstance(tree, ir.EnumAttr | ir.StructAttr):
            return self._of_named(tree.kind)
        return self._of_builtin(tree) if self.converted else ()

    def _of_type(self, type: ir.Type) -> Iterable[Need]:
        if name := type_name(type):
            since = history.TYPES[name]
            if isinstance(type, ir.ComplexType):
                since = history.LATE_TYPES.get(str(type), since)
            if since > MINIMUM:
                yield Need("type", _NOUNS.get(name) or str(type), since)
            detail = getattr(type, "encoding", "") or getattr(type, "details", "")
            if detail and self.converted:
                yield Need("unrepresentable", f"a type with {_brief(detail)}", None)
            elif detail:
                yield Need("dialect", _brief(detail), OTHER_DIALECTS)
        elif isinstance(type, ir.ForeignType) and (str(type)[:1] == "!" or not self.converted):
            yield Need("dialect", _brief(str(type)), OTHER_DIALECTS)
        elif self.converted:
            yield Need("unrepresentable", f"the type {_brief(str(type))}", None)

    def _of_named(self, kind: str) -> Iterable[Need]:
        if self.converted and (versioned := VERSIONED_KINDS.get(kind)):
            since = (history.ENUMS.get(versioned) or history.STRUCTS[versioned]).since
            if since > MINIMUM:
                yield Need("attribute", f"#{kind}", since)
        elif self.converted and kind in DICTIONARY_KINDS:
            yield Need("changed", f"#{kind} becomes a dictionary", None)
        elif self.converted and kind.startswith("stablehlo."):
            yield Need("unrepresentable", f"#{kind}", None)
        else:
            yield Need("dialect", f"#{kind}", OTHER_DIALECTS)

    def _of_builtin(self, attribute: ir.Tree) -> Iterable[Need]:
        if isinstance(attribute, ir.DenseArrayAttr):
            if attribute.element in (ir.I64, ir.I1):
                yield Need("changed", f"array<{attribute.element}> becomes a dense tensor", None)
            else:
                yield Need("dialect", f"builtin array<{attribute.element}>", OTHER_DIALECTS)
        elif isinstance(attribute, ir.SymbolAttr):
            if attribute.nested:
                yield Need("dialect", "builtin nested symbol", OTHER_DIALECTS)
            else:
                yield Need("changed", "a symbol becomes a string", None)
        elif attribute is ir.UNIT:
            yield Need("dialect", "builtin unit attribute", OTHER_DIALECTS)


def _once(needs: Iterable[Need]) -> tuple[Need, ...]:
    """Keep one for each innermost key, since shared parts can be reached by countless paths."""
    first: dict[object, Need] = {}
    for need in needs:
        first.setdefault((need.name, need.path[-1:]), need)
    return tuple(first.values())

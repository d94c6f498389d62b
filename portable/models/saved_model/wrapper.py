"""A SavedModel as a model."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from portable import ir, limits
from portable.errors import PortableError
from portable.formats.flatbuffer import Blob
from portable.ir.entry import signature_of
from portable.models import facts, messages
from portable.models.facts import Fact
from portable.models.interface import Feed, Interface, Leaf
from portable.models.saved_model import GRAPH, checkpoint, graphs, tracing
from portable.models.saved_model.graphs import Graph, Site
from portable.models.trees import Structure
from portable.models.wrapper import Call, Wrapper
from portable.storage import Folder, Pieces

_LARGEST_GRAPH = (1 << 31) - 1
# The calling convention from which a program takes no sizes of dimensions.
_NO_SIZE_ARGUMENTS = 6


class SavedModel(Wrapper):
    format = "savedmodel"
    folder: Folder

    def __init__(self, data: bytes, folder: Folder) -> None:
        self.folder, self._data, self._message = folder, data, graphs.parse("SavedModel", data)
        if not self._message.meta_graphs:
            raise graphs.damaged("it has no graph")
        self._graphs = list(map(Graph, self._message.meta_graphs))
        self.sites = graphs.sites_of(self._graphs)
        if not self.sites:
            reason = "this SavedModel holds no StableHLO: none of its nodes is an XlaCallModule"
            hint = "Export it with jax2tf or Orbax, with native serialization."
            raise PortableError("wrong-format", reason, hint=hint)
        limits.PROGRAMS.check(len(self.sites))
        self.version = self._message.schema_version
        self.calls = list(map(_call, self.sites))

    @property
    def op_names(self) -> set[str]:
        bodies = [body for graph in self._graphs for body in graph.bodies]
        return {messages.text(node.op) for body in bodies for node in body.nodes.values()}

    def flag(self, index: int, name: str) -> bool:
        """A boolean attribute of one program's node."""
        return bool(self.sites[index].value(name).boolean)

    def with_flag(self, name: str, value: bool | None) -> SavedModel:
        """On every program's node. None removes it."""
        fields = None if value is None else {"boolean": value}
        return SavedModel(self._with(name, [fields] * len(self.sites)), self.folder)

    def with_convention(self, number: int) -> SavedModel:
        """Only the number: the caller sees to it that the programs fit."""
        fields = [{"integer": number}] * len(self.sites)
        return SavedModel(self._with("version", fields), self.folder)

    def _with(self, name: str, values: Sequence[Mapping[str, Any] | None]) -> bytes:
        """The file, with that attribute of each program's node set."""
        copy = SavedModel(self._data, self.folder)
        for site, fields in zip(copy.sites, values, strict=True):
            entries = site.node.attributes
            found = [entry for entry in entries if entry.name == name.encode()]
            for entry in found if fields is None else found or [entries.add(name=name.encode())]:
                if fields is None:
                    entries.remove(entry)
                else:
                    entry.value.CopyFrom(messages.message("Value")(**fields))
        return bytes(copy._message.SerializeToString())

    def check(self, index: int, program: ir.Program) -> None:
        site, signature = self.sites[index], signature_of(program)
        if signature is None:
            raise graphs.damaged("its program has no main function")
        if (self.calls[index].convention or 0) < _NO_SIZE_ARGUMENTS:
            return
        inputs = signature.inputs[len(self.calls[index].platforms) > 1 :]
        for noun, types, count in (
            ("arguments", inputs, len(graphs.operands(site.node))),
            ("results", signature.results, len(site.listed("Tout").types)),
        ):
            if len(types) < count or not all(map(_is_token, types[: len(types) - count])):
                raise graphs.damaged(f"its node has {count} {noun}, and its program {len(types)}")

    def verify(self, programs: Sequence[ir.Program]) -> None:
        if "VarHandleOp" in self.op_names or self.folder.has(checkpoint.INDEX):
            checkpoint.Checkpoint(self.folder).verify()

    def interface(self, program: ir.Program, index: int = 0) -> Interface:
        site, signature = self.sites[index], signature_of(program)
        assert signature
        operands, count = graphs.operands(site.node), len(site.listed("Tout").types)
        leading = [Feed("platform")] * (len(self.calls[index].platforms) > 1)
        leading += [Feed("token")] * (len(signature.inputs) - len(leading) - len(operands))
        tokens = max(len(signature.results) - count, 0)
        if site.signature is None:  # The node's own operands are all that is known.
            inputs = Leaf.of_types("args", signature.inputs[len(leading) :])
            outputs = Leaf.of_types("result", signature.results[tokens:])
            feeds = [Feed("input", position) for position in range(len(inputs))]
            results = range(tokens, len(signature.results))
            structure = Structure.positional(len(inputs), len(outputs))
            return Interface(inputs, outputs, leading + feeds, results, structure)
        (inputs, sources), (outputs, sinks) = _ends(site.signature)
        route = tracing.route(site, sources, sinks)
        names = Structure.named(*([leaf.name for leaf in side] for side in (inputs, outputs)))
        if route is None or not all(0 <= result < count for result in route[1]):
            return Interface(inputs, outputs, None, (), names)
        return Interface(inputs, outputs, leading + route[0], [tokens + n for n in route[1]], names)

    def facts(self) -> dict[Fact, str]:
        found = {Fact("platforms"): "; ".join(", ".join(call.platforms) for call in self.calls)}
        for number, graph in enumerate(self._graphs):
            of = f"graph {number}" if number else ""
            for key, signature in graph.signatures.items():
                sides = [", ".join(map(facts.of_leaf, leaves)) for leaves, _ in _ends(signature)]
                found[Fact("signature", of, key)] = "({}) -> ({})".format(*sides)
            found[Fact("graph", of)] = graph.digest()
        return found

    def weight_files(self) -> list[str]:
        return [name for name in self.folder.names() if name.startswith(("variables/", "assets/"))]

    def tensors(self) -> Mapping[str, Callable[[], ir.DenseAttr]]:
        if not self.folder.has(checkpoint.INDEX):
            return {}
        variables = checkpoint.Checkpoint(self.folder)
        return {name: functools.partial(variables.tensor, name) for name in variables.names()}

    def extras(self) -> list[str]:
        found = {
            "the signatures and TensorFlow's ops": True,
            "the assets": any(name.startswith("assets/") for name in self.weight_files()),
        }
        return [name for name, is_there in found.items() if is_there]

    def write(self, modules: Sequence[Blob], programs: Sequence[ir.Program]) -> dict[str, Pieces]:
        old = sum(len(site.value("module").string) for site in self.sites)
        if len(self._data) - old + sum(module.size + 40 for module in modules) > _LARGEST_GRAPH:
            raise PortableError("limit", f"{GRAPH} is a protocol buffer, and cannot exceed 2 GiB")
        data = self._with("module", [{"string": b"".join(module.pieces)} for module in modules])
        return self.folder.contents() | {GRAPH: [data]}

    def pack(self) -> bytes:
        return self._with("module", [{"string": b""}] * len(self.sites))


def _call(site: Site) -> Call:
    platforms = tuple(messages.text(name).lower() for name in site.listed("platforms").strings)
    return Call(site.name, site.value("version").integer, platforms, site.is_gradient)


def _is_token(type: ir.Type) -> bool:
    return type in (ir.TOKEN, ir.TensorType((0,), ir.I1))


def _ends(signature: Any) -> list[tuple[list[Leaf], list[bytes]]]:
    """The inputs and the outputs, sorted by name, each with its tensor in the graph."""
    sides = [sorted(side, key=lambda e: e.name) for side in (signature.inputs, signature.outputs)]
    return [(list(map(_leaf, side)), [entry.info.tensor for entry in side]) for side in sides]


def _leaf(entry: Any) -> Leaf:
    info = entry.info
    shape = tuple(None if part.size < 0 else part.size for part in info.shape.dimensions)
    dtype = checkpoint.DTYPES.get(info.dtype, [f"dtype {info.dtype}"])[0]
    return Leaf(messages.text(entry.name), None if info.shape.unknown_rank else shape, dtype)

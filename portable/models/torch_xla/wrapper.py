"""A torch_xla folder as a model."""

from __future__ import annotations

import functools
from collections.abc import Collection, Mapping, Sequence

from portable import ir
from portable.errors import PortableError, naming
from portable.formats import npy, text
from portable.formats.flatbuffer import Blob
from portable.ir import arrays
from portable.ir.entry import signature_of
from portable.lazy import cached
from portable.models import facts, trees
from portable.models.facts import Fact
from portable.models.interface import Interface, Leaf
from portable.models.torch_xla import meta
from portable.models.torch_xla.layout import own_files
from portable.models.wrapper import Call, Weights, Wrapper
from portable.storage import Folder, Pieces


class TorchXla(Wrapper):
    format = "torchxla"
    folder: Folder

    def __init__(self, files: Mapping[str, bytes], folder: Folder) -> None:
        """`files` has the .meta file of each function."""
        self.folder, self._files, self._metas = folder, files, []
        for name, data in files.items():
            with naming(folder.name_of(f"functions/{name}.meta")):
                self._metas.append(meta.read(name, data))
        inputs = [leaf for described in self._metas for leaf in described.inputs]
        if any(leaf.dtype == meta.UNUSED.dtype for leaf in inputs):
            self.fingerprint_prefix = "model2"  # The first scheme left out such a folder's tree.
        self.calls = [
            Call(name, place=folder.name_of(f"functions/{name}.bytecode")) for name in files
        ]

    def check(self, index: int, program: ir.Program) -> None:
        described, signature = self._metas[index], signature_of(program)
        with naming(self.folder.name_of(f"functions/{self.calls[index].name}.meta")):
            if signature is None:
                raise meta.damaged("its program has no main function")
            counts = len(signature.inputs), len(signature.results)
            if counts != (len(described.arguments), len(described.outputs)):
                raise meta.damaged("its program has {} arguments and {} results".format(*counts))
            for position, (leaf, type) in enumerate(zip(described.arguments, signature.inputs)):
                if not _has_shape(type, leaf.shape or ()):
                    raise meta.damaged(f"argument {position} of its program is {type}")

    def verify(self, programs: Sequence[ir.Program]) -> None:
        for index, program in enumerate(programs):
            for name, type in self._weights(index, program):
                if self._has_parameters or not name.startswith("data/"):
                    self._verify_weight(name, type)

    def _verify_weight(self, name: str, type: ir.Type) -> None:
        with naming(self.folder.name_of(name)):
            header = npy.read_header(next(iter(self.folder.pieces(name)), b""))
            found = ir.TensorType(header.shape, arrays.element_of(header.dtype))
            if found is not type:
                reason = f"this weight is a {found}, and the program takes a {type}"
                raise PortableError("damaged", reason)
            if header.end > self.folder.size(name):
                raise PortableError("damaged", "this weight is cut short")

    def missing(self, programs: Sequence[ir.Program]) -> list[str]:
        """A folder may be saved without its weights. If it lacks only some, it is damaged."""
        if self._has_parameters:
            return []
        return [name for name in self._weight_names if name.startswith("data/")]

    @cached
    def _weight_names(self) -> dict[str, None]:
        feeds = [feed for described in self._metas for feed in described.feeds]
        return dict.fromkeys(str(feed.key) for feed in feeds if feed.source == "weight")

    @cached
    def _has_parameters(self) -> bool:
        return any(self.folder.has(n) for n in self._weight_names if n.startswith("data/"))

    def _weights(self, index: int, program: ir.Program) -> list[tuple[str, ir.Type]]:
        signature = signature_of(program)
        pairs = zip(self._metas[index].feeds, signature.inputs if signature else ())
        return [(str(feed.key), type) for feed, type in pairs if feed.source == "weight"]

    def interface(self, program: ir.Program, index: int = 0) -> Interface:
        described, signature = self._metas[index], signature_of(program)
        assert signature
        # The .meta file has the results' sizes for one example, even where they are dynamic.
        typed = Leaf.of_types("", signature.results)
        outputs = [leaf._replace(shape=own.shape) for leaf, own in zip(described.outputs, typed)]
        results = range(len(outputs))
        return Interface(described.inputs, outputs, described.feeds, results, described.structure)

    def facts(self) -> dict[Fact, str]:
        found: dict[Fact, str] = {}
        for call, described in zip(self.calls, self._metas):
            found |= {
                Fact("arguments", call.name): facts.of_tree(described.structure.arguments),
                Fact("results", call.name): facts.of_tree(described.structure.results),
                Fact("inputs", call.name): ", ".join(map(facts.of_leaf, described.inputs)),
                Fact("feeds", call.name): ", ".join(str(feed.key) for feed in described.feeds),
            }
        return found

    def weight_files(self) -> list[str]:
        return self.folder.names("constants/") + self.folder.names("data/")

    def tensors(self) -> Weights:
        names = [name for name in self.weight_files() if name in self._weight_names]
        return {name: functools.partial(self._tensor, name) for name in names}

    def _tensor(self, name: str) -> ir.DenseAttr:
        with naming(self.folder.name_of(name)):
            return arrays.from_array(npy.read(self.folder.read(name)))

    def extras(self) -> list[str]:
        described = self._metas[0]
        structure, count = described.structure, len(described.inputs)
        takes_a_row = structure.input_paths == [f"args[{position}]" for position in range(count)]
        gives_a_row = all(n.kind in (trees.LEAF, trees.TUPLE) for n in structure.results.walk())
        return [] if takes_a_row and gives_a_row else ["the pytrees"]

    def refitted(
        self,
        interfaces: Sequence[Interface | None],
        programs: Sequence[ir.Program],
        dropped: Collection[int],
    ) -> TorchXla:
        signature, name = signature_of(programs[0]), self.calls[0].name
        assert signature
        data = meta.refitted(self._files[name], signature, dropped)
        return TorchXla({**self._files, name: data}, self.folder)

    def write(self, modules: Sequence[Blob], programs: Sequence[ir.Program]) -> dict[str, Pieces]:
        files = self.folder.contents(own_files(self.folder))
        if not any(name.startswith("constants/") for name in files):
            files["constants/"] = ()  # The loader lists this folder, even if it needs nothing.
        for (name, data), module, program in zip(self._files.items(), modules, programs):
            files |= {f"functions/{name}.meta": [data], f"functions/{name}.bytecode": module.pieces}
            if f"functions/{name}.mlir" in files:
                files[f"functions/{name}.mlir"] = [ir.to_bytes(text.print_program(program))]
        return files

    def pack(self) -> bytes:
        import msgpack

        return bytes(msgpack.packb(dict(self._files)))


def _has_shape(type: ir.Type, shape: Sequence[int | str | None]) -> bool:
    if not isinstance(type, ir.TensorType) or type.rank != len(shape):
        return False
    return all(size is None or own in (size, ir.DYNAMIC) for size, own in zip(shape, type.shape))

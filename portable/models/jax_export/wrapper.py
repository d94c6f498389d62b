"""A `jax.export` file as a model."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from portable import ir, limits
from portable.errors import PortableError
from portable.formats.flatbuffer import Blob
from portable.models import facts, trees
from portable.models.facts import Fact
from portable.models.interface import Feed, Interface, Leaf
from portable.models.jax_export import file, signatures, unknown
from portable.models.jax_export.exports import (
    DEVICE_MEMORY,
    NARROWER,
    PLATFORM_CHECK,
    Aval,
    Export,
    Layout,
)
from portable.models.trees import Structure
from portable.models.wrapper import Call, Wrapper
from portable.storage import Pieces

_MADE_UP_AXIS = re.compile(r"axis_[0-9]+")


def read(data: memoryview) -> tuple[JaxExport, list[memoryview]]:
    records = file.records(data)
    exports = list(map(file.export_of, records))
    for primal, vjp in pairwise(exports):
        inputs, outputs = len(primal.inputs), len(primal.outputs)
        if (len(vjp.inputs), len(vjp.outputs)) != (inputs + outputs, inputs):
            raise file.damaged("a VJP does not take its function's inputs and outputs")
    original = data if unknown.has_unknown_fields(records[0]) else None
    wrapper = JaxExport(exports, file.layout_of(records, exports), original)
    return wrapper, [record["module"] for record in records]


def unpack(data: memoryview, folder: None) -> JaxExport:
    return read(data)[0]


class JaxExport(Wrapper):
    format = "jaxexport"

    def __init__(
        self, exports: Sequence[Export], layout: Layout, original: memoryview | None = None
    ) -> None:
        self.exports, self.layout, self.version = exports, layout, layout.number
        self.original = original
        """The file, if it has fields that we don't know. Then only its modules can change."""
        names = ["main", "vjp", *(f"vjp{order}" for order in range(2, len(exports)))]
        self.calls = [
            Call(
                name,
                export.calling_convention_version,
                tuple(export.platforms),
                is_gradient=index > 0,
                primal=index - 1 if index else None,
                checks_platform=all(
                    c.get("kind", 0) != PLATFORM_CHECK for c in export.disabled_checks
                ),
            )
            for index, (name, export) in enumerate(zip(names, exports))
        ]

    @property
    def avals(self) -> list[Aval]:
        return [aval for export in self.exports for aval in (*export.inputs, *export.outputs)]

    @property
    def has_custom_nodes(self) -> bool:
        roots = [tree for export in self.exports for tree in (export.in_tree, export.out_tree)]
        return any(node.kind == trees.CUSTOM for root in roots for node in root.walk())

    def changed(self, exports: Sequence[Export], layout: Layout) -> JaxExport:
        if (list(exports), layout) == (list(self.exports), self.layout):
            return self
        if self.original is not None:
            reason = "the wrapper has fields from a later JAX, which a change to it would lose"
            hint = "Upgrade this package, or write one program alone, with --program main."
            raise PortableError("newer-artifact", reason, hint=hint)
        return JaxExport(exports, layout)

    def with_convention(self, number: int) -> JaxExport:
        """Change only the number. The caller sees to it that the programs fit."""
        exports = [e._replace(calling_convention_version=number) for e in self.exports]
        return self.changed(exports, self.layout)

    def with_layout(self, layout: Layout, programs: Sequence[ir.Program] = ()) -> JaxExport:
        """Store the model in other fields. Named shardings use the programs' meshes if they can."""
        if not layout.long_devices and max(e.devices for e in self.exports) >= 1 << 15:
            raise PortableError("unrepresentable", "this wrapper holds at most 32,767 devices")
        short = layout.short_devices and max(e.devices for e in self.exports) < 1 << 15
        exports = self.exports
        if any(aval.is_sharded for aval in self.avals):
            from portable.models.jax_export import shardings

            exports = shardings.encoded(exports, layout, programs)
        else:
            layout = layout._replace(hlo_shardings=False, named_shardings=False)
        return self.changed(exports, layout._replace(short_devices=short))

    def without_shardings(self) -> JaxExport:
        def plain(avals: Sequence[Aval]) -> list[Aval]:
            return [aval._replace(hlo=None, named=None) for aval in avals]

        exports = [
            export._replace(inputs=plain(export.inputs), outputs=plain(export.outputs), devices=1)
            for export in self.exports
        ]
        layout = self.layout._replace(hlo_shardings=False, named_shardings=False)
        return self.changed(exports, layout)

    def with_platforms(self, platforms: Sequence[str]) -> JaxExport:
        exports = [
            export._replace(
                platforms=list(platforms),
                uses_global_constants=export.uses_global_constants or len(platforms) > 1,
            )
            for export in self.exports
        ]
        return self.changed(exports, self.layout)

    def without_gradients(self) -> JaxExport:
        return self.changed(self.exports[:1], self.layout)

    def check(self, index: int, program: ir.Program) -> None:
        if fault := signatures.mismatch(self.exports[index], program):
            raise file.damaged(fault)

    def devices(self, index: int, program: ir.Program) -> int:
        return self.exports[index].devices

    def interface(self, program: ir.Program, index: int = 0) -> Interface:
        export = self.exports[index]
        structure = Structure(export.in_tree, export.out_tree)
        names = structure.input_paths
        for position, name in zip(export.kept, signatures.input_names(export, program)):
            names[position] = name or names[position]
        feeds = [Feed("platform")] if len(export.platforms) > 1 else []
        feeds += [Feed("token")] * export.tokens
        feeds += [Feed("input", position) for position in export.kept]
        inputs = _leaves(names, export.inputs)
        outputs = _leaves(structure.output_paths, export.outputs)
        results = range(export.tokens, export.tokens + len(outputs))
        return Interface(inputs, outputs, feeds, results, structure)

    def facts(self) -> dict[Fact, str]:
        found: dict[Fact, str] = {}
        for call, export in zip(self.calls, self.exports):
            found |= _facts(export, call.name if call.is_gradient else "")
        return found

    def extras(self) -> list[str]:
        platforms = ", ".join(self.exports[0].platforms)
        return ["the pytrees", f"the platforms ({platforms})", *self.beyond_interface()]

    def beyond_interface(self) -> list[str]:
        export = self.exports[0]
        found = {
            "the shardings": any(aval.is_sharded for aval in self.avals),
            "the effects": export.ordered_effects or export.unordered_effects,
            "the memory spaces": any(aval.memory_space > DEVICE_MEMORY for aval in self.avals),
        }
        return [name for name, is_there in found.items() if is_there]

    def needs(self) -> list[tuple[str, str]]:
        export = self.exports[0]
        nodes = (*export.in_tree.walk(), *export.out_tree.walk())
        types = dict.fromkeys(node.custom_name for node in nodes if node.kind == trees.CUSTOM)
        found = [("pytree-type", str(name)) for name in types]
        paths = Structure(export.in_tree, export.out_tree).input_paths
        wide = [p for p, aval in zip(paths, export.inputs) if aval.dtype_name in NARROWER]
        if wide:
            found.append(("x64", ", ".join(wide)))
        meshes = [aval.named["mesh"] for aval in self.avals if aval.named]
        axes = dict.fromkeys(name for mesh in meshes for name in mesh.get("axis_names", ()))
        if axes and all(_MADE_UP_AXIS.fullmatch(name) for name in axes):
            found.append(("axis-names", ", ".join(axes)))
        return found

    def refitted(
        self,
        interfaces: Sequence[Interface | None],
        programs: Sequence[ir.Program],
        dropped: Collection[int],
    ) -> JaxExport:
        described = [interface for interface in interfaces if interface is not None]
        exports = list(signatures.refitted(self.exports, described, programs, dropped))
        return self.changed(exports, self.layout)

    def write(self, modules: Sequence[Blob], programs: Sequence[ir.Program]) -> Pieces:
        if self.original is not None:
            return unknown.with_modules_appended(self.original, modules)
        return file.write(self.exports, self.layout, modules)

    def pack(self) -> bytes:
        if self.original is None:
            return b"".join(self.write([Blob(0, ())] * len(self.exports), ()))
        limits.PROGRAM_BYTES.check(len(self.original))
        return b"".join(unknown.without_modules(self.original))


def _leaves(names: Sequence[str], avals: Sequence[Aval]) -> list[Leaf]:
    return [Leaf(name, aval.sizes, aval.dtype_name) for name, aval in zip(names, avals)]


def _facts(export: Export, of: str) -> dict[Fact, str]:
    structure = Structure(export.in_tree, export.out_tree)
    paths = structure.input_paths
    checks = [
        f"{check.get('kind', 0)} {check.get('custom_call_target', '')}"
        for check in export.disabled_checks
    ]
    lists = {
        "arguments": [facts.of_tree(export.in_tree)],
        "results": [facts.of_tree(export.out_tree)],
        "used arguments": [paths[position] for position in export.kept],
        "platforms": export.platforms,
        "devices": [str(export.devices)],
        "disabled checks": sorted(checks),
        "ordered effects": [effect.get("type_name", "") for effect in export.ordered_effects],
        "unordered effects": [effect.get("type_name", "") for effect in export.unordered_effects],
    }
    found = {Fact(topic, of): ", ".join(items) for topic, items in lists.items()}
    for path, aval in zip(paths + structure.output_paths, (*export.inputs, *export.outputs)):
        found[Fact("array", of, path)] = _described(aval, export.devices)
    return found


def _described(aval: Aval, devices: int) -> str:
    words = [facts.of_array(aval.dtype_name, list(aval.shape))]
    if aval.weak_type:
        words.append(facts.word("weak"))
    if aval.memory_space > DEVICE_MEMORY:
        words.append(facts.word("memory space", aval.memory_space))
    if aval.is_sharded:
        from portable.models.jax_export import shardings

        words += shardings.described(aval, devices)
    return " ".join(words)

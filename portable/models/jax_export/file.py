"""Reads the exports from the FlatBuffer, and writes them to one."""

from collections.abc import Mapping, Sequence
from typing import Any

from portable.errors import PortableError
from portable.formats import detection, flatbuffer
from portable.formats.flatbuffer import Blob, Record, Schema
from portable.models import trees
from portable.models.jax_export.exports import Aval, Export, Layout
from portable.models.trees import Tree
from portable.storage import Pieces

SCHEMA = Schema.beside(__file__, "exported.fbs")
_COPIED = (
    "function_name platforms ordered_effects unordered_effects disabled_checks kept "
    "calling_convention_version uses_global_constants"
)
_NUMBERS = ("dtype", "memory_space", "weak_type", "kind")


def damaged(reason: str) -> PortableError:
    return PortableError("damaged", f"the jax.export file is damaged: {reason}")


def recognise(data: memoryview) -> bool:
    """The file has no signature, but its module does."""
    try:
        return detection.is_bytecode(
            flatbuffer.read(SCHEMA, data, damaged, only="module")["module"]
        )
    except PortableError:
        return False


def records(data: memoryview) -> list[Record]:
    """List the function's record, then its VJP's, then that one's VJP's."""
    found = [flatbuffer.read(SCHEMA, data, damaged)]
    while found[-1]["vjp"] is not None:
        found.append(found[-1]["vjp"])
    if not all("module" in record for record in found):
        raise damaged("a function has no module")
    return found


def layout_of(found: Sequence[Record], exports: Sequence[Export]) -> Layout:
    avals = [aval for export in exports for aval in (*export.inputs, *export.outputs)]
    return Layout(
        found[0]["number"],
        bool(found[0]["short_devices"]),
        bool(found[0]["long_devices"]),
        any(aval.hlo is not None for aval in avals),
        any(aval.named is not None for aval in avals),
        "avals" in found[0],
    )


def export_of(record: Record) -> Export:
    export = Export(
        in_tree=_tree(record["in_tree"]),
        out_tree=_tree(record["out_tree"]),
        inputs=_avals(record, "in"),
        outputs=_avals(record, "out"),
        devices=record["long_devices"] or record["short_devices"],
        jax_version=record.get("jax_version"),
        **{name: _plain(record[name]) for name in _COPIED.split()},
    )
    for tree, avals in ((export.in_tree, export.inputs), (export.out_tree, export.outputs)):
        if tree.leaf_count != len(avals):
            raise damaged(f"a pytree of {tree.leaf_count} leaves describes {len(avals)} arrays")
    if export.kept != sorted(set(export.kept).intersection(range(len(export.inputs)))):
        raise damaged("the inputs that it says are kept are not among its inputs")
    if not export.platforms or export.devices < 1:
        raise damaged("it is for no platform, or for no device")
    return export


def _plain(value: Any) -> Any:
    """Make a copy that keeps no view of the file."""
    if isinstance(value, Record):
        return {name: _plain(field) for name, field in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple | memoryview) else value


def _tree(record: Record | None) -> Tree:
    if record is None:
        raise damaged("a pytree is missing")
    kind, children, data = record["kind"], record["children"], record.get("custom_auxdata")
    if kind == trees.DICT and len(set(record["children_names"])) != len(children):
        raise damaged("a dictionary has not one key for each value")
    if kind in (trees.LEAF, trees.NONE) and children:
        raise damaged("a leaf of a pytree has children")
    names, data = record.get("children_names"), None if data is None else bytes(data)
    return Tree(kind, list(map(_tree, children)), names, record.get("custom_name"), data)


def _avals(record: Record, side: str) -> list[Aval]:
    """As in JAX, the tables win over the copies that are kept for older readers."""
    try:
        listed = [record["avals"][index] for index in record[f"{side}_aval_indices"]]
        shared = [
            _named(record["shardings"][index - 1], record) if index else None
            for index in record[f"{side}_sharding_indices"]
        ]
        inline = record[f"{side}_shardings"]
        named = shared or [s.get("named") and _named(s["named"], record) for s in inline]
    except IndexError:
        raise damaged("an index leads outside its table") from None
    avals, copies = (list(map(_aval, part)) for part in (listed, record[f"{side}_avals"]))
    if avals and copies and [aval[:2] for aval in avals] != [aval[:2] for aval in copies]:
        raise damaged("its two lists of shapes disagree")
    avals = avals or copies
    hlo = [bytes(s["hlo"]) if "hlo" in s else None for s in inline] or [None] * len(named)
    if not len(avals) == len(named) == len(hlo):
        raise damaged("it has not one sharding for each array")
    return [aval._replace(hlo=h, named=n or None) for aval, h, n in zip(avals, hlo, named)]


def _aval(record: Record) -> Aval:
    return Aval(tuple(record["shape"]), *map(record.__getitem__, _NUMBERS))


def _named(sharding: Record, record: Record) -> dict[str, Any]:
    mesh = record["meshes"][sharding["mesh_index"]] if record["meshes"] else sharding["mesh"]
    if mesh is None or sharding["spec"] is None:
        raise damaged("a sharding has no mesh, or no partition spec")
    names = set(mesh["axis_names"])
    if not len(names) == len(mesh["axis_names"]) == sum(map(bool, mesh["axis_sizes"])):
        raise damaged("a mesh has not one name and one size for each axis")
    used = [axis for part in sharding["spec"]["partitions"] for axis in part["axes"]]
    if not names.issuperset(used) or len(set(used)) != len(used):
        raise damaged("a sharding names an axis twice, or one that its mesh lacks")
    return {**_plain(sharding), "mesh": _plain(mesh), "mesh_index": None}


def write(exports: Sequence[Export], layout: Layout, modules: Sequence[Blob]) -> Pieces:
    fields: dict[str, Any] | None = None
    for export, module in zip(reversed(exports), reversed(modules), strict=True):
        fields = _fields(export, layout) | {"module": module, "vjp": fields}
    assert fields
    return flatbuffer.write(SCHEMA, fields).pieces


class _Table(list[Any]):
    """It lists each value once."""

    def __init__(self) -> None:
        self._indices: dict[str, int] = {}

    def index_of(self, value: Mapping[str, Any]) -> int:
        index = self._indices.setdefault(repr(value), len(self))
        if index == len(self):
            self.append(value)
        return index


def _fields(export: Export, layout: Layout) -> dict[str, Any]:
    fields = {name: getattr(export, name) for name in [*_COPIED.split(), "jax_version"]} | {
        "number": layout.number,
        "in_tree": _tree_fields(export.in_tree),
        "out_tree": _tree_fields(export.out_tree),
        "short_devices": export.devices if layout.short_devices else None,
        "long_devices": export.devices if layout.long_devices else None,
    }
    avals, meshes, shardings = _Table(), _Table(), _Table()
    for side, listed in (("in", export.inputs), ("out", export.outputs)):
        plain = list(map(_aval_fields, listed))
        named = [aval.named for aval in listed]
        if layout.tables:
            named = [n and {**n, "mesh_index": meshes.index_of(n["mesh"])} for n in named]
            fields[f"{side}_aval_indices"] = list(map(avals.index_of, plain))
            fields[f"{side}_sharding_indices"] = [
                shardings.index_of(n) + 1 if n else 0 for n in named
            ]
        fields[f"{side}_avals"] = plain
        fields[f"{side}_shardings"] = [
            {"kind": None if aval.hlo is None else 1, "hlo": aval.hlo, "named": sharding}
            for aval, sharding in zip(listed, named)
        ]
    tables = {"avals": avals, "meshes": meshes, "shardings": shardings}
    return fields | tables if layout.tables else fields


def _aval_fields(aval: Aval) -> dict[str, Any]:
    return {"shape": aval.shape} | {name: getattr(aval, name) or None for name in _NUMBERS}


def _tree_fields(tree: Tree) -> dict[str, Any]:
    return tree._asdict() | {"children": list(map(_tree_fields, tree.children)) or None}

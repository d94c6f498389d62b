"""A function's `.meta` file: JSON that says where each argument of its program comes from."""

from __future__ import annotations

import itertools
import json
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from portable import ir, limits
from portable.errors import PortableError
from portable.models import trees
from portable.models.interface import Feed, Leaf
from portable.models.trees import Structure, Tree
from portable.storage.folders import is_member_name

_KINDS = {None: trees.LEAF, "builtins.tuple": trees.TUPLE, "builtins.list": trees.LIST}
_KINDS |= dict.fromkeys(("builtins.dict", "collections.OrderedDict"), trees.DICT)
UNUSED = Leaf("", None, "any")


def damaged(reason: str) -> PortableError:
    return PortableError("damaged", f"the .meta file is damaged: {reason}")


class Meta(NamedTuple):
    feeds: list[Feed]
    """A weight's key is the name of its file in the folder."""
    arguments: list[Leaf]
    """The program's own, without names."""
    inputs: list[Leaf]
    outputs: list[Leaf]
    structure: Structure


def read(name: str, data: bytes) -> Meta:
    try:
        fields = json.loads(data)
        if fields["name"] != name:
            raise damaged(f"it names the function {str(fields['name'])[:80]!r}")
        feeds = list(map(_feed, fields["input_locations"]))
        arguments, outputs = (list(map(_leaf, fields[f"{s}put_signature"])) for s in ("in", "out"))
        unused = [(_feed(where), _leaf(what)) for where, what in fields.get("unused_inputs", ())]
        in_tree = _tree(fields.get("input_pytree_spec"))
        out_tree = _tree(fields.get("output_pytree_spec"))
        inputs = _inputs([*zip(feeds, arguments, strict=True), *unused], in_tree)
    except PortableError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise damaged("it is cut short, or not as torch_xla writes it") from None
    if in_tree is None or in_tree.leaf_count != len(inputs):
        in_tree = Structure.positional(len(inputs), 0).arguments
    if out_tree is None or out_tree.leaf_count != len(outputs):
        out_tree = Tree.row(len(outputs))  # Changed buffers are results too, and have no leaf.
    structure = Structure(in_tree, out_tree)
    inputs = _named(inputs, structure.input_paths)
    return Meta(feeds, arguments, inputs, _named(outputs, structure.output_paths), structure)


def _inputs(described: Sequence[tuple[Feed, Leaf]], tree: Tree | None) -> list[Leaf]:
    """List the caller's inputs. An unused leaf of a nested argument is only in the tree."""
    placed = {int(feed.key): leaf for feed, leaf in described if feed.source == "input"}
    if sum(feed.source == "input" for feed, _ in described) != len(placed):
        raise damaged("two arguments are one input")
    count = max(len(placed), tree.leaf_count if tree else 0)
    if max(placed, default=-1) >= count:
        raise LookupError(count)
    return [placed.get(position, UNUSED) for position in range(count)]


def _feed(location: Any) -> Feed:
    kind, position = location["type_"], location["position"]
    if kind == "parameter":
        if "/" in location["name"] or not is_member_name(location["name"]):
            raise damaged(f"the weight {location['name'][:200]!r} is no file inside the folder")
        return Feed("weight", f"data/{location['name']}")
    if type(position) is not int or position < 0 or kind not in ("constant", "input_arg"):
        raise ValueError(location)
    if kind == "constant":
        return Feed("weight", f"constants/{position}")
    return Feed("input", position)


def _leaf(signature: Any) -> Leaf:
    sizes, dynamic = signature["shape"], set(signature.get("dynamic_dims", ()))
    if not all(type(size) is int and size >= 0 for size in sizes):
        raise ValueError(sizes)
    shape = tuple(None if axis in dynamic else size for axis, size in enumerate(sizes))
    return Leaf("", shape, "" + signature["dtype"])


def _named(leaves: list[Leaf], names: list[str]) -> list[Leaf]:
    return [leaf._replace(name=name) for leaf, name in zip(leaves, names)]


def _tree(spec: str | None) -> Tree | None:
    def node(fields: Any, depth: int) -> Tree:
        limits.NESTING.check(depth)
        children = [node(child, depth + 1) for child in fields["children_spec"]]
        kind = _KINDS.get(fields["type"], trees.CUSTOM)
        if kind == trees.DICT:
            keys = json.loads(fields["context"])
            return Tree(kind, children, [str(key) for key, _ in zip(keys, children, strict=True)])
        if kind == trees.CUSTOM:
            context = ascii(fields["context"]).encode()
            return Tree(kind, children, None, str(fields["type"]), context)
        return Tree(kind, children)

    return None if spec is None else node(json.loads(spec)[1], 0)


def refitted(data: bytes, signature: ir.FunctionType, dropped: Collection[int]) -> bytes:
    """Rewrite the file for a program that has lost the `dropped` inputs, and has these shapes."""
    fields = json.loads(data)

    def stays(location: Any) -> bool:
        return location["type_"] != "input_arg" or location["position"] not in dropped

    pairs = [p for p in zip(fields["input_locations"], fields["input_signature"]) if stays(p[0])]
    unused = [pair for pair in fields.get("unused_inputs", ()) if stays(pair[0])]
    for location, _ in pairs + unused:
        if location["type_"] == "input_arg":
            location["position"] -= sum(gone < location["position"] for gone in dropped)
    fields["input_locations"], fields["unused_inputs"] = [pair[0] for pair in pairs], unused
    fields["input_signature"] = _narrowed([pair[1] for pair in pairs], signature.inputs)
    fields["output_signature"] = _narrowed(fields["output_signature"], signature.results)
    if dropped and fields.get("input_pytree_spec"):
        version, root = json.loads(fields["input_pytree_spec"])
        numbers = itertools.count()
        for part in root["children_spec"]:  # The arguments and the keywords stay, even if empty.
            _prune(part, dropped, numbers)
        fields["input_pytree_spec"] = json.dumps([version, root])
    return json.dumps(fields).encode()


def _prune(node: Any, dropped: Collection[int], numbers: Iterator[int]) -> bool:
    """Remove the dropped leaves from a node of a tree, and tell whether the node stays."""
    if node["type"] is None:
        return next(numbers) not in dropped
    staying = [_prune(child, dropped, numbers) for child in node["children_spec"]]
    if all(staying):
        return True
    node["children_spec"] = list(itertools.compress(node["children_spec"], staying))
    if _KINDS.get(node["type"]) == trees.DICT:
        node["context"] = json.dumps(list(itertools.compress(json.loads(node["context"]), staying)))
    elif node["type"] not in _KINDS:  # A registered type cannot lose a field.
        node.update(type="builtins.tuple", context="null")
    return any(staying)


def _narrowed(signatures: list[Any], types: Sequence[ir.Type]) -> list[Any]:
    for signature, type in zip(signatures, types):
        if isinstance(type, ir.TensorType) and type.rank == len(signature["shape"]):
            sizes = zip(signature["shape"], type.shape)
            signature["shape"] = [old if new == ir.DYNAMIC else new for old, new in sizes]
            dynamic = set(signature.get("dynamic_dims", ()))
            signature["dynamic_dims"] = [
                a for a, n in enumerate(type.shape) if a in dynamic and n < 0
            ]
    return signatures

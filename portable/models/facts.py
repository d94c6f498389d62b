"""What a caller can observe of a wrapper, beside its programs and weights.

`model_fingerprint` hashes the strings that this module makes, and users keep its values as keys.
So none of them can ever change. What is shown to people comes from `worded` alone.
"""

from typing import NamedTuple

from portable.models import trees
from portable.models.interface import Leaf
from portable.models.trees import Tree

_HASHED = {
    # The label of each topic.
    "arguments": "the arguments",
    "results": "the results",
    "used arguments": "the arguments that are used",
    "platforms": "the platforms",
    "devices": "the devices",
    "disabled checks": "the disabled checks",
    "ordered effects": "the ordered effects",
    "unordered effects": "the unordered effects",
    "array": "{name}",
    "signature": "the signature {name}",
    "graph": "the digest of TensorFlow's ops around the programs",
    "inputs": "the inputs",
    "feeds": "what the program takes",
    # What is said of an array, after its type.
    "weak": "weak",
    "memory space": "in memory space {name}",
    "explicit": "explicit",
    "memory kind": "in {name}",
    "reduced": "reduced over {name}",
    "unreduced": "unreduced over {name}",
}
_WORDED = {"array": "", "graph": "TensorFlow's ops around the programs", "feeds": "the arguments"}
_BRACKETS = {trees.LEAF: "*", trees.NONE: "None", trees.TUPLE: "({})", trees.LIST: "[{}]"}


class Fact(NamedTuple):
    topic: str
    of: str = ""
    """The program or graph that it is about, where a model has several."""
    name: str = ""
    """The array or signature that it is about."""


def worded(fact: Fact) -> str:
    """Name a fact for people."""
    words = f"{_WORDED.get(fact.topic, f'the {fact.topic}')} {fact.name}".strip()
    return f"{fact.of}: {words}" if fact.of else words


def hashed(fact: Fact) -> str:
    """Name a fact for the fingerprint."""
    label = word(fact.topic, fact.name)
    return f"{fact.of}: {label}" if fact.of else label


def word(topic: str, name: object = "") -> str:
    return _HASHED[topic].format(name=name)


def of_array(dtype: str, sizes: list[str]) -> str:
    return f"{dtype}[{', '.join(sizes)}]"


def of_leaf(leaf: Leaf) -> str:
    sizes = ["..."] if leaf.shape is None else ["?" if n is None else str(n) for n in leaf.shape]
    return f"{leaf.name}: {of_array(leaf.dtype, sizes)}"


def of_tree(tree: Tree) -> str:
    inside = list(map(of_tree, tree.children))
    if tree.kind == trees.DICT:
        entries = [f"{key!r}: {child}" for key, child in zip(tree.children_names or (), inside)]
        return f"{{{', '.join(entries)}}}"
    if tree.kind == trees.CUSTOM:
        return f"{tree.custom_name}<{tree.custom_auxdata or b''!r}>({', '.join(inside)})"
    return _BRACKETS.get(tree.kind, f"kind {tree.kind}({{}})").format(", ".join(inside))

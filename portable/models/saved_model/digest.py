"""A digest of TensorFlow's own ops around the programs.

It is part of `model_fingerprint`, so what is hashed here can never change.
"""

from __future__ import annotations

import hashlib
import re
from typing import Any

from portable.models.saved_model import graphs
from portable.models.saved_model.graph_file import GraphFile
from portable.models.saved_model.graphs import Graph

_SAVERS = re.compile(rb"__inference__traced_(save|restore)_\d+")
# What `convert` changes in a node, and what differs each time that one model is saved.
_NOT_COMPARED = re.compile(rb"module|version|use_shardy_partitioner|_.*")


def digest(file: GraphFile, graph: Graph) -> str:
    """It is the same whatever the functions are called."""
    bodies = [body for body in graph.bodies if not _SAVERS.fullmatch(body.name)]
    numbers = {body.name: number for number, body in enumerate(bodies)}

    def spelled(value: Any) -> str:
        functions = [numbers.get(name) for name in graphs.named_functions(value)]
        return repr(functions or file.encode_value(value))

    hasher = hashlib.sha256()
    for body in bodies:
        for name, node in sorted(body.nodes.items()):
            attributes = sorted(
                (entry.name, spelled(entry.value))
                for entry in node.attributes
                if not _NOT_COMPARED.fullmatch(entry.name)
            )
            hasher.update(repr((name, node.op, graphs.operands(node), attributes)).encode())
        hasher.update(repr(([*body.arguments], [*body.results])).encode())
    return hasher.hexdigest()[:32]

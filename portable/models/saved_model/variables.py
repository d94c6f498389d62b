"""A SavedModel's variables: what its graphs expect, against what its folder holds."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from portable import ir
from portable.lazy import cached
from portable.models import messages
from portable.models.saved_model import tracing
from portable.models.saved_model.checkpoint import INDEX, Checkpoint
from portable.models.saved_model.graphs import Graph
from portable.models.saved_model.new_folder import NewFolder
from portable.models.wrapper import Weights
from portable.storage import Folder


class Variables:
    def __init__(self, graphs: Sequence[Graph], folder: Folder) -> None:
        self._folder = folder
        self.keys = {graph: tracing.variable_keys(graph) for graph in graphs}
        """For each graph, the key in the checkpoint of each variable's node."""

    @cached
    def _checkpoint(self) -> Checkpoint:
        return Checkpoint(self._folder)

    @property
    def _are_stored(self) -> bool:
        """Those of a model that was just created are right, and costly to go through."""
        return self._folder.has(INDEX) and not isinstance(self._folder, NewFolder)

    def read(self, key: bytes) -> ir.DenseAttr:
        return self._checkpoint.array(key)

    def readers(self) -> Weights:
        keys = self._checkpoint.arrays() if self._folder.has(INDEX) else []
        return {messages.text(key): functools.partial(self.read, key) for key in keys}

    def missing(self) -> list[str]:
        if not self._are_stored:
            is_needed = any(graph.has_op(b"RestoreV2") for graph in self.keys)
            return [INDEX] if is_needed and not self._folder.has(INDEX) else []
        absent = [name for name in self._checkpoint.files() if not self._folder.has(name)]
        for keys in self.keys.values():
            unknown = [key for key in keys.values() if key not in self._checkpoint]
            absent += [f"the variable {messages.text(key)}" for key in unknown]
        return absent

    def verify(self) -> None:
        """Refuse what is there and damaged. What is not there is for `missing` to name."""
        if not self._are_stored or self.missing():
            return
        for graph, keys in self.keys.items():
            for name, key in keys.items():
                if name in graph.outer.nodes:
                    self._checkpoint.check_fit(key, graph.outer.nodes[name])
        self._checkpoint.verify()

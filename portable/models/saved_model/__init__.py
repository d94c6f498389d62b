"""TensorFlow's SavedModel. Each XlaCallModule node in its graph holds a program."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from portable import ir
from portable.errors import PortableError, naming
from portable.models.saved_model.layout import GRAPH, OTHER_ENCODINGS, own_files, recognise
from portable.storage import Folder

if TYPE_CHECKING:
    from portable.models.interface import Interface
    from portable.models.saved_model.wrapper import SavedModel
    from portable.models.wrapper import Created, Weights

__all__ = ["create", "own_files", "read", "recognise", "unpack"]


def read(folder: Folder) -> tuple[SavedModel, list[memoryview]]:
    if not folder.has(GRAPH):
        how = next(how for name, how in OTHER_ENCODINGS.items() if folder.has(name))
        reason = f"this SavedModel stores its graph {how}, and only {GRAPH} is read"
        raise PortableError("wrong-format", reason, hint="Save it with tf.saved_model.save.")
    wrapper = _wrapper(folder.read(GRAPH), folder, is_edited=False)
    return wrapper, wrapper.modules


def unpack(data: memoryview, folder: Folder) -> SavedModel:
    from portable.models.saved_model import new_folder

    return _wrapper(*new_folder.unpack(data, folder), is_edited=True)


def create(
    interfaces: Sequence[Interface], programs: Sequence[ir.Program], weights: Weights
) -> Created:
    from portable.models.saved_model.wrapper import created

    return created(interfaces, programs, weights)


def _wrapper(graph: memoryview, folder: Folder, is_edited: bool) -> SavedModel:
    from portable.models.saved_model.graph_file import GraphFile
    from portable.models.saved_model.wrapper import SavedModel

    with naming(folder.name_of(GRAPH)):
        return SavedModel(GraphFile.read(graph), folder, is_edited)

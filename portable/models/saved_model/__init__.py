"""TensorFlow's SavedModel. Each XlaCallModule node in its graph holds a program."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from portable import ir
from portable.errors import PortableError, naming
from portable.storage import Folder

if TYPE_CHECKING:
    from portable.models.interface import Interface
    from portable.models.saved_model.wrapper import SavedModel
    from portable.models.wrapper import Created, Weights

GRAPH = "saved_model.pb"
FINGERPRINT = "fingerprint.pb"
DEBUG_INFO = "debug/saved_model_debug_info.pb"
_OTHER_ENCODINGS = {"saved_model.pbtxt": "as text", "saved_model.cpb": "in chunks"}
_SINGLE_FILES = (GRAPH, *_OTHER_ENCODINGS, FINGERPRINT, "keras_metadata.pb", DEBUG_INFO)


def recognise(folder: Folder) -> bool:
    return any(map(folder.has, (GRAPH, *_OTHER_ENCODINGS)))


def own_files(folder: Folder) -> list[str]:
    """Return the files that TensorFlow wrote, the graph first. All others are the user's."""
    found = [name for name in _SINGLE_FILES if folder.has(name)]
    variables = folder.files_in("variables/")
    found += [name for name in variables if name.startswith("variables/variables.")]
    assets = folder.names("assets/")
    if assets and folder.has(GRAPH):
        named = {name.split("/")[1] for name in _named_assets(folder)}
        found += [name for name in assets if name.split("/")[1] in named]
    return found


def read(folder: Folder) -> tuple[SavedModel, list[memoryview]]:
    if not folder.has(GRAPH):
        how = next(how for name, how in _OTHER_ENCODINGS.items() if folder.has(name))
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
    from portable.models.saved_model import creation

    return creation.create(interfaces, programs, weights)


def _wrapper(graph: memoryview, folder: Folder, is_edited: bool) -> SavedModel:
    from portable.models.saved_model.graph_file import GraphFile
    from portable.models.saved_model.wrapper import SavedModel

    with naming(folder.name_of(GRAPH)):
        return SavedModel(GraphFile.read(graph), folder, is_edited)


def _named_assets(folder: Folder) -> list[str]:
    """A graph that is damaged names none."""
    from portable.models.saved_model.graph_file import GraphFile
    from portable.models.saved_model.graphs import assets

    try:
        return assets(GraphFile.read(folder.read(GRAPH)).message)
    except PortableError:
        return []

"""TensorFlow's SavedModel, as jax2tf and Orbax write it. Each XlaCallModule node is a program."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from portable.errors import PortableError, naming
from portable.storage import Folder

if TYPE_CHECKING:
    from portable.models.saved_model.wrapper import SavedModel

GRAPH = "saved_model.pb"
_OTHER_ENCODINGS = {"saved_model.pbtxt": "as text", "saved_model.cpb": "in chunks"}
_BESIDE_THE_GRAPH = ("fingerprint.pb", "keras_metadata.pb", "debug/saved_model_debug_info.pb")


def recognise(folder: Folder) -> bool:
    return any(map(folder.has, (GRAPH, *_OTHER_ENCODINGS)))


def own_files(folder: Folder) -> list[str]:
    """Return the files that TensorFlow wrote, the graph first. All others are the user's."""
    found = [name for name in (GRAPH, *_OTHER_ENCODINGS, *_BESIDE_THE_GRAPH) if folder.has(name)]
    variables = folder.files_in("variables/")
    found += [name for name in variables if name.startswith("variables/variables.")]
    assets = folder.names("assets/")
    if assets and folder.has(GRAPH):
        graph = bytes(folder.read(GRAPH))
        found += [name for name in assets if os.fsencode(name.split("/")[1]) in graph]
    return found


def read(folder: Folder) -> tuple[SavedModel, list[memoryview]]:
    if not folder.has(GRAPH):
        how = next(how for name, how in _OTHER_ENCODINGS.items() if folder.has(name))
        reason = f"this SavedModel stores its graph {how}, and only {GRAPH} is read"
        raise PortableError("wrong-format", reason, hint="Save it with tf.saved_model.save.")
    wrapper = unpack(folder.read(GRAPH), folder)
    return wrapper, [memoryview(site.value("module").string) for site in wrapper.sites]


def unpack(data: memoryview, folder: Folder) -> SavedModel:
    from portable.models.saved_model.wrapper import SavedModel

    with naming(folder.name_of(GRAPH)):
        return SavedModel(bytes(data), folder)

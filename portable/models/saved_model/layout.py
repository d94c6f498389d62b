"""The files of a SavedModel's folder."""

from portable.errors import PortableError
from portable.storage import Folder

GRAPH = "saved_model.pb"
FINGERPRINT = "fingerprint.pb"
DEBUG_INFO = "debug/saved_model_debug_info.pb"
OTHER_ENCODINGS = {"saved_model.pbtxt": "as text", "saved_model.cpb": "in chunks"}
_SINGLE_FILES = (GRAPH, *OTHER_ENCODINGS, FINGERPRINT, "keras_metadata.pb", DEBUG_INFO)


def recognise(folder: Folder) -> bool:
    return any(map(folder.has, (GRAPH, *OTHER_ENCODINGS)))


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


def _named_assets(folder: Folder) -> list[str]:
    """A graph that is damaged names none."""
    from portable.models.saved_model.graph_file import GraphFile
    from portable.models.saved_model.graphs import assets

    try:
        return assets(GraphFile.read(folder.read(GRAPH)).message)
    except PortableError:
        return []

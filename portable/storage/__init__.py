"""Where bytes come from and go to: paths, streams, URLs and folders. It knows no format."""

from typing import TYPE_CHECKING

from portable import lazy
from portable.storage.folders import Folder
from portable.storage.holding import detached
from portable.storage.places import (
    Destination,
    Pieces,
    Source,
    base_name,
    is_program_text,
    is_same,
    is_url,
    located,
    name_of,
    path_of,
    suffix_of,
)
from portable.storage.reading import folder, folder_at, head, parent, read
from portable.storage.search import SUFFIXES, File, Finder

if TYPE_CHECKING:
    from portable.storage.workers import map_files
    from portable.storage.writing import write
else:
    __getattr__ = lazy.exports(__name__, {"workers": "map_files", "writing": "write"})

__all__ = [
    "SUFFIXES",
    "Destination",
    "File",
    "Finder",
    "Folder",
    "Pieces",
    "Source",
    "base_name",
    "detached",
    "folder",
    "folder_at",
    "head",
    "is_program_text",
    "is_same",
    "is_url",
    "located",
    "map_files",
    "name_of",
    "parent",
    "path_of",
    "read",
    "suffix_of",
    "write",
]

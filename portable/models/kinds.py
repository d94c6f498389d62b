"""The kinds of model. Each is a module here, with these functions:

recognise(place) -> bool                          a place is a file's bytes, or a Folder
read(place) -> (Wrapper, [each program's bytes])
unpack(data, folder) -> Wrapper                   the inverse of Wrapper.pack
own_files(folder) -> [name]                       for a folder: the files that are the model's
create(interfaces, programs, weights) -> Created  for a kind that a runtime loads

`create` gets a function and then its VJPs, as `crossing.prepared` leaves them.
"""

import importlib
from typing import Any, NamedTuple

from portable.storage import Folder


class Kind(NamedTuple):
    module_name: str
    noun: str
    is_folder: bool = False
    suffix: str = ""
    marker: str = ""
    """The name of a file that stands for the folder that it is in."""
    has_devices: bool = False
    """Whether its loader can give a program several devices."""

    @property
    def module(self) -> Any:
        return importlib.import_module(f"portable.models.{self.module_name}")

    @property
    def can_be_created(self) -> bool:
        return hasattr(self.module, "create")


KINDS = {
    "jaxexport": Kind("jax_export", "jax.export file", suffix=".jaxexport", has_devices=True),
    "savedmodel": Kind("saved_model", "SavedModel", is_folder=True, marker="saved_model.pb"),
    "torchxla": Kind("torch_xla", "torch_xla folder", is_folder=True),
}


def recognised(place: memoryview | Folder) -> str | None:
    """Return the format, if the place holds a model."""
    for format, kind in KINDS.items():
        if kind.is_folder == isinstance(place, Folder) and kind.module.recognise(place):
            return format
    return None


def is_model(folder: Folder) -> bool:
    return recognised(folder) is not None

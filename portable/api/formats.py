"""The formats that are written, and which one a destination gets."""

from typing import NamedTuple

from portable import storage
from portable.models import KINDS, Model
from portable.storage import Destination
from portable.targets.target import Target


class Format(NamedTuple):
    noun: str
    suffixes: tuple[str, ...] = ()
    """Those that state it. We give a new file the first."""
    is_folder: bool = False
    marker: str = ""
    """The name of a file that stands for the folder that it is in."""

    @property
    def suffix(self) -> str:
        return self.suffixes[0] if self.suffixes else ""


FORMATS = {
    "flatbuffer": Format("a .shlo artifact", (".shlo",)),
    "bytecode": Format("bytecode", (".mlirbc", ".bc", ".bytecode")),
    "text": Format("text", (".mlir",)),
    **{
        name: Format(f"a {k.noun}", (k.suffix,) if k.suffix else (), k.is_folder, k.marker)
        for name, k in KINDS.items()
    },
}
BINARY_FILES = tuple(name for name, f in FORMATS.items() if name != "text" and not f.is_folder)


def named(destination: object) -> str | None:
    """Return the format that a destination's name states, if it does."""
    name, suffix = storage.base_name(destination), storage.suffix_of(destination)
    for format, each in FORMATS.items():
        if suffix in each.suffixes or (each.marker and each.marker == name):
            return format
    return None


def in_place(model: Model, destination: Destination) -> bool:
    return bool(model.place) and storage.is_same(model.place, destination)


def stated(model: Model, destination: Destination) -> str | None:
    """Return the format that a destination calls for. Work in place keeps it, whatever the name."""
    return model.format if in_place(model, destination) else named(destination)


def dropping(format: str, left: list[str]) -> str:
    """Say what a model leaves behind in this format."""
    return f"the output is {FORMATS[format].noun}, which drops {', '.join(left)}"


def loaded_by(target: Target) -> str:
    """Return the wrapper that every runtime of the target loads, or else bytecode."""
    by_family = target.by_family()
    if len(by_family) == 1:
        [(family, releases)] = by_family.items()
        if all(family.loads(family.wrapper, release) for release in releases):
            return family.wrapper
    return "bytecode"


def chosen(model: Model, destination: Destination, target: Target, is_alone: bool) -> str:
    """Return the format for a destination whose name states none. `is_alone` is for `--program`."""
    is_path, is_bare = bool(storage.path_of(destination)), is_alone or not model.wrapper.format
    suffix = storage.suffix_of(destination)
    is_alike = bool(suffix) and suffix == storage.suffix_of(model.place)
    if target.runtimes:
        wrapper = loaded_by(target)
        stays_bare = is_alone or (is_bare and (is_alike or not is_path))
        fits = is_path or not FORMATS[wrapper].is_folder
        return wrapper if fits and not stays_bare else "bytecode"
    if is_path and not is_alone and (is_alike or model.format in KINDS):
        return model.format
    return "flatbuffer"

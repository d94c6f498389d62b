"""Puts an encoded model in its place. Only what it replaces is destroyed, and nothing leaks."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping

from portable import storage
from portable.errors import PortableError, warn
from portable.models import KINDS, Model, discovery
from portable.storage import Destination, Folder, Pieces, links, permissions, places
from portable.storage.permissions import Privacy

OTHER_MODELS = "other models lie in this model's folder"
"""The warning that starts with these words does not apply where a whole tree is converted."""


def store(
    output: Pieces | Mapping[str, Pieces],
    destination: Destination,
    format: str,
    origin: Model,
    also_read: Iterable[object] = (),
) -> None:
    """Write a file, or a folder's files. `origin` is the model as it was read.

    The result is no more public than that, or than the files in `also_read`.
    """
    source = _stored_folder(origin)
    own_files = _own_files(source)
    read = [origin.place, *map(storage.path_of, also_read)]
    statuses = [permissions.status_of(places.without_file_scheme(path)) for path in read]
    if source:
        statuses += map(source.status, {"", *own_files, *map(os.path.dirname, own_files)})
    privacy = Privacy.of(statuses)
    if isinstance(output, Mapping):
        _store_folder(output, destination, format, origin, privacy)
        return
    if source:
        _refuse_part(destination, source, own_files)
    storage.write(destination, output, origin.place, privacy)


def _stored_folder(model: Model) -> Folder | None:
    """A wrapper that `bind` or `refine` made anew has a folder that lies nowhere yet."""
    folder = model.wrapper.folder
    return folder if folder and folder.place else None


def _own_files(folder: Folder | None) -> list[str]:
    """A URL's are not asked for, since it has neither permissions nor links."""
    if folder is None or storage.is_url(folder.place):
        return []
    return discovery.own_files(folder) or []


def _refuse_part(destination: Destination, source: Folder, own_files: Iterable[str]) -> None:
    path = storage.path_of(destination)
    if storage.is_url(path) and storage.is_url(source.place):
        own_files = discovery.own_files(source) or []
    if any(storage.is_same(source.place_of(name), path) for name in own_files):
        reason = "this file is a part of the model, which the program alone would not fit"
        hint = "To convert in place, name the model's folder."
        raise PortableError("bad-option", reason, storage.name_of(destination), hint)


def _store_folder(
    members: Mapping[str, Pieces],
    destination: Destination,
    format: str,
    origin: Model,
    privacy: Privacy,
) -> None:
    from portable.storage import replacement

    source = _stored_folder(origin)
    path = replacement.local_path(destination)
    if path and storage.base_name(path) == KINDS[format].marker:
        path = os.path.dirname(path) or os.curdir
    old_files = _replaceable_files(path, format, source)
    notes: list[str] = []
    if source and format == origin.wrapper.format:
        luggage = _Luggage(source, storage.folder_at(path), members, old_files)
        members = {**luggage.files, **members}
        notes = luggage.notes()
    replacement.write_folder(path, members, old_files, source, privacy)
    for note in notes:
        warn(note, stacklevel=5)


def _replaceable_files(path: str, format: str, source: Folder | None) -> list[str]:
    """Name the files of the model that is there. A folder with another purpose is refused."""
    folder = storage.folder(path)
    if folder is None:
        return []
    kind = KINDS[format]
    if kind.module.recognise(folder):
        return list(kind.module.own_files(folder))
    visible = {entry for entry in folder.entries() if not entry.startswith(".")}
    # An earlier conversion of a tree may have put the models there that lie inside this one.
    expected = source.entries() if source and visible else ()
    if visible.difference(expected) or discovery.own_files(folder) is not None:
        reason = f"this folder is neither empty nor a {kind.noun}, so nothing is written into it"
        raise PortableError("io", reason, folder.name, "Name a folder that does not exist yet.")
    return []


class _Luggage:
    """The user's other files in a model's folder, which go along with it but replace nothing."""

    def __init__(
        self, source: Folder, output: Folder, members: Iterable[str], old_files: Iterable[str]
    ) -> None:
        self._source = source
        self._output = output
        self._settled = {*members, *(discovery.own_files(source) or ())}
        self._old_files = set(old_files)
        self._is_in_place = links.is_in_place(source.place, output.place)
        self._models: list[str] = []
        self._left: list[str] = []
        self.files = source.contents(self._walk(""))

    def notes(self) -> list[str]:
        notes = []
        if self._models:
            notes.append(f"{OTHER_MODELS}; convert each by itself: {_listed(self._models)}")
        if self._left:
            reason = "each is a link, cannot be read, or has a namesake in the output"
            notes.append(f"these were not copied, since {reason}: {_listed(self._left)}")
        return notes

    def _walk(self, under: str) -> Iterator[str]:
        """Yield what is to be copied. Hidden entries, such as .git and .env, never are."""
        entries = sorted(self._source.entries(under))
        if under and not entries:
            yield under
        for entry in entries:
            name = under + entry
            if entry.startswith(".") or (name in self._settled and not name.endswith("/")):
                continue
            if self._is_model(name):
                self._models.append(name)
            elif not self._has_way(name):
                if not self._is_in_place and not self._is_there_already(name):
                    self._left.append(name)
            elif name.endswith("/"):
                yield from self._walk(name)
            else:
                yield name

    def _is_model(self, name: str) -> bool:
        place = self._source.place_of(name)
        if not name.endswith("/"):
            return discovery.FINDER.is_model_file(place)
        try:
            return discovery.own_files(storage.folder_at(place)) is not None
        except PortableError:
            return False

    def _has_way(self, name: str) -> bool:
        """Whether it is a plain file or folder that would take the place of nothing."""
        original = self._source.place_of(name.removesuffix("/"))
        copy = self._output.place_of(name.removesuffix("/"))
        if os.path.islink(original) or os.path.islink(copy):
            return False
        if name.endswith("/"):
            is_readable = not os.path.isdir(original) or os.access(original, os.R_OK | os.X_OK)
            return is_readable and (os.path.isdir(copy) or not os.path.exists(copy))
        is_plain = os.path.isfile(original) and os.access(original, os.R_OK)
        if os.path.exists(original) and not is_plain:
            return False
        return name in self._old_files or not os.path.exists(copy)

    def _is_there_already(self, name: str) -> bool:
        import filecmp

        if any(member.startswith(name) for member in self._settled if name.endswith("/")):
            return True  # A link leads to the model's own files, which are written.
        try:
            return filecmp.cmp(self._source.place_of(name), self._output.place_of(name), False)
        except OSError:
            return False


def _listed(names: list[str]) -> str:
    shown = ", ".join(names[:5])
    return shown if len(names) <= 5 else f"{shown} and {len(names) - 5:,} more"

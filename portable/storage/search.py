"""Turns paths, folders, globs and URLs into files and models' folders."""

import os
import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from portable.errors import PortableError, naming
from portable.storage import places, reading
from portable.storage.folders import DEEPEST, Folder, LocalFolder
from portable.storage.places import name_of

SUFFIXES = (".shlo", ".bc", ".mlirbc", ".bytecode", ".jaxexport", ".mlir")


class File(NamedTuple):
    """One row of a report: a file, or a folder that is one model."""

    name: str
    """It is as the user gave it, less the secrets of a URL."""
    source: Any
    """A URL, bytes, a loaded model, or a path that is absolute, as a worker may be elsewhere."""

    @classmethod
    def at(cls, path: str) -> "File":
        return cls(name_of(path), path if places.is_url(path) else places.absolute(path))

    @contextmanager
    def naming(self) -> Iterator[None]:
        """A refusal calls it what the user did."""
        try:
            with naming(self.name):
                yield
        except PortableError as error:
            path = places.path_of(self.source)
            if path and error.where.startswith(path):
                error.where = self.name + error.where.removeprefix(path)
            raise


class Finder(NamedTuple):
    """Searches for models. Whoever knows their formats supplies the first two functions."""

    own_files: Callable[[Folder], Collection[str] | None]
    """It names the files of the model that a folder is, and gives None for any other folder."""
    has_model_content: Callable[[str], bool]
    """It is asked about each file whose suffix says nothing."""
    skips: Callable[[str], bool] = lambda place: False
    """It is asked about all that a search comes upon. A folder ends in `/`."""

    @places.reusing_connections()
    def expand(self, pattern: str) -> list[str]:
        """Return the places that a path or a pattern stands for. A folder is searched."""
        found: list[str] = []
        models: tuple[str, ...] = ()
        for match in sorted(matches(pattern), key=_path):
            # `**` matches a model's folder, which is searched, and then all that is in it.
            if match != pattern and (_path(match).startswith(models) or self.skips(match)):
                continue
            is_file = places.is_url(match) and places.suffix_of(match) in SUFFIXES
            folder = None if is_file else reading.folder(match)
            if folder:
                inside = [folder.place_of(member) for member in self.search(folder)]
                models += tuple(path for path in map(_path, inside) if path.endswith("/"))
                found += inside
            else:
                found.append(match)
        return found

    @places.reusing_connections()
    def search(self, root: Folder, aliases: dict[str, str] | None = None) -> list[str]:
        """Return the members that are models, sorted. A folder ends in `/`, and `root` is empty.

        A folder is searched once. `aliases` gets its other names, each with the one that was used.
        """
        return sorted(self._walk(root, {} if aliases is None else aliases))

    def _walk(self, root: Folder, aliases: dict[str, str]) -> Iterator[str]:
        """Links wait until last, so that a folder with several names is found under its own."""
        is_local = isinstance(root, LocalFolder)
        waiting = deque([""])
        seen: dict[str, str] = {}
        taken: set[str] = set()
        while waiting:
            under = waiting.popleft()
            folder = reading.folder_at(root.place_of(under))
            identity = places.real(folder.place) if is_local else under
            if identity in seen:
                aliases[under] = seen[identity]
                continue
            seen[identity] = under
            own_files, entries = self._look_into(folder, under)
            if own_files is not None:
                taken.update(under + name for name in own_files)
                yield under
            for entry in sorted(entries):
                place = folder.place_of(entry)
                if under + entry in taken or _is_hidden(entry) or self.skips(place):
                    continue
                if not entry.endswith("/"):
                    if self.is_model_file(place):
                        yield under + entry
                elif is_local and os.path.islink(folder.place_of(entry[:-1])):
                    waiting.append(under + entry)
                else:
                    waiting.appendleft(under + entry)

    def _look_into(self, folder: Folder, under: str) -> tuple[Collection[str] | None, list[str]]:
        """A folder that cannot be searched counts as a model, so it is a row and not a gap."""
        if under.count("/") > DEEPEST:
            return (), []
        try:
            entries = folder.entries()
        except PortableError:
            # A web server may serve a model's files without listing them.
            if not under and self.own_files(folder) is None:
                raise
            return (), []
        try:
            return self.own_files(folder), entries
        except PortableError:
            return (), entries

    def is_model_file(self, place: str) -> bool:
        if os.path.exists(place) and not os.path.isfile(place):  # A pipe may never end.
            return False
        return places.suffix_of(place) in SUFFIXES or self.has_model_content(place)


def _is_hidden(entry: str) -> bool:
    """A hidden file counts only if it is named as a model, and one being uploaded never does."""
    is_hidden = entry.startswith(".") and not entry.lower().endswith(SUFFIXES)
    return is_hidden or entry.endswith(".partial")


def _path(place: str) -> str:
    return places.split_url(place)[0].replace(os.sep, "/")


def nothing_found(pattern: object) -> PortableError:
    hint = f"A folder is searched for models under any name, and for {', '.join(SUFFIXES)}."
    return PortableError("bad-option", f"{name_of(pattern)[:400]} matches no file", hint=hint)


def matches(pattern: str) -> list[str]:
    """Return what a pattern matches. A name that is no pattern, or that exists, matches itself."""
    if places.is_url(pattern):
        from portable.storage import remote

        found = remote.matches(pattern)
        return [pattern] if found is None else found
    if os.path.lexists(pattern) or not set(pattern) & set("*?["):
        return [pattern]
    return sorted(_glob(pattern.replace(os.sep, "/")))


def _glob(pattern: str) -> Iterable[str]:
    """The standard `**` goes round links that loop, so this one enters each folder once."""
    import glob

    head, *rest = re.split(r"(?<![^/])\*\*(?:/|$)", pattern, maxsplit=1)
    if not rest:
        yield from glob.glob(pattern)
        return
    tail = rest[0]
    seen = set()
    for root in glob.glob(head) if head else [""]:
        if root and not tail:
            yield root
        for folder, inside, _ in os.walk(root or os.curdir, followlinks=True):
            real = places.real(folder)
            if real in seen:
                inside.clear()
                continue
            seen.add(real)
            inside[:] = sorted(name for name in inside if not name.startswith("."))
            inside.sort(key=lambda name: os.path.islink(os.path.join(folder, name)))
            spelled = os.path.join(folder, "")
            if not root:
                spelled = spelled.removeprefix(os.curdir + os.sep)
            yield from _glob(glob.escape(spelled) + (tail or "*"))

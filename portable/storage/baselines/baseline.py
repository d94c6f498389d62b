"""What every baseline does: it gives earlier models, and names those that are gone."""

from __future__ import annotations

import glob
import itertools
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from portable.errors import PortableError
from portable.storage import places, reading, search
from portable.storage.search import Finder


class Earlier(NamedTuple):
    """A model of the baseline."""

    path: str
    """It can be read there, unless it is unchanged."""
    is_unchanged: bool


class Baseline(ABC):
    """`roots` are the paths and patterns that today's models were found in."""

    def __init__(self, roots: Sequence[str], finder: Finder) -> None:
        self._roots = roots
        self._finder = finder

    @abstractmethod
    def earlier(self, paths: Sequence[str]) -> list[Earlier | None]:
        """Return what each of today's models was, or None for one that is new."""

    @abstractmethod
    def _counterpart(self, root: str) -> str | None:
        """Return where to search the baseline for what may be gone from a file or a folder."""

    def gone(self) -> list[str]:
        """Name the baseline's models that are none today. Call `earlier` first."""
        found = [path for root in self._roots for path in self._models_under(root)]
        return [path for path in dict.fromkeys(found) if not self._is_model(path)]

    def has(self, root: str) -> bool:
        """Whether a model was at one of the roots that has none today."""
        return any(self._models_under(root))

    def _models_under(self, root: str) -> Iterator[str]:
        start, pattern = split_pattern(root)
        counterpart = self._counterpart(start)
        if counterpart is None or not os.path.exists(counterpart):
            return

        def today(place: str) -> str:
            if not places.is_below(place, counterpart) or place == os.path.join(counterpart, ""):
                return start
            return os.path.join(start, place.removeprefix(os.path.join(counterpart, "")))

        finder = self._finder._replace(skips=lambda place: self._finder.skips(today(place)))
        wanted = os.path.join(glob.escape(counterpart), pattern) if pattern else counterpart
        for place in finder.expand(wanted):
            if os.path.isdir(place) or finder.is_model_file(place):
                yield today(place)

    def _is_model(self, path: str) -> bool:
        path = path.rstrip("/")
        if os.path.isdir(path):
            return self._own_files(path) is not None
        return os.path.lexists(path) and self._finder.is_model_file(path)

    def _own_files(self, path: str) -> list[str] | None:
        """Return the paths of a model's files, or None for a folder that is no model."""
        if not os.path.isdir(path):
            return [path]
        try:
            names = self._finder.own_files(reading.folder_at(path))
        except PortableError:  # Reading the model gives the reason.
            names = []
        return None if names is None else [os.path.join(path, name) for name in sorted(names)]

    def _as_earlier(self, old: str) -> Earlier | None:
        return Earlier(old, False) if self._is_model(old) else None


def moved(path: str, old_folder: str, new_folder: str) -> str:
    """Return the path that lies in one folder as the given one does in the other."""
    return os.path.normpath(os.path.join(new_folder, os.path.relpath(path, old_folder)))


def split_pattern(root: str) -> tuple[str, str]:
    """Cut a root into a path and the pattern that follows it, if any does."""
    if search.matches(root) == [root]:
        return root, ""
    parts = root.replace(os.sep, "/").split("/")
    plain = list(itertools.takewhile(lambda part: not glob.has_magic(part), parts))
    return "/".join([*plain, ""]) or os.curdir, "/".join(parts[len(plain) :])

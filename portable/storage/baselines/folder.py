"""A folder, or one model, as a baseline."""

from __future__ import annotations

import filecmp
import os
from collections.abc import Sequence

from portable.errors import PortableError
from portable.storage import places
from portable.storage.baselines.baseline import Baseline, Earlier, moved, split_pattern
from portable.storage.search import Finder


class FolderBaseline(Baseline):
    """It stands for a root, or for a folder above that, such as a second checkout does."""

    def __init__(self, place: str, roots: Sequence[str], finder: Finder) -> None:
        super().__init__(roots, finder)
        self._place = os.path.normpath(places.absolute(place))
        starts = {os.path.normpath(places.absolute(split_pattern(root)[0])) for root in roots}
        self._counterparts = {start: self._find_counterpart(start) for start in starts}

    def _find_counterpart(self, start: str) -> str:
        """Take the longest end of the root's path that the baseline has."""
        is_file = not os.path.isdir(start)
        if os.path.isfile(self._place):
            if not is_file:
                reason = f"the baseline is a file, and {start} is a folder"
                raise PortableError("bad-option", reason, self._place)
            return self._place
        if self._is_model(self._place) and self._is_model(start):
            return self._place
        parts = os.path.relpath(start).split(os.sep)
        parts = [part for part in parts if part not in (os.curdir, os.pardir)]
        for first in range(len(parts)):
            candidate = os.path.join(self._place, *parts[first:])
            if os.path.exists(candidate) and not places.is_same(candidate, start):
                return candidate
        if self._is_model(start) or (is_file and os.path.lexists(start)):
            return os.path.join(self._place, os.path.basename(start))
        return self._place

    def _counterpart(self, root: str) -> str:
        return self._counterparts[os.path.normpath(places.absolute(root))]

    def earlier(self, paths: Sequence[str]) -> list[Earlier | None]:
        return [self._earlier(os.path.normpath(path)) for path in paths]

    def _earlier(self, path: str) -> Earlier | None:
        start = path
        while start not in self._counterparts and start != os.path.dirname(start):
            start = os.path.dirname(start)
        if start not in self._counterparts:
            return None
        old = moved(path, start, self._counterparts[start])
        found = self._as_earlier(old)
        return found and Earlier(old, self._has_same_bytes(old, path))

    def _has_same_bytes(self, old: str, new: str) -> bool:
        olds, news = self._own_files(old) or [], self._own_files(new) or []
        if [name.removeprefix(old) for name in olds] != [name.removeprefix(new) for name in news]:
            return False
        filecmp.clear_cache()
        try:
            return bool(olds) and all(filecmp.cmp(a, b, shallow=False) for a, b in zip(olds, news))
        except OSError:
            return False

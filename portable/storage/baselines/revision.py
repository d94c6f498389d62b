"""A git revision as a baseline."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

from portable.errors import PortableError
from portable.storage import git, places
from portable.storage.baselines.baseline import Baseline, Earlier, moved
from portable.storage.search import Finder

_MOST_LINKS = 40


class Revision(Baseline):
    """Only links, and the files that have changed or belong with one that has, are checked out."""

    def __init__(
        self,
        repository: git.Repository,
        commit: str,
        temporary: str,
        roots: Sequence[str],
        finder: Finder,
    ) -> None:
        super().__init__(roots, finder)
        self._repository = repository
        self._commit = commit
        self._index = os.path.join(temporary, "index")
        self._copy = os.path.join(temporary, "files")
        self._copied: set[str] = set()
        self._files = repository.files(commit)
        self._suspects = repository.possibly_changed(commit) & self._files.keys()
        self._links = {name for name, (mode, _) in self._files.items() if mode == git.LINK}
        self._check_out(self._links)

    def _name(self, path: str) -> str:
        """Name a path from the repository's root. Only links above that root are resolved."""
        path = os.path.normpath(places.absolute(path))
        top = path
        while top != os.path.dirname(top) and not places.is_same(top, self._repository.root):
            top = os.path.dirname(top)
        if top == os.path.dirname(top):
            path, top = places.real(path), self._repository.root
        return os.path.relpath(path, top).replace(os.sep, "/")

    def _resolved(self, name: str) -> str:
        """Follow the revision's links. The result starts with `..` if they lead outside."""
        root = self._repository.root
        for _ in range(_MOST_LINKS if self._links else 0):
            parts = name.split("/")
            starts = ("/".join(parts[:end]) for end in range(1, len(parts) + 1))
            link = next((start for start in starts if start in self._links), None)
            if link is None or not os.path.islink(os.path.join(self._copy, link)):
                break
            target = os.readlink(os.path.join(self._copy, link))
            path = os.path.join(root, os.path.dirname(link), target) + name.removeprefix(link)
            name = os.path.relpath(path, root).replace(os.sep, "/")
        return name

    def _under(self, name: str, names: Iterable[str]) -> list[str]:
        return [each for each in names if name in (".", each) or each.startswith(f"{name}/")]

    def _changed(self, names: Iterable[str]) -> set[str]:
        """Hash those that the index does not vouch for, since only their time may be another."""
        suspects = self._suspects.intersection(names)
        paths = {name: os.path.join(self._repository.root, name) for name in suspects - self._links}
        plain = [
            name
            for name, path in paths.items()
            if os.path.isfile(path) and not os.path.islink(path) and os.access(path, os.R_OK)
        ]
        hashes = zip(plain, self._repository.hashes(plain))
        self._suspects -= {name for name, blob in hashes if blob == self._files[name][1]}
        return suspects & self._suspects

    def _check_out(self, names: Iterable[str]) -> None:
        wanted = (self._files.keys() & names) - self._copied
        if not wanted:
            return
        if not self._copied:
            self._repository.read_tree(self._commit, self._index)
        try:
            self._repository.check_out(sorted(wanted), self._index, self._copy)
        except PortableError as error:
            if "lfs" in error.reason.lower():
                error.hint = f"Fetch the baseline's files: git lfs fetch origin {self._commit}"
            raise
        self._copied |= wanted

    def earlier(self, paths: Sequence[str]) -> list[Earlier | None]:
        needs = [self._needed(path) for path in paths]
        changed = self._changed(name for names, _ in needs for name in names)
        is_same = [is_alike and changed.isdisjoint(names) for names, is_alike in needs]
        differing = [names for (names, _), same in zip(needs, is_same) if not same]
        self._check_out(name for names in differing for name in names)
        return [
            Earlier(path, True) if same else self._as_earlier(self._old_path(path))
            for path, same in zip(paths, is_same)
        ]

    def _needed(self, path: str) -> tuple[list[str], bool]:
        """Name the revision's files for a model, and say whether today's has the same names."""
        root = self._repository.root
        own = self._own_files(path.rstrip("/")) or []
        names = [self._resolved(self._name(file)) for file in own]
        is_alike = bool(own)
        for file, name in zip(own, names):
            was_there = name in self._files or name != self._name(file)
            is_alike &= was_there and places.real(file) == os.path.normpath(f"{root}/{name}")
        if os.path.isdir(path):
            folder = self._resolved(self._name(path))
            names += self._under(folder, self._suspects if is_alike else self._files)
        return names, is_alike

    def _old_path(self, path: str) -> str:
        name = self._name(path)
        resolved = self._resolved(name)
        copy = os.path.normpath(os.path.join(self._copy, resolved))
        if resolved == name or (places.is_below(copy, self._copy) and os.path.lexists(copy)):
            return copy
        # The link led to something that git does not track, which may still be there.
        return os.path.normpath(os.path.join(self._repository.root, resolved))

    def _counterpart(self, root: str) -> str | None:
        name = self._resolved(self._name(root))
        if name.split("/")[0] == os.pardir:
            return None
        candidates = [
            each
            for each in self._under(name, self._suspects)
            if not self._finder.skips(moved(each, name, root))
        ]
        self._check_out(map(self._resolved, self._changed(candidates)))
        return os.path.normpath(os.path.join(self._copy, name))

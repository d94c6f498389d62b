"""What models were before a change: in a git revision, or in another folder."""

from __future__ import annotations

import contextlib
import filecmp
import glob
import itertools
import os
import shlex
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from portable.errors import PortableError
from portable.storage import git, places, reading, search, signals
from portable.storage.search import Finder

_MOST_LINKS = 40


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
        start, pattern = _split_pattern(root)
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


def _moved(path: str, old_folder: str, new_folder: str) -> str:
    """Return the path that lies in one folder as the given one does in the other."""
    return os.path.normpath(os.path.join(new_folder, os.path.relpath(path, old_folder)))


def _split_pattern(root: str) -> tuple[str, str]:
    """Cut a root into a path and the pattern that follows it, if any does."""
    if search.matches(root) == [root]:
        return root, ""
    parts = root.replace(os.sep, "/").split("/")
    plain = list(itertools.takewhile(lambda part: not glob.has_magic(part), parts))
    return "/".join([*plain, ""]) or os.curdir, "/".join(parts[len(plain) :])


@contextlib.contextmanager
def opened(against: str, roots: Sequence[str], finder: Finder) -> Iterator[Baseline]:
    """A revision's files last as long as the block."""
    if places.is_url(against) or not against or "\0" in against:
        reason = f"a baseline is a git revision or a local folder, not {places.name_of(against)!r}"
        raise PortableError("bad-option", reason)
    tops = {git.root_of(_split_pattern(root)[0]) for root in roots}
    repository = git.Repository(str(tops.pop())) if len(tops) == 1 and all(tops) else None
    if os.path.exists(against):
        if repository and not against.startswith((".", "/")) and repository.commit_of(against):
            reason = f"{against} is both a git revision and a folder"
            hint = f"Write ./{against} for the folder, or {against}~0 for the revision."
            raise PortableError("bad-option", reason, hint=hint)
        yield _FolderBaseline(against, roots, finder)
        return
    if repository is None:
        reason = (
            f"the baseline {against} is no folder, and the models are not in one git repository"
        )
        raise PortableError("bad-option", reason)
    # CI's clones have no local branches.
    commit = repository.commit_of(against)
    if commit is None and not against.startswith(("-", ".", "/", "HEAD")):
        commit = repository.commit_of(f"origin/{against}")
    if commit is None:
        raise _missing(against, repository)
    with signals.unwinding(), tempfile.TemporaryDirectory(prefix="portable-") as temporary:
        yield _Revision(repository, commit, places.real(temporary), roots, finder)


def _missing(against: str, repository: git.Repository) -> PortableError:
    reason = f"the baseline {against} is neither a folder nor a revision that this clone has"
    name = against.removeprefix("origin/")
    if name.startswith(("-", ".", "/")):
        return PortableError("bad-option", reason)
    is_shallow = repository.is_shallow()
    if set(name) & set("~^@"):
        command = "git fetch --unshallow" if is_shallow else "git fetch"
    else:
        refspec = shlex.quote(f"{name}:refs/remotes/origin/{name}")
        command = f"git fetch {'--depth=1 ' if is_shallow else ''}origin {refspec}"
    return PortableError("io", reason, hint=f"Check its spelling, or fetch it: {command}")


class _FolderBaseline(Baseline):
    """It stands for a root, or for a folder above that, such as a second checkout does."""

    def __init__(self, place: str, roots: Sequence[str], finder: Finder) -> None:
        super().__init__(roots, finder)
        self._place = os.path.normpath(places.absolute(place))
        starts = {os.path.normpath(places.absolute(_split_pattern(root)[0])) for root in roots}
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
        old = _moved(path, start, self._counterparts[start])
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


class _Revision(Baseline):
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
        self._check_out(n for (names, _), same in zip(needs, is_same) if not same for n in names)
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
            if not self._finder.skips(_moved(each, name, root))
        ]
        self._check_out(map(self._resolved, self._changed(candidates)))
        return os.path.normpath(os.path.join(self._copy, name))

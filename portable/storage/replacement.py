"""Writes a model's folder, and leaves alone whatever else is in it.

All new files are first written under a hidden name. A new folder is then renamed as a whole. In
one that exists, files are renamed one by one, and the renames are undone if any of them fails.
"""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
from collections.abc import Iterable, Mapping, Sequence

from portable.errors import PortableError
from portable.storage import links, permissions, places, signals, writing
from portable.storage.folders import Copy, Folder, is_member_name
from portable.storage.permissions import Privacy
from portable.storage.places import Destination, Pieces, io_error, name_of


def local_path(destination: Destination) -> str:
    """Return the path of a destination that can take a folder, and refuse any other."""
    path = places.without_file_scheme(places.path_of(destination))
    if not isinstance(destination, str | os.PathLike) or writing.is_remote(path):
        reason = "this model is a folder, which can be written whole only to a local path"
        raise PortableError("bad-option", reason, name_of(destination))
    return path


def write_folder(
    path: str,
    members: Mapping[str, Pieces],
    old_files: Sequence[str] = (),
    source: Folder | None = None,
    privacy: Privacy = permissions.PUBLIC,
) -> None:
    """Put the members in place of `old_files`, of which the one that matters most comes first.

    A name that ends in `/` is an empty folder. Members may be read from the files that they
    replace. What is copied is as private as it is in `source`, and the rest as `privacy` says.
    """
    for member in members:
        if not is_member_name(member.removesuffix("/")):
            raise PortableError("damaged", f"no file in a folder can be named {member!r}", path)
    try:
        places.check_path(path)
        _refuse_overlap(source, path)
        replacement = _Replacement(places.real(path), source, privacy)
        with signals.unwinding():
            if os.path.lexists(replacement.root):
                replacement.update(members, old_files)
            else:
                replacement.create(members)
    except OSError as error:
        raise io_error("write", path, error) from error


def _refuse_overlap(source: Folder | None, path: str) -> None:
    original = places.without_file_scheme(source.place) if source else ""
    if not source or places.is_url(original) or links.is_in_place(original, path):
        return
    outer, inner = sorted((places.real(original), places.real(path)), key=len)
    if outer == inner:
        raise links.same_as_source(path, source.name)
    if places.is_below(inner, outer):
        reason = f"the output and the model's folder {source.name} lie one inside the other"
        raise PortableError("io", reason, path, "Name a folder beside it.")


class _Replacement:
    """One write of a folder, with a record of its steps so that they can be undone."""

    def __init__(self, root: str, source: Folder | None, privacy: Privacy) -> None:
        self.root = root
        self._source = source
        self._privacy = privacy
        self._made: list[str] = []
        self._moves: list[tuple[str, str]] = []

    def create(self, members: Mapping[str, Pieces]) -> None:
        partial = writing.partial_name(*os.path.split(self.root))
        try:
            self._make_parents()
            permissions.create_folder(partial, self._privacy_of(""))
            folders = _folders_of(members)
            for folder in folders:
                permissions.create_folder(os.path.join(partial, folder), self._privacy_of(folder))
            for name, pieces in members.items():
                if not name.endswith("/"):
                    self._create_file(partial, name, pieces)
            for folder in ("", *folders):
                writing.sync(os.path.join(partial, folder))
            os.rename(partial, self.root)
        except BaseException:
            shutil.rmtree(partial, ignore_errors=True)
            self._undo()
            raise
        for folder in (*self._made, self.root):
            writing.sync(os.path.dirname(folder))

    def _make_parents(self) -> None:
        """A server's folder, such as `serving` in `serving/1`, comes with its first model."""
        parent = os.path.dirname(self.root)
        while not os.path.lexists(parent):
            self._made.insert(0, parent)
            parent = os.path.dirname(parent)
        os.makedirs(os.path.dirname(self.root), exist_ok=True)

    def update(self, members: Mapping[str, Pieces], old_files: Sequence[str]) -> None:
        changed = [name for name, pieces in members.items() if self._is_changed(name, pieces)]
        stale = [name for name in old_files if name not in members]
        touched = {*changed, *stale}
        leaving = [name for name in dict.fromkeys([*old_files, *changed]) if name in touched]
        self._refuse_obstacles(leaving)
        partial = writing.partial_name(self.root, "model")
        try:
            os.mkdir(partial, 0o700)
            for folder in _folders_of(changed):
                os.makedirs(os.path.join(partial, "new", folder))
            os.makedirs(os.path.join(partial, "new"), exist_ok=True)
            for name in changed:
                self._create_file(os.path.join(partial, "new"), name, members[name])
            self._make_folders(_folders_of(members))
            self._swap(partial, changed, leaving)
        except BaseException:
            self._undo()  # If this fails too, the old files stay under the hidden name.
            shutil.rmtree(partial, ignore_errors=True)
            raise
        try:
            self._tidy(members, stale)
        finally:
            shutil.rmtree(partial, ignore_errors=True)

    def _path(self, member: str) -> str:
        return os.path.join(self.root, member)

    def _create_file(self, folder: str, name: str, pieces: Pieces) -> None:
        privacy = self._privacy
        if isinstance(pieces, Copy):
            guards = ["", *_folders_of([pieces.member]), pieces.member]
            privacy = Privacy.of(map(pieces.folder.status, guards))
        writing.create(os.path.join(folder, name), pieces, privacy, predecessor=self._path(name))

    def _privacy_of(self, folder: str) -> Privacy:
        status = self._source.status(folder) if self._source else None
        return Privacy.of([status]) if status else self._privacy

    def _is_changed(self, name: str, pieces: Pieces) -> bool:
        if name.endswith("/"):
            return False
        return not (isinstance(pieces, Copy) and pieces.is_at(self._path(name)))

    def _refuse_obstacles(self, files: Sequence[str]) -> None:
        for folder in _folders_of(files):
            if not places.is_below(places.real(self._path(folder)), self.root):
                reason = "this is a link, and writing through it would change what lies elsewhere"
                raise PortableError("io", reason, self._path(folder), "Remove the link first.")
        for name in files:
            if os.path.isdir(self._path(name)):
                raise IsADirectoryError(errno.EISDIR, f"{name} is a folder, and must be a file")

    def _make_folders(self, folders: Iterable[str]) -> None:
        for folder in folders:
            path = self._path(folder)
            if not os.path.isdir(path):
                self._made.append(path)
                permissions.create_folder(path, self._privacy_of(folder))

    def _swap(self, partial: str, changed: Sequence[str], leaving: Sequence[str]) -> None:
        """All old files leave before a new one comes, so two models' files never lie together.

        One file is replaced in a single step between the two, so the folder is never without it.
        """
        present = [name for name in leaving if os.path.lexists(self._path(name))]
        coming = dict.fromkeys(changed)
        pivot = next((name for name in present if name in coming), None)
        for name in sorted(present, key=lambda name: name == pivot):
            kept = os.path.join(partial, "old", name)
            os.makedirs(os.path.dirname(kept), exist_ok=True)
            self._moves.append((self._path(name), kept))
            if name != pivot or not _link(self._path(name), kept):
                os.rename(self._path(name), kept)
        for name in sorted(coming, key=lambda name: name != pivot):
            new = os.path.join(partial, "new", name)
            if name != pivot:  # Putting the old pivot back removes the new one.
                self._moves.append((new, self._path(name)))
            os.replace(new, self._path(name))

    def _undo(self) -> None:
        for origin, target in reversed(self._moves):
            # A move is recorded before it is made, so the last one may not have happened.
            if os.path.lexists(target):
                os.replace(target, origin)
        for folder in reversed(self._made):
            with contextlib.suppress(OSError):
                os.rmdir(folder)

    def _tidy(self, members: Iterable[str], stale: Iterable[str]) -> None:
        """Remove the folders that held only stale files, and make the new names durable."""
        needed = _folders_of(members)
        for folder in reversed(_folders_of(stale)):
            if folder not in needed:
                with contextlib.suppress(OSError):  # Something of the user's is in it.
                    os.rmdir(self._path(folder))
        for folder in ("", *needed):
            writing.sync(self._path(folder))


def _link(path: str, other_name: str) -> bool:
    try:
        os.link(path, other_name, follow_symlinks=False)
    except (OSError, NotImplementedError):  # Some file systems have no hard links.
        return False
    return True


def _folders_of(members: Iterable[str]) -> list[str]:
    """Name the folders that these members lie in, each before those inside it."""
    found = set()
    for member in members:
        parts = member.split("/")[:-1]
        found |= {"/".join(parts[: depth + 1]) for depth in range(len(parts))}
    return sorted(found)

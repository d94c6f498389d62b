"""A tree of models, and the second tree that they are written to."""

import contextlib
import os
from collections import Counter
from collections.abc import Iterator, Sequence

from portable.errors import PortableError
from portable.storage import permissions, places, reading, search
from portable.storage.folders import Folder, LocalFolder
from portable.storage.permissions import Privacy
from portable.storage.places import Path, io_error, name_of


class Mirror:
    def __init__(self, folder: Path, out_folder: Path, finder: search.Finder) -> None:
        self.source = _existing(folder)
        self.output = _possible(out_folder)
        self._aliases: dict[str, str] = {}
        found = finder.search(self.source, self._aliases)
        is_there = reading.folder(self.output.place)
        if "" not in found and is_there and finder.own_files(self.output) is not None:
            reason = "this is a model's own folder, so other models are not put into it"
            raise PortableError("bad-option", reason, self.output.name)
        self.members = self._without_earlier_output(found)
        if not self.members:
            raise search.nothing_found(folder)

    def _without_earlier_output(self, found: list[str]) -> list[str]:
        """What an earlier run wrote into the tree is not converted again."""
        source, output = _identity(self.source.place), _identity(self.output.place)
        if not places.is_below(output, source):
            return found
        return [
            member
            for member in found
            if not places.is_below(_identity(self.source.place_of(member)), output)
        ]

    def contested(self, outputs: Sequence[str]) -> list[bool]:
        """Say for each member whether its output would replace an input or another output."""
        read = [self.source.place_of(member) for member in self.members]
        written = [self.output.place_of(output) for output in outputs]
        inputs = set(map(_identity, read))
        pairs = {(_identity(old), _identity(new)) for old, new in zip(read, written)}
        claims = Counter(new for _, new in pairs)
        # An output tree that lies apart must not lead back into the source through a link.
        source, output = (os.path.join(_identity(f.place), "") for f in (self.source, self.output))
        is_apart = not output.startswith(source) and not source.startswith(output)

        def is_contested(old: str, new: str) -> bool:
            # Where links lead from a member's output to itself, writing it knows what to do.
            if _identity(old) == _identity(new):
                return False
            if is_apart and _identity(new).startswith(source):
                return True
            return _identity(new) in inputs or claims[_identity(new)] > 1

        return list(map(is_contested, read, written))

    @contextlib.contextmanager
    def making(self, outputs: Sequence[str]) -> Iterator[None]:
        """Make the folders that these outputs need, and afterwards the links between folders."""
        parents = sorted({output.rstrip("/").rpartition("/")[0] for output in outputs if output})
        if not isinstance(self.output, LocalFolder):
            from portable.storage import remote

            for parent in parents:
                remote.make_folder(self.output.place_of(parent))
            yield
            return
        made: list[str] = []
        try:
            for parent in parents:
                self._make(parent, made)
            yield
            self._link_aliases()
        finally:
            for folder in reversed(made):
                with contextlib.suppress(OSError):  # Only those whose models all failed are empty.
                    os.rmdir(folder)

    def _make(self, member: str, made: list[str]) -> None:
        """A new folder is as private as the one that it mirrors."""
        if member:
            self._make(member.rpartition("/")[0], made)
        privacy = Privacy.of([self.source.status(member)])
        _make_path(places.real(self.output.place_of(member)), privacy, made)

    def _link_aliases(self) -> None:
        for alias, member in self._aliases.items():
            link = self.output.place_of(alias.rstrip("/"))
            target = self.output.place_of(member.rstrip("/"))
            with contextlib.suppress(OSError):  # It is there, or this system has no links.
                if os.listdir(target):
                    relative = os.path.relpath(target, os.path.dirname(link))
                    os.symlink(relative, link, target_is_directory=True)


def _make_path(folder: str, privacy: Privacy, made: list[str]) -> None:
    if not os.path.lexists(folder):
        _make_path(os.path.dirname(folder), permissions.PUBLIC, made)
        with contextlib.suppress(OSError):  # Each model that needs it gives the reason.
            permissions.create_folder(folder, privacy)
            made.append(folder)


def _identity(place: str) -> str:
    """Return what is equal for two names of one place."""
    return place.rstrip("/") if places.is_url(place) else places.real(place)


def _existing(folder: Path) -> Folder:
    if found := reading.folder(_checked(folder)):
        return found
    raise PortableError("io", "there is no such folder", name_of(folder))


def _possible(folder: Path) -> Folder:
    path = _checked(folder)
    if os.path.lexists(path) and not os.path.isdir(path):
        raise PortableError("io", "this is a file, and a tree of models needs a folder", path)
    return reading.folder_at(path)


def _checked(folder: Path) -> str:
    if not isinstance(folder, str | os.PathLike):
        raise PortableError("bad-option", f"expected a folder's path, not {type(folder).__name__}")
    path = places.without_file_scheme(os.fsdecode(folder))
    try:
        places.check_path(path)
    except OSError as error:
        raise io_error("use", name_of(folder), error) from None
    return path

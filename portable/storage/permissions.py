"""Who may use what we write. A replacement is as its predecessor, and a copy as its source."""

from __future__ import annotations

import contextlib
import os
import stat
from collections.abc import Iterable
from typing import IO, NamedTuple

_GROUP, _OTHERS = stat.S_IRWXG, stat.S_IRWXO
_ACCESS_LISTS = ("system.posix_acl_access", "system.posix_acl_default")


class Privacy(NamedTuple):
    """What a new file or folder withholds, so that it is no more public than its sources."""

    withheld: int = 0
    """These bits of the mode stay unset."""
    group: int | None = None
    """The only group that may read the sources, if not everyone may."""

    @classmethod
    def of(cls, sources: Iterable[os.stat_result | None]) -> Privacy:
        private = [status for status in sources if status and not _is_open_to(status, _OTHERS)]
        if not private:
            return cls()
        groups = {status.st_gid for status in private}
        if len(groups) == 1 and all(_is_open_to(status, _GROUP) for status in private):
            return cls(_OTHERS, groups.pop())
        return cls(_GROUP | _OTHERS)


PUBLIC = Privacy()


def _is_open_to(status: os.stat_result, users: int) -> bool:
    needed = 0o111 if stat.S_ISDIR(status.st_mode) else 0o444
    return bool(status.st_mode & needed & users)


def status_of(path: str) -> os.stat_result | None:
    """Describe a local file or folder. A pipe's or a URL's permissions say nothing of a model."""
    if os.path.isfile(path) or os.path.isdir(path):
        return os.stat(path)
    return None


def create_file(path: str, privacy: Privacy, predecessor: str = "") -> IO[bytes]:
    """Open a new file, which has its permissions before it has any contents."""
    replaces = os.path.isfile(predecessor)
    mode = 0o600 if replaces else 0o666 & ~privacy.withheld
    file = open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
    try:
        if replaces:
            inherit(path, predecessor)
        else:
            _keep_to_group(path, privacy.group)
    except BaseException:
        file.close()
        raise
    return file


def create_folder(path: str, privacy: Privacy) -> None:
    os.mkdir(path, 0o777 & ~privacy.withheld)
    _keep_to_group(path, privacy.group)


def inherit(path: str, predecessor: str) -> None:
    """Give it the other's owner, group, mode and access list, as far as the user may."""
    old = os.stat(predecessor)
    if old.st_uid != os.stat(path).st_uid:
        with contextlib.suppress(OSError):  # Only root may give a file away.
            os.chown(path, old.st_uid, -1)
    mode = stat.S_IMODE(old.st_mode)
    if not _set_group(path, old.st_gid):
        mode &= ~_GROUP | (mode & _OTHERS) << 3  # Another group gets only what everyone has.
    elif hasattr(os, "setxattr"):
        for name in _ACCESS_LISTS:
            with contextlib.suppress(OSError):  # Most files have none.
                os.setxattr(path, name, os.getxattr(predecessor, name))
    os.chmod(path, mode)


def _keep_to_group(path: str, group: int | None) -> None:
    if group is not None and not _set_group(path, group):
        os.chmod(path, stat.S_IMODE(os.stat(path).st_mode) & ~_GROUP)


def _set_group(path: str, group: int) -> bool:
    try:
        if os.stat(path).st_gid != group:
            os.chown(path, -1, group)
    except OSError:
        return False
    return True

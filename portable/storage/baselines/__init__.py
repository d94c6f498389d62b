"""What models were before a change: in a git revision, or in another folder."""

from __future__ import annotations

import contextlib
import os
import shlex
import tempfile
from collections.abc import Iterator, Sequence

from portable.errors import PortableError
from portable.storage import git, places, signals
from portable.storage.baselines.baseline import Baseline, Earlier, split_pattern
from portable.storage.baselines.folder import FolderBaseline
from portable.storage.baselines.revision import Revision
from portable.storage.search import Finder

__all__ = ["Baseline", "Earlier", "opened"]


@contextlib.contextmanager
def opened(against: str, roots: Sequence[str], finder: Finder) -> Iterator[Baseline]:
    """A revision's files last as long as the block."""
    if places.is_url(against) or not against or "\0" in against:
        reason = f"a baseline is a git revision or a local folder, not {places.name_of(against)!r}"
        raise PortableError("bad-option", reason)
    tops = {git.root_of(split_pattern(root)[0]) for root in roots}
    repository = git.Repository(str(tops.pop())) if len(tops) == 1 and all(tops) else None
    if os.path.exists(against):
        if repository and not against.startswith((".", "/")) and repository.commit_of(against):
            reason = f"{against} is both a git revision and a folder"
            hint = f"Write ./{against} for the folder, or {against}~0 for the revision."
            raise PortableError("bad-option", reason, hint=hint)
        yield FolderBaseline(against, roots, finder)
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
        yield Revision(repository, commit, places.real(temporary), roots, finder)


def _missing(against: str, repository: git.Repository) -> PortableError:
    reason = f"the baseline {against} is neither a folder nor a revision that this clone has"
    name = against.removeprefix("origin/")
    if name.startswith(("-", ".", "/")):
        return PortableError("bad-option", reason)
    is_shallow = repository.is_shallow()
    if set(name) & set("~^@"):
        command = "git fetch --unshallow" if is_shallow else "git fetch"
    else:
        fetch = "git fetch --depth=1" if is_shallow else "git fetch"
        command = f"{fetch} origin {shlex.quote(f'{name}:refs/remotes/origin/{name}')}"
    return PortableError("io", reason, hint=f"Check its spelling, or fetch it: {command}")

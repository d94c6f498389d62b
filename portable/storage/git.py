"""Reads a git repository. Neither its work tree nor its index is ever written."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence

from portable.errors import Lines, PortableError
from portable.storage import places

LINK = "120000"
_SUBMODULE = "160000"
# A hook has these set for its own repository and folder, which need not be the ones that we read.
_OF_THE_CALLER = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_LFS_SKIP_SMUDGE")
# Our own index is a plain and whole one, whatever the repository's is.
_PLAIN_INDEX = ("core.splitIndex=false", "core.sparseCheckout=false", "core.fsmonitor=false")


def root_of(path: str) -> str | None:
    """Return the top of the work tree that a path lies in."""
    folder = places.real(path)
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


def staged_deletions() -> list[str]:
    """Return the paths of the files that the next commit deletes."""
    root = root_of(os.curdir)
    if root is None or Repository(root).commit_of("HEAD") is None:
        return []
    return _ask_index(root, "diff-index", "--cached", "--name-only", "--diff-filter=D", "HEAD")


def tracked_files(folder: str) -> list[str] | None:
    """Return the paths of the next commit's files in a folder, or None outside a repository."""
    root = root_of(folder)
    if root is None:
        return None
    return [path for path in _ask_index(root, "ls-files") if places.is_below(path, folder)]


def _ask_index(root: str, command: str, *arguments: str) -> list[str]:
    # `git commit -a` stages in an index of its own, and names that in the environment.
    index = {k: os.path.abspath(v) for k, v in os.environ.items() if k == "GIT_INDEX_FILE"}
    output = Repository(root).run([command, "-z", *arguments, "--"], environment=index)
    return [os.path.normpath(os.path.join(root, name)) for name in _names(output)]


class Repository:
    """Files are named from its root, with `/` between their parts."""

    def __init__(self, root: str) -> None:
        self.root = root

    def run(
        self,
        arguments: Sequence[str],
        given: bytes = b"",
        environment: Mapping[str, str] | None = None,
        settings: Iterable[str] = (),
        may_fail: bool = False,
    ) -> bytes:
        """Return what git prints. With `may_fail`, a plain "no" from git is an empty answer."""
        import subprocess

        inherited = {k: v for k, v in os.environ.items() if k not in _OF_THE_CALLER}
        flags = [part for setting in settings for part in ("-c", setting)]
        try:
            done = subprocess.run(
                ["git", *flags, *arguments],
                input=given,
                capture_output=True,
                cwd=self.root,
                env={**inherited, "GIT_OPTIONAL_LOCKS": "0", **(environment or {})},
            )
        except OSError as error:
            reason = f"cannot run git: {error.strerror}"
            raise PortableError("missing-dependency", reason, hint="Install git.") from None
        if done.returncode == 0 or (may_fail and done.returncode == 1):
            return done.stdout
        said = places.without_secrets(done.stderr.decode(errors="replace")).strip().splitlines()
        raise PortableError("io", Lines([f"git {arguments[0]} failed", *said[:6]]), self.root)

    def commit_of(self, revision: str) -> str | None:
        """Return a revision's hash, or None if the repository lacks it."""
        if revision.startswith("-") or "\0" in revision:  # It must never pass for an option.
            return None
        arguments = ["rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}"]
        found = self.run(arguments, may_fail=True).decode().strip()
        return found if found.isalnum() else None  # A range is no revision.

    def is_shallow(self) -> bool:
        return self.run(["rev-parse", "--is-shallow-repository"]).strip() == b"true"

    def files(self, commit: str) -> dict[str, tuple[str, str]]:
        """Return the mode and the hash of each file of a commit."""
        found = {}
        for line in _names(self.run(["ls-tree", "-r", "-z", "--full-tree", commit])):
            facts, _, name = line.partition("\t")
            mode, _, blob = facts.split()
            if mode != _SUBMODULE:
                found[name] = (mode, blob)
        return found

    def possibly_changed(self, commit: str) -> set[str]:
        """Name the files that may differ from a commit's. The index vouches for the rest."""
        return set(_names(self.run(["diff-index", "--name-only", "-z", commit, "--"])))

    def hashes(self, names: Sequence[str]) -> list[str]:
        """Return the hashes that the work tree's files would have in a commit, filters applied."""
        found: list[str] = []
        for start in range(0, len(names), 100):  # A command line has a greatest length.
            found += self.run(["hash-object", "--", *names[start : start + 100]]).decode().split()
        return found

    def read_tree(self, commit: str, index: str) -> None:
        """Make an index of our own, from which a commit's files can be checked out."""
        self.run(["read-tree", commit], b"", {"GIT_INDEX_FILE": index}, _PLAIN_INDEX)

    def check_out(self, names: Iterable[str], index: str, folder: str) -> None:
        """Write files into another folder, through the filters that their commit names."""
        arguments = ["checkout-index", f"--prefix={folder}/", "-z", "--stdin"]
        listed = b"".join(os.fsencode(name) + b"\0" for name in names)
        self.run(arguments, listed, {"GIT_INDEX_FILE": index}, [*_PLAIN_INDEX, *self._lfs()])

    def _lfs(self) -> list[str]:
        """A checkout's .lfsconfig could choose a host, so with one LFS uses only what it has."""
        has_file = os.path.lexists(os.path.join(self.root, ".lfsconfig"))
        for tracked in (":.lfsconfig", "HEAD:.lfsconfig"):
            has_file |= bool(self.run(["rev-parse", "--verify", "-q", tracked], may_fail=True))
        if not has_file or self.run(["config", "lfs.url"], may_fail=True):
            return []
        return [f"lfs.url=file://{os.devnull}"]


def _names(output: bytes) -> list[str]:
    return [os.fsdecode(name) for name in output.split(b"\0") if name]

"""Which models a command works on: by its paths, by the settings, or by what a commit changes."""

import argparse
import fnmatch
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from portable.cli import settings, streams
from portable.cli.settings import Checkout, Settings
from portable.models import discovery
from portable.reports import finding
from portable.storage import File, Finder, places, search

_HOOKS = ".pre-commit-config.yaml"


class Selection(NamedTuple):
    files: list[File]
    roots: list[Any]
    """The files were found in these paths and patterns, and a baseline is searched in them too."""
    finder: Finder
    checkout: Checkout
    options: argparse.Namespace
    empty_roots: Sequence[object] = ()

    def settings_of(self, source: object) -> Settings:
        """Return a model's settings, with the flags laid over them."""
        return self.checkout.of(source).under(self.options)

    def baselines(self) -> list[str]:
        """Name every baseline that applies somewhere, even where no model is left."""
        named = {each.under(self.options).against for each in self.checkout.seen()}
        return sorted(filter(None, named))


def select(options: argparse.Namespace) -> Selection:
    """Find the models. `options.jobs` is filled in from the working folder's settings."""
    checkout = Checkout()
    if options.jobs is None:
        options.jobs = checkout.here.jobs
    if getattr(options, "changed", False):
        return _of_commit(options, checkout)
    roots: list[Any] = list(map(streams.source, options.paths)) or list(checkout.here.paths)
    named = [_normal(root) for root in roots if _is_local(root)]
    finder = discovery.FINDER._replace(skips=_Exclusions(checkout, named).hides)
    # With a baseline, a path that has no model left is for the comparison to speak of.
    has_baseline = "against" in options and all(
        checkout.of(root).under(options).against for root in roots
    )
    empty: list[object] = []
    files = finding.find(roots, finder, empty if has_baseline else None)
    return Selection(files, roots, finder, checkout, options, empty)


def _is_local(source: object) -> bool:
    return isinstance(source, str) and not places.is_url(source)


def _normal(path: str) -> str:
    return os.path.normpath(places.absolute(path))


def _with_parents(path: str) -> Iterator[str]:
    """Yield a path, and then each folder above it but the topmost."""
    while path != os.path.dirname(path):
        yield path
        path = os.path.dirname(path)


class _Exclusions:
    """What the user names is looked at even if it is excluded, but not what is excluded in it."""

    def __init__(self, checkout: Checkout, named: Iterable[str]) -> None:
        self._checkout = checkout
        self._hidden = {parent: False for path in named for parent in _with_parents(path)}

    def hides(self, place: str) -> bool:
        return _is_local(place) and self._hides(_normal(place))

    def _hides(self, path: str) -> bool:
        if path not in self._hidden:
            parent = os.path.dirname(path)
            self._hidden[path] = parent != path and (
                self._hides(parent) or self._checkout.of_folder(parent).excludes(path)
            )
        return self._hidden[path]


def _of_commit(options: argparse.Namespace, checkout: Checkout) -> Selection:
    """The paths are a commit's files, as pre-commit gives them. It leaves out the deleted ones."""
    commit = _Commit(checkout, options)
    finder = discovery.FINDER._replace(skips=commit.skips)
    roots = list(checkout.here.paths) or [os.curdir]
    # A folder outside the paths may have settings of its own.
    found = finding.find([os.curdir, *checkout.here.paths], finder, empty=[])
    files = [
        file._replace(name=file.name.removeprefix(f"{os.curdir}{os.sep}") or file.name)
        for file in found
        if commit.concerns(_normal(file.source))
    ]
    return Selection(files, roots, finder, checkout, options)


class _Commit:
    """Says which parts of the checkout a commit may have made wrong."""

    def __init__(self, checkout: Checkout, options: argparse.Namespace) -> None:
        from portable.storage import git

        self._checkout = checkout
        self._options = options
        self._exclusions = _Exclusions(checkout, [_normal(os.curdir)])
        self._paths: dict[Settings, set[str]] = {}
        changed = [*map(_normal, options.paths), *git.staged_deletions()]
        self._whole = set(filter(os.path.isdir, changed))
        for folder in set(self._with_new_settings(changed)):
            # What git ignores, such as a build's output, counts only if the settings name it.
            tracked = git.tracked_files(folder)
            changed += tracked or []
            self._whole |= self._paths_of(checkout.of_folder(folder))
            if tracked is None:
                self._whole.add(folder)
        self._touched = {each for path in (*changed, *self._whole) for each in _with_parents(path)}

    def _with_new_settings(self, changed: Iterable[str]) -> Iterator[str]:
        """Yield the folders in which every model is checked, as its target may be another now."""
        for path in changed:
            if os.path.basename(path) in (settings.FILE, _HOOKS):
                yield os.path.dirname(path)
            elif path.endswith(".json") and self._is_survey(path):
                yield _normal(os.curdir)

    def _is_survey(self, path: str) -> bool:
        found = (self._checkout.here, self._checkout.of(path))
        targets = [target for each in found for target in each.under(self._options).target or ()]
        return path in map(_normal, targets)

    def skips(self, place: str) -> bool:
        path = _normal(place)
        if not self._is_changed(path) or self._exclusions.hides(path):
            return True
        return not (place.endswith("/") or os.path.isdir(path) or self._is_in_paths(path))

    def concerns(self, model: str) -> bool:
        return self._is_changed(model) and self._is_in_paths(model)

    def _is_changed(self, path: str) -> bool:
        return path in self._touched or not self._whole.isdisjoint(_with_parents(path))

    def _is_in_paths(self, path: str) -> bool:
        nearest = self._checkout.of(path)
        if not nearest.paths or not self._paths_of(nearest).isdisjoint(_with_parents(path)):
            return True
        # What is deleted is no longer among a pattern's matches.
        return not os.path.lexists(path) and any(
            fnmatch.fnmatch(each, _normal(pattern))
            for each in _with_parents(path)
            for pattern in nearest.paths
        )

    def _paths_of(self, nearest: Settings) -> set[str]:
        if nearest not in self._paths:
            matches = [match for pattern in nearest.paths for match in search.matches(pattern)]
            self._paths[nearest] = set(map(_normal, matches))
        return self._paths[nearest]

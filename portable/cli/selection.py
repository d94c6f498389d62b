"""Which models a command works on: by its paths, by the settings, or by what a commit changes."""

import argparse
import fnmatch
import os
import re
from collections.abc import Iterable, Iterator
from typing import Any

from portable.cli import settings, streams
from portable.cli.settings import Checkout, Settings
from portable.models import discovery
from portable.reports import finding
from portable.reports.finding import Scope
from portable.storage import places, search

_HOOKS = ".pre-commit-config.yaml"


class Selection:
    """The models of a command line. `options.jobs` is filled in from the settings."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._options = options
        self._checkout = Checkout()
        if options.jobs is None:
            options.jobs = self._checkout.here.jobs
        is_commit = getattr(options, "changed", False)
        self.scope = self._of_commit() if is_commit else self._of_paths()

    def settings_of(self, source: object) -> Settings:
        """Return a model's settings, with the flags laid over them."""
        return self._checkout.of(source).under(self._options)

    def _baseline_of(self, source: object) -> str | None:
        return self.settings_of(source).against if "against" in self._options else None

    def _of_paths(self) -> Scope:
        roots: list[Any] = list(map(streams.source, self._options.paths))
        roots = roots or list(self._checkout.here.paths)
        named = [_normal(root) for root in roots if _is_local(root)]
        finder = discovery.FINDER._replace(skips=_Exclusions(self._checkout, named).hides)
        # With a baseline, a path that has no model left is for the comparison to speak of.
        empty: list[object] = []
        files = finding.find(roots, finder, empty if all(map(self._baseline_of, roots)) else None)
        return Scope(files, finder, self._baselines(roots, named), self._baseline_of, empty)

    def _of_commit(self) -> Scope:
        """The paths are a commit's files, as pre-commit gives them: without the deleted ones."""
        commit = _Commit(self._checkout, self._options)
        finder = discovery.FINDER._replace(skips=commit.skips)
        paths = self._checkout.here.paths
        # A folder outside the paths may have settings of its own.
        found = finding.find([os.curdir, *paths], finder, empty=[])
        files = [
            file._replace(name=file.name.removeprefix(f"{os.curdir}{os.sep}") or file.name)
            for file in found
            if commit.concerns(_normal(file.source))
        ]
        baselines = {}
        if commit.may_change_models:
            baselines = self._baselines(paths or [os.curdir], [_normal(os.curdir)])

        def baseline_of(source: object) -> str | None:
            is_concerned = commit.concerns(_normal(places.path_of(source)))
            return self._baseline_of(source) if is_concerned else None

        return Scope(files, finder, baselines, baseline_of)

    def _baselines(self, roots: Iterable[object], searched: list[str]) -> dict[str, list[object]]:
        """Settings that the search came upon may name a baseline, even where no model is left."""
        found: dict[str, list[object]] = {}
        for root in roots:
            if against := self._baseline_of(root):
                found.setdefault(against, []).append(root)
        if getattr(self._options, "against", "") is not None:
            return found
        tops = [re.split(r"[^/]*[*?[]", top)[0] for top in searched]
        for nested in sorted(self._checkout.seen(), key=lambda each: each.folder):
            is_inside = any(places.is_below(nested.folder, top) for top in tops)
            if nested.against and is_inside:
                is_folder = os.path.exists(nested.against)
                own = (is_folder and nested.paths) or [os.path.relpath(nested.folder)]
                found.setdefault(nested.against, []).extend(own)
        return found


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


class _Commit:
    """Says which parts of the checkout a commit may have made wrong."""

    def __init__(self, checkout: Checkout, options: argparse.Namespace) -> None:
        from portable.storage import git

        self._checkout = checkout
        self._options = options
        self._exclusions = _Exclusions(checkout, [_normal(os.curdir)])
        self._paths: dict[Settings, set[str]] = {}
        changed = [*map(_normal, options.paths), *git.staged_deletions()]
        for path in changed:
            checkout.of(path)  # A deleted model's settings name its baseline.
        self.may_change_models = bool(changed)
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

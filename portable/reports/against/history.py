"""Pairs today's models with those of their baselines, and finds the ones that are gone."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from portable.errors import PortableError
from portable.reports.finding import Scope
from portable.storage import baselines, places, search
from portable.storage.baselines import Earlier


class History(NamedTuple):
    earlier: dict[str, Earlier | None]
    """Each model that has a baseline is here, by its path. None means that it is new."""
    gone: list[tuple[str, str]]
    """Each has a model's path, and the name of the baseline that still has it."""


@contextmanager
def of(scope: Scope) -> Iterator[History]:
    """The earlier models can be read for as long as the block lasts."""
    history = History({}, [])
    misspelt = list(map(_local, scope.empty_roots))
    with ExitStack() as stack:
        for against, roots in scope.baselines.items():
            opened = baselines.opened(against, list(map(_local, roots)), scope.finder)
            baseline = stack.enter_context(opened)
            sources = [file.source for file in scope.files]
            paths = [source for source in sources if scope.baseline_of(source) == against]
            history.earlier.update(zip(paths, baseline.earlier(paths)))
            gone = [path for path in baseline.gone() if scope.baseline_of(path) == against]
            history.gone.extend((path, against) for path in gone)
            misspelt = [root for root in misspelt if not baseline.has(root)]
        if misspelt:  # A path that never had a model must not pass for one with no changes.
            raise search.nothing_found(misspelt[0])
        yield history


def _local(root: object) -> str:
    path = places.path_of(root)
    if not path or places.is_url(path):
        reason = "only local files and folders can be compared with a baseline"
        raise PortableError("bad-option", reason, places.name_of(root))
    return path

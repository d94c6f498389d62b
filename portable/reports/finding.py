"""From what a user names to the models that a report has a row for."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from portable import models, opset, storage
from portable.api.module import Module
from portable.api.reading import is_in_memory, model_from
from portable.errors import PortableError
from portable.models import discovery
from portable.storage import File, Source, places, search

Sources: TypeAlias = Source | Module | Iterable[Source | Module]


class Scope(NamedTuple):
    """The models that were found, and where to look for what they were before."""

    files: Sequence[File]
    finder: storage.Finder
    baselines: Mapping[str, Sequence[object]]
    """Each one is searched in these paths and patterns."""
    baseline_of: Callable[[object], str | None]
    """It names the baseline that applies to a place."""
    empty_roots: Sequence[object] = ()
    """These have no model today, which is wrong usage unless a baseline had one there."""


def scope(given: Sources, against: str | None) -> Scope:
    """Find the models, all with the same baseline or with none."""
    roots = listed(given)
    if against is None:
        return Scope(find(roots), discovery.FINDER, {}, lambda _: None)
    empty: list[object] = []
    files = find(roots, empty=empty)
    return Scope(files, discovery.FINDER, {against: roots}, lambda _: against, empty)


def listed(given: Sources) -> list[Any]:
    """Return one source or several as a list."""
    is_one = isinstance(given, str | bytes | bytearray | memoryview) or hasattr(given, "read")
    if is_one or is_in_memory(given) or not isinstance(given, Iterable):
        return [given]
    return list(given)


@places.reusing_connections()
def find(
    given: Sources, finder: storage.Finder = discovery.FINDER, empty: list[object] | None = None
) -> list[File]:
    """Return each model once, in the order given. What a folder or a pattern holds is sorted.

    A path that has no model is refused, or else added to `empty`, for a baseline to explain.
    """
    sources = listed(given)
    if not sources:
        raise PortableError("bad-option", "no files were given")
    found: dict[object, File] = {}
    for position, source in enumerate(sources):
        if is_in_memory(source):
            found[position] = File(f"<module {position}>", source)
        elif not isinstance(source, str | os.PathLike):
            name = storage.name_of(source) or f"<bytes {position}>"
            found[position] = File(name, bytes(storage.read(source)))
        else:
            paths = finder.expand(os.fsdecode(source))
            if empty is not None:
                paths = [path for path in paths if places.is_url(path) or os.path.lexists(path)]
            if not paths and empty is None:
                raise search.nothing_found(source)
            if not paths and empty is not None:
                empty.append(source)
            for file in map(File.at, paths):
                found.setdefault(os.path.normpath(file.source), file)
    return list(found.values())


def read_whole(file: File) -> models.Model:
    """Read a model, and leave no check for a program's or a weight's first use."""
    with file.naming():
        model = model_from(file.source, file.name)
        model.verify()
        for program in model.programs:
            opset.verify_shardy(program)
    return model

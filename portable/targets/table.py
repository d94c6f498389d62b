"""The releases that were surveyed, in a file for each family.

The file has a line for each release, oldest first. The first is a whole survey, and each later one
is a JSON merge patch (RFC 7386) of the line before it.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from portable import lazy
from portable.targets.release import FAILURES, Release


class _Listed(Release):
    """A release of the table goes to a worker process by its name."""

    def __reduce__(self) -> tuple[Any, ...]:
        return release, (self.family, self.version)


def path(family: str) -> str:
    return os.path.join(os.path.dirname(__file__), "families", family, "releases.jsonl")


@lazy.shared
def releases(family: str) -> tuple[Release, ...]:
    import json  # A job for a plain version reads no table, and is mostly start-up.

    found = []
    document: Mapping[str, Any] = {}
    with open(path(family), encoding="utf-8") as file:
        for line in file:
            document = _patched(document, json.loads(line))
            found.append(_Listed(document))
    return tuple(found)


def release(family: str, version: str) -> Release:
    return next(listed for listed in releases(family) if listed.version == version)


@cache
def platforms_of_call(family: str, key: str) -> frozenset[str]:
    """Return the platforms on which some release of the family has a custom call."""
    return frozenset(
        platform
        for listed in releases(family)
        for platform in (listed.platform, *listed.devices)
        if listed.call(key, platform) not in (None, *FAILURES)
    )


def lines(listed: Iterable[Release]) -> Iterator[str]:
    """Give the lines of the file that holds these releases."""
    import json

    before: Mapping[str, Any] = {}
    for each in listed:
        patch = _patch(before, each.document)
        yield json.dumps(patch, separators=(",", ":")) + "\n"
        before = each.document


def _patched(old: Mapping[str, Any], patch: Mapping[str, Any]) -> dict[str, Any]:
    new = dict(old)
    for name, value in patch.items():
        if value is None:
            del new[name]
        elif isinstance(value, dict):
            new[name] = _patched(old.get(name, {}), value)
        else:
            new[name] = value
    return new


def _patch(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    patch: dict[str, Any] = {}
    for name, value in new.items():
        if isinstance(value, dict) and value != old.get(name):
            patch[name] = _patch(old.get(name, {}), dict(sorted(value.items())))
        elif value != old.get(name):
            patch[name] = value
    return patch | dict.fromkeys(sorted(old.keys() - new.keys()))

"""A survey's file. It is stored data, which docs/surveys.md specifies."""

import json
import re
from collections.abc import Mapping
from typing import Any, get_args

from portable import storage, versions
from portable.errors import PortableError, naming
from portable.targets import families
from portable.targets.families.family import Family
from portable.targets.release import Release, Verdict
from portable.versions import Version

FORMAT = 1
_MARK = "portable_survey"
"""This field says that a file is a survey, and holds the number of its format."""
_MOST_BYTES = 1 << 22
_NUMBERS = r"[0-9]{1,9}\.[0-9]{1,9}\.[0-9]{1,9}"
_TEXTS = {
    "family": r"[\w-]+",
    "version": rf"{_NUMBERS}([-.+a-z][\w.+-]{{0,80}})?",
    "stablehlo": _NUMBERS,
    "platform": r"[a-z][a-z0-9_-]{0,40}",
}
_TABLES = ("facts", "features", "devices")
_AGAIN = "Make it again with `portable survey`."


def encoded(release: Release) -> bytes:
    document = {_MARK: FORMAT, "written_by": versions.RELEASE, **release.document}
    return f"{json.dumps(document, indent=1)}\n".encode()


def read(source: str) -> Release:
    with naming(storage.name_of(source)):
        return decoded(storage.read(source))


def decoded(data: bytes | memoryview) -> Release:
    document = _document(data)
    format = document[_MARK]
    if type(format) is not int or format < 1:
        raise _damaged(f"{_MARK} is not the number of a format")
    if format > FORMAT:
        reason = f"this survey has format {format}, and this release reads only up to {FORMAT}"
        raise _too_new(reason)
    for name, pattern in _TEXTS.items():
        value = document.get(name)
        if not (isinstance(value, str) and re.fullmatch(pattern, value, re.ASCII)):
            raise _damaged(f"its {name} is {_shown(value)}")
    if document["family"] not in families.NAMES:
        raise _too_new(
            f"this is a survey of {document['family']}, which this release does not know"
        )
    _check_verdicts(document.get("features"), "features")
    for platform, verdicts in _table(document.get("devices"), "devices").items():
        _check_verdicts(verdicts, f"devices.{platform}")
    _table(document.get("facts"), "facts")
    release = Release({name: document[name] for name in (*_TEXTS, *_TABLES)})
    _check_release(release, families.of(release))
    return release


def is_marked(data: bytes | memoryview) -> bool:
    """Whether a file starts as a survey does, however damaged the rest is."""
    return bool(re.match(rb'[^{]{0,8}\{\s*"%s"' % _MARK.encode(), data[:256]))


def _document(data: bytes | memoryview) -> Mapping[str, Any]:
    document = None
    try:
        if len(data) <= _MOST_BYTES:
            document = json.loads(bytes(data), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        if is_marked(data):
            raise _damaged(str(error)) from None
    if not isinstance(document, dict) or _MARK not in document:
        hint = "`portable survey --python PATH OUT.json` makes one."
        raise PortableError("bad-target", "this file is not a survey of a runtime", hint=hint)
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A merge of two surveys can give a feature two verdicts, of which the last would count."""
    found: dict[str, Any] = {}
    for name, value in pairs:
        if found.setdefault(name, value) != value:
            raise ValueError(f"{_shown(name)} has two values")
    return found


def _table(value: object, name: str) -> Mapping[str, Any]:
    if not isinstance(value, dict):
        raise _damaged(f"its {name} are {_shown(value)}, and not an object")
    return value


def _check_verdicts(value: object, name: str) -> None:
    for key, verdict in _table(value, name).items():
        if not re.fullmatch(r"[a-z_]+:.+", key):
            raise _damaged(f"{_shown(key)} in its {name} is not a feature's key")
        if verdict not in get_args(Verdict):
            raise _damaged(f"{_shown(key)} has the verdict {_shown(verdict)}")


def _check_release(release: Release, family: Family) -> None:
    stablehlo: Version = release.stablehlo
    if stablehlo.opset not in versions.ROWS and stablehlo < versions.CURRENT:
        raise _damaged(f"there is no StableHLO {stablehlo}")
    needed = family.loader_facts if release.runs("wrapper:loader") else ()
    for name, kind in family.facts.items():
        value = release.facts.get(name)
        if (name in release.facts or name in needed) and not _is_fact(value, kind):
            raise _damaged(f"its fact {name} is {_shown(value)}")


def _is_fact(value: object, kind: type) -> bool:
    if kind is int:
        return type(value) is int and 0 <= value < 1 << 16
    if not isinstance(value, list) or len(value) != 2:
        return False
    return all(_is_fact(end, int) for end in value) and value[0] <= value[1]


def _shown(value: object) -> str:
    return "missing" if value is None else json.dumps(value)[:80]


def _damaged(reason: str) -> PortableError:
    return PortableError("damaged", f"this survey is damaged: {reason}", hint=_AGAIN)


def _too_new(reason: str) -> PortableError:
    return PortableError("newer-artifact", reason, hint=f"Upgrade stablehlo-portable. {_AGAIN}")

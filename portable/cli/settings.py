"""`[tool.portable]` in a pyproject.toml. Each model has the settings that are nearest to it."""

import argparse
import fnmatch
import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from portable.errors import PortableError, did_you_mean
from portable.storage import places

FILE = "pyproject.toml"
_TABLES = ("portable", "stablehlo-portable", "stablehlo_portable")
# A file that only depends on the package is not parsed, which would slow every small check.
_MAY_HAVE_TABLE = rb"tool\W+(stablehlo.)?portable|tool\W?\s*[]=]"

_ONE, _SEVERAL = "a string in quotes", "a list of strings"
_EITHER, _SWITCH, _NUMBER = f"{_ONE} or {_SEVERAL}", "true or false", "a whole number"
_TYPES: dict[str, list[type]] = {
    _ONE: [str],
    _SEVERAL: [list],
    _EITHER: [str, list],
    _SWITCH: [bool],
    _NUMBER: [int],
}
_KEYS = {
    "paths": _SEVERAL,
    "exclude": _SEVERAL,
    "target": _EITHER,
    "platform": _EITHER,
    "against": _ONE,
    "expand": _SWITCH,
    "strict": _SWITCH,
    "allow-custom-call": _SEVERAL,
    "jobs": _NUMBER,
}
# Settings come with anyone's checkout, so a host is named only on the command line.
_NO_HOSTS = "A setting cannot name a host to connect to."


class Settings(NamedTuple):
    """One table. Its fields are named as the flags are, and None is what it leaves open."""

    folder: str = ""
    """Its file lies there."""
    paths: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    target: tuple[str, ...] | None = None
    platform: tuple[str, ...] | None = None
    against: str | None = None
    expand: bool | None = None
    strict: bool | None = None
    allow_custom_call: tuple[str, ...] | None = None
    jobs: int | None = None

    def under(self, options: argparse.Namespace) -> "Settings":
        """Return these settings with the command line's flags laid over them."""
        flags: dict[str, Any] = {}
        for key, kind in _KEYS.items():
            name = key.replace("-", "_")
            value = getattr(options, name, None)
            if value is not None and name != "paths":
                flags[name] = _as_field(value, kind)
        return self._replace(**flags)

    def excludes(self, path: str) -> bool:
        """As in .gitignore, a pattern without a slash matches a name at any depth."""
        if not self.exclude or not places.is_below(path, self.folder):
            return False
        relative = os.path.relpath(path, self.folder).replace(os.sep, "/")
        for pattern in self.exclude:
            pattern = pattern.rstrip("/")
            subject = relative if "/" in pattern else os.path.basename(path)
            anchored = pattern.removeprefix("./").removeprefix("/")
            if any(fnmatch.fnmatch(subject, p) for p in (anchored, anchored.replace("**/", ""))):
                return True
        return False


class Checkout:
    """Finds the settings of any place, and reads each file once."""

    def __init__(self) -> None:
        self._nearest: dict[str, Settings] = {}
        try:
            self.here = self.of_folder(os.getcwd())
        except OSError:  # It was deleted, which need not stop a check of absolute paths.
            self.here = Settings()

    def of(self, source: object) -> Settings:
        """What has no settings above it has the working folder's, though not their baseline."""
        path = places.path_of(source)
        if path and not places.is_url(path):
            path = os.path.normpath(places.absolute(path))
            found = self.of_folder(path if os.path.isdir(path) else os.path.dirname(path))
            if found.folder:
                return found
            if any(fnmatch.fnmatch(path, f"{os.path.abspath(own)}*") for own in self.here.paths):
                return self.here
        return self.here._replace(against=None)

    def of_folder(self, folder: str) -> Settings:
        if folder not in self._nearest:
            parent = os.path.dirname(folder)
            found = _read(os.path.join(folder, FILE))
            if found is None:
                found = Settings() if parent == folder else self.of_folder(parent)
            self._nearest[folder] = found
        return self._nearest[folder]

    def seen(self) -> set[Settings]:
        """Return all the settings that were read so far."""
        return {self.here, *self._nearest.values()}


def _read(path: str) -> Settings | None:
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            content = file.read()
        # Someone else's file, such as a template, need not parse.
        if b"portable" not in content or not re.search(_MAY_HAVE_TABLE, content):
            return None
        import tomllib

        tools = tomllib.loads(content.decode("utf-8-sig")).get("tool", {})
    except (OSError, ValueError, RecursionError) as error:
        raise PortableError("bad-option", f"cannot read it: {error}", path) from None
    names = [name for name in _TABLES if isinstance(tools, dict) and name in tools]
    if not names:
        return None
    if len(names) > 1:
        reason = f"it has both [tool.{names[0]}] and [tool.{names[1]}]"
        raise PortableError("bad-option", reason, path, "Put all settings under one of them.")
    fields = dict(_fields(tools[names[0]], f"tool.{names[0]}", path))
    return Settings(os.path.dirname(path), **fields)


def _fields(table: object, title: str, path: str) -> Iterator[tuple[str, Any]]:
    if not isinstance(table, dict):
        raise PortableError("bad-option", f"{title} must be a table: [{title}]", path)
    for spelled, value in table.items():
        key = spelled.replace("_", "-").replace("custom-calls", "custom-call")  # As in Python.
        if key not in _KEYS:
            hint = did_you_mean(key, _KEYS) or f"The settings are {', '.join(_KEYS)}."
            if key == "scheduler":
                hint = f"{_NO_HOSTS} Remove it, and pass --scheduler."
            raise PortableError("bad-option", f"[{title}] has no '{spelled}'", path, hint)
        kind = _KEYS[key]
        if not _is_valid(value, kind):
            reason = f"{title}.{spelled} must be {kind}, not {value!r}"
            raise PortableError("bad-option", reason, path)
        field = _as_field(value, kind)
        if key in ("paths", "target"):
            field = tuple(_located(item, key, path) for item in field)
        elif key == "against":
            field = _located(field, key, path)
        yield key.replace("-", "_"), field


def _is_valid(value: Any, kind: str) -> bool:
    if type(value) not in _TYPES[kind]:
        return False
    if isinstance(value, int):
        return value >= 0
    items = value if isinstance(value, list) else [value]
    return all(isinstance(item, str) and item and "\0" not in item for item in items)


def _as_field(value: Any, kind: str) -> Any:
    if kind not in (_SEVERAL, _EITHER):
        return value
    return (value,) if isinstance(value, str) else tuple(value)


def _located(value: str, key: str, file: str) -> str:
    """A value that names a file or a folder does so from where the settings are."""
    if "://" in value or "::" in value or value.replace("\\", "/").startswith("//"):
        reason = f"'{key}' has a URL, {places.without_secrets(value)[:200]}"
        raise PortableError("bad-option", reason, file, f"{_NO_HOSTS} Give it on the command line.")
    path = os.path.normpath(os.path.join(os.path.dirname(file), value))
    is_place = {
        "paths": True,
        "target": value.endswith(".json"),  # It is a survey.
        "against": value.startswith(".") or os.path.exists(path),
    }
    if not is_place[key]:
        return value
    relative = _from_here(path)
    is_no_revision = key == "against" and value.startswith(".") and not relative.startswith(".")
    return os.path.join(os.curdir, relative) if is_no_revision else relative


def _from_here(path: str) -> str:
    try:
        relative = os.path.relpath(path)
    except (ValueError, OSError):  # It is on another of Windows's drives.
        return path
    return path if "::" in relative else relative

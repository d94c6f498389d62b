"""The tables of a `.fbs` file. Only the part of that language which our schemas use is known."""

import os
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple


class Scalar(NamedTuple):
    code: str
    """Its letter in `struct`, `array` and `memoryview`."""
    method: str
    """Its name in the methods of `flatbuffers.Builder`."""

    @property
    def size(self) -> int:
        return struct.calcsize(f"<{self.code}")


SCALARS = {
    "bool": Scalar("?", "Bool"),
    "byte": Scalar("b", "Int8"),
    "ubyte": Scalar("B", "Uint8"),
    "short": Scalar("h", "Int16"),
    "ushort": Scalar("H", "Uint16"),
    "int": Scalar("i", "Int32"),
    "uint": Scalar("I", "Uint32"),
    "long": Scalar("q", "Int64"),
    "ulong": Scalar("Q", "Uint64"),
    "double": Scalar("d", "Float64"),
}
OFFSET_SIZE = 4


class Schema:
    """A field's kind is a scalar, `string`, a table, or a `[vector]` of one of those.

    An enum counts as the scalar that stores it, and has to be declared before it is used.
    """

    def __init__(self, source: str) -> None:
        self.kinds: dict[str, dict[str, str]] = {}
        """The fields of each table, in the order of their slots."""
        self.defaults: dict[str, dict[str, Any]] = {}
        self.root = ""
        self.identifier: bytes | None = None
        self._enums: dict[str, str] = {}
        for words, body in _declarations(source):
            match words:
                case ["table", name]:
                    self._add_table(name, body)
                case ["enum", name, scalar]:
                    self._enums[name] = scalar
                case ["root_type", name]:
                    self.root = name
                case ["file_identifier", quoted]:
                    self.identifier = quoted.strip('"').encode()

    @classmethod
    def beside(cls, module_file: str, name: str) -> "Schema":
        """Loads the file that is shipped in the same folder as a module."""
        # The loader also reads from a zip, and importlib.resources takes 10 ms to import.
        path = os.path.join(os.path.dirname(module_file), name)
        return cls(__spec__.loader.get_data(path).decode())  # type: ignore[union-attr]

    def _add_table(self, table: str, body: str) -> None:
        self.kinds[table], self.defaults[table] = {}, {}
        for field in "".join(body.split()).split(";")[:-1]:
            declared, _, default = field.partition("=")
            name, kind = declared.split(":")
            item = kind.strip("[]")
            kind = kind.replace(item, self._enums.get(item, item))
            self.kinds[table][name] = kind
            self.defaults[table][name] = int(default) if default else _empty(kind)


def _declarations(source: str) -> Iterator[tuple[list[str], str]]:
    """Gives the words that open each declaration, and what it has in braces."""
    code = " ".join(line.partition("//")[0] for line in source.splitlines())
    for part in code.split("}"):
        heads, _, body = part.partition("{")
        for head in heads.split(";"):
            yield head.replace(":", " ").split(), body


def _empty(kind: str) -> Any:
    if kind in SCALARS:
        return 0
    if kind == "string":
        return ""
    if kind == "[ubyte]":
        return b""
    return () if kind.startswith("[") else None

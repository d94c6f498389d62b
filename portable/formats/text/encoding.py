"""From a file as people save it to the text that the lexer reads."""

from __future__ import annotations

import re

from portable.errors import PortableError

_SAVE_AS_UTF8 = "Save the program as UTF-8."
_PADDING = b"\0\x1a\r\n "


def to_text(data: bytes | memoryview, errors: str = "strict") -> str:
    """Bytes that are not UTF-8 are kept as they are, since MLIR's strings are bytes."""
    import json

    # Like JSON, a program begins with ASCII, so a mark or the first zeros tell the encoding.
    encoding = json.detect_encoding(bytes(data[:4]))
    unit = int(encoding.split("-")[1]) // 8
    # Tools that think in bytes append a line end or padding, which may be half a character.
    whole = len(data) - len(data) % unit
    data = data if bytes(data[whole:]).strip(_PADDING) else data[:whole]
    return str(data, encoding, errors if unit > 1 else "surrogateescape")


def decode(data: bytes | memoryview, filename: str) -> str:
    try:
        return clean(to_text(data), filename)
    except UnicodeDecodeError as error:
        reason = f"the text begins as {error.encoding.upper()}, but byte {error.start:,} is not"
        raise PortableError("encoding", reason, filename, _SAVE_AS_UTF8) from None


def clean(text: str, filename: str) -> str:
    """Removes a byte-order mark, and makes every line end in a line feed."""
    text = text.removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n" if "\n" in text else "\r", "\n")
    # Surrogates from U+DC80 to U+DCFF stand for bytes; no other can be written anywhere.
    if not text.isascii() and (found := re.search("[\ud800-\udc7f\udd00-\udfff]", text)):
        line = text.count("\n", 0, found.start()) + 1
        column = found.start() - text.rfind("\n", 0, found.start())
        reason = f"U+{ord(found[0]):X} is half of a character"
        raise PortableError("encoding", reason, f"{filename}:{line}:{column}", _SAVE_AS_UTF8)
    return text


def coloured(source: str) -> PortableError | None:
    """Gives a better refusal for text that does not parse, if it was copied from a terminal."""
    if "\x1b[" not in source:
        return None
    hint = "Print it again without colour, or remove them: sed 's/\\x1b\\[[0-9;]*m//g'"
    return PortableError("wrong-format", "this text has a terminal's colour codes in it", hint=hint)

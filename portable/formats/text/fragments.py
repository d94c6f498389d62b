"""Parses one type, attribute or location. The syntax of ops is not even imported for that."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from portable import ir
from portable.errors import PortableError
from portable.formats.text import attributes, locations, types
from portable.formats.text.encoding import clean
from portable.formats.text.reader import Reader

T = TypeVar("T")


class ValueReader(Reader):
    type = types.parse_type
    attribute = attributes.parse_attribute


def parse_attribute(source: str) -> ir.Attribute:
    return _reader(source).whole(ValueReader.attribute)


def parse_type(source: str) -> ir.Type:
    return _reader(source).whole(ValueReader.type)


def parse_stored_attribute(source: str) -> ir.Attribute:
    return _stored(parse_attribute, ir.OpaqueAttr, source)


def parse_stored_type(source: str) -> ir.Type:
    return _stored(parse_type, ir.OpaqueType, source)


def _stored(parse: Callable[[str], T], opaque: Callable[[str], T], source: str) -> T:
    """In an artifact, another dialect's text loads even where today's declaration rejects it."""
    try:
        return parse(source)
    except PortableError:
        if source[:1] not in ("#", "!"):
            raise
    parse(f"{source[0]}unknown_{source[1:]}")  # It must still be one well-formed whole.
    return opaque(source)


def parse_location(source: str) -> ir.Location:
    """It may have `loc(…)` around it."""
    reader = _reader(source)
    is_wrapped = reader.token == "loc"
    return reader.whole(locations.parse_wrapped if is_wrapped else locations.parse_location)


def _reader(source: str) -> ValueReader:
    return ValueReader(clean(source, "-"), "-", 1)

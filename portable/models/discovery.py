"""Tells models from other files and folders, whatever they are called."""

import re

from portable import storage
from portable.errors import PortableError
from portable.formats import detection, shlo
from portable.models import kinds
from portable.storage import Folder

# A program's text starts with a module, a function or an alias, after any comments.
_TEXT_START = (
    rb"(?:\xef\xbb\xbf)?(?:\s|//[^\n]*+)*+"
    rb'(?:#loc\d* = loc\(|"builtin\.module"\(|(?:func\.func|vhlo\.func_v1) (?:\w+ )?@'
    rb"|module (?:@\S+ )?(?:attributes )?\{)"
)
_TEXT_OP = rb'[ "](?:stablehlo|vhlo)\.[a-z]'
# An op, or the module of an export that is cut short, is looked for only this far into a file.
_FARTHEST = 1 << 20


def own_files(folder: Folder) -> list[str] | None:
    """Name the files of the model that a folder is, or return None if it is no model."""
    format = kinds.recognised(folder)
    if format is None:
        return None
    return list(kinds.KINDS[format].module.own_files(folder))


def has_model_content(place: str) -> bool:
    """Whether a file is a program or a model, even a damaged one. Most show it in their head."""
    head = storage.head(place)
    try:
        if detection.is_bytecode(head):
            return b"StableHLO_v" in head[:64] or _names_our_dialect(storage.read(place))
        if re.match(_TEXT_START, head):
            return bool(re.search(_TEXT_OP, storage.read(place)[:_FARTHEST]))
        if shlo.is_artifact(head):
            return detection.detect(memoryview(head)) == "flatbuffer"
        return _may_be_flatbuffer(head) and _is_export(storage.read(place))
    except PortableError:
        return False


def _names_our_dialect(bytecode: memoryview) -> bool:
    """Other compilers write MLIR bytecode too."""
    return bool(re.search(rb"\0(?:stablehlo|vhlo)\0", bytecode))


def _may_be_flatbuffer(head: bytes) -> bool:
    """One starts with the offset of its root table, which builders put near the start."""
    root = int.from_bytes(head[:4], "little")
    return 0 < root < len(head) and root % 4 == 0


def _is_export(data: memoryview) -> bool:
    if kinds.recognised(data):
        return True
    has_identifier = bytes(data[4:8]).isalnum()  # As TensorFlow Lite's and IREE's files have.
    return not has_identifier and bool(re.search(rb"(?s)ML\xefR..StableHLO_v", data[:_FARTHEST]))


FINDER = storage.Finder(own_files, has_model_content)

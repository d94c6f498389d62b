"""Tells formats apart by content, and names a file that is none of ours."""

from __future__ import annotations

import codecs
import re
from typing import Literal

from portable.errors import PortableError
from portable.formats import shlo
from portable.formats.text.encoding import to_text

Format = Literal["text", "flatbuffer", "bytecode"]

_BYTECODE = b"ML\xefR"
_RECODED_BYTECODE = rb"ML[\x80-\xff]{2,3}R"
_EXPORT_FIRST = "Export the model to StableHLO first, from the framework that it belongs to."
_UNPACK = "Unpack it first."
# How far into a damaged file we look for an artifact inside it.
_WRAPPER = 1 << 20

# Offset, signature, what it is, and the way out.
_FOREIGN = (
    (0, b"version https://git-lfs", "a Git LFS pointer", "Run `git lfs pull` to get the file."),
    (0, b"HloModule ", "XLA's HLO text", "Export StableHLO: in JAX, `lowered.as_text()`."),
    (0, b"<!DOCTYPE", "a web page", "Download the file itself, not the page about it."),
    (0, b"<!doctype", "a web page", "Download the file itself, not the page about it."),
    (0, b"<html", "a web page", "Download the file itself, not the page about it."),
    (0, b"GGUF", "a GGUF model", _EXPORT_FIRST),
    (4, b"TFL3", "a TensorFlow Lite model", _EXPORT_FIRST),
    (0, b"\x89HDF", "an HDF5 file", _EXPORT_FIRST),
    (0, b"\x93NUMPY", "a NumPy array", ""),
    (0, b"PK\3\4", "a zip archive, such as a PyTorch checkpoint or an .npz file", _EXPORT_FIRST),
    *((0, bytes((0x80, protocol)), "a Python pickle", _EXPORT_FIRST) for protocol in range(2, 6)),
    (0, b"\x1f\x8b", "a gzip archive", _UNPACK),
    (0, b"\xfd7zXZ", "an xz archive", _UNPACK),
    (4, b"1AY&SY", "a bzip2 archive", _UNPACK),
    (0, b"\x28\xb5\x2f\xfd", "a zstd archive", _UNPACK),
    (257, b"ustar\0", "a tar archive", _UNPACK),
)


def detect(data: memoryview) -> Format | None:
    """Gives None for other binary data: a framework's own file, or else one for `refusal`."""
    head = bytes(data[:512])
    if not head:
        raise PortableError("wrong-format", "the input is empty")
    if is_bytecode(data):
        return "bytecode"
    _refuse_if_recoded(data)
    if shlo.is_artifact(head) and not _is_text(head):
        return "flatbuffer"
    _refuse_if_foreign(head)
    return "text" if _is_text(head) else None


def is_bytecode(data: bytes | memoryview) -> bool:
    return data[: len(_BYTECODE)] == _BYTECODE


def refusal(data: memoryview) -> PortableError:
    """What binary data is, when it is in no format that we read."""
    head = bytes(data[:512])
    if _differences(head[8:12], b"SHLO") <= 1 or _differences(head[:4], _BYTECODE) <= 1:
        return PortableError("damaged", "this is an artifact whose signature is damaged")
    if head.startswith(b"\x08\x01\x12"):  # The schema's version, then a graph.
        reason = "this is the graph of a TensorFlow SavedModel, without its folder"
        return PortableError("wrong-format", reason, hint="Name the folder or its saved_model.pb.")
    if _BYTECODE in (start := bytes(data[:_WRAPPER])) and b"StableHLO_v" in start:
        return PortableError("damaged", "this looks like a jax.export file that is cut or damaged")
    if re.search(_RECODED_BYTECODE + b".{1,2}StableHLO_v", start, re.DOTALL):
        return _recoded("re-encoded as UTF-8 text")
    if len(data) < 12:
        return cut_short(data)
    if head[0] == 0x08 and 1 < head[1] < 32 and head[2] & 7 in (0, 2):  # ir_version, then a field
        return _foreign("an ONNX model", _EXPORT_FIRST)
    reason = "this is not MLIR text, a .shlo artifact, MLIR bytecode or a jax.export file"
    return PortableError("wrong-format", reason, hint="If it should be one of them, it is damaged.")


def cut_short(data: memoryview) -> PortableError:
    return PortableError("damaged", f"the input is cut short: it has only {len(data)} byte(s)")


def _refuse_if_recoded(data: memoryview) -> None:
    start = bytes(data[:4096]).removeprefix(codecs.BOM_UTF8)
    is_signed = re.match(_RECODED_BYTECODE, start) or (b"\0SHLO" in start[:32] and len(start) > 400)
    # No artifact of any length is valid UTF-8, but the last character here may be cut.
    invalid = len(start) - len(start.decode(errors="ignore").encode())
    may_be_cut = 3 if len(data) > 4096 else 0
    if is_signed and not start.isascii() and invalid <= may_be_cut:
        raise _recoded("re-encoded as UTF-8 text")
    letters = start[:512].translate(None, b"\r\n-_+/=")
    if len(letters) >= 16 and letters.isalnum():
        import base64

        encoded = b"".join(bytes(data[:_WRAPPER]).removeprefix(codecs.BOM_UTF8).split())
        encoded = re.match(rb"[\w+/-]*", encoded)[0]  # type: ignore[index]
        decoded = base64.urlsafe_b64decode(encoded[: len(encoded) // 4 * 4])
        if shlo.is_artifact(decoded) or _BYTECODE in decoded:
            reason = "this is an artifact in base64"
            raise PortableError("wrong-format", reason, hint="Decode it first: base64 --decode")


def _recoded(how: str) -> PortableError:
    hint = "Copy or download it again as binary data, or write it again with -o FILE."
    return PortableError("damaged", f"this is an artifact that was {how}", hint=hint)


def _is_text(head: bytes) -> bool:
    start = to_text(head, "replace")[:64].rstrip("\0\x1a")[:16]
    if "\ufffd" in start and 0 in head[:4] and 0xFE not in head[:4]:
        return False  # Without a mark, its zeros are those of a small number, as in a FlatBuffer.
    return bool(start) and all(c >= " " or c in "\t\n\f\r\x1b" for c in start)


def _refuse_if_foreign(head: bytes) -> None:
    for offset, signature, what, hint in _FOREIGN:
        if head.startswith(signature, offset):
            raise _foreign(what, hint)
    if head[4:10] == b'\0\0\0\0{"':
        raise _foreign("a safetensors file, which holds weights but no program", _EXPORT_FIRST)
    if head.translate(None, b" \t\r\n").startswith((b'{"', b'[{"')):
        raise _foreign("JSON", "")
    start = to_text(head, "ignore")[:64] if head.startswith(codecs.BOM_UTF16_LE) else ""
    if ("SHLO" in start and "\0" in start) or (start[:2] == "ML" and "StableHLO_v" in start):
        raise _recoded("saved as UTF-16 text, as PowerShell's > does")


def _foreign(what: str, hint: str) -> PortableError:
    return PortableError("wrong-format", f"this is {what}, not a StableHLO program", hint=hint)


def _differences(found: bytes, signature: bytes) -> int:
    return len(signature) - sum(a == b for a, b in zip(found, signature))

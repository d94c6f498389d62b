"""NumPy's `.npy` and `.npz` files, without copying an array that is stored as it is.

`numpy.load` would copy each, trusts a header's sizes, and cannot read the float8_e5m2 it writes.
"""

from __future__ import annotations

import io
import math
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from portable import ir, limits
from portable.errors import PortableError
from portable.ir.arrays import Array, dtype_of

_MAGIC = b"\x93NUMPY"
_LONGEST_HEADER = 10_000
_FIELDS = (
    r"""['"]descr['"]: *['"]([<>|=]?([biufcV][1-9]\d?))['"]""",
    r"""['"]fortran_order['"]: *(True|False)""",
    r"""['"]shape['"]: *\(((?:\d++L?, *)*+(?:\d++L?)?)\)""",
)
# zipfile raises RuntimeError for a password, or for a compression that it lacks.
_BAD_ARCHIVE = (ValueError, OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


class Header(NamedTuple):
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    is_fortran: bool
    start: int

    @property
    def end(self) -> int:
        return self.start + math.prod(self.shape) * self.dtype.itemsize


def read_header(head: bytes | memoryview) -> Header:
    if head[:6] != _MAGIC:
        reason = "this is not an .npz or .npy file of numeric arrays"
        raise PortableError("wrong-format", reason, hint="Write it with numpy.savez(path, a, b).")
    first = 10 if head[6:7] == b"\1" else 12
    size = min(int.from_bytes(head[8:first], "little"), _LONGEST_HEADER)
    spelled = bytes(head[first : first + size]).decode("latin-1")
    name, order, sizes = (re.search(pattern, spelled) for pattern in _FIELDS)
    if re.search(r"""['"]descr['"]: *(\[|['"][<>|=]?[OSUMm])""", spelled):
        raise PortableError("wrong-format", "this is not a file of numeric arrays")
    try:
        if not (name and order and sizes):
            raise ValueError(spelled)
        dtype = dtype_of(ir.FloatType("f8E5M2")) if name[2] == "f1" else np.dtype(name[1])
        shape = tuple(map(int, re.findall(r"\d+", sizes[1])))
        np.broadcast_to(False, shape)  # Refuses a size beyond any array's.
    except (ValueError, TypeError, OverflowError):
        raise PortableError("damaged", "the header of this NumPy array is damaged") from None
    return Header(dtype, shape, order[1] == "True", first + size)


def read(data: memoryview) -> Array:
    return array_at(read_header(data), data)


def array_at(header: Header, data: memoryview) -> Array:
    if header.end > len(data):
        reason = f"this NumPy array is cut short, at {len(data):,} of {header.end:,} bytes"
        raise PortableError("damaged", reason)
    flat = np.frombuffer(data[header.start : header.end], header.dtype)
    try:
        return flat.reshape(header.shape, order="F" if header.is_fortran else "C")
    except ValueError:  # It is empty, and has a size beyond any array's.
        raise PortableError("damaged", "the header of this NumPy array is damaged") from None


def read_all(data: memoryview, most_bytes: int | None = None) -> dict[str, Array]:
    """The arrays of an `.npz` file in their order, or the one of an `.npy` file as `arr_0`."""
    if bytes(data[:2]) != b"PK":
        return {"arr_0": read(data)}
    with opened(data) as archive:
        named = members(archive)
        if most_bytes is not None:
            size = sum(member.file_size for member in named.values() if member.compress_type)
            limits.Limit(most_bytes, "the memory for the decompressed arrays").check(size)
        return {name: read(content(archive, member, data)) for name, member in named.items()}


def members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """An archive's members, by the names of their arrays."""
    named: dict[str, zipfile.ZipInfo] = {}
    for member in archive.infolist():
        name = member.filename.removesuffix(".npy")
        if name in named:
            reason = f"this .npz file has two arrays named {name!r}"
            raise PortableError("wrong-format", reason, hint="Write it anew with numpy.savez.")
        named[name] = member
    return named


@contextmanager
def opened(data: memoryview) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(_Seekable(data)) as archive:
            yield archive
    except PortableError:
        raise
    except (*_BAD_ARCHIVE, struct.error, OverflowError):
        raise PortableError("wrong-format", "this .npz file is cut short or damaged") from None


def content(archive: zipfile.ZipFile, member: zipfile.ZipInfo, data: memoryview) -> memoryview:
    if member.compress_type != zipfile.ZIP_STORED or member.flag_bits & 1:
        return memoryview(archive.read(member))
    start = member.header_offset + 30
    start += sum(struct.unpack_from("<HH", data, start - 4))  # The name, and the extra field.
    stored = data[start : start + member.file_size]
    if zlib.crc32(stored) != member.CRC:
        raise zipfile.BadZipFile
    return stored


class _Seekable(io.RawIOBase):
    """A file on a buffer. BytesIO would copy it."""

    def __init__(self, data: memoryview) -> None:
        self._data, self._position = data, 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        origins = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: len(self._data)}
        position = origins[whence] + offset
        if position < 0:
            raise OSError
        self._position = position
        return position

    def read(self, size: int | None = -1) -> bytes:
        rest = self._data[self._position :]
        piece = bytes(rest if size is None or size < 0 else rest[:size])
        self._position += len(piece)
        return piece

"""The named arrays of an `.npz` or `.safetensors` file, none of them held in memory."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator

from portable import ir
from portable.errors import PortableError
from portable.formats import npy
from portable.ir.arrays import Array, dtype_of
from portable.ir.dense import CHUNK, SMALL

_SAFETENSORS: dict[str, ir.Type] = {
    "BOOL": ir.I1,
    "C64": ir.ComplexType(ir.F32),
    **{f"I{width}": ir.IntegerType(width) for width in (8, 16, 32, 64)},
    **{f"U{width}": ir.IntegerType(width, "u") for width in (8, 16, 32, 64)},
    **{name.upper(): ir.FloatType(name) for name in ("bf16", "f16", "f32", "f64")},
    "F8_E4M3": ir.FloatType("f8E4M3FN"),
    "F8_E8M0": ir.FloatType("f8E8M0FNU"),
    **{f"F8_{name}": ir.FloatType(f"f8{name}") for name in ("E5M2", "E4M3FNUZ", "E5M2FNUZ")},
}


def read_safetensors(path: str, data: memoryview) -> dict[str, Array]:
    """The package checks the file. Its own arrays would be copies, so these are views of `data`."""
    try:
        from safetensors import SafetensorError, safe_open
    except ImportError:
        reason = "reading .safetensors needs the package safetensors"
        hint = "pip install 'stablehlo-portable[safetensors]'"
        raise PortableError("missing-dependency", reason, hint=hint) from None
    try:
        with safe_open(path, "numpy") as file:
            slices = {name: file.get_slice(name) for name in file.offset_keys()}
            listed = [(name, s.get_dtype(), s.get_shape()) for name, s in slices.items()]
    except (SafetensorError, OSError) as error:
        raise PortableError(
            "wrong-format", f"this is no local .safetensors file: {error}"
        ) from None
    found, start = {}, 8 + int.from_bytes(data[:8], "little")
    for name, code, shape in listed:  # They follow each other without gaps.
        if code not in _SAFETENSORS:
            raise PortableError(
                "invalid-type", f"{name!r} has the type {code}, which we do not read"
            )
        header = npy.Header(dtype_of(_SAFETENSORS[code]), tuple(shape), False, start)
        found[name], start = npy.array_at(header, data), header.end
    return found


def read_npz(data: memoryview) -> dict[str, Array | Compressed]:
    if bytes(data[:2]) != b"PK":
        return {"arr_0": npy.read(data)}
    with npy.opened(data) as archive:
        found: dict[str, Array | Compressed] = {}
        for name, member in npy.members(archive).items():
            if member.compress_type:
                found[name] = Compressed(data, archive, member)
            else:
                found[name] = npy.read(npy.content(archive, member, data))
        return found


class Compressed:
    """An array of `numpy.savez_compressed`, which is unpacked in pieces whenever it is used."""

    def __init__(self, data: memoryview, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
        self._data, self._member = data, member
        self.stored = data[member.header_offset :][: member.compress_size]
        with archive.open(member) as file:
            self.header = npy.read_header(file.read(1 << 14))
        if self.header.end > member.file_size:
            raise PortableError("damaged", f"{member.filename} is cut short")

    def array(self) -> Array:
        return npy.array_at(self.header._replace(start=0), self.view())

    def as_weight(self, type: ir.TensorType) -> ir.DenseAttr | None:
        """The weight, if its bytes can stream as they are. The caller checks the element type."""
        dtype, size = self.header.dtype, self.header.end - self.header.start
        is_plain = dtype.isnative and dtype.itemsize * 8 == ir.bit_width(type.element)
        has_more = self.header.end < self._member.file_size
        if self.header.is_fortran or not is_plain or has_more or size <= SMALL:
            return None
        first = b""
        for chunk in self.chunks():
            first = first or bytes(chunk[: dtype.itemsize])
            if bytes(chunk) != first * (len(chunk) // dtype.itemsize):
                return ir.DenseAttr.deferred(type, self)
        return ir.DenseAttr(type, first)

    def view(self) -> memoryview:
        return memoryview(b"".join(self.chunks()))

    def chunks(self) -> Iterator[memoryview]:
        with (
            npy.opened(ir.dense.unchanged(self._data)) as archive,
            archive.open(self._member) as file,
        ):
            file.read(self.header.start)
            while chunk := file.read(CHUNK):
                yield memoryview(chunk)

"""Dictionaries to a FlatBuffer, through `flatbuffers.Builder`."""

import sys
from array import array
from collections.abc import Mapping
from typing import Any

from portable.formats.flatbuffer import library
from portable.formats.flatbuffer.blobs import Blob, appended, too_large
from portable.formats.flatbuffer.schema import OFFSET_SIZE, SCALARS, Scalar, Schema


def write(schema: Schema, fields: Mapping[str, Any], sized: bool = False) -> Blob:
    """Writes the root table. A field that is None is left out, and one that is a Blob streams.

    With `sized`, the buffer starts with its size, and so can have no blobs.
    """
    flatbuffers = library.load()
    builder = flatbuffers.Builder()
    writer = _Writer(schema, builder)
    finish = builder.FinishSizePrefixed if sized else builder.Finish
    try:
        finish(writer.table(schema.root, fields), schema.identifier)
    except flatbuffers.builder.BuilderSizeError:
        raise too_large() from None
    assert not (sized and writer.blobs)
    buffer = memoryview(builder.Bytes)[builder.Head() :]
    blobs = {len(buffer) - distance: blob for distance, blob in writer.blobs.items()}
    return appended(Blob(len(buffer), [buffer]), blobs)


class _Writer:
    """The builder fills its buffer backwards, so each thing is written before what refers to it.

    Each method gives the distance of what it wrote from the buffer's end.
    """

    def __init__(self, schema: Schema, builder: Any) -> None:
        self.schema = schema
        self.builder = builder
        self.blobs: dict[int, Blob] = {}
        """Each is under the distance of the offset that has yet to be pointed at it."""

    def value(self, kind: str, value: Any) -> Any:
        if kind in self.schema.kinds:
            return self.table(kind, value)
        if kind == "string":
            return self.builder.CreateString(value, errors="surrogateescape")
        item = kind[1:-1]
        if item in SCALARS:
            return self.numbers(SCALARS[item], b"" if isinstance(value, Blob) else value)
        children = [self.value(item, child) for child in value]
        self.builder.StartVector(OFFSET_SIZE, len(children), OFFSET_SIZE)
        for child in reversed(children):
            self.builder.PrependUOffsetTRelative(child)
        return self.builder.EndVector()

    def table(self, table: str, fields: Mapping[str, Any]) -> Any:
        builder, kinds = self.builder, self.schema.kinds[table]
        assert fields.keys() <= kinds.keys(), fields.keys() - kinds.keys()
        given = [
            (slot, kind, fields[name])
            for slot, (name, kind) in enumerate(kinds.items())
            if fields.get(name) is not None
        ]
        children = {
            slot: self.value(kind, value) for slot, kind, value in given if kind not in SCALARS
        }
        builder.StartObject(len(kinds))
        for slot, kind, value in given:
            if kind in SCALARS:
                # With no default, even a zero is written: JAX tells some from a missing field.
                getattr(builder, f"Prepend{SCALARS[kind].method}Slot")(slot, value, None)
            else:
                builder.PrependUOffsetTRelativeSlot(slot, children[slot], 0)
                if isinstance(value, Blob):
                    self.blobs[builder.Offset()] = value
        return builder.EndObject()

    def numbers(self, scalar: Scalar, items: Any) -> Any:
        """Copies a column in one step, as the builder itself does only for NumPy's arrays."""
        is_raw = scalar.code == "B" and isinstance(items, bytes | memoryview)
        if not is_raw:
            items = array(scalar.code, items)
            if sys.byteorder == "big":
                items.byteswap()
        builder, size = self.builder, scalar.size * len(items)
        builder.StartVector(scalar.size, len(items), scalar.size)
        builder.head -= size
        builder.Bytes[builder.head : builder.head + size] = memoryview(items)
        return builder.EndVector()

"""FlatBuffers as plain dictionaries, laid out by the `.fbs` files that the package ships.

The flatbuffers library writes them. We read them ourselves, since it checks no offset.
"""

from portable.formats.flatbuffer.blobs import Blob, appended
from portable.formats.flatbuffer.reader import Record, read
from portable.formats.flatbuffer.schema import Schema
from portable.formats.flatbuffer.writer import write

__all__ = ["Blob", "Record", "Schema", "appended", "read", "write"]

"""Real libStablehlo, and a way to edit the sections of a file."""

import functools
import io
from pathlib import Path

import pytest

import portable
from portable.formats.bytecode import wire

ENCODINGS = (Path(__file__).parent / "encodings.mlir").read_text()
SHARDED = (Path(__file__).parent / "sharded.mlir").read_text()
# The first target of each container format.
FORMATS = {"0.9.0": 0, "0.10.0": 1, "0.12.0": 3, "0.14.0": 4, "0.15.0": 6}


def write(module, target="1.16.0", mixed=False):
    return portable.serialize_portable_artifact(module, target, mixed, format="bytecode")


def spelled(source):
    return portable.load(source).to_text(generic=True, debug_info=True)


def refusal(data):
    with pytest.raises(portable.PortableError) as raised:
        portable.load(data)
    return raised.value


class Reference:
    def __init__(self):
        pytest.importorskip("jax")
        from jax._src.interpreters.mlir import make_ir_context
        from jaxlib.mlir import ir
        from jaxlib.mlir.dialects import stablehlo

        self.ir, self.stablehlo, self.context = ir, stablehlo, make_ir_context()
        self.read(write("module {}"))  # Only reading an artifact loads the quant dialect.

    def parse(self, text):
        return self.ir.Module.parse(text, self.context)

    def write(self, text, target="1.16.0", mixed=False):
        return self.stablehlo.serialize_portable_artifact(self.parse(text), target, mixed)

    def read(self, artifact):
        return self.generic(self.stablehlo.deserialize_portable_artifact(self.context, artifact))

    def generic(self, module):
        return module.operation.get_asm(print_generic_op_form=True, enable_debug_info=True)

    def located(self, text):
        """With every location written out, so that no parser adds its own."""
        return self.generic(self.parse(text))

    def plain(self, text, format=None):
        file = io.BytesIO()
        self.parse(text).operation.write_bytecode(file, format)
        return file.getvalue()


reference = functools.cache(Reference)


def split(artifact):
    """The header, and the sections by id, of a file that aligns none."""
    cursor = wire.Cursor(memoryview(artifact))
    header = bytes(cursor.take(artifact.index(b"\0") + 1))
    sections = {}
    while cursor.left:
        section = cursor.byte()
        sections[section] = bytes(cursor.blob())
    return header, sections


def join(header, sections):
    return header + b"".join(
        bytes([section]) + wire.varint(len(data)) + data for section, data in sections.items()
    )


def module_with(attributes, ir, types=()):
    """A file of format 0 whose only op name is `builtin.module`, from builtin entries' bytes."""
    entries = [*attributes, *types]
    sizes = wire.listed(wire.varint(len(entry) << 1 | 1) for entry in entries)
    sections = {
        wire.Section.STRINGS: wire.varints(2, 7, 8) + b"builtin\0module\0",
        wire.Section.DIALECTS: wire.varints(1, 0, 0, 1, 1),
        wire.Section.ENTRY_SIZES: wire.varints(len(attributes), len(types), 0) + sizes,
        wire.Section.ENTRIES: b"".join(entries),
        wire.Section.IR: wire.varint(1 << 1) + ir,
    }
    return join(wire.MAGIC + wire.varint(0) + b"StableHLO_v0.9.0\0", sections)

import random

import zstandard

import portable
from portable import ir
from portable.formats import shlo, text
from portable.formats.shlo import envelope, program

SMALL = """func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %c = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32> loc("scale"("net.py":3:4))
  %y = stablehlo.multiply %x, %c : tensor<2xf32> loc(callsite("net.py":7:1 to :9 at "a.py":1:1))
  return %y : tensor<2xf32>
}"""


def noise(size, seed=0, highest=255):
    return bytes(byte & highest for byte in random.Random(seed).randbytes(size))


def with_weights(*weights, element="i8"):
    """A program with a constant for each string of bytes."""
    width = ir.byte_width(text.parse_type(element))
    lines = [
        f'%{n} = stablehlo.constant dense<"0x{data.hex()}"> : '
        f"tensor<{len(data) // width}x{element}>"
        for n, data in enumerate(weights)
    ]
    return "func.func @main() {\n" + "\n".join(lines) + "\nreturn\n}"


def serialize(source, **options):
    return portable.serialize_portable_artifact(source, "current", **options)


def weights_of(data):
    forms = shlo.read(memoryview(data)).versioned.tables().forms
    return [form.attributes["value"] for form in forms if "value" in form.attributes]


def with_head(data, head):
    """The file with another envelope and digest before its segments."""
    segments = data[envelope.aligned(shlo.head_size(data)) :]
    return head.ljust(envelope.aligned(len(head)), b"\0") + segments if segments else head


def with_envelope(data, **changes):
    changed = shlo.read_envelope(data)._replace(**changes)
    return with_head(data, envelope.write_envelope(changed))


def program_bytes(data):
    return zstandard.decompress(shlo.read_envelope(data).program)


def with_program(data, packed):
    return with_envelope(data, program=zstandard.compress(packed), program_size=len(packed))


def tables_of(data):
    tables = program.unpack(program_bytes(data))
    return {name: {c: list(items) for c, items in table.items()} for name, table in tables.items()}


def with_strings_replaced(data, replacements):
    tables = tables_of(data)
    rest, strings = bytes(tables["strings"]["bytes"]), []
    for length in tables["strings"]["lengths"]:
        strings.append(replacements.get(rest[:length], rest[:length]))
        rest = rest[length:]
    tables["strings"] = {"lengths": list(map(len, strings)), "bytes": b"".join(strings)}
    return with_program(data, program.pack(tables))

"""Parses the tensors that the text spells out: `dense<…>` and `sparse<…>`."""

from __future__ import annotations

import binascii
import contextlib
import re
import struct
from collections.abc import Callable
from functools import partial

from portable import ir, limits, progress
from portable.errors import PortableError
from portable.formats.text import blobs, numbers, opaque, types, vectors
from portable.formats.text.lexer import clipped
from portable.formats.text.reader import Reader
from portable.ir.dense import scattered

Values = Callable[[ir.TensorType], ir.DenseAttr]
"""Parsed values, waiting for the type that follows them."""

_NUMBER = r"(?:-?[0-9]++(?:\.[0-9]*+(?:[eE][-+]?[0-9]++)?)?|true|false)"
_ROW = rf"\[\s*+({_NUMBER}(?:\s*+,\s*+{_NUMBER})*+)\s*+\]"
_JUST_BELOW, _JUST_ABOVE = (1 - 2**-50).__mul__, (1 + 2**-50).__mul__
_HEX_PIECE = 1 << 22
# In bytes, of StableHLO's types. With a wider integer, a short text takes much memory.
_WIDEST_ELEMENT = 16


def parse_dense(p: Reader) -> ir.Attribute:
    start = p.start
    p.advance()
    if p.token == "<" and (data := hex_string(p)) is not None:
        values: Values = partial(_of_hex, data)
    else:
        p.expect("<")
        if p.text.startswith("...", p.start):
            p.seek(p.start + 3)
            p.expect(">")
            p.expect(":")
            return elided(p, constant_type(p))
        if p.token != "(" and not p.at_number() and p.token != "[" and types.at_type(p):
            return _type_first(p, start)
        values = _values(p)
    p.expect(">")
    p.expect(":")
    stated = constant_type(p)
    if isinstance(stated, ir.TensorType) and not isinstance(stated.element, ir.ForeignType):
        return values(stated)
    end = p.last
    p.seek(start)
    text = ir.OpaqueAttr(f"{opaque.take(p)} : {opaque.of(p, stated)}")
    p.seek(end)
    if not isinstance(stated, ir.VectorType):
        return text
    held = ir.TensorType(stated.shape, stated.element)
    return vectors.understood(p, start, text, lambda _: ir.VectorAttr(values(held)))


def _values(p: Reader) -> Values:
    literals: list[str] = []
    return partial(_from_literals, p, literals, None if p.token == ">" else _nested(p, literals, 0))


def _of_hex(data: memoryview, type: ir.TensorType) -> ir.DenseAttr:
    return ir.DenseAttr(type, from_hex(data, type))


def _type_first(p: Reader, start: int) -> ir.Attribute:
    """Parses `dense<tensor<2xi8> : [1 : i8, 2 : i8]>`, in which each element is an attribute."""
    type = constant_type(p)
    if not isinstance(type, ir.TensorType) or isinstance(type.element, ir.ForeignType):
        p.seek(start)
        return ir.OpaqueAttr(opaque.take(p))
    p.expect(":")
    items, shape, element = [p.attribute()], type.shape, type.element
    p.expect(">")
    if isinstance(element, ir.ComplexType):
        shape, element = (*shape, 2), element.element
    for size in shape if isinstance(items[0], ir.ArrayAttr) else ():
        if any(not isinstance(row, ir.ArrayAttr) or len(row.items) != size for row in items):
            raise PortableError("invalid-attribute", f"the values do not have the shape of {type}")
        items = [item for row in items for item in row.items]  # type: ignore[attr-defined]
    bits = []
    for item in items:
        if not isinstance(item, ir.IntegerAttr | ir.FloatAttr) or item.type is not element:
            raise PortableError("invalid-attribute", f"each value must be of type {element}")
        bits.append(item.bits if isinstance(item, ir.FloatAttr) else item.value)
    flat = ir.DenseAttr.of_integers(bits, None, element)
    return ir.DenseAttr(type, bytes(flat.data) * len(bits) if flat.is_splat else flat.data)


def parse_sparse(p: Reader) -> ir.DenseAttr:
    """Parses `sparse<indices, values> : type`, as the dense tensor that it stands for."""
    p.advance()
    p.expect("<")
    literals: list[str] = []
    shape: tuple[int, ...] = (0,)
    values: Values | None = None
    if p.token != ">":
        shape = _nested(p, literals, 0)
        data = hex_string(p) if p.token == "," else None
        if data is None:
            p.expect(",")
        values = _values(p) if data is None else partial(_of_hex, data)
    p.expect(">")
    p.expect(":")
    if not isinstance(type := constant_type(p), ir.TensorType):
        raise PortableError("invalid-attribute", f"a constant must be a tensor, not {type}")
    indices = _from_literals(p, literals, shape, ir.TensorType(shape or (1, type.rank), ir.I64))
    listed = type.with_shape(indices.type.shape[:1])
    whole = scattered(type, indices, values(listed) if values else ir.DenseAttr(listed, b""))
    p.hold(whole.nbytes)
    return whole


def elided(p: Reader, type: ir.Type, name: str = ir.ELIDED) -> ir.Attribute:
    if isinstance(type, ir.TensorType):
        return ir.ElidedAttr(type, name)
    raise PortableError("elided-constant", f"the values of this {type} are not in the text")


def _from_literals(
    p: Reader, literals: list[str], shape: tuple[int, ...] | None, type: ir.TensorType
) -> ir.DenseAttr:
    if shape is None and type.size:
        raise PortableError("invalid-attribute", f"{type} needs {type.size:,} elements, not none")
    if shape and shape != type.shape:
        reason = f"the values have the shape {list(shape)}, but their type is {type}"
        raise PortableError("invalid-attribute", reason)
    if (width := ir.byte_width(type.element)) > _WIDEST_ELEMENT:
        p.hold(width * len(literals))
    return ir.DenseAttr(type, _pack(literals, type.element))


def constant_type(p: Reader) -> ir.Type:
    """Besides a tensor of numbers, it may be a vector, or a tensor of strings."""
    start, type = p.start, p.type()
    if isinstance(type, ir.ForeignType | ir.BufferType):
        return type
    if not isinstance(type, ir.TensorType) or not type.is_static:
        raise p.error(f"a constant needs a static shape, not {type}", start, "invalid-attribute")
    if type.size >> 63:
        raise p.error("a constant has fewer than 2^63 elements", start, "invalid-attribute")
    return type


def _nested(p: Reader, literals: list[str], depth: int) -> tuple[int, ...]:
    """Collect the literals, a complex one as `real,imaginary`, and give their shape."""
    if p.token == "(":
        p.advance()
        real = literal(p)
        p.expect(",")
        literals.append(f"{real},{literal(p)}")
        p.expect(")")
        return ()
    if p.token != "[":
        literals.append(literal(p))
        return ()
    limits.RANK.check(depth + 1)
    if row := re.compile(_ROW).match(p.text, p.start):
        items = row[1].replace(",", " ").split()
        literals += items
        p.seek(row.end())
        return (len(items),)
    start = p.start
    shapes = [_nested(p, literals, depth + 1) for _ in p.each("[", "]")]
    if len(set(shapes)) > 1:
        raise p.error("the rows of this list differ in shape", start, "invalid-attribute")
    return (len(shapes), *shapes[0]) if shapes else (0,)


def literal(p: Reader) -> str:
    if p.token in ("true", "false") or (p.token[:1] == '"' and len(p.token) > 1):
        return p.advance()
    if (p.peek() if p.token == "-" else p.token).lower() in ("nan", "inf"):
        p.accept("-")
        hint = "Write its bits: in f32, 0x7F800000 is inf, 0xFF800000 is -inf and 0x7FC00000 a NaN."
        raise p.error(f"MLIR has no literal '{p.token}'", hint=hint)
    start, number = p.start, p.number()
    if p.token[:1] in ("e", "E") and p.start == p.last and "." not in number:
        raise p.error("a float needs a point before its exponent", start, hint="As in 1.0e-5.")
    return number


def _pack(literals: list[str], element: ir.Type) -> bytes:
    if element in (ir.F32, ir.F64) and all(map(_is_decimal, literals)):
        doubles = list(map(float, literals))
        if element is ir.F64:
            return struct.pack(f"<{len(doubles)}d", *doubles)
        # The code below decides ties, which rounding to f64 may have made, and infinities.
        with contextlib.suppress(OverflowError):
            below = struct.pack(f"<{len(doubles)}f", *map(_JUST_BELOW, doubles))
            if below == struct.pack(f"<{len(doubles)}f", *map(_JUST_ABOVE, doubles)):
                return below
    part, count = (element.element, 2) if isinstance(element, ir.ComplexType) else (element, 1)
    step, packed = ir.byte_width(part), {}
    for spelled in dict.fromkeys(literals):
        parts = spelled.split(",")
        if len(parts) != count or '"' in spelled:
            shown = clipped(f"({spelled})" if len(parts) > 1 else spelled)
            raise PortableError("invalid-attribute", f"{shown} is not a value of type {element}")
        bits = [numbers.element_bits(number, part) for number in parts]
        packed[spelled] = b"".join([value.to_bytes(step, "little") for value in bits])
    return b"".join(map(packed.__getitem__, literals))


def _is_decimal(text: str) -> bool:
    return "." in text and "," not in text and '"' not in text


def hex_string(p: Reader) -> memoryview | None:
    """Takes a `"0x…"` after the token. It can be most of the file, so it is never lexed."""
    text = p.text
    opening = re.compile(r'\s*+"0x').match(text, p.end)
    if opening is None:
        return None
    start, end = opening.end(), text.find('"', opening.end())
    if end < 0:
        raise p.error("this string never ends", start - 3, hint="The file may be cut short.")
    if p.blobs and text[start] == blobs.MARK:
        p.seek(end + 1)
        return p.blobs.take(int(text[start + 1 : end]))
    data = memoryview(bytearray((end - start + 1) // 2))
    try:
        for at in range(start, end, _HEX_PIECE):
            piece = binascii.a2b_hex(text[at : min(at + _HEX_PIECE, end)])
            data[(at - start) // 2 : (at - start) // 2 + len(piece)] = piece
            if at > start:
                progress.report("parsing", at, len(text))
    except ValueError:
        raise p.error("expected pairs of hex digits in this string", start - 3) from None
    p.seek(end + 1)
    return data


def from_hex(data: memoryview, type: ir.TensorType) -> bytes | memoryview:
    element = type.element.element if isinstance(type.element, ir.ComplexType) else type.element
    width = ir.bit_width(element)
    if width == 1 and element is type.element and _is_bit_packed(data, type.size):
        bits = f"{int.from_bytes(data, 'little'):0{8 * len(data)}b}"[::-1]
        return bits[: type.size].encode().translate(bytes.maketrans(b"01", b"\0\1"))
    if not width % 8:
        return data
    # MLIR ignores the unused bits of an element's last byte; we hold them as zeros.
    step, mask = ir.byte_width(element), (1 << width % 8) - 1
    table = bytes(byte != 0 if width == 1 else byte & mask for byte in range(256))
    masked = bytearray(data)
    masked[step - 1 :: step] = masked[step - 1 :: step].translate(table)
    return memoryview(masked)


def _is_bit_packed(data: memoryview, size: int) -> bool:
    """Before 2026, MLIR printed eight booleans a byte. 0x00, 0x01 or 0xFF alone is a splat."""
    return size > 1 and len(data) == (size + 7) // 8 and (len(data) > 1 or 1 < data[0] < 0xFF)

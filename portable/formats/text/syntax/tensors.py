"""The syntax of constants, slices, products and convolutions."""

from __future__ import annotations

import re

from portable import ir, opset
from portable.errors import did_you_mean
from portable.formats.text import attributes, numbers, spelling, structs
from portable.formats.text.drafts import Draft, OpReader
from portable.formats.text.lexer import clipped
from portable.formats.text.syntax.model import Part, View, require

_SLICE = ("start_indices", "limit_indices", "strides")
_RANGE = r"[0-9]{1,18}(?::[0-9]{1,18}){1,2}"
_RANGES = re.compile(rf"\[({_RANGE}(?:, {_RANGE})*+)\]").match
_WINDOW = {
    "stride": "window_strides",
    "pad": "padding",
    "lhs_dilate": "lhs_dilation",
    "rhs_dilate": "rhs_dilation",
    "reverse": "window_reversal",
}


def _parse_constant(p: OpReader, draft: Draft) -> None:
    if p.token == "(":
        p.generic_body(draft)
        return
    p.dictionary(draft)
    start, value = p.start, attributes.densified(p, p.attribute())
    if not isinstance(value, ir.Elements | ir.IntegerAttr | ir.FloatAttr):
        reason = f"{draft.name}: its value must be a dense tensor of numbers"
        raise p.error(reason, start, "invalid-attribute")
    draft.attributes["value"], draft.result_types = value, [value.type]


def _show_constant(view: View) -> str:
    value = view.form.need("value", ir.Attribute)
    if getattr(value, "type", None) is not view.form.type:
        require(view.form.name == "stablehlo.constant")
        own = f"<{{value = {spelling.attribute(value)}}}>"
        return f"() {own}{view.dictionary(('value',))} : {view.signature()}"
    return f"{view.dictionary(('value',))} {spelling.attribute(value)}"


def _parse_ranges(p: OpReader, draft: Draft) -> None:
    if usual := _RANGES(p.text, p.start):
        p.seek(usual.end())
        ranges = [[*map(int, item.split(":")), 1] for item in usual[1].split(", ")]
    else:
        ranges = [_parse_range(p) for _ in p.each("[", "]")]
    columns = zip(*ranges) if ranges else ((), (), ())
    draft.attributes.update(zip(_SLICE, map(ir.DenseArrayAttr, columns)))


def _parse_range(p: OpReader) -> list[int]:
    start = p.integer()
    p.expect(":")
    return [start, p.integer(), p.integer() if p.accept(":") else 1]


def _show_ranges(view: View) -> str:
    ranges = [
        f"{start}:{limit}" if stride == 1 else f"{start}:{limit}:{stride}"
        for start, limit, stride in zip(*map(view.form.integers, _SLICE))
    ]
    return f"[{', '.join(ranges)}]"


def _parse_index(p: OpReader, draft: Draft) -> None:
    p.expect("[")
    draft.attributes["index"] = numbers.typed_number(p.number(), ir.I32)
    p.expect("]")


def _parse_format(p: OpReader, draft: Draft) -> None:
    spelled = re.fullmatch(r"e([0-9]{1,10})m([0-9]{1,10})", p.token)
    if spelled is None or max(map(int, spelled.groups())) >> 31:
        raise p.expected("a format such as e5m10")
    p.advance()
    draft.attributes["exponent_bits"] = ir.IntegerAttr(int(spelled[1]), ir.I32)
    draft.attributes["mantissa_bits"] = ir.IntegerAttr(int(spelled[2]), ir.I32)


def _show_format(view: View) -> str:
    return f"e{view.form.integer('exponent_bits')}m{view.form.integer('mantissa_bits')}"


def _parse_dot_operands(p: OpReader, draft: Draft) -> None:
    """Parse `%lhs, %rhs,` and then perhaps `[%scales, …],`."""
    for _ in range(2):
        p.operand(draft)
        p.expect(",")
    if p.token == "[":
        for _ in p.each("[", "]"):
            p.operand(draft)
        p.expect(",")


def _show_dot_operands(view: View) -> str:
    lhs, rhs, *further = view.operands
    return f"{lhs}, {rhs}, [{', '.join(further)}]," if further else f"{lhs}, {rhs},"


def _parse_dot(p: OpReader, draft: Draft) -> None:
    fields = {}
    for role in ("batching", "contracting") if p.token == "batching_dims" else ("contracting",):
        p.expect(f"{role}_dims")
        p.expect("=")
        fields[f"lhs_{role}_dimensions"] = p.integers()
        p.expect("x")
        fields[f"rhs_{role}_dimensions"] = p.integers()
        if role == "batching":
            p.expect(",")
    draft.attributes["dot_dimension_numbers"] = opset.struct("stablehlo.dot", **fields)


def _show_dot(view: View) -> str:
    numbers, shown = view.form.struct("dot_dimension_numbers"), []
    for role in ("batching", "contracting"):
        lhs = numbers.integers(f"lhs_{role}_dimensions")
        rhs = numbers.integers(f"rhs_{role}_dimensions")
        if lhs or rhs or role == "contracting":
            shown.append(f"{role}_dims = {spelling.integers(lhs)} x {spelling.integers(rhs)}")
    return ", ".join(shown)


def _parse_conv(p: OpReader, draft: Draft) -> None:
    draft.attributes["dimension_numbers"] = structs.parse_conv_dimensions(p)


def _show_conv(view: View) -> str:
    layouts = spelling.conv_dimensions(view.form.struct("dimension_numbers"))
    require(layouts)
    return layouts or ""


def _parse_window(p: OpReader, draft: Draft) -> None:
    p.expect("{")
    while p.token != "}":
        start, key = p.start, p.word(f"one of {', '.join(_WINDOW)}")
        if key not in _WINDOW:
            reason = f"a window has {', '.join(_WINDOW)}, but no '{clipped(key)}'"
            raise p.error(reason, start, hint=did_you_mean(key, _WINDOW))
        if _WINDOW[key] in draft.attributes:
            raise p.error(f"the window's {key} is given twice", start)
        p.expect("=")
        draft.attributes[_WINDOW[key]] = _window_value(p, key)
        if not p.accept(","):
            break
    p.expect("}")


def _window_value(p: OpReader, key: str) -> ir.Attribute:
    if key == "reverse":
        return ir.DenseArrayAttr([int(value != 0) for value in p.integers()], ir.I1)
    if key != "pad":
        return ir.DenseArrayAttr(p.integers())
    start, pairs = p.start, [p.integers() for _ in p.each("[", "]")]
    if any(len(pair) != 2 for pair in pairs):
        raise p.error("each dimension's padding is a pair: [low, high]", start)
    return ir.DenseAttr.of_integers([size for pair in pairs for size in pair], (len(pairs), 2))


def _show_window(view: View) -> str:
    shown = []
    for key, name in _WINDOW.items():
        value = view.form.attributes.get(name)
        if isinstance(value, ir.DenseAttr):
            sizes = value.integers()
            shown.append(f"{key} = {[list(pair) for pair in zip(sizes[::2], sizes[1::2])]}")
        elif isinstance(value, ir.DenseArrayAttr):
            items = list(map(bool, value.values)) if key == "reverse" else list(value.values)
            shown.append(f"{key} = {str(items).lower()}")
    return f"{{{', '.join(shown)}}}"


PARTS = {
    "constant": Part(_parse_constant, _show_constant, attached=True),
    "slice_ranges": Part(_parse_ranges, _show_ranges, " ".join(_SLICE)),
    "tuple_index": Part(_parse_index, lambda view: f"[{view.form.integer('index')}]", "index"),
    "float_format": Part(_parse_format, _show_format, "exponent_bits mantissa_bits"),
    "dot_operands": Part(_parse_dot_operands, _show_dot_operands),
    "dot_dimensions": Part(_parse_dot, _show_dot, "dot_dimension_numbers"),
    "conv_dimensions": Part(_parse_conv, _show_conv, "dimension_numbers"),
    "window": Part(_parse_window, _show_window, " ".join(_WINDOW.values())),
}

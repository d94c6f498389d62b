"""Reads the cases in `cases/`, each a valid op in shorthand with edits below it:

    reduce 2x3xf32 f32 -> 2xf32 | dimensions = (1) | f32 f32 -> f32
      C4: (1) => (2)
      ok: 2x3xf32 => ?x3xf32; 2xf32 => 5xf32

An op is its names, operands and results, then its attributes, then each region's signature; a line
that is indented by four continues the one before. A tensor type has no `tensor<…>` around it, `~4`
is a dynamic size with the bound 4, `2xi64=[1,2]` is a constant, and `(1, 2)` is an `array<i64>`.

An edit replaces the first occurrence of each text. It starts with `ok`, with the label of the
constraint that it breaks, or with words from the message.
"""

import re
from pathlib import Path
from typing import NamedTuple

ELEMENTS = {
    "c64": "complex<f32>",
    "c128": "complex<f64>",
    "q": "!quant.uniform<i8:f32, 0.5>",
    "q_scaled": "!quant.uniform<i8:f32, 0.25>",
    "q_shifted": "!quant.uniform<i8:f32, 0.5:3>",
    "q_wide": "!quant.uniform<i16:f32, 0.5>",
    "q_half": "!quant.uniform<i8:f16, 0.5>",
    "q_u8": "!quant.uniform<u8:f32, 0.5>",
    "q_ui8": "!quant.uniform<ui8:f32, 0.5>",
    "q_stray": "!quant.uniform<i8<-7:7>:f32, 0.5:9>",
    **{f"p{d}": f"!quant.uniform<i8:f32:{d}, {{0.5, 0.25}}>" for d in range(4)},
    "p0_single": "!quant.uniform<i8:f32:0, {0.5}>",
    "p0_even": "!quant.uniform<i8:f32:0, {0.5, 0.5}>",
}
# What calls, composites and replica groups may name.
SYMBOLS = "func.func private @callee(tensor<2xf32>) -> tensor<2xi32>"


class Case(NamedTuple):
    op: str
    expected: str
    shorthand: str

    @property
    def program(self):
        return program(self.op, self.shorthand)


def spell_type(word):
    if word == "token":
        return "!stablehlo.token"
    if "<" in word:
        return word
    *sizes, element = re.split(r"(?<=[\d?*])x", word)
    shape = "".join("?x" if size[0] == "~" else f"{size}x" for size in sizes)
    bounds = ", ".join(size[1:] if size[0] == "~" else "?" for size in sizes)
    encoding = f", #stablehlo.bounds<{bounds}>" if "~" in word else ""
    return f"tensor<{shape}{ELEMENTS.get(element, element)}{encoding}>"


def _types(words):
    return ", ".join(spell_type(word.partition("=")[0]) for word in words)


def _region(signature):
    inputs, results = (side.split() for side in signature.split("->"))
    arguments = ", ".join(f"%b{i}: {spell_type(word)}" for i, word in enumerate(inputs))
    values = ", ".join(f"%r{i}" for i in range(len(results)))
    cast = '"builtin.unrealized_conversion_cast"()'
    make = f"{values} = {cast} : () -> ({_types(results)})\n" if results else ""
    end = f'"stablehlo.return"({values}) : ({_types(results)}) -> ()'
    return f"{{\n^bb0({arguments}):\n{make}{end}\n}}"


def program(op, shorthand):
    """A module whose function holds just this op."""
    signature, attributes, *regions = (shorthand + " |" * ("|" not in shorthand)).split("|")
    operands, results = (side.split() for side in signature.split("->"))
    arguments, lines = [], []
    for index, word in enumerate(operands):
        type, _, value = word.partition("=")
        if value:
            lines.append(f"%a{index} = stablehlo.constant dense<{value}> : {spell_type(type)}")
        else:
            arguments.append(f"%a{index}: {spell_type(type)}")
    attributes = re.sub(r"\(([-\d, ]+)\)", r"array<i64: \1>", attributes).replace(
        "()", "array<i64>"
    )
    bodies = ", ".join(map(_region, regions))
    uses = ", ".join(f"%a{index}" for index in range(len(operands)))
    lines.append(
        f'"{op}"({uses}) {bodies and f"({bodies})"} {{{attributes}}}'
        f" : ({_types(operands)}) -> ({_types(results)})"
    )
    body = "\n".join(lines)
    return f"func.func @main({', '.join(arguments)}) {{\n{body}\nreturn\n}}\n{SYMBOLS}\n"


def _edited(shorthand, edits):
    for edit in edits.split(";"):
        old, new = (side.strip() for side in edit.split("=>"))
        assert old in shorthand, f"{old!r} is not in {shorthand!r}"
        shorthand = shorthand.replace(old, new, 1)
    return shorthand


def _read(path):
    text = re.sub(r"\n {4,}", " ", path.read_text(encoding="utf-8"))
    for block in re.findall(r"^[^#\s].*(?:\n .*)*", text, re.M):
        head, *edits = block.split("\n")
        names, _, shorthand = head.partition(" ")
        for name in names.split(","):
            op = name if "." in name else f"stablehlo.{name}"
            yield Case(op, "ok", shorthand)
            for line in edits:
                expected, _, edit = line.strip().partition(": ")
                yield Case(op, expected, _edited(shorthand, edit))


CASES = [
    case for path in sorted(Path(__file__).with_name("cases").iterdir()) for case in _read(path)
]

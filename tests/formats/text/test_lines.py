"""The cache of lines, and the rules' one-pattern shortcuts, agree with reading token by token."""

import re
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from portable.errors import PortableError
from portable.formats import text
from portable.formats.text.lines import LineCache
from portable.formats.text.parser import Parser
from tests.formats.text.support import case, reprint

TYPES = ("tensor<2xf32>", "tensor<3xf32>")
HEAD = "func.func @f(%a: tensor<2xf32>, %b: tensor<3xf32>, %s: tensor<f32>) {\n"
TAIL = 'return\n}\n#loc = loc("f":1:2 to :4)\n#loc1 = loc("n"(#loc))\n'
OPS = (
    "stablehlo.negate {x} : {t}",
    "stablehlo.add {x}, {x} : {t}",
    "stablehlo.clamp {x}, {x}, {x} : {t}",
    "stablehlo.reshape {x} : ({t}) -> {t}",
    '"stablehlo.abs"({x}) : ({t}) -> {t}',
    "stablehlo.constant dense<1.0> : {t}",
    "stablehlo.iota dim = 0 : {t}",
    'stablehlo.negate {x} {{x.a = "%a : loc("}} : {t}',
    'stablehlo.negate {x} {{x.a = "é"}} : {t}',
    "stablehlo.reduce({x} init: %s) applies stablehlo.add across dimensions = [] "
    ": ({t}, tensor<f32>) -> {t}",
)
ENDS = ("", " loc(#loc)", " loc(#loc1)", ' loc("inline")', "\nloc(#loc)", " // %a loc(#loc)", " ")
FAULTS = (
    ("%", "% "),
    ("%", "%9"),
    (" =", "#1 ="),
    (" =", "a ="),
    ("2x", "3x"),
    ("f32", "f33"),
    ("#loc", "#gone"),
    ("\n", "\n, "),
    ("\n", " x\n"),
    (")\n", "\n"),
    ("%", "\0"),
    (" :", "\0:"),
    ('"inline"', '"%a"'),
    ("\n", " %77 = stablehlo.negate %a : tensor<2xf32>\n"),
)
ALIASES = (
    "#loc{i} = loc(callsite(#loc at #loc1))",
    '#loc{i} = loc("f":1:2 to 3:4)',
    '#loc{i} = loc("f":1:2)',
    '#loc{i} = loc("a\\0A")',
    '#loc{i} = loc("n"(#loc3))',
)


@st.composite
def programs(draw):
    random = draw(st.randoms(use_true_random=True))
    values = {TYPES[0]: ["%a"], TYPES[1]: ["%b"]}
    ops, ends, lines = random.sample(OPS, 2), random.sample(ENDS, 2), []
    for index in range(12):
        type, name = random.choice(TYPES), random.choice(("%", "%v_")) + str(index * 7)
        op = random.choice(ops).format(x=random.choice(values[type]), t=type)
        lines.append(f"  {name} = {op}{random.choice(ends)}\n")
        values[type].append(name)
    if random.random() < 0.5:
        at = random.randrange(len(lines))
        lines[at] = lines[at].replace(*random.choice(FAULTS), 1)
    aliases = random.choice(ALIASES).format(i=2)
    return f"{HEAD}{''.join(lines).replace('#loc1', '#loc2', 1)}{TAIL}{aliases}\n"


def outcome(source):
    try:
        return reprint(source, generic=True, debug_info=True)
    except PortableError as error:
        return str(error)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(programs())
def test_the_cache_changes_nothing(source):
    with (
        mock.patch.object(LineCache, "take_ops", lambda self, p, ops: ops.append(p.op()[0])),
        mock.patch.object(LineCache, "take_aliases", lambda self, p: False),
    ):
        expected = outcome(source)
    assert outcome(source) == expected


@settings(derandomize=True, max_examples=100, deadline=None)
@given(programs(), st.integers(1, 300))
def test_where_a_page_ends_changes_nothing(source, size):
    with mock.patch("portable.formats.text.lines._PAGE", size):
        found = outcome(source)
    assert found == outcome(source)


def test_only_the_first_of_similar_lines_is_parsed():
    lines = [
        f"  %{i} = stablehlo.negate %{'ab'[i % 2]} : {TYPES[i % 2]} loc(#loc)\n" for i in range(50)
    ]
    with mock.patch.object(Parser, "op", autospec=True, side_effect=Parser.op) as op:
        assert len(text.parse(HEAD + "".join(lines) + TAIL).ops) == 53
    assert op.call_count == 3  # The function, one negation and the return.


def test_unusual_spacing_avoids_the_shortcuts_and_changes_nothing():
    source = reprint(case("stablehlo"), debug_info=True)
    spaced = re.sub(
        r'"(?:[^"\\]|\\.)*"|([(,\[{=]|tensor<)', lambda m: m[0] + "\t" * bool(m[1]), source
    )
    assert reprint(spaced, debug_info=True) == source

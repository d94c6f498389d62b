import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from portable import ir, progress
from portable.errors import PortableError, PortableWarning
from portable.formats import text
from portable.formats.text.locations import spell_in_full
from tests.formats.text.support import case, function, refusal, reprint

T = "tensor<2xf32>"
NEGATE = f"stablehlo.negate %x : {T}"


@pytest.fixture
def headroom():
    """As the API gives."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + 3000)
    yield
    sys.setrecursionlimit(limit)


@pytest.mark.parametrize(
    ("body", "code", "where", "words"),
    [
        (f"%0 = stablehlo.negat %x : {T}", "unknown-op", "2:6", "Did you mean 'stablehlo.negate'?"),
        (f'"stablehlo.negat"(%x) : ({T}) -> {T}', "unknown-op", "2:1", "Did you mean"),
        (f"%0 = mhlo.negate %x : {T}", "unknown-op", "2:6", "hlo-legalize-to-stablehlo"),
        (f"%0 = tosa.negate %x : {T}", "unknown-op", "2:6", "generic form"),
        (f"%0 = stablehlo.mul %x, %x : {T}", "unknown-op", "2:6", "'stablehlo.multiply'?"),
        (f"%0 = stablehlo.ad %x, %x : {T}", "unknown-op", "2:6", "'stablehlo.add'?"),
        (f"%0 = stablehlo.erf %x : {T}", "unknown-op", "2:6", "'chlo.erf'?"),
        (f"%0 = negate %x : {T}", "unknown-op", "2:6", "'stablehlo.negate'?"),
        ("retrun", "unknown-op", "2:1", ".return'?"),
        (f'stablehlo.trace %x, "" : {T}', "unknown-op", "2:1", "removed"),
        (f"%0 = stablehlo.constant dense<1e-5> : {T}", "syntax", "2:31", "1.0e-5"),
        (f"%0 = stablehlo.constant dense<[1.0, -inf]> : {T}", "syntax", "2:38", "0x7F800000"),
        ("%0 = stablehlo.gather %x", "syntax", "2:6", "only the generic form"),
        (f"%0 = stablehlo.negate %y : {T}", "undefined-name", "2:23", "%y is not defined"),
        (f"%0 = stablehlo.negate %x#1 : {T}", "undefined-name", "2:23", "no result 1"),
        ("%0 = stablehlo.negate %x : tensor<3xf32>", "structure", "2:6", "used as tensor<3xf32>"),
        (f"%x = {NEGATE}", "structure", "2:1", "defined twice"),
        (f"%0:2 = {NEGATE}", "structure", "2:1", "but 2 are named"),
        (f"%0 = stablehlo.negate %x {T}", "syntax", "2:26", "expected ':'"),
        (f"%0 = {NEGATE} loc(#gone)", "undefined-name", "2:46", "#gone"),
        (f'%0 = {NEGATE} loc("open)', "syntax", "2:46", "does not end"),
        ('"x.br"()[^next] : () -> ()', "structure", "2:9", "one block"),
        ("^next:", "syntax", "2:1", "takes no label"),
        (f"%0 = {NEGATE}\n^next:", "structure", "3:1", "one block"),
        (f"func.func @f() {{ {NEGATE} }}", "structure", "2:35", "isolated"),
        (
            f'"stablehlo.reverse"(%x) <{{dimension = array<i64>}}> : ({T}) -> {T}',
            "invalid-attribute",
            "2:26",
            "Did you mean 'dimensions'?",
        ),
        # The verifier's refusal points into the text, whatever the op's own location says.
        (
            f'%0 = {NEGATE}\n  %1 = stablehlo.reverse %x, dims = [1] : {T} loc("model.py":7:7)',
            "constraint",
            "3:8",
            "stablehlo.reverse",
        ),
    ],
)
def test_refusals_point_at_the_fault(body, code, where, words):
    source = function(body)
    error = refusal(source, lambda source: text.parse(source, "m.mlir"))
    assert (error.code, error.where) == (code, f"m.mlir:{where}")
    assert words in str(error)
    line, column = map(int, where.split(":"))
    assert error.excerpt == f"{source.splitlines()[line - 1]}\n{' ' * (column - 1)}^"


def test_the_excerpt_of_a_long_line_is_clipped_around_the_caret():
    error = refusal(f'module attributes {{x.a = "é{"a" * 9999}", ? {"b" * 9999}}} {{}}')
    line, caret = error.excerpt.split("\n")
    assert len(line) < 200
    assert line[len(caret) - 1] == "?"
    assert error.where == "-:1:10031"  # In bytes, as MLIR counts.


def test_ops_without_a_location_are_located_in_the_text():
    body = f"  %0 = {NEGATE}\n  %10 = {NEGATE}\n  %11 = {NEGATE} loc(#late)\n  %2 = {NEGATE}"
    ops = text.parse(function(body) + '#late = loc("late")', "f").ops
    expected = ['"f":0:0', '"f":1:1', '"f":2:8', '"f":3:9', '"late"', '"f":5:8', '"f":6:1']
    assert [spell_in_full(op.location) for op in ops] == expected


@pytest.mark.parametrize(
    ("written", "canonical"),
    [
        ('fused["a", unknown, "a"]', '"a"'),
        ('fused[fused["a", "b"], "c"("f":1), "b"]', 'fused["a", "b", "c"("f":1:0)]'),
        ('fused<1>[fused["a", "b"]]', 'fused<1 : i64>[fused["a", "b"]]'),
        ('fused<"m">[]', 'fused<"m">[unknown]'),
        ("fused[]", "unknown"),
        ('"f":1:2 to 1:5', '"f":1:2 to :5'),
        ('"n"(unknown)', '"n"'),
    ],
)
def test_locations_are_canonical(written, canonical):
    assert spell_in_full(text.parse_location(f"loc({written})")) == canonical


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            f'"stablehlo.reverse"(%x) {{dimensions = dense<0> : tensor<1xi64>}} : ({T}) -> {T}',
            f"stablehlo.reverse %x, dims = [0] : {T}",
        ),
        (
            f"stablehlo.reverse %x, dims = dense<> : tensor<0xi64> : {T}",
            f"stablehlo.reverse %x, dims = [] : {T}",
        ),
        (
            '"stablehlo.constant"() {value = dense<1> : tensor<i8>} : () -> tensor<i8>',
            "stablehlo.constant dense<1> : tensor<i8>",
        ),
        (
            f"call @main(%x) {{no_inline}} : ({T}) -> ()",
            f"func.call @main(%x) <no_inline> : ({T}) -> ()",
        ),
    ],
)
def test_old_spellings(old, new):
    assert reprint(function(old), generic=True) == reprint(function(new), generic=True)


def test_a_misspelled_optional_attribute_is_kept_with_one_warning():
    calls = [
        f"stablehlo.custom_call @{name}() {{has_side_efect = true}} : () -> ()" for name in "ab"
    ]
    with pytest.warns(PortableWarning, match="Did you mean 'has_side_effect'") as warned:
        assert "has_side_efect" in reprint(function("\n".join(calls)))
    assert len(warned) == 1


def test_one_byte_of_packed_booleans_is_no_splat():
    packed = text.parse_attribute('dense<"0x05"> : tensor<4xi1>')
    assert packed is text.parse_attribute("dense<[true, false, true, false]> : tensor<4xi1>")


def test_a_short_list_of_very_wide_integers_is_refused():
    source = f"dense<[{'1,' * 2**20}1]> : tensor<{2**20 + 1}xi4096>"
    assert refusal(source, text.parse_attribute).code == "limit"


def test_a_function_may_end_in_stablehlos_return():
    assert "stablehlo.return" in reprint("func.func @f() { stablehlo.return }")


def test_a_composites_region_ends_in_an_implicit_return():
    source = function('stablehlo.composite "a.b" ({}) {decomposition = @main} : () -> ()', "")
    assert [op.name for op in text.parse(source).ops[2].walk()][1:] == ["stablehlo.return"]
    assert "stablehlo.return" not in reprint(source)


def doubling(first, next_line, last):
    return first + "".join(next_line.format(i + 1, i) for i in range(60)) + last


HOSTILE = {
    "regions": "module {" * 100_000,
    "generic regions": '"x.y"() ({' * 100_000,
    "lists": "#a = " + "[" * 100_000,
    "dictionaries": "#a = " + "{a = " * 100_000,
    "types": "!a = " + "tuple<" * 100_000,
    "function types": "!a = " + "(" * 100_000,
    "structs": "#a = " + "#stablehlo.replica_group_mesh_axes<mesh = " * 100_000,
    "metadata": "#a = " + "loc(fused<" * 100_000,
    "opaque": "#a = #x.y" + "<" * 100_000,
    "dense": "#a = dense<" + "[" * 100_000,
    "rank": f"!a = tensor<{'1x' * 100_000}f32>",
    "digits": "#a = " + "9" * 100_000,
    "splat of dimensions": function(
        f'"stablehlo.reverse"(%x) {{dimensions = dense<0> : tensor<{2**40}xi64>}} : ({T}) -> {T}'
    ),
    "doubled attribute": doubling("#a0 = 1\n", "#a{0} = [#a{1}, #a{1}]\n", ""),
    "doubled text": doubling("#a0 = 1\n", "#a{0} = #x.y<#a{1}, #a{1}>\n", ""),
    "doubled location": doubling(
        '#a0 = loc("a")\n', "#a{0} = loc(callsite(#a{1} at #a{1}))\n", "#b = [#a60]"
    ),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_limits(name, headroom):
    error = refusal(HOSTILE[name])
    assert error.code == "limit"
    assert error.excerpt


def test_deep_programs_below_the_limits(headroom):
    frames = 'callsite("f" at ' * 2000 + '"main"' + ")" * 2000
    nested = '"x.y"() ({\n' * 100 + f'"x.z"() : () -> () loc({frames})\n' + "}) : () -> ()\n" * 100
    printed = reprint(nested, debug_info=True)
    assert printed.count("callsite") == 2000
    assert reprint(printed, debug_info=True) == printed


def test_a_long_parse_reports_its_progress():
    source = function("".join(f"%{i} = {NEGATE}\n" for i in range(30_000)))
    heard = []
    token = progress.listener.set(lambda *report: heard.append(report))
    try:
        assert len(text.parse(source).ops) == 30_003
    finally:
        progress.listener.reset(token)
    assert [(stage, total) for stage, _, total in heard] == [("parsing", len(source))]


SOURCES = [case(name) for name in ("stablehlo", "dialects", "checks", "locations_generic")]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(SOURCES), st.randoms(use_true_random=True))
def test_damaged_text_is_read_or_refused(source, random):
    at, other = random.randrange(len(source)), random.randrange(len(source))
    source = source[:at] + source[other : other + random.randrange(9)] + source[at + 3 :]
    try:
        module = text.parse(source).root
    except PortableError as error:
        assert error.where.count(":") == 2
    else:
        assert isinstance(module, ir.Op)
        assert reprint(text.print_module(module)) == text.print_module(module)


@pytest.mark.parametrize(
    ("use", "plain"), [("%a #1", "%a#1"), ("%a#01", "%a#1"), ("%a#00", "%a"), ("%x\n#0", "%x")]
)
def test_a_results_number_as_mlir_reads_it(use, plain):
    pair = f"%a:2 = stablehlo.optimization_barrier %x, %x : {T}, {T}\n"
    first, second = (function(f"{pair}%0 = stablehlo.abs {name} : {T}") for name in (use, plain))
    assert reprint(first) == reprint(second)


def test_a_token_may_have_brackets():
    assert text.parse_type("tuple<!stablehlo.token<>, !stablehlo<token>>").types == (ir.TOKEN,) * 2

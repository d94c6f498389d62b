"""Programs with `arith`, `math`, `tensor`, `shape`, `mhlo` and `ml_program` ops."""

import itertools
import math
import warnings

import numpy as np
import pytest

import portable
from portable import ir, opset, passes
from portable.formats import text
from portable.opset.dialects import arith
from portable.opset.dialects.math import COUNTERPARTS

X = np.arange(12, dtype=np.float32).reshape(2, 6)
T, S = "tensor<?x6xf32>", "tensor<2xindex>"
PRELUDE = f"""
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %2 = arith.constant 2 : index
  %f = arith.constant 7.0 : f32
  %n = tensor.dim %x, %0 : {T}
  %i = arith.subi %n, %1 : index
  %s = shape.shape_of %x : {T} -> {S}
  %k = shape.const_shape [3, 1, 6] : tensor<3xindex>"""


def main(body, result, argument=T):
    return f"func.func @main(%x: {argument}) -> {result} {{ {body}\n return %r : {result} }}"


def expanded(source):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", portable.PortableWarning)
        module = portable.load(portable.serialize_portable_artifact(source, "1.0.0", expand=True))
    assert set(portable.inspect(module).custom_calls) <= {"shape_assertion"}
    return module


def results_three_ways(source, x):
    """As it is, written as StableHLO alone, and refined."""
    static = f"tensor<{''.join(f'{size}x' for size in x.shape)}f32>"
    refined = text.print_module(passes.refine(text.parse(source), static).root)
    assert "?" not in refined
    return [portable.interpret(m, [x])[0] for m in (source, expanded(source), expanded(refined))]


def signed(value, bits):
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def truncating(a, b):
    return math.trunc(a / b)


SIGNED = {
    "addi": lambda a, b: a + b,
    "subi": lambda a, b: a - b,
    "muli": lambda a, b: a * b,
    "divsi": truncating,
    "floordivsi": lambda a, b: a // b,
    "ceildivsi": lambda a, b: -(-a // b),
    "remsi": lambda a, b: a - b * truncating(a, b),
    "maxsi": max,
    "minsi": min,
    "andi": lambda a, b: a & b,
    "ori": lambda a, b: a | b,
    "xori": lambda a, b: a ^ b,
}
UNSIGNED = {
    "divui": lambda a, b: a // b,
    "ceildivui": lambda a, b: -(-a // b),
    "remui": lambda a, b: a % b,
    "maxui": max,
    "minui": min,
}


@pytest.mark.parametrize("bits", [1, 4])
def test_integer_arithmetic_on_every_pair(bits):
    values = [signed(n, bits) for n in range(1 << bits)]
    pairs = [(a, b) for a, b in itertools.product(values, values) if b and (a, b) != (-8, -1)]
    t, formulas = f"tensor<{len(pairs)}xi{bits}>", SIGNED | UNSIGNED
    wide = f"tensor<{len(pairs)}xi32>"
    lines = [f"%{v} = arith.trunci %{v}32 : {wide} to {t}" for v in "ab"]
    for name in formulas:
        lines += [f"%{name}0 = arith.{name} %a, %b : {t}"]
        lines += [f"%{name} = arith.extsi %{name}0 : {t} to {wide}"]
    types = ", ".join([wide] * len(formulas))
    lines += [f"return {', '.join(f'%{name}' for name in formulas)} : {types}"]
    source = f"func.func @main(%a32: {wide}, %b32: {wide}) -> ({types}) {{ {' '.join(lines)} }}"
    results = portable.interpret(source, list(np.array(pairs, np.int32).T))
    for (name, formula), result in zip(formulas.items(), results):
        mask = (1 << bits) - 1 if name in UNSIGNED else -1
        assert result.tolist() == [signed(formula(a & mask, b & mask), bits) for a, b in pairs], (
            name
        )


@pytest.mark.parametrize(
    ("op", "type", "operands", "result", "expected"),
    [
        ("maxui %a, %b : index", "index", [-1, 1], "index", -1),
        ("muli %a, %b : index", "index", [1 << 31, 4], "index", 1 << 33),
        ("shli %a, %b overflow<nsw> : i8", "i8", [3, 2], "i8", 12),
        ("shrsi %a, %b exact : i8", "i8", [-8, 1], "i8", -4),
        ("shrui %a, %b : i8", "i8", [-8, 1], "i8", 124),
        ("cmpi slt, %a, %b : i32", "i32", [-1, 1], "i1", True),
        ("cmpi ult, %a, %b : i32", "i32", [-1, 1], "i1", False),
        ("cmpi ne, %a, %b : i1", "i1", [True, False], "i1", True),
        ("select %a, %b, %a : i1", "i1", [True, False], "i1", False),
        ("mulf %a, %b : tensor<2xbf16>", "tensor<2xbf16>", [[1.5, 2], [2, -1]], None, [3, -2]),
        ("maxnumf %a, %b : f32", "f32", [math.nan, 1.0], "f32", 1),
        ("minnumf %a, %b : f32", "f32", [2.0, math.nan], "f32", 2),
        ("extui %a nneg : i8 to i64", "i8", [-1, 0], "i64", 255),
        ("index_castui %a : i32 to index", "i32", [-1, 0], "index", (1 << 32) - 1),
        ("index_cast %a : i1 to index", "i1", [True, True], "index", -1),
        ("trunci %a : i64 to i1", "i64", [2, 0], "i1", False),
        ("uitofp %a : i8 to f32", "i8", [-1, 0], "f32", 255),
        ("sitofp %a : i1 to f32", "i1", [True, True], "f32", -1),
        ("fptosi %a : f32 to i8", "f32", [-2.75, 0.0], "i8", -2),
        ("fptoui %a : f32 to i8", "f32", [200.5, 0.0], "i8", -56),
        ("truncf %a to_nearest_even : f32 to f16", "f32", [2049.0, 0.0], "f16", 2048),
        ("bitcast %a : f32 to i32", "f32", [1.0, 0.0], "i32", 0x3F800000),
        ("addui_extended %a, %b : i8, i1", "i8", [-1, 1], "i1", True),
        ("addui_extended %a, %b : i8, i1", "i8", [-2, 1], "i1", False),
        ("subui_extended %a, %b : i8, i1", "i8", [1, -1], "i1", True),
        ("mulsi_extended %a, %b : i8", "i8", [-128, 4], "i8", -2),
        ("mului_extended %a, %b : i8", "i8", [-128, 4], "i8", 2),
    ],
)
def test_arith(op, type, operands, result, expected):
    names, result = "%first, %r" if "extended" in op else "%r", result or type
    source = f"""func.func @f(%a: {type}, %b: {type}) -> {result} {{
      {names} = arith.{op}
      return %r : {result}
    }}"""
    assert portable.interpret(source, operands)[0].tolist() == expected
    assert (
        op.replace("%a", "%arg0").replace("%b", "%arg1") in portable.parse_module(source).to_text()
    )


@pytest.mark.parametrize("predicate", arith.FLOAT_PREDICATES.split())
def test_float_comparisons(predicate):
    """The answers for less, equal, greater and unordered."""
    ordered = {"eq": "010", "gt": "001", "ge": "011", "lt": "100", "le": "110", "ne": "101"}
    special = {"false": "0000", "true": "1111", "ord": "1110", "uno": "0001"}
    expected = special.get(predicate) or ordered[predicate[1:]] + "01"[predicate[0] == "u"]
    t = "tensor<4xf32>"
    body = f"%y = arith.constant dense<1.0> : {t} %r = arith.cmpf {predicate}, %x, %y : {t}"
    (result,) = portable.interpret(main(body, "tensor<4xi1>", t), [[0, 1, 2, math.nan]])
    assert "".join(str(int(holds)) for holds in result) == expected


def test_math():
    formulas = {"absf": abs, "powf": pow, "round": lambda x: 1, "roundeven": round}
    formulas["rsqrt"] = lambda x: x**-0.5
    for name in COUNTERPARTS.keys() - {"absi", "ctlz", "ctpop", "ipowi"}:
        x = [1.5 if name == "acosh" else 0.5] * len(opset.lookup(f"math.{name}").operands)
        source = main(f"%r = math.{name} {', '.join(['%x'] * len(x))} : f32", "f32", "f32")
        expected = (formulas.get(name) or getattr(math, name))(*x)
        assert portable.interpret(source, x[:1])[0] == pytest.approx(expected, 1e-5), name


@pytest.mark.parametrize(
    ("body", "result", "expected"),
    [
        (f"%r = tensor.collapse_shape %x [[0, 1]] : {T} into R", "?", X.ravel()),
        (
            f"%r = tensor.expand_shape %x [[0], [1, 2]] output_shape [%n, 2, 3] : {T} into R",
            "?x2x3",
            X.reshape(2, 2, 3),
        ),
        (f"%r = tensor.expand_shape %x [[0, 1], [2]] : {T} into R", "?x2x6", X[None]),
        (
            f"%e = tensor.from_elements %n, %2 : {S} %c = arith.constant 3 : index"
            f" %t = tensor.insert %c into %e[%0] : {S} %d = arith.addi %n, %2 : index"
            f" %u = tensor.insert %d into %t[%i] : {S} %r = tensor.reshape %x(%u)"
            f" : ({T}, {S}) -> R",
            "?x?",
            X.reshape(3, 4),
        ),
        (
            "%w = arith.negf %f : f32 %r = builtin.unrealized_conversion_cast %w : f32 to R",
            "",
            -7,
        ),
        ("%r = tensor.splat %f[%n] : R", "?x3", np.full((2, 3), 7)),
        ("%r = tensor.empty(%n) : R", "3x?", np.zeros((3, 2))),
        (f"%r = tensor.concat dim(0) %x, %x : ({T}, {T}) -> R", "?x6", np.vstack([X, X])),
        (f"%r = tensor.extract_slice %x[%i, 1] [1, %n] [1, 3] : {T} to R", "?", X[1, 1::3]),
        (f"%r = tensor.extract_slice %x[%i, %n] [1, 2] [1, 1] : {T} to R", "2", X[1, 2:4]),
        (
            "%p = tensor.splat %f[%n] : tensor<?xf32>"
            " %r = tensor.insert_slice %p into %x[0, %i] [%n, 1] [1, 1] : tensor<?xf32> into R",
            "?x6",
            np.where([0, 1, 0, 0, 0, 0], 7, X),
        ),
        (
            "%p = tensor.splat %f[%n] : tensor<1x?xf32>"
            " %r = tensor.insert_slice %p into %x[%i, 1] [1, %n] [1, 3] : tensor<1x?xf32> into R",
            "?x6",
            np.where(np.isin(X, [7, 10]), 7, X),
        ),
        (
            f"%e = tensor.extract %x[%i, %2] : {T} %r = tensor.from_elements %e, %f : R",
            "2x1",
            [[8], [7]],
        ),
        (
            "%w = arith.index_cast %n : index to i64 %q = arith.sitofp %w : i64 to f32"
            " %h = arith.divf %f, %q : f32 %c = math.ceil %h : f32"
            " %j = arith.fptosi %c : f32 to i32"
            " %v = tensor.from_elements %j : tensor<1xi32>"
            " %r = stablehlo.dynamic_iota %v, dim = 0 : (tensor<1xi32>) -> R",
            "?",
            range(4),
        ),
    ],
)
def test_tensors(body, result, expected):
    result = f"tensor<{result}{'x' * bool(result)}f32>"
    for actual in results_three_ways(main(f"{PRELUDE} {body.replace('R', result)}", result), X):
        np.testing.assert_array_equal(actual, np.array(expected, np.float32), strict=True)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"%v = tensor.rank %x : {T}", 2),
        (
            '%m = arith.constant -1 : index %h:2 = "shape.split_at"(%k, %m)'
            " : (tensor<3xindex>, index) -> (tensor<?xindex>, !shape.shape)"
            " %v = shape.num_elements %h#0 : tensor<?xindex> -> index",
            3,
        ),
        (f"%v = tensor.dim %x, %i : {T}", 6),
        (f"%v = shape.dim %x, %1 : {T}, index -> index", 6),
        (f"%v = shape.get_extent %s, %0 : {S}, index -> index", 2),
        ("%m = arith.constant -3 : index %v = shape.div %m, %n : index, index -> index", -2),
        (
            "%c = shape.const_size 5 %z = shape.index_to_size %n"
            " %m = shape.mul %c, %z : !shape.size, !shape.size -> !shape.size"
            " %v = shape.size_to_index %m : !shape.size",
            10,
        ),
        (
            f"%a = shape.from_extents %n, %2 : index, index %b = shape.from_extent_tensor %s : {S}"
            " %w = shape.cstr_eq %b, %b : !shape.shape, !shape.shape"
            " %c = shape.concat %a, %b : !shape.shape, !shape.shape -> !shape.shape"
            " %e = shape.to_extent_tensor %c : !shape.shape -> tensor<?xindex>"
            " %v = shape.num_elements %e : tensor<?xindex> -> index",
            48,
        ),
        (
            f"%p = shape.is_broadcastable %s, %k : {S}, tensor<3xindex>"
            ' %a = shape.cstr_require %p, "no" %b = shape.const_witness true'
            " %w = shape.assuming_all %a, %b %v = shape.assuming %w -> (index) {"
            f" %u = shape.broadcast %s, %k : {S}, tensor<3xindex> -> tensor<?xindex>"
            " %m = shape.rank %u : tensor<?xindex> -> index shape.assuming_yield %m : index }",
            3,
        ),
        (
            f"%c = shape.const_shape [3, 6] : {S} %p = shape.is_broadcastable %s, %c : {S}, {S}"
            f" %q = shape.shape_eq %s, %s : {S}, {S} %o = arith.cmpi ult, %p, %q : i1"
            " %v = arith.index_castui %o : i1 to index",
            1,
        ),
    ],
)
def test_sizes(body, expected):
    end = "%j = arith.index_cast %v : index to i64 %r = tensor.from_elements %j : tensor<i64>"
    source = main(f"{PRELUDE} {body} {end}", "tensor<i64>")
    assert results_three_ways(source, X) == [expected] * 3


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('%p = arith.cmpi eq, %n, %1 : index %w = shape.cstr_require %p, "one row"', "one row"),
        (f"%w = shape.cstr_eq %s, %k : {S}, tensor<3xindex>", "differ"),
        (f"%e = tensor.extract %x[%n, %0] : {T}", "index 2"),
        ("%h = arith.truncf %f downward : f32 to f16", "cannot run"),
    ],
)
def test_a_run_checks_what_stablehlo_cannot(body, words):
    source = main(f"{PRELUDE} {body} %r = arith.negf %x : {T}", T)
    with pytest.raises(portable.PortableError, match=words):
        portable.interpret(source, [X])


def call(name, attributes=""):
    return f"stablehlo.custom_call @mhlo.{name}(%x) {{mhlo.attributes = {{{attributes}}}}}"


@pytest.mark.parametrize(
    ("op", "formula"),
    [
        (f"mhlo.erf %x : {T}", math.erf),
        (f"mhlo.asinh %x : {T}", math.asinh),
        (f"mhlo.copy %x : {T}", float),
        (f"mhlo.add_dependency %x, %t : ({T}, !stablehlo.token) -> {T}", float),
        (f"{call('tan')} : ({T}) -> {T}", math.tan),
    ],
)
def test_mhlo(op, formula):
    source = main(f"%t = stablehlo.create_token : !stablehlo.token %r = {op}", T)
    for actual in results_three_ways(source, X / 16):
        np.testing.assert_allclose(actual, np.vectorize(formula)(X / 16), rtol=1e-5)


def test_the_custom_calls_for_chlo_ops():
    body = f"%y = {call('erf')} : (f) -> f %z = {call('erf_inv').replace('%x', '%y')} : (f) -> f"
    body += f" %r = {call('asin').replace('%x', '%z')} : (f) -> f"
    source = main(body.replace("(f) -> f", f"({T}) -> {T}"), T)
    for actual in results_three_ways(source, X / 16):
        np.testing.assert_allclose(actual, np.arcsin(X / 16), 1e-5)


@pytest.mark.parametrize(
    ("op", "indices"),
    [
        (f"mhlo.topk(%x, k = 2) : {T}", [5, 4]),
        (f"mhlo.topk(%x, k = 2, largest = false) : {T}", [0, 1]),
        (f"{call('topk', 'k = 2 : i64, largest = false')} : ({T})", [0, 1]),
    ],
)
def test_top_k(op, indices):
    source = main(f"%v, %r = {op} -> (tensor<?x2xf32>, tensor<?x2xi32>)", "tensor<?x2xi32>")
    assert [r.tolist() for r in results_three_ways(source, X)] == [[indices] * 2] * 3


GLOBAL = f"ml_program.global private mutable @v(dense<2.0> : tensor<2x6xf32>) : {T}\n"
LOAD = f"%v = ml_program.global_load @v : {T} %r = stablehlo.add %x, %v : {T}"


def test_a_global_that_is_only_read_is_a_constant():
    for actual in results_three_ways(GLOBAL + main(LOAD, T), X):
        np.testing.assert_array_equal(actual, X + 2)


def test_a_global_that_is_written_stays():
    source = GLOBAL + main(f"{LOAD} ml_program.global_store @v = %r : {T}", T)
    assert GLOBAL.replace("2.0", "2.000000e+00") in portable.parse_module(source).to_text()
    with pytest.raises(portable.PortableError, match="global_store"):
        expanded(source)
    with pytest.raises(portable.PortableError, match="cannot run"):
        portable.interpret(source, [X])


def test_an_op_stored_before_it_was_declared_is_legalized():
    source = main("%r = arith.cmpf oeq, %x, %x : tensor<f32>", "tensor<i1>", "tensor<f32>")
    tables = text.parse(source)
    forms = [
        f.replace(attributes=ir.DictAttr({ir.PROPERTIES: f.attributes}))
        if f.dialect == "arith"
        else f
        for f in tables.forms
    ]
    stored = portable.Module(opset.verify(tables.with_forms(forms), trust_other_dialects=True))
    assert portable.interpret(stored, [1.0]) == [True]


@pytest.mark.parametrize(
    ("op", "words"),
    [
        ("arith.extf %f : f32 to f16", "wider than"),
        ("arith.sitofp %n : index to f32", "an integer to floats"),
        ("arith.cmpf oeq, %n, %n : index", "floats"),
        ('"arith.truncf"(%f) {roundingmode = 9 : i32} : (f32) -> f16', "rounding mode"),
        ("math.sqrt %n : index", "floats"),
        (f"tensor.empty() : {T}", "1 of type index"),
        (f"tensor.splat %n[%n] : {T}", "filled"),
        (f"tensor.insert %n into %x[%0, %0] : {T}", "gives no"),
        (f"tensor.reshape %x(%s) : ({T}, {S}) -> tensor<?xf32>", "cannot hold"),
        (f"tensor.collapse_shape %x [[1, 0]] : {T} into tensor<?xf32>", "groups"),
        (f"tensor.expand_shape %x [[0], [1, 2]] : {T} into tensor<?x2x2xf32>", "do not fit"),
        (f"tensor.concat dim(1) %x, %x : ({T}, {T}) -> {T}", "gives no"),
        (f"tensor.extract_slice %x[0] [1] [1] : {T} to tensor<1xf32>", "each dimension"),
        (f"tensor.bitcast %x : {T} to tensor<?x6xi8>", "one width"),
        ("shape.add %n, %f : index, f32 -> index", "an index"),
        (f"ml_program.global_load_const @v : {T}", "is mutable"),
        ("ml_program.global_load @v : tensor<f32>", "has the type"),
        (f"ml_program.global_load @main : {T}", "is no"),
    ],
)
def test_broken_constraints(op, words):
    with pytest.raises(portable.PortableError, match=words):
        portable.parse_module(GLOBAL + main(f"{PRELUDE} {op} %r = arith.negf %x : {T}", T))

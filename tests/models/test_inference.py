"""The sizes of results, as expressions. The interpreter says what they really are."""

import numpy as np
import pytest

import portable
from portable import models
from portable.models import crossing, inference, sizes
from tests.models.support import SYMBOLIC
from tests.samples import refusal

X = "tensor<?x?xf32>"
BINARY = f"({X}, {X}) -> {X}"
SIZE = f"""%n = stablehlo.get_dimension_size %x, dim = 0 : ({X}) -> tensor<i32>
  %f = stablehlo.convert %n : (tensor<i32>) -> tensor<f64>"""
IOTA = """%i = stablehlo.convert %g : (tensor<f64>) -> tensor<i64>
  %s = stablehlo.reshape %i : (tensor<i64>) -> tensor<1xi64>
  %r = stablehlo.dynamic_iota %s, dim = 0 : (tensor<1xi64>) -> tensor<?xf32>"""


def through_floats(op, number, rounding):
    return f"""{SIZE}
  %c = stablehlo.constant dense<{number}> : tensor<f64>
  %q = stablehlo.{op} %f, %c : tensor<f64>
  %g = stablehlo.{rounding} %q : tensor<f64>
  {IOTA}"""


def function(body, result):
    return f"func.func @main(%x: {X}, %y: {X}) -> {result} {{\n{body}\nreturn %r : {result}\n}}"


def inferred(source):
    model = models.read(source.encode())
    program = crossing.refinable(model.program)
    return inference.with_symbolic_sizes(model.interface_of(), program), portable.Module(program)


@pytest.mark.parametrize(
    ("body", "second", "result"),
    [
        (f"%r = stablehlo.add %x, %y : {X}", ("b", "n"), ("b", "n")),
        (
            f"%r = stablehlo.concatenate %x, %y, dim = 0 : ({X}, {X}) -> {X}",
            ("b2", "n"),
            ("b + b2", "n"),
        ),
        (
            f"%r = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : {BINARY}",
            ("n", "n2"),
            ("b", "n2"),
        ),
        (f"%r = stablehlo.transpose %y, dims = [1, 0] : ({X}) -> {X}", ("b2", "n2"), ("n2", "b2")),
        (
            f"%r = chlo.broadcast_add %x, %y : ({X}, {X}) -> {X}",
            ("b2", "n2"),
            ("max(b2, b)", "max(n2, n)"),
        ),
        (
            f"""%z = stablehlo.constant dense<0.0> : tensor<f32>
            %r = stablehlo.pad %x, %z, low = [1, 0], high = [2, 0], interior = [0, 1]
                : ({X}, tensor<f32>) -> {X}""",
            ("b2", "n2"),
            ("b + 3", "2*n - 1"),
        ),
        (through_floats("divide", "3.0", "ceil"), ("b2", "n2"), ("floordiv(b + 2, 3)",)),
        (
            through_floats("divide", "3.0", "ceil").replace("%f, %c", "%c, %f"),
            ("b2", "n2"),
            ("floordiv(b + 2, b)",),
        ),
        (through_floats("multiply", "1.5", "floor"), ("b2", "n2"), ("floordiv(3*b, 2)",)),
    ],
)
def test_a_result_s_sizes_follow_from_the_inputs(body, second, result):
    source = function(body, X if len(result) == 2 else "tensor<?xf32>")
    interface, module = inferred(source)
    assert (interface.inputs[1].shape, interface.outputs[0].shape) == (second, result)
    assert "f64" not in module.to_text()
    for b in (1, 4, 6):
        values = {"b": b, "n": 3, "b2": 1, "n2": 3}
        shapes = [
            [sizes.parse(size).evaluate(values) for size in leaf.shape]
            for leaf in (*interface.inputs, *interface.outputs)
        ]
        for program in (source, module):
            (found,) = portable.interpret(program, [np.ones(shape, "f4") for shape in shapes[:2]])
            assert list(found.shape) == shapes[2]


def test_a_float_that_is_rounded_on_the_way_is_left_alone():
    """`floor(n * 0.1)` is not `n // 10` for every n."""
    interface, module = inferred(
        function(through_floats("multiply", "0.1", "floor"), "tensor<?xf32>")
    )
    assert interface.outputs[0].shape == (None,) and "f64" in module.to_text()
    assert "floats" in refusal("unrepresentable", models.converted, module._model, "savedmodel")


def test_a_bare_program_of_jax_gets_its_own_names_back():
    interface, _ = inferred(portable.load(SYMBOLIC).to_text())
    stated = models.read(SYMBOLIC).interface_of()
    assert [leaf.shape for leaf in interface.inputs[1:]] == [("b", "t"), ("2*b",)]
    assert interface.outputs[0].shape == stated.outputs[0].shape
    assert interface.constraints == stated.constraints != []


def test_the_sizes_are_those_that_jax_gives():
    jax = pytest.importorskip("jax")

    def f(x):
        pooled = jax.lax.reduce_window(x, 0.0, jax.lax.add, (1, 3), (1, 2), "SAME")
        looped = jax.lax.scan(lambda c, row: (c + row, c), x[0], x)
        return pooled, x[2::3], x.reshape(-1), x[x[0].astype(int)], x.argmax(0), *looped

    spec = jax.ShapeDtypeStruct(jax.export.symbolic_shape("b + 2, t"), "f4")
    exported = jax.export.export(jax.jit(f))(spec)
    interface, _ = inferred(exported.mlir_module())
    expected = [tuple(sizes.parse(str(n)).plain for n in aval.shape) for aval in exported.out_avals]
    for values in ({"b": 1, "t": 1}, {"b": 7, "t": 10}, {"b": 9, "t": 5}):
        found, wanted = (
            [[sizes.parse(size).evaluate(values) for size in shape] for shape in shapes]
            for shapes in ([leaf.shape for leaf in interface.outputs], expected)
        )
        assert found == wanted

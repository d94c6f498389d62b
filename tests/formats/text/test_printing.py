"""The case files are as libStablehlo prints them, but for `checks`, whose dialects it lacks."""

import pytest

from portable import ir, opset
from portable.formats import text
from portable.opset.verifier import OTHER_DIALECTS
from tests.formats.text.support import case, function, reprint

PRETTY = ("stablehlo", "dialects", "producers", "checks")


@pytest.mark.parametrize("name", PRETTY)
def test_pretty_text_prints_as_itself(name):
    assert reprint(case(name)) == case(name)


@pytest.mark.parametrize("name", PRETTY)
def test_generic_text_means_the_same(name):
    generic = reprint(case(name), generic=True)
    assert '"func.return"' in generic
    assert reprint(generic) == case(name)


def test_every_syntax_has_a_case():
    for dialect in OTHER_DIALECTS:
        opset.lookup(f"{dialect}.")
    forms = [form for name in PRETTY for form in text.parse(case(name)).forms]
    covered = {opset.OPS[form.name].syntax for form in forms if form.name in opset.OPS}
    missing = {name for name, op in opset.OPS.items() if op.syntax not in covered}
    assert not {name for name in missing if not name.startswith("vhlo.")}


def test_location_aliases_are_numbered_and_placed_as_in_mlir():
    source = case("locations")
    assert reprint(source, debug_info=True) == source
    assert reprint(source, generic=True, debug_info=True) == case("locations_generic")


def test_a_long_tuple_gets_an_alias():
    long = f"tuple<{', '.join(['i1'] * 17)}>"
    expected = f"!tuple = {long}\nmodule {{\n  func.func private @f(tuple<!tuple>)\n}}\n"
    assert reprint(f"func.func private @f(tuple<{long}>)") == expected


def test_agrees_with_the_installed_jaxlib():
    jax = pytest.importorskip("jax")
    from jax._src.interpreters.mlir import make_ir_context
    from jaxlib.mlir import ir as mlir

    def step(x):
        y = jax.lax.fori_loop(0, 3, lambda i, y: jax.nn.softmax(y @ y) + i, x)
        return jax.numpy.sort(y).argmax(), jax.numpy.arange(200.0) * y.sum()

    source = jax.jit(step).lower(jax.numpy.ones((4, 4))).as_text(debug_info=True)
    theirs = mlir.Module.parse(source, make_ir_context()).operation
    for generic in (False, True):
        for debug_info in (False, True):
            expected = theirs.get_asm(print_generic_op_form=generic, enable_debug_info=debug_info)
            assert reprint(source, generic=generic, debug_info=debug_info) == expected


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        # libStablehlo's pretty form of this loop states one type, and does not parse again.
        (
            """%0 = "stablehlo.while"(%x) ({^bb0(%a: tensor<?xf32>):
                 %p = stablehlo.constant dense<true> : tensor<i1>
                 stablehlo.return %p : tensor<i1>
               }, {^bb0(%a: tensor<?xf32>): stablehlo.return %a : tensor<?xf32>
               }) : (tensor<2xf32>) -> tensor<?xf32>""",
            '"stablehlo.while"',
        ),
        (
            """%z = stablehlo.constant dense<0.0> : tensor<f32>
               %0 = stablehlo.reduce(%x init: %z) across dimensions = [0]
                 : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
               reducer(%a: tensor<f32>, %b: tensor<f32>) {
                 %c = stablehlo.add %a, %b {x.note} : tensor<f32>
                 stablehlo.return %c : tensor<f32>
               }""",
            "x.note",
        ),
    ],
)
def test_a_short_form_is_not_used_where_it_would_lose_something(body, kept):
    printed = reprint(function(body))
    assert kept in printed
    assert kept not in reprint(function(body), lossless=False)
    assert reprint(printed, generic=True) == reprint(function(body), generic=True)


@pytest.mark.parametrize(
    ("name", "attributes", "result"),
    [
        ("sdy.reshard", {}, ir.I32),
        ("sdy.reshard", {"sharding": ir.OpaqueAttr("#sdy.sharding<new syntax>")}, ir.I32),
        ("sdy.reshard", {"sharding": text.parse_attribute("#sdy.sharding<@m, []>")}, ir.I64),
        ("chlo.top_k", {"k": ir.IntegerAttr(1)}, ir.I32),
        ("tensor.dim", {}, ir.INDEX),
        ("shape.shape_of", {ir.PROPERTIES: ir.DictAttr({"new": ir.UNIT})}, ir.I32),
    ],
)
def test_another_dialects_op_that_breaks_its_declaration_prints_in_generic_form(
    name, attributes, result
):
    source = ir.make_op("other.source", ir.NO_ATTRIBUTES, (), [ir.I32])
    op = ir.make_op(name, ir.DictAttr(attributes), [source], [result])
    module = ir.make_op("builtin.module", ir.NO_ATTRIBUTES, (), (), [ir.Region((), [source, op])])
    assert f' = "{name}"(%0)' in text.print_module(module)

"""`rewrite`, with rules that are right and with every kind of mistake."""

from pathlib import Path

import numpy as np
import pytest

import portable
from tests.api.test_views import MODELS, SOURCE, T, X, Y, find

CASES = Path(__file__).parents[2] / "compat_suite/cases"


def program(body, after=""):
    return portable.parse_module(
        f"func.func @main(%x: {T}) -> {T} {{ {body}\nreturn %r : {T} }} {after}"
    )


def on(name, replace):
    return lambda op, build: replace(op, build) if op.name.endswith(name) else None


def names(module):
    return [op.name.partition(".")[2] for op in module.functions["main"].ops[:-1]]


def rebuilt(op, build):
    types = [result.type for result in op.results]
    return build(op.name, *op.operands, result_types=types, **dict(op.attributes))


@pytest.mark.parametrize("path", sorted(CASES.glob("*.mlir")), ids=lambda path: path.stem)
def test_every_op_can_be_built_again_from_its_view(path):
    for source in path.read_text("utf-8").split("// -----"):
        module = portable.parse_module(source)
        assert portable.rewrite(module, rebuilt).to_text(True, True) == module.to_text(True, True)


@pytest.mark.parametrize("keep", [lambda op: None, lambda op: op.results])
def test_a_rule_has_each_op_once(keep):
    module, seen = portable.parse_module(SOURCE), []
    assert str(portable.rewrite(module, lambda op, _: seen.append(op) or keep(op))) == str(module)
    assert len(seen) == len(set(seen))
    assert set(seen) == set(module.walk())


def test_rules_reach_into_regions_and_see_new_operands():
    def rule(op, build):
        if op.name == "stablehlo.add":
            return build("stablehlo.subtract", op.operands[0], build.constant(X))
        if op.name == "stablehlo.while":
            assert op.operands[1].producer.name == "stablehlo.subtract"
            assert op.operands[1].users == (op,)
            assert op.regions[1].results[1].producer.name == "stablehlo.maximum"
        return build("maximum", *op.operands) if op.name == "stablehlo.multiply" else None

    module = portable.parse_module(SOURCE)
    results = portable.interpret(portable.rewrite(module, rule), [Y, np.float32([9, 0]), 1])
    assert [result.tolist() for result in results] == [[8, 2], [8, -2]]
    assert str(module) == str(portable.parse_module(SOURCE))


def test_only_what_becomes_unused_goes():
    body = f"""%dead = stablehlo.abs %x : {T}
      %0 = stablehlo.custom_call @log(%x) {{has_side_effect = true}} : ({T}) -> {T}
      %1 = func.call @f(%0) : ({T}) -> {T}
      %r = stablehlo.negate %1 : {T}"""
    after = "".join(f"func.func private @{n}(%x: {T}) -> {T} {{ return %x : {T} }}" for n in "fg")
    module = program(body, after)
    (x,) = module.functions["main"].arguments
    new = portable.rewrite(module, on("negate", lambda op, build: [build("sine", x), x][1]))
    assert (names(new), list(new.functions)) == (["abs", "custom_call"], ["main", "g"])


def test_new_ops_may_follow_the_old_one_and_take_its_location_and_sharding():
    module = program(
        f'%r = stablehlo.abs %x {{mhlo.sharding = "{{replicated}}"}} : {T} loc("here")'
    )
    new = portable.rewrite(module, on("abs", lambda op, build: build("sqrt", *op.results)))
    assert names(new) == ["abs", "sqrt"]
    assert find(new, "sqrt").location == 'loc("here")'
    assert find(new, "sqrt").attributes == {"mhlo.sharding": "{replicated}"}


def test_removing_an_annotated_op_leaves_the_old_module_as_it_was():
    module = program(f"%0 = stablehlo.abs %x : {T}\n%r = stablehlo.abs %0 {{a.b = 1}} : {T}")
    portable.rewrite(module, lambda op, _: op.operands if "a.b" in op.attributes else None)
    assert find(module, "abs").attributes == {}


def test_an_op_without_results():
    call = f"stablehlo.custom_call @log(%x) {{has_side_effect = true}} : ({T}) -> ()"
    module = program(f"{call}\n%r = stablehlo.abs %x : {T}")
    assert names(portable.rewrite(module, lambda op, _: None if op.results else ())) == ["abs"]
    assert str(portable.rewrite(module, lambda op, _: list(op.results))) == str(module)
    effect = {"call_target_name": "print", "has_side_effect": True}

    def traced(op, build):
        build("custom_call", *op.results, result_types=[], **effect)
        return op.results

    assert names(portable.rewrite(module, on("abs", traced))) == [
        "custom_call",
        "abs",
        "custom_call",
    ]


def test_plain_values_get_their_declared_types_or_those_that_they_replace():
    def rule(op, build):
        outer = build(
            "dot_general",
            *op.operands * 2,
            dot_dimension_numbers={},
            precision_config=["HIGH"] * 2,
            result_types="tensor<2x2xf32>",
        )
        row = build(
            "slice", outer, start_indices=[1, 0], limit_indices=(2, 2), strides=np.ones(2, int)
        )
        config = {**op.attributes["backend_config"], "uplo": 85, "n": np.int16(1), "f": 0.5}
        return build(op.name, row, result_types=[T], **{**op.attributes, "backend_config": config})

    call = (
        "stablehlo.custom_call @f(%x) {api_version = 4 : i32, backend_config = {uplo = 76 : ui8}}"
    )
    new = portable.rewrite(program(f"%r = {call} : ({T}) -> {T}"), on("custom_call", rule))
    assert "{f = 5.000000e-01 : f64, n = 1 : i16, uplo = 85 : ui8}" in str(new)
    assert "precision = [HIGH, HIGH]" in str(new)


def test_a_constant_does_not_follow_later_changes_to_its_array():
    array, type = np.arange(1000, dtype=np.float32), "tensor<1000xf32>"
    source = f"""func.func @main() -> {type} {{ %0 = stablehlo.iota dim = 0 : {type}
      return %0 : {type} }}"""
    new = portable.rewrite(source, on("iota", lambda op, build: build.constant(array[:])))
    array[:] = 0
    assert portable.interpret(new)[0][-1] == 999


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (
            lambda op, b: b.constant(np.float32([1, 2, 3])),
            r"gave \[tensor<3xf32>\] for its results",
        ),
        (lambda op, b: op.operands * 2, "for its results"),
        (lambda op, b: op, "must be portable.Value, not Op"),
        (lambda op, b: b("add", op.operands[0], 1.0), "must be portable.Value, not float"),
        (lambda op, b: b("add", op.operands[0]), "needs the operands"),
        (lambda op, b: b("add", op.operands[0], b.constant(1)), "an invalid stablehlo.add"),
        (lambda op, b: b("stablehlo.negat", *op.operands), "Did you mean 'stablehlo.negate'"),
        (lambda op, b: b("reshape", *op.operands), "Pass result_types"),
        (lambda op, b: b("reshape", *op.operands, result_types=["tensor<"]), "expected"),
        (lambda op, b: b("reverse", *op.operands), "needs the attribute 'dimensions'"),
        (lambda op, b: b("reverse", *op.operands, dimension=[0]), "Did you mean 'dimensions'"),
        (lambda op, b: b("reverse", *op.operands, dimensions=[0.5]), "'dimensions': "),
        (lambda op, b: b("reverse", *op.operands, dimensions=[2**64]), "does not fit"),
        (lambda op, b: b("reverse", *op.operands, dimensions=object()), "cannot be an attribute"),
        (lambda op, b: b("reduce", *op.operands * 2, dimensions=[]), "needs regions"),
        (lambda op, b: b.constant("text"), "a constant cannot be made"),
        (lambda op, b: op.results[0].users[0].results, "not defined before this op"),
        (lambda op, b: find(portable.parse_module(SOURCE), "add").results, "not defined before"),
    ],
)
def test_a_mistake_names_the_op(mistake, words):
    module = program(f"%0 = stablehlo.abs %x : {T}\n%r = stablehlo.negate %0 : {T}")
    with pytest.raises(portable.PortableError, match=words) as raised:
        portable.rewrite(module, on("abs", mistake))
    assert "stablehlo.abs" in str(raised.value)


def test_the_result_is_verified_whole():
    call = on("abs", lambda op, b: b("func.call", *op.operands, callee="gone", result_types=[T]))
    with pytest.raises(portable.PortableError, match=r"func\.call.*gone"):
        portable.rewrite(program(f"%r = stablehlo.abs %x : {T}"), call)


def test_an_exception_passes_through_with_a_note_and_ends_the_builder():
    builders = []
    with pytest.raises(KeyError) as raised:
        portable.rewrite(SOURCE, lambda op, build: builders.append(build) or op.attributes["no"])
    assert "%0 = stablehlo.add" in raised.value.__notes__[0]
    with pytest.raises(portable.PortableError, match="only while its rule runs"):
        builders[0].constant(1)


def test_every_program_of_a_model_is_rewritten(tmp_path):
    rule = on("multiply", lambda op, build: build("minimum", *op.operands))
    source = portable.load(MODELS / "nested-0.12.1.jaxexport")
    with pytest.warns(portable.PortableWarning, match=r"VJPs \(vjp, vjp2\).*gradients=False"):
        portable.rewrite(source, rule)
    assert len(portable.inspect(portable.rewrite(source, rule, gradients=False)).programs) == 1
    model = portable.rewrite(source, rule, gradients=True)
    portable.save(model, path := tmp_path / "new.jaxexport", "1.12")
    vjp = portable.inspect(path).programs[1].name
    with pytest.warns(portable.PortableWarning):
        portable.convert(path, tmp_path / "vjp.mlir", program=vjp)
    assert "stablehlo.minimum" in (printed := (tmp_path / "vjp.mlir").read_text())
    assert "stablehlo.multiply" not in printed

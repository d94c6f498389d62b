"""Every op that XLA's CPU back end also runs, on generated shapes, types and attributes."""

import ml_dtypes
import numpy as np
import pytest

from portable import interpreter, ir, opset
from portable.formats import text
from portable.interpreter.numerics import kind, to_double
from portable.vhlo import history
from tests.interpreter import generators, support, xla
from tests.interpreter.drawing import Draw
from tools.builds import JAXLIB

SEED = 2026
# In units of the type's epsilon, relative to the larger of the expected magnitude and 1.
ELEMENTWISE_TOLERANCE = 8
# Likewise, but relative to the largest magnitude in the result: sums may cancel.
SUM_TOLERANCE = 16

NOT_COMPARED = {
    "collective_broadcast collective_reduce dynamic_conv unary_einsum": "XLA's CPU does not run it",
    "infeed outfeed recv send": "on XLA's CPU it needs a host",
    "uniform_dequantize uniform_quantize": "XLA has no quantized types",
    "rng": "its numbers are implementation-defined",
}

STRUCTURED = """
func.func private @twice(%x: tensor<4xi32>) -> tensor<4xi32> {
  %0 = stablehlo.add %x, %x : tensor<4xi32>
  return %0 : tensor<4xi32>
}
func.func @main(%n: tensor<i32>, %x: tensor<4xi32>) -> (tensor<4xi32>, tensor<i32>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %token = stablehlo.create_token : !stablehlo.token
  %after = stablehlo.after_all %token : !stablehlo.token
  %loop:2 = stablehlo.while(%i = %zero, %v = %x) : tensor<i32>, tensor<4xi32> cond {
    %go = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %w = "stablehlo.case"(%i) ({
      %0 = func.call @twice(%v) : (tensor<4xi32>) -> tensor<4xi32>
      stablehlo.return %0 : tensor<4xi32>
    }, {
      %0 = stablehlo.composite "my.twice" %v {decomposition = @twice}
        : (tensor<4xi32>) -> tensor<4xi32>
      %1 = stablehlo.subtract %x, %0 : tensor<4xi32>
      stablehlo.return %1 : tensor<4xi32>
    }) : (tensor<i32>) -> tensor<4xi32>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %next, %w : tensor<i32>, tensor<4xi32>
  }
  %pair = stablehlo.tuple %loop#0, %loop#1 : tuple<tensor<i32>, tensor<4xi32>>
  %many = stablehlo.compare GT, %n, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %r = "stablehlo.if"(%many) ({
    %0 = stablehlo.get_tuple_element %pair[1] : (tuple<tensor<i32>, tensor<4xi32>>) -> tensor<4xi32>
    stablehlo.return %0 : tensor<4xi32>
  }, {
    stablehlo.return %x : tensor<4xi32>
  }) : (tensor<i1>) -> tensor<4xi32>
  %some = stablehlo.set_dimension_size %x, %n, dim = 0
    : (tensor<4xi32>, tensor<i32>) -> tensor<?xi32, #stablehlo.bounds<4>>
  %sum = stablehlo.reduce(%some init: %zero) applies stablehlo.add across dimensions = [0]
    : (tensor<?xi32, #stablehlo.bounds<4>>, tensor<i32>) -> tensor<i32>
  %future = "stablehlo.async_start"(%r) ({ ^bb0(%y: tensor<4xi32>):
    %0 = "stablehlo.collective_permute"(%y) {source_target_pairs = dense<0> : tensor<1x2xi64>}
      : (tensor<4xi32>) -> tensor<4xi32>
    stablehlo.return %0 : tensor<4xi32>
  }) : (tensor<4xi32>) -> !stablehlo.future<tensor<4xi32>>
  %done = "stablehlo.async_done"(%future) : (!stablehlo.future<tensor<4xi32>>) -> tensor<4xi32>
  return %done, %sum : tensor<4xi32>, tensor<i32>
}"""


def agrees(op, ours, theirs):
    if (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype):
        return False
    if kind(ours) not in "fc":
        return np.array_equal(ours, theirs)
    if op.name == "stablehlo.cholesky":  # The other triangle is implementation-defined.
        theirs = np.tril(theirs) if op.form.flag("lower") else np.triu(theirs)
    epsilon = float(ml_dtypes.finfo(ours.dtype).eps)
    ours, theirs = to_double(ours), to_double(theirs)
    if op.name.removeprefix("stablehlo.") in ("convert", "reduce_precision"):
        allowed = 0
    elif op.regions or "elementwise" not in opset.lookup(op.name).traits:
        allowed = SUM_TOLERANCE * np.abs(theirs[np.isfinite(theirs)]).max(initial=1)
    else:
        allowed = ELEMENTWISE_TOLERANCE * np.maximum(
            np.abs(np.nan_to_num(theirs, posinf=0, neginf=0)), 1
        )
    with np.errstate(invalid="ignore"):
        near = np.abs(ours - theirs) <= allowed * epsilon
    return (near | (ours == theirs) | (np.isnan(ours) & np.isnan(theirs))).all()


def differences(generator, seed):
    cases = list(generator(Draw(seed)))
    module = support.module_of([op for op, _ in cases])
    arguments = [x for _, operands in cases for x in operands]
    source = text.print_module(module, generic=True)
    owners = [op for op, _ in cases for _ in op.results]
    results = zip(owners, support.run(source, *arguments), xla.run(source, arguments), strict=True)
    return [(op.form, ours, theirs) for op, ours, theirs in results if not agrees(op, ours, theirs)]


@pytest.mark.parametrize("generator", generators.GENERATORS)
def test_results_agree(generator):
    assert not differences(generator, SEED)


def test_the_newest_ops_agree():
    if not hasattr(pytest.importorskip("jaxlib.mlir.dialects.stablehlo"), "FmaOp"):
        pytest.skip("this XLA is older than exp2, log2 and fma")
    assert not differences(generators.newest, SEED)


@pytest.mark.parametrize("n", [1, 3])
def test_control_flow_agrees(n):
    arguments = [np.array(n, np.int32), np.array([1, -2, 3, 5], np.int32)]
    for ours, theirs in zip(support.run(STRUCTURED, *arguments), xla.run(STRUCTURED, arguments)):
        support.assert_same(ours, theirs)


def test_collectives_agree():
    cases = list(generators.collectives(Draw(SEED)))
    worker = support.module_of([op for op, _ in cases])
    arguments = [[x + np.int32(r) for _, operands in cases for x in operands] for r in range(4)]
    expected = xla.run_replicated(text.print_module(worker, generic=True), arguments)

    function = ir.functions(worker)["main"]
    signature = function.form.attributes["function_type"].value
    programs = ir.DictAttr({"programs": text.parse_attribute("[[@w], [@w], [@w], [@w]]")})
    inputs = map(ir.Argument, signature.inputs * 4)
    grid = support.module_of(
        [ir.make_op("interpreter.run_parallel", programs, inputs, signature.results * 4)]
    )
    renamed = function.form.updated({"sym_name": ir.StringAttr("w")})
    functions = [*grid.regions[0].ops, ir.Op(renamed, (), function.regions)]
    grid = ir.Op(grid.form, (), (ir.Region((), functions),))
    results = interpreter.run(grid, [x for own in arguments for x in own])
    for ours, theirs in zip(results, [x for own in expected for x in own], strict=True):
        support.assert_same(ours, theirs)


def test_every_op_is_compared_or_has_a_reason():
    compared = {op.name for op in support.parse(STRUCTURED).walk()}
    for generator in (*generators.GENERATORS, generators.newest, generators.collectives):
        compared |= {op.name for op, _ in generator(Draw(SEED))}
    left = {name for name in interpreter.KERNELS.keys() - compared if name.startswith("stablehlo.")}
    # Until XLA has an op, its case in the compendium stands in.
    known_to_xla = max(JAXLIB.values())
    left = {name for name in left if history.LINEAGES[name][0].since <= known_to_xla}
    assert left == {f"stablehlo.{name}" for name in " ".join(NOT_COMPARED).split()}

"""Passes are known by name from the start, and imported one at a time."""

import importlib
import pkgutil
import subprocess
import sys

from portable import passes
from portable.passes import registry
from tests.samples import MLP

SYMBOLIC = """func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %twice = stablehlo.add %n, %n : tensor<i32>
  %shape = stablehlo.reshape %twice : (tensor<i32>) -> tensor<1xi32>
  %y = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}"""


def test_each_pass_is_declared_in_the_module_that_the_table_names():
    for module in pkgutil.walk_packages(passes.__path__, "portable.passes."):
        importlib.import_module(module.name)
    listed = {
        name: f"portable.passes.{home}"
        for home, names in registry._HOMES.items()
        for name in names.split()
    }
    assert {name: declared.run.__module__ for name, declared in passes.PASSES.items()} == listed


def test_a_pass_imports_only_what_it_uses():
    script = """
import sys, portable
portable.run_passes(sys.argv[1], "cse,inline,symbol-dce,stablehlo-aggressive-simplification")
portable.refine(sys.argv[2], "tensor<3xf32>")
print(*{"numpy", "portable.interpreter", "portable.passes.chlo"} & {*sys.modules})
"""
    done = subprocess.run(
        [sys.executable, "-c", script, MLP, SYMBOLIC], capture_output=True, check=True
    )
    assert done.stdout.strip() == b""


def test_a_pass_does_the_same_whatever_was_read_before():
    script = """
import sys, portable
for text in sys.argv[1:]:
    module = portable.run_passes(text, "stablehlo-aggressive-simplification")
print(module)
"""
    chlo = """func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
      %two = stablehlo.constant dense<2.0> : tensor<f32>
      %y = chlo.broadcast_add %two, %x : (tensor<f32>, tensor<3xf32>) -> tensor<3xf32>
      return %y : tensor<3xf32>
    }"""
    alone, later = (
        subprocess.check_output([sys.executable, "-c", script, *texts], text=True)
        for texts in ([chlo], [SYMBOLIC, chlo])
    )
    assert "broadcast_add %arg0" in later
    assert alone == later

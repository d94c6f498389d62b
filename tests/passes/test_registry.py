"""Passes are known by name from the start, and imported one at a time."""

import importlib
import pkgutil
import subprocess
import sys

from portable import passes
from portable.passes import registry
from tests.samples import MLP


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
print(*{"numpy", "portable.interpreter", "portable.passes.chlo"} & {*sys.modules})
"""
    done = subprocess.run([sys.executable, "-c", script, MLP], capture_output=True, check=True)
    assert done.stdout.strip() == b""

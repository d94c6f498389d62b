"""Programs that the tests of the API and the commands share."""

from pathlib import Path

import numpy as np
import pytest

import portable

ROOT = Path(__file__).parents[1]
MLP = (ROOT / "examples" / "mlp.mlir").read_text("utf-8")


def unary(line, type="tensor<4xf32>"):
    return f"func.func @main(%x: {type}) -> {type} {{\n  %y = {line}\n  return %y : {type}\n}}\n"


TAN = unary("stablehlo.tan %x : tensor<4xf32>")
ERF = unary("chlo.erf %x : tensor<4xf32> -> tensor<4xf32>")
FP8 = unary("stablehlo.negate %x : tensor<4xf8E4M3>", "tensor<4xf8E4M3>")
CUSTOM_CALL = unary("stablehlo.custom_call @kernel(%x) : (tensor<4xf32>) -> tensor<4xf32>")


def with_weight(count=1024, seed=0):
    """A program that returns `count` random floats, and those floats."""
    values = np.random.default_rng(seed).standard_normal(count, np.float32)
    type = f"tensor<{count}xf32>"
    constant = f'stablehlo.constant dense<"0x{values.tobytes().hex()}"> : {type}'
    return f"func.func @main() -> {type} {{\n  %w = {constant}\n  return %w : {type}\n}}\n", values


def write(text=MLP, target="current", **options):
    return portable.serialize_portable_artifact(text, target, **options)


def refusal(code, action, *arguments, **options):
    """The message of the PortableError that the call must raise."""
    with pytest.raises(portable.PortableError) as caught:
        action(*arguments, **options)
    assert caught.value.code == code, str(caught.value)
    return str(caught.value)

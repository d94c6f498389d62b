"""Complex numbers of f16 and bf16, which NumPy does not have by itself."""

import ml_dtypes
import numpy as np
import pytest

import portable

pytestmark = pytest.mark.skipif(not hasattr(ml_dtypes, "bcomplex32"), reason="an old ml_dtypes")


@pytest.mark.parametrize(("part", "digits"), [("f16", 11), ("bf16", 8)])
def test_each_part_is_rounded_once(part, digits):
    wide, half = "tensor<complex<f64>>", f"tensor<complex<{part}>>"
    module = portable.parse_module(
        f"""func.func @main(%a: {wide}) -> {wide} {{
          %0 = stablehlo.convert %a : ({wide}) -> {half}
          %1 = stablehlo.add %0, %0 : {half}
          %2 = stablehlo.convert %1 : ({half}) -> {wide}
          return %2 : {wide}
        }}"""
    )
    tie = 1 + 2.0**-digits
    (result,) = portable.interpret(module, [np.array(complex(tie, tie + 2.0**-40))])
    assert result == 2 * complex(1, 1 + 2.0 ** (1 - digits))

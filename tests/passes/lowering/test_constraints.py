"""An input that a program refuses gives no result after --expand or refine either."""

import numpy as np
import pytest

import portable
from tests.samples import refusal, write

pytestmark = pytest.mark.filterwarnings("ignore::portable.PortableWarning")

GUARDS = {
    "needs (4)": """%n = tensor.dim %x, %c0 : tensor<?xf32>
        %ok = arith.cmpi sgt, %n, %c3 : index
        %w = shape.cstr_require %ok, "needs {4}" """,
    "not equal": "%w = shape.cstr_eq %own, %four : tensor<1xindex>, tensor<1xindex>",
    "broadcast": "%w = shape.cstr_broadcastable %own, %four : tensor<1xindex>, tensor<1xindex>",
    "out of range": "%w = shape.const_witness true",
}


def guarded(guard):
    return f"""func.func @main(%x: tensor<?xf32>) -> tensor<f32> {{
      %c0 = arith.constant 0 : index
      %c3 = arith.constant 3 : index
      %own = shape.shape_of %x : tensor<?xf32> -> tensor<1xindex>
      %four = shape.const_shape [4] : tensor<1xindex>
      {guard}
      %r = shape.assuming %w -> (tensor<f32>) {{
        %e = tensor.extract %x[%c3] : tensor<?xf32>
        %t = tensor.from_elements %e : tensor<f32>
        shape.assuming_yield %t : tensor<f32>
      }}
      return %r : tensor<f32>
    }}"""


@pytest.mark.parametrize("words", GUARDS)
def test_a_constraint_survives(words):
    source, x = guarded(GUARDS[words]), np.float32([1, 2, 3, 4])
    expanded = portable.load(write(source, expand=True))
    static = portable.refine(source, "tensor<4xf32>")
    assert portable.interpret(expanded, [x]) == portable.interpret(static, [x]) == [4]
    assert not portable.inspect(static).custom_calls
    assert words in refusal("shape-assertion", portable.interpret, expanded, [x[:2]])
    assert words in refusal("shape-assertion", portable.refine, source, "tensor<2xf32>")


def test_one_on_the_data_is_refused():
    source = guarded(
        """%first = tensor.extract %x[%c0] : tensor<?xf32>
        %ok = arith.cmpf oeq, %first, %first : f32
        %w = shape.cstr_require %ok, "no NaN" """
    )
    assert "cstr_require" in refusal("other-dialect", write, source, expand=True)

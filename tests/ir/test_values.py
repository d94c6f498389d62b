import gc
import math
import weakref

import numpy as np
import pytest

from portable import ir
from portable.ir import arrays
from portable.ir.floats import FORMATS
from tests.samples import refusal


def test_equal_values_are_one_object():
    assert ir.TensorType([np.int64(77), 3], ir.F32) is ir.TensorType((77, 3), ir.F32)
    assert type(ir.TensorType((77, 3), ir.F32).shape[0]) is int
    assert ir.DictAttr({"b": ir.TRUE, "a": ir.UNIT}) is ir.DictAttr({"a": ir.UNIT, "b": ir.TRUE})


def test_values_that_python_calls_equal_stay_apart():
    assert ir.FloatAttr.of(0.0) is not ir.FloatAttr.of(-0.0)
    assert ir.IntegerAttr(1) is not ir.TRUE
    assert ir.FloatAttr(0x7FC00001, ir.F32) is not ir.FloatAttr(0x7FC00002, ir.F32)


def test_the_table_lets_go_of_unused_values():
    reference = weakref.ref(ir.TupleType([ir.TensorType((123, 456, 789), ir.F32)]))
    gc.collect()
    assert reference() is None


def test_shared_parts_cannot_blow_up():
    def double(times):
        type = ir.F32
        for _ in range(times):
            type = ir.TupleType([type, type])

    assert "parts" in refusal("limit", double, 60)


@pytest.mark.parametrize("name", [name for name, f in FORMATS.items() if f.width <= 8])
def test_small_floats_agree_with_ml_dtypes(name):
    format = FORMATS[name]
    try:
        dtype = arrays.dtype_of(ir.FloatType(name))
    except ValueError:
        pytest.skip("the installed ml_dtypes lacks this type")
    with np.errstate(invalid="ignore"):
        values = np.arange(1 << format.width, dtype=np.uint8).view(dtype).astype(float)
    np.testing.assert_array_equal([format.decode(bits) for bits in range(len(values))], values)
    assert all(math.isnan(v) or format.encode(v) == bits for bits, v in enumerate(values))


@pytest.mark.parametrize(
    ("value", "spelled"),
    [(0.1, "1.000000e-01"), (1e-5, "9.99999974E-6"), (123456789.0, "0x4CEB79A3")],
)
def test_floats_are_spelled_as_in_mlir(value, spelled):
    assert FORMATS["f32"].spell(FORMATS["f32"].encode(value)) == spelled


def test_equal_elements_make_a_splat():
    assert arrays.from_array(np.ones((1000, 1000), np.float32)).nbytes == 4
    almost = np.ones(100_000, np.float32)
    almost[-1] = 2
    assert not arrays.from_array(almost).is_splat


def test_narrow_integers_keep_their_sign():
    dense = ir.DenseAttr.of_integers([-8, 7, -1], element=ir.IntegerType(4))
    assert bytes(dense.data) == b"\x08\x07\x0f"
    assert dense.integers() == (-8, 7, -1) == tuple(arrays.to_array(dense).astype(int))

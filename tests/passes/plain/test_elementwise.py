import numpy as np
import pytest

import portable
from portable.passes.expansion import plainer
from portable.passes.plain import arguments, elementwise
from tests.passes.plain.support import assert_same, by_step, by_whole, names, on_arrays, tensor

CORNERS = [-np.inf, -100, -3, -2, -1, -0.5, -0.0, 0, 0.5, 1, 2, 2.5, 3, 2**25, np.inf, np.nan]


@pytest.mark.parametrize("symbolic", [False, True])
def test_a_power_of_a_magnitude_keeps_every_corner(symbolic):
    x, y = np.float32(np.meshgrid(CORNERS, CORNERS)).reshape(2, -1)
    old = on_arrays("power", [x, y], tensor(x.shape, symbolic=symbolic), symbolic)
    new = by_whole(old, elementwise.powers_of_magnitudes)
    assert not any(map(elementwise.may_raise_negative, new._program.root.walk()))
    (found,) = portable.interpret(new, [x, y])
    with np.errstate(all="ignore"):
        wanted = np.power(x, y)
    np.testing.assert_allclose(found, wanted, rtol=1e-6)
    assert (np.signbit(found) == np.signbit(wanted))[~np.isnan(wanted)].all()


def test_an_unsigned_reverse_keeps_its_high_bits():
    x = np.uint8([1, 200, 255])
    old = on_arrays("reverse", [x], "tensor<3xui8>", attributes="dimensions = array<i64: 0>")
    new = by_step(old, elementwise.reverse_signed)
    assert "bitcast_convert" in names(new)
    assert_same(old, new, [x])


@pytest.mark.parametrize(
    ("shape", "dtype", "result"),
    [
        ((3,), "f4", "?x4xui8"),
        ((2, 3), "f8", "?x?x2xi32"),
        ((3,), "f4", "?x2xi16"),
    ],
)
def test_a_bitcast_becomes_shifts_and_so_does_the_way_back(shape, dtype, result):
    x = np.random.default_rng(0).normal(size=shape).astype(dtype)
    wide, narrow = tensor(shape, f"f{x.itemsize * 8}", symbolic=True), f"tensor<{result}>"
    old = portable.parse_module(f"""func.func @main(%x: {wide}) -> ({narrow}, {wide}) {{
      %0 = stablehlo.bitcast_convert %x : ({wide}) -> {narrow}
      %1 = stablehlo.bitcast_convert %0 : ({narrow}) -> {wide}
      return %0, %1 : {narrow}, {wide}
    }}""")
    new = by_step(old, plainer.by_shifts)
    casts = [form for form in new._program.forms if form.name == "stablehlo.bitcast_convert"]
    assert all(form.operand().rank == form.result().rank for form in casts)
    assert_same(old, new, [x])


@pytest.mark.parametrize("unused", [np.float32([np.nan]), np.bool_(False), np.complex64([[1j]])])
def test_an_argument_seems_used_and_changes_nothing(unused):
    x = np.float32([-0.0, np.nan, 2])
    own = tensor(np.shape(unused), {"f": "f32", "b": "i1", "c": "complex<f32>"}[unused.dtype.kind])
    source = f"func.func @main(%u: {own}, %x: !V) -> !V {{ return %x : !V }}"
    old = portable.parse_module(source.replace("!V", "tensor<3xf32>"))
    new = by_whole(old, arguments.all_used)
    assert arguments.unused(old._program) and not arguments.unused(new._program)
    assert portable.interpret(new, [unused, x])[0].tobytes() == x.tobytes()

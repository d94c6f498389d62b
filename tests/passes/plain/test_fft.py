import numpy as np
import pytest

from portable.passes.plain import fft
from tests.passes.lowering.support import one_op, sample
from tests.passes.plain.support import assert_same, by_step, dense, names, tensor


def transform(kind, lengths, batch="2", element="f32"):
    halved = [*lengths[:-1], lengths[-1] // 2 + 1]
    whole = tensor([batch, *lengths], f"complex<{element}>")
    real, half = tensor([batch, *lengths], element), tensor([batch, *halved], f"complex<{element}>")
    operand, result = {"RFFT": (real, half), "IRFFT": (half, real)}.get(kind, (whole, whole))
    attributes = f"fft_type = #stablehlo<fft_type {kind}>, fft_length = {dense(lengths)}"
    return one_op("stablehlo.fft", operand, results=result, attributes=attributes), sample(operand)


@pytest.mark.parametrize("kind", ["FFT", "IFFT", "RFFT", "IRFFT"])
@pytest.mark.parametrize("lengths", [[1], [2], [7], [131], [400], [3, 6], [2, 3, 5]], ids=str)
def test_every_kind_and_length(kind, lengths):
    old, x = transform(kind, lengths)
    new = by_step(old, fft.by_matrices)
    assert "fft" not in names(new)
    assert_same(old, new, [x], tolerance=3e-6 * np.sqrt(x.size))


def test_a_symbolic_batch_in_double_precision():
    old, x = transform("RFFT", [262], "?", "f64")
    assert_same(old, by_step(old, fft.by_matrices), [x], tolerance=1e-12)


def test_the_constants_grow_with_the_length_and_not_its_square():
    old, _ = transform("FFT", [20011])
    forms = by_step(old, fft.by_matrices)._program.forms
    assert sum(form.result().size for form in forms if "constant" in form.name) < 40 * 20011
    huge, _ = transform("FFT", [2**23], batch="0")
    assert "fft" in names(by_step(huge, fft.by_matrices))

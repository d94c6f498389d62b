import numpy as np
import pytest

from portable.passes.plain import normalization, products
from tests.passes.plain.support import assert_same, by_step, floats, names, on_arrays, tensor


@pytest.mark.parametrize("seed", range(12))
def test_any_product_becomes_one_of_matrices(seed):
    random = np.random.default_rng(seed)
    batch, summed, left, right = (
        letters[: random.integers(3)] for letters in ("ab", "cd", "ef", "gh")
    )
    sizes = dict(zip("abcdefgh", random.integers(1, 4, 8)))
    sides = [random.permutation(list(batch + summed + own)).tolist() for own in (left, right)]
    arrays = [floats(random, [sizes[letter] for letter in side]) for side in sides]
    numbers = [
        f"{name}_{role}_dimensions = {[side.index(letter) for letter in letters]}"
        for name, side in zip(("lhs", "rhs"), sides)
        for role, letters in (("batching", batch), ("contracting", summed))
    ]
    attributes = f"dot_dimension_numbers = #stablehlo.dot<{', '.join(numbers)}>"
    result = tensor(batch + left + right, symbolic=True)
    old = on_arrays("dot_general", arrays, result, symbolic=True, attributes=attributes)
    new = by_step(old, products.of_matrices)
    (form,) = [form for form in new._program.forms if form.name == "stablehlo.dot_general"]
    assert products.is_of_matrices(form)
    assert_same(old, new, arrays)


@pytest.mark.parametrize("feature", [0, 1, 2])
def test_the_gradient_of_batch_normalization(feature):
    random, shape = np.random.default_rng(feature), (2, 3, 4)
    scale, mean, variance = random.uniform(0.5, 2, (3, shape[feature])).astype("f4")
    arrays = floats(random, shape), scale, mean, variance, floats(random, shape)
    results = ", ".join(map(tensor, [shape, scale.shape, scale.shape]))
    attributes = f"epsilon = 0.125 : f32, feature_index = {feature}"
    old = on_arrays("batch_norm_grad", arrays, results, attributes=attributes)
    new = by_step(old, normalization.gradient)
    assert "batch_norm_grad" not in names(new)
    assert_same(old, new, arrays, tolerance=1e-4)

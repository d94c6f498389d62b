"""Programs of one op on given arrays, and the comparison of a rewrite with the interpreter."""

import numpy as np

import portable
from portable.passes import pipeline
from portable.passes.rules import Builder
from tests.passes.lowering.support import one_op, type_of


def on_arrays(name, arrays, results, symbolic=False, **parts):
    """With `symbolic`, no size of an array of floats is known."""
    types = [type_of(x, symbolic and x.dtype.kind == "f") for x in arrays]
    return one_op(f"stablehlo.{name}", *types, results=results, **parts)


def tensor(shape, element="f32", symbolic=False):
    return f"tensor<{''.join('?x' if symbolic else f'{size}x' for size in shape)}{element}>"


def dense(numbers):
    return f"array<i64: {', '.join(map(str, numbers))}>" if len(numbers) else "array<i64>"


def floats(random, shape):
    """Small whole numbers, so that sums are exact and many are equal."""
    return random.integers(-3, 4, shape).astype(np.float32)


def by_step(module, step):
    return portable.Module(pipeline.finish(Builder(step.rules).run(module._program.root)))


def by_whole(module, change):
    return portable.Module(change(module._program))


def names(module):
    return {form.name.removeprefix("stablehlo.") for form in module._program.forms}


def assert_same(old, new, arrays, tolerance=0):
    both = [portable.interpret(module, list(arrays)) for module in (old, new)]
    for wanted, found in zip(*both, strict=True):
        np.testing.assert_allclose(found, wanted, rtol=0, atol=tolerance, strict=True)

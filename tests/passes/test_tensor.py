"""Each expression is computed by NumPy and through Tensor, with static and with symbolic shapes."""

import numpy as np
import pytest

import portable
from portable import ir
from portable.passes import pipeline
from portable.passes import tensor as t
from portable.passes.rules import Builder, Rules
from portable.passes.tensor import Span

X = np.random.default_rng(0).normal(size=(2, 4, 5)).astype(np.float32)
ROWS = np.array([[3, 0, 0], [1, 2, 3]], np.int32)
TWO = np.array(2, np.int32)


def written(formula, symbolic):
    """Make a module whose `main` applies the formula to X, ROWS and TWO."""
    b = Builder(Rules())
    arguments = [
        ir.Argument(ir.TensorType([ir.DYNAMIC] * x.ndim if symbolic else x.shape, element))
        for x, element in ((X, ir.F32), (ROWS, ir.I32), (TWO, ir.I32))
    ]
    with b.new_block() as ops:
        result = formula(*t.tensors(b, *arguments)).value
        b.ops("func.return", result, types=())
    signature = ir.FunctionType([x.type for x in arguments], [result.type])
    names = {"sym_name": ir.StringAttr("main"), "function_type": ir.TypeAttr(signature)}
    main = ir.make_op("func.func", ir.DictAttr(names), (), (), [ir.Region(arguments, ops)])
    module = ir.make_op("builtin.module", ir.NO_ATTRIBUTES, (), (), [ir.Region((), [main])])
    return portable.Module(pipeline.finish(module))


def assigned(index, part):
    changed = X.copy()
    changed[index] = part
    return changed


def lower_rows(x, *_):
    def add_row(i, total):
        return [total + t.where(t.arange(x.b, x.shape[-1]) <= i, x[..., i, :], 0)]

    return t.fori(x.shape[-2], add_row, x[..., 0, :].like(0))[0]


def constant_in_and_after_a_loop(x, *_):
    return t.fori(3, lambda i, y: [y + x.like(1)], x)[0] + x.like(1)


AS_IN_NUMPY = [
    "x - x.max(-1, keepdims=True)",
    "x[:, :, None, 0] * x[0, 0]",
    "x.sum((0, 2)) / 2",
    "(x > 0).any(1)",
    "(x > -1).all(1)",
    "x.min(0)",
    "x.argmax(1)",
    "x @ x.transpose(0, 2, 1)",
    "x @ x[0].T",
    "x[..., 1:, :-2]",
    "x[:, ::2, 1::3]",
    "x[-1, ::-1]",
    "x[:, two]",
    "x[..., : x.shape[1]]",
    "x.reshape(x.shape[0] * x.shape[1], x.shape[2])",
]
CASES = [(eval(f"lambda x, rows, two: {text}"), None) for text in AS_IN_NUMPY] + [
    (lambda x, rows, two: x[..., Span(two, 2)], X[..., 2:4]),
    (lambda x, rows, two: x.at[:, two].set(x[0, 0]), assigned(np.s_[:, 2], X[0, 0])),
    (lambda x, rows, two: x.at[..., Span(two, 2)].set(7), assigned(np.s_[..., 2:4], 7)),
    (lambda x, rows, two: t.take(x, rows), np.take_along_axis(X, ROWS[..., None], 1)),
    (lambda x, rows, two: t.take(x[:, 0], rows), np.take_along_axis(X[:, 0], ROWS, 1)),
    (lambda x, *_: t.pad(x, 1, 1, x.shape[0]), np.pad(X, [(0, 0), (1, 2), (0, 0)])),
    (lambda x, *_: t.stack([x, -x], -1), np.stack([X, -X], -1)),
    (lambda x, *_: t.sort(-x, x)[1], np.sort(X)[..., ::-1]),
    (lambda x, *_: (t.make_complex(x, 1).H * x.T).imag, -X.swapaxes(1, 2)),
    (lower_rows, np.tril(X).sum(1)),
    (constant_in_and_after_a_loop, X + 4),
]


@pytest.mark.parametrize("symbolic", [False, True])
@pytest.mark.parametrize("formula, expected", CASES)
def test_tensor_agrees_with_numpy(formula, expected, symbolic):
    expected = formula(X, ROWS, TWO) if expected is None else expected
    (found,) = portable.interpret(written(formula, symbolic), [X, ROWS, TWO])
    assert found.shape == expected.shape
    np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-6)


def test_a_tensor_has_no_truth_value():
    with pytest.raises(TypeError, match="where"):
        written(lambda x, *_: x if x > 0 else -x, symbolic=False)

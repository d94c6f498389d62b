"""Tells rounding from a difference, by measuring what rounding does to these very programs.

Where large numbers cancel, or a matrix is ill-conditioned, right results lie much further apart
than their own size suggests. So a program is run again with the last bit of its operands disturbed,
and each element is allowed a multiple of how far that moves it.
"""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from portable import ir
from portable.errors import PortableError
from portable.interpreter import comparison
from portable.interpreter.numerics import convert, float_format, kind, widen
from portable.interpreter.plan import Tap
from portable.interpreter.registry import op_names
from portable.interpreter.values import Value
from portable.ir.arrays import Array

# An element may move little by chance, so that runs are repeated until each is explained.
_MOST_SAMPLES, _FEWEST_SAMPLES = 8, 2
_MULTIPLE = 16
# No further sample would explain an element that is this many allowances off.
_HOPELESS = 1000
# Rounding that moves a result by more than both of these leaves nothing to compare.
_MOST_RELATIVE, _MOST_ABSOLUTE = 2**-5, 1e-4
# A whole number below this is taken to be exact, as a size or an exponent is.
_EXACT = 1 << 16

_PRODUCTS = op_names("convolution dot dot_general dynamic_conv einsum")
_ROUNDS = op_names(
    "add atan2 batch_norm_grad batch_norm_inference batch_norm_training cbrt cholesky cosine "
    "custom_call divide exponential exponential_minus_one fft log log_plus_one logistic multiply "
    "power reduce reduce_window rsqrt scatter sine sqrt subtract tan tanh triangular_solve"
)


class Run(NamedTuple):
    """A program's results on some inputs, and the means to run it on them again."""

    results: list[Array]
    again: Callable[[Tap], list[Array]]


class Outcome(enum.IntEnum):
    AGREE = 0
    UNSTABLE = 1
    """The results differ, but rounding alone could have done that."""
    DIFFER = 2


Judgement: TypeAlias = tuple[Outcome, str]


def judge(first: Run, second: Run) -> list[Judgement]:
    """A judgement for each pair of results."""
    pairs = list(zip(first.results, second.results))
    verdicts = [comparison.compare(a, b, allowance=0.0) for a, b in pairs]
    apart = {
        number: np.where(comparison.unequal(a, b, allowance=0.0), comparison.distance(a, b), 0.0)
        for number, (a, b) in enumerate(pairs)
        if not verdicts[number] and (a.shape, a.dtype) == (b.shape, b.dtype)
    }
    allowances = _allowances((second, first), apart)
    judgements = []
    for number, verdict in enumerate(verdicts):
        if number in apart:
            judgements.append(_with_allowance(*pairs[number], apart[number], allowances[number]))
        else:
            judgements.append((Outcome.AGREE if verdict else Outcome.DIFFER, verdict.text))
    return judgements


def _with_allowance(a: Array, b: Array, apart: Array, allowance: Array) -> Judgement:
    is_explained = apart <= allowance
    if not is_explained.all():
        return Outcome.DIFFER, comparison.compare(a, b, allowance=allowance).text
    is_coarse = comparison.unequal(a, b, _MOST_RELATIVE) & (apart > _MOST_ABSOLUTE)
    if is_coarse.any():
        text = comparison.compare(a, b, allowance=0.0).text
        return Outcome.UNSTABLE, f"{text}, but rounding alone can do that"
    return Outcome.AGREE, comparison.compare(a, b, allowance=np.inf).text


def _allowances(runs: Sequence[Run], apart: dict[int, Array]) -> dict[int, Array]:
    """For these results, how far rounding may move each element."""
    allowed = {number: np.zeros(distances.shape) for number, distances in apart.items()}
    for sample in range(_MOST_SAMPLES):
        if all((apart[number] <= allowed[number]).all() for number in apart):
            break
        if sample >= _FEWEST_SAMPLES and any(
            np.mean(apart[number] > _HOPELESS * allowed[number]) > 0.5 for number in apart
        ):
            break
        run = runs[sample % len(runs)]
        try:
            disturbed = run.again(_disturbing(np.random.default_rng(sample)))
        except PortableError:  # A check or a size did not bear it.
            continue
        for number in apart:
            if disturbed[number].shape == run.results[number].shape:
                moved = comparison.distance(disturbed[number], run.results[number])
                # A step to NaN or an infinity explains such a step, and no other.
                moved = np.where(np.isinf(moved) & np.isfinite(apart[number]), 0.0, moved)
                allowed[number] = np.maximum(allowed[number], _MULTIPLE * moved)
    return allowed


def _disturbing(generator: np.random.Generator) -> Tap:
    def disturbed(x: Value) -> Value:
        if not isinstance(x, np.ndarray) or kind(x) not in "fc":
            return x
        values = widen(x)
        steps = generator.integers(-1, 1, x.shape, np.int8, endpoint=True)
        is_whole = (values == np.rint(values)) & (np.abs(values) < _EXACT)
        last_bit = 2.0 ** -float_format(x.real.dtype).mantissa_bits
        moved = convert(np.asarray(values + values * last_bit * steps, values.dtype), x.dtype)
        return np.where(is_whole | ~np.isfinite(widen(moved)), x, moved)

    def tap(op: ir.Op, operands: list[Value]) -> list[Value]:
        if op.name in _PRODUCTS:  # One factor is enough, and the larger is mostly a weight.
            smaller = int(operands[1].size < operands[0].size)
            operands[smaller] = disturbed(operands[smaller])
            return operands
        return [disturbed(x) for x in operands] if op.name in _ROUNDS else operands

    return tap

"""Computes one op on constants with the interpreter's kernels, which need NumPy."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from portable import interpreter, ir
from portable.errors import PortableError
from portable.ir import arrays
from portable.ir.arrays import Array
from portable.passes import matching


def evaluate(op: ir.Op, values: Sequence[ir.DenseAttr]) -> list[ir.DenseAttr] | None:
    """Gives the op's results, or None if they must be left to the runtime."""
    try:
        operands = [arrays.to_array(dense) for dense in values]
        if op.name == "chlo.erf":
            results = [np.vectorize(math.erf, otypes=[float])(operands[0].astype(float))]
        else:
            results = interpreter.evaluate(op, operands)
        with np.errstate(all="ignore"):
            if _is_left_to_runtime(op, operands, results):
                return None
        return [arrays.from_array(array, r.element) for array, r in zip(results, op.results)]
    except PortableError:  # A type that NumPy cannot hold, such as tf32.
        return None


def _is_left_to_runtime(op: ir.Op, operands: Sequence[Array], results: Sequence[Array]) -> bool:
    """Whether runtimes may differ from the interpreter here, so that a fold would pick a side."""
    source, target = op.operands[0].element, op.results[0].element
    divides = op.name in ("stablehlo.divide", "stablehlo.remainder")
    if divides and isinstance(target, ir.IntegerType):
        dividend, divisor = (operand.astype(object) for operand in operands)
        return bool(np.any((divisor == 0) | ((divisor == -1) & (dividend == target.min))))
    if op.name == "stablehlo.reduce" and matching.combines_nothing(op):
        return not all(np.array_equal(x.ravel(), y.ravel()) for x, y in zip(operands, results))
    if op.name == "stablehlo.compare" and op.form.enum("compare_type", "") == "UNSIGNED":
        # XLA goes by the element type, and libStablehlo's folder by the attribute.
        return bool(np.any((operands[0] < 0) != (operands[1] < 0)))
    if op.name == "stablehlo.convert":
        if matching.is_integer(source) or not isinstance(target, ir.IntegerType) or target is ir.I1:
            return False
        whole = np.trunc(operands[0].astype(complex).real)
        return not np.all((whole >= float(target.min)) & (whole < float(target.max + 1)))
    if len(operands) == 1 and op.name in matching.ELEMENTWISE and isinstance(target, ir.FloatType):
        # A pole or a domain error, such as log(0) or sqrt(-1).
        finite, answer = np.isfinite(operands[0].astype(complex)), results[0].astype(float)
        return bool(np.any(np.isnan(answer) | (np.isinf(answer) & finite)))
    return False

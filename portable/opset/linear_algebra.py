"""Factorizations, solvers and Fourier transforms."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.ir import DYNAMIC
from portable.opset.compatibility import (
    compatible_shapes,
    compatible_sizes,
    dimensions_of,
    from_dimensions,
)
from portable.opset.constraints import (
    Broken,
    at_least,
    operands,
    same_element,
    show,
)
from portable.opset.declaration import declare

CHOLESKY = declare(
    "cholesky",
    "a:float+complex+quantized",
    "result:float+complex+quantized",
    "lower:bool=false",
    syntax="%a[, lower = $lower]? {} : same",
    labels="shape:C1 element:C1",
)


@CHOLESKY.infers
def _infer_cholesky(form: ir.Form) -> Sequence[ir.Type]:
    a = form.operand()
    if a.rank < 2:
        raise Broken("C2", f"a must have at least two dimensions, unlike {a}")
    if not compatible_sizes(*a.shape[-2:]):
        raise Broken("C3", f"a must hold square matrices, unlike {a}")
    return (a,)


TRIANGULAR_SOLVE = declare(
    "triangular_solve",
    "a:float+complex b:float+complex",
    "result:float+complex",
    "left_side:bool lower:bool unit_diagonal:bool transpose_a:#transpose",
    labels="shape:C4 element:C4",
)


@TRIANGULAR_SOLVE.infers
def _infer_triangular_solve(form: ir.Form) -> Sequence[ir.Type]:
    a, b = operands(form)
    same_element("C1", "a and b", (a, b))
    if not 2 <= a.rank == b.rank:
        raise Broken("C2", f"a and b must have one rank, of at least 2, but are {a} and {b}")
    shared = b.shape[-2 if form.flag("left_side") else -1]
    if not compatible_shapes(a.shape, (*b.shape[:-2], a.shape[-1], shared)):
        raise Broken("C3", f"{a} must hold square matrices that fit the batch and side of {b}")
    if form.enum("transpose_a") == "TRANSPOSE_INVALID":
        raise Broken("", "transpose_a must be NO_TRANSPOSE, TRANSPOSE or ADJOINT")
    return (b,)


FFT = declare(
    "fft",
    "operand:float+complex",
    "result:float+complex",
    "fft_type:#fft_type fft_length:ints",
    syntax="%*, type = $fft_type, length = $fft_length {} : function",
    labels="shape:C5 element:C2",
)


@FFT.infers
def _infer_fft(form: ir.Form) -> Sequence[ir.Type]:
    operand, kind, lengths = form.operand(), form.enum("fft_type"), form.integers("fft_length")
    if not 1 <= len(lengths) <= 3:
        raise Broken("C3", f"fft_length must have 1 to 3 entries, but is {show(lengths)}")
    if len(lengths) > operand.rank:
        raise Broken("C1", f"fft_length {show(lengths)} has more dimensions than {operand}")
    element, last, half = operand.element, lengths[-1], lengths[-1] // 2 + 1
    takes = ir.COMPLEX_PARTS if kind == "RFFT" else tuple(map(ir.ComplexType, ir.COMPLEX_PARTS))
    if element not in takes:
        raise Broken("C2", f"{kind} takes one of {show(takes)}, not {element}")
    if kind in ("FFT", "IFFT"):
        return (operand,)

    at_least("C4", "fft_length", lengths, 0)
    result, given = dimensions_of(operand), operand.shape[-len(lengths) :]
    if not compatible_shapes(given[:-1], lengths[:-1]) or (
        kind == "RFFT" and not compatible_sizes(given[-1], last)
    ):
        raise Broken("C4", f"fft_length is {show(lengths)}, but the operand is {operand}")
    if isinstance(element, ir.ComplexType):
        if given[-1] not in (DYNAMIC, half, last and half):
            raise Broken("C5", f"a length of {last} needs {half} frequencies, not {given[-1]}")
        result[-1], element = (last, DYNAMIC), element.element
    else:
        result[-1], element = (half if last else given[-1], DYNAMIC), ir.ComplexType(element)
    return (from_dimensions(result, element),)

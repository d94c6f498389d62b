"""Factorizations, solvers and Fourier transforms."""

from portable.opset.declaration import declare

CHOLESKY = declare(
    "cholesky",
    "a:float+complex+quantized",
    "result:float+complex+quantized",
    "lower:bool=false",
    syntax="%a[, lower = $lower]? {} : same",
)
TRIANGULAR_SOLVE = declare(
    "triangular_solve",
    "a:float+complex b:float+complex",
    "result:float+complex",
    "left_side:bool lower:bool unit_diagonal:bool transpose_a:#transpose",
)
FFT = declare(
    "fft",
    "operand:float+complex",
    "result:float+complex",
    "fft_type:#fft_type fft_length:ints",
    syntax="%*, type = $fft_type, length = $fft_length {} : function",
)

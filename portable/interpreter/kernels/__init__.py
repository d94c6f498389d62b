"""One file for each family of ops, named as in `opset`."""

from portable.interpreter.kernels import (  # noqa: F401 - importing a family registers its kernels
    calls,
    checks,
    collectives,
    communication,
    control_flow,
    convolution,
    dot,
    dynamism,
    elementwise,
    gather_scatter,
    linear_algebra,
    normalization,
    random,
    reductions,
    shape_dialects,
    shapes,
    sharding,
    slicing,
    sorting,
)

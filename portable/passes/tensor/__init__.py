"""NumPy's notation for rules. Each operation on a `Tensor` emits its ops through the Builder.

    @rules("example.softmax")
    def softmax(b: Builder, op: ir.Op) -> ir.Value:
        (x,) = tensors(b, *op.operands)
        weights = exp(x - x.max(-1, keepdims=True))
        return (weights / weights.sum(-1, keepdims=True)).value

Arithmetic. Operands broadcast as in NumPy, and a Python number takes the other operand's type.
Nothing else is promoted, except a real operand beside a complex one: use `x.to(element)`. Since
`==` must stay Python's, equality is `x.eq(y)` and `x.ne(y)`. `function("rsqrt")` makes a function
of any elementwise op, and `x.b.op(...)` with `Tensor(x.b, value)` reaches every other op.

Sizes. `x.shape` holds an `int` for each static size, and a scalar i32 Tensor for each symbolic one.
Both kinds do arithmetic, and whatever takes a size takes both, so one rule serves static and
symbolic shapes. Two symbolic sizes that meet in an operation are taken to be equal.

Indexing. `x[..., 1:, None]`, `x[::2]` and `x[::-1]` are NumPy's. An index may be a scalar Tensor
that is known only at run time, and `x[Span(start, 8)]` is eight positions from such a start; both
are clamped into range. `x.at[index].set(y)` is a changed copy. `take` gathers by many indices.

Loops. The body is a Python function, which runs once, to emit the ops of the loop. Shapes cannot
depend on the counter, so a shrinking part is masked instead of sliced:

    def add_row(i: Tensor, total: Tensor) -> list[Tensor]:
        is_below = arange(b, a.shape[-1]) <= i
        return [total + where(is_below, a[..., i, :], 0)]

    (total,) = fori(a.shape[-2], add_row, a[..., 0, :].like(0))

A body may use any Tensor that was made before the loop, but none made inside it may escape.
"""

from portable.passes.tensor.construction import (
    arange,
    concatenate,
    full,
    iota,
    pad,
    sort,
    stack,
    take,
)
from portable.passes.tensor.core import Operand, Size, Tensor, function, tensors, where
from portable.passes.tensor.elementwise import (
    atan2,
    clamp,
    compensated_sum,
    cos,
    exp,
    expm1,
    floor,
    halves,
    is_finite,
    log,
    log1p,
    make_complex,
    maximum,
    minimum,
    polynomial,
    round_even,
    sign,
    sin,
    smaller,
    sqrt,
    tan,
    tanh,
)
from portable.passes.tensor.indexing import Span
from portable.passes.tensor.loops import fori, while_loop

__all__ = [
    "Operand",
    "Size",
    "Span",
    "Tensor",
    "arange",
    "atan2",
    "clamp",
    "compensated_sum",
    "concatenate",
    "cos",
    "exp",
    "expm1",
    "floor",
    "fori",
    "full",
    "function",
    "halves",
    "iota",
    "is_finite",
    "log",
    "log1p",
    "make_complex",
    "maximum",
    "minimum",
    "pad",
    "polynomial",
    "round_even",
    "sign",
    "sin",
    "smaller",
    "sort",
    "sqrt",
    "stack",
    "take",
    "tan",
    "tanh",
    "tensors",
    "where",
    "while_loop",
]

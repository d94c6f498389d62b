"""Loops whose bodies are Python functions of Tensors."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from portable import ir
from portable.passes import shapes
from portable.passes.tensor.construction import full
from portable.passes.tensor.core import Size, Tensor, tensors


def while_loop(
    holds: Callable[..., Tensor], step: Callable[..., Sequence[Tensor]], *state: Tensor
) -> list[Tensor]:
    """Repeat `state = step(*state)` for as long as the scalar `holds(*state)` is true."""
    b, types = state[0].b, [x.value.type for x in state]

    def condition(*values: ir.Value) -> list[ir.Value]:
        return [holds(*tensors(b, *values)).value]

    def body(*values: ir.Value) -> list[ir.Value]:
        made = step(*tensors(b, *values))
        return [shapes.cast(b, x.value, type) for x, type in zip(made, types, strict=True)]

    regions = b.body(types, condition), b.body(types, body)
    return tensors(b, *b.ops("while", *[x.value for x in state], types=types, regions=regions))


def fori(count: Size, step: Callable[..., Sequence[Tensor]], *state: Tensor) -> list[Tensor]:
    """Repeat `state = step(index, *state)` for each i32 index from 0 to below `count`."""
    if count == 0:  # The step could not even be typed: it slices an empty axis.
        return list(state)
    b = count.b if isinstance(count, Tensor) else state[0].b

    def advance(index: Tensor, *state: Tensor) -> list[Tensor]:
        made = step(index, *state)
        return [index + 1, *made]

    return while_loop(lambda index, *_: index < count, advance, full(b, [], 0, ir.I32), *state)[1:]

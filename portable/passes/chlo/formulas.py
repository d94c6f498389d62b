"""Turns a formula into the rule for an elementwise op."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from portable import ir
from portable.passes import shapes
from portable.passes.rules import Builder, Rules
from portable.passes.tensor import Tensor, tensors

Function: TypeAlias = Callable[..., Tensor]


def require_ranked(op: ir.Op) -> None:
    for type in op.form.operand_types + op.form.result_types:
        if not isinstance(type, ir.TensorType):
            hint = "Give it a rank, as stablehlo-refine-arguments does for an argument."
            raise op.error("pass-failed", f"StableHLO has only ranked tensors, not {type}", hint)


class Formulas(Rules):
    """A formula may hold for one kind of element only: an op has a real and a complex one."""

    def real(self, name: str, narrowest: int = 32) -> Callable[[Function], Function]:
        """Floats of fewer than `narrowest` bits are computed in f32."""
        return self._adder(name, ir.FloatType, narrowest)

    def complex(self, name: str) -> Callable[[Function], Function]:
        return self._adder(name, ir.ComplexType)

    def integer(self, name: str) -> Callable[[Function], Function]:
        return self._adder(name, ir.IntegerType)

    def _adder(
        self, name: str, kind: type[ir.Type], narrowest: int = 0
    ) -> Callable[[Function], Function]:
        def add(formula: Function) -> Function:
            @self(name)
            def rule(b: Builder, op: ir.Op) -> ir.Value | None:
                require_ranked(op)
                element = op.operands[0].element
                if not isinstance(element, kind):
                    return None
                wide = ir.F32 if ir.bit_width(element) < narrowest else element
                result = formula(*[x.to(wide) for x in tensors(b, *op.operands)])
                return shapes.cast(b, result.value, op.type)

            return formula

        return add

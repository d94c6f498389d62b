"""What an op may do only from some version on, although its form stayed the same."""

from __future__ import annotations

from collections.abc import Callable

from portable import ir
from portable.vhlo.defaults import TYPED_FFI, Attributes


def _widens(form: ir.Form, _: Attributes) -> bool:
    return any(
        getattr(operand, "element", None) is not getattr(result, "element", None)
        for operand, result in zip(form.operand_types, form.result_types)
    )


def _is_typed_ffi(_: ir.Form, attributes: Attributes) -> bool:
    config = attributes.get("backend_config")
    return isinstance(config, ir.DictAttr) or attributes.get("api_version") is TYPED_FFI


def _has_futures(form: ir.Form, _: Attributes) -> bool:
    # libStablehlo's gate forgets the results, which share their type constraint with the operands.
    return any(isinstance(type, ir.FutureType) for type in form.operand_types + form.result_types)


def _has_fp8_passes(_: ir.Form, attributes: Attributes) -> bool:
    # The newest libStablehlo also gates a single operation, which builds from 1.6.0 on do read.
    count = attributes.get("num_primitive_operations")
    if not isinstance(count, ir.IntegerAttr) or count.value == 1:
        return False
    fp8 = ir.TypeAttr(ir.FloatType("f8E4M3FN"))
    return fp8 in (attributes.get("lhs_precision_type"), attributes.get("rhs_precision_type"))


# By the history's name for it: what a refusal calls the rule, and whether a form relies on it.
RULES: dict[str, tuple[str, Callable[[ir.Form, Attributes], bool]]] = {
    "widening": ("a result element type that differs from the input's", _widens),
    "typed_ffi": ("api_version 4 or a dictionary as backend_config", _is_typed_ffi),
    "futures": ("a future as an operand or a result", _has_futures),
    "fp8_algorithm": ("an f8E4M3FN algorithm with several primitive operations", _has_fp8_passes),
}

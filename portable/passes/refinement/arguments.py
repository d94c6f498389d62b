"""Gives the entry function more specific argument types."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.errors import PortableError
from portable.formats import text
from portable.ir import entry
from portable.passes import carrying, pipeline
from portable.passes.dynamism import SHAPE_OPERANDS, UNKNOWN_SIZE
from portable.passes.rules import Builder, Rules

WRAPPER = "stablehlo.shape_refinement_operand_wrapper"
"""A custom call that gives a refined argument its old type, until `refine-shapes` removes it."""


def entry_function(module: ir.Op) -> ir.Op:
    """Return the function to refine, or fail the pass."""
    function = entry.entry_function(module, code="pass-failed")
    if not function.regions[0].ops:
        raise function.error("pass-failed", "the entry function has no body to refine")
    return function


def refine_arguments(module: ir.Op, types: str) -> ir.Op:
    """`types` lists a type for each argument, or a constant that takes the argument's place."""
    function, given = entry_function(module), parse_types(types)
    old = function.regions[0].arguments
    if len(given) != len(old):
        name, listed = function.form.string("sym_name"), ",".join(str(a.type) for a in old)
        reason = f"@{name} takes {len(old)} arguments, but {len(given)} types were given"
        raise PortableError("pass-failed", reason, hint=f"Its arguments are {listed or 'none'}.")
    for index, (argument, item) in enumerate(zip(old, given)):
        check_refines(str(index), argument.type, item)
    return _ArgumentRefiner(function, given).run(module)


def parse_types(types: str) -> list[ir.Type | ir.DenseAttr]:
    return [_parse(item) for item in pipeline.split(types)]


class _ArgumentRefiner(Builder):
    def __init__(self, function: ir.Op, given: Sequence[ir.Type | ir.DenseAttr]) -> None:
        super().__init__(Rules())
        self.entry = function
        self.given = given

    def needs_visit(self, form: ir.Form) -> bool:
        return False

    def visit(self, op: ir.Op) -> Sequence[ir.Value]:
        if op is not self.entry:
            return super().visit(op)
        old, arguments, values = op.regions[0], [], []
        with self.new_block() as ops:
            for argument, item in zip(old.arguments, self.given):
                self.location = argument.location
                if isinstance(item, ir.DenseAttr):
                    values.append(self._wrapped(self.dense(item), argument.type))
                else:
                    arguments.append(ir.Argument(item, argument.location))
                    values.append(self._wrapped(arguments[-1], argument.type))
            self.inline(old, values)
            self.visit(old.ops[-1])
        body = ir.Region(arguments, ops)
        signature = ir.FunctionType(body.argument_types, [value.type for value in body.returned])
        dropped = {i for i, item in enumerate(self.given) if isinstance(item, ir.DenseAttr)}
        form = carrying.with_signature(op.form, signature, dropped)
        return self.keep(ir.Op(form, (), (body,), op.location))

    def _wrapped(self, value: ir.Value, type: ir.Type) -> ir.Value:
        if value.type is type:
            return value
        sizes = [UNKNOWN_SIZE if size == ir.DYNAMIC else size for size in value.shape]
        shape = self.dense(ir.DenseAttr.of_integers(sizes))
        listed = {SHAPE_OPERANDS: ir.DenseAttr.of_integers([1])}
        return self.op("custom_call", value, shape, type=type, call_target_name=WRAPPER, **listed)


def _parse(item: str) -> ir.Type | ir.DenseAttr:
    try:
        parsed = text.parse_attribute(item) if item.startswith("dense") else text.parse_type(item)
    except PortableError as error:
        reason = f"cannot read {item[:200]!r} as a type: {error.reason}"
        raise PortableError(
            "bad-option", reason, hint="A type looks like tensor<8x3xf32>."
        ) from None
    if not isinstance(parsed, ir.Type | ir.DenseAttr):
        raise PortableError("bad-option", f"{item[:200]!r} is neither a type nor a dense constant")
    return parsed


def check_refines(name: str, declared: ir.Type, item: ir.Type | ir.DenseAttr) -> None:
    """Refuse a type or a constant that the argument of this name cannot take."""
    given = item.type if isinstance(item, ir.DenseAttr) else item
    if given is declared:
        return
    if not isinstance(declared, ir.TensorType | ir.UnrankedTensorType):
        fault = "only a tensor can be refined"
    elif not isinstance(given, ir.TensorType):
        fault = "the new type must be a ranked tensor"
    elif given.element is not declared.element:
        fault = "the element types differ"
    elif isinstance(declared, ir.UnrankedTensorType):
        return
    elif given.rank != declared.rank:
        fault = "the ranks differ"
    elif any(old not in (new, ir.DYNAMIC) for old, new in zip(declared.shape, given.shape)):
        fault = "a static dimension cannot change"
    elif any(ir.DYNAMIC < bound < size for bound, size in zip(declared.bounds or (), given.shape)):
        fault = "a size is above its bound"
    else:
        return
    raise PortableError("pass-failed", f"argument {name} is {declared}, not {given}: {fault}")

"""What is decided before a run: each form's kernel, and where each value is last used."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from portable import ir, opset
from portable.errors import PortableError
from portable.interpreter import adapters
from portable.interpreter.quantization import quantized_element
from portable.interpreter.registry import CUSTOM_CALLS, KERNELS, NO_KERNEL, OBSTACLES, Kernel
from portable.interpreter.values import Value, as_tensor, leaf_types
from portable.ir.arrays import Array, dtype_of
from portable.opset.form_checks import FormChecker
from portable.opset.functions import function_type

MAX_RANK = 64 if np.lib.NumpyVersion(np.__version__) >= "2.0.0" else 32

Tap: TypeAlias = Callable[[ir.Op, list[Value]], list[Value]]
"""Sees the operands of an op that is about to run, a terminator too, and gives those to use."""


def _cannot_run(reason: str, hint: str = "") -> PortableError:
    return PortableError("cannot-run", reason, hint=hint)


def find_kernel(form: ir.Form) -> Kernel:
    if form.name in KERNELS:
        return KERNELS[form.name]
    if form.name == "stablehlo.custom_call":
        return _find_custom_call(form)
    if form.dialect == "chlo":
        raise _cannot_run("CHLO has no kernels", "Run the pass chlo-legalize-to-stablehlo first.")
    reason = NO_KERNEL.get(form.name, "it is not one of StableHLO's")
    raise _cannot_run(f"the interpreter cannot run this op: {reason}")


def _find_custom_call(form: ir.Form) -> Kernel:
    target = form.string("call_target_name")
    if target not in CUSTOM_CALLS:
        hint = "Run the program on a runtime that has this target, or export it without the call."
        raise _cannot_run(f"the interpreter does not have the custom call @{target}", hint)
    found = CUSTOM_CALLS[target]
    # The verifier knows nothing about a target's operands.
    count = len(form.operand_types) - len(adapters.shape_operands(form))
    try:
        inspect.signature(found.function).bind(None, *range(count))
    except TypeError:
        raise _cannot_run(f"@{target} does not take {count} operands") from None
    if any(isinstance(type, ir.TupleType | ir.FutureType) for type in form.operand_types):
        raise _cannot_run(f"@{target} does not take tuples")
    if isinstance(form.type, ir.TupleType) and inspect.isgeneratorfunction(found.function):
        raise _cannot_run(f"@{target} does not give a tuple")
    return found


def check_type(type: ir.Type) -> None:
    """Refuse a type whose values NumPy cannot hold."""
    for leaf in leaf_types([type]):
        try:
            tensor = as_tensor(leaf)
            dtype_of(tensor.element)
        except PortableError as error:
            raise _cannot_run(f"the interpreter cannot hold a {leaf}", error.hint) from None
        if isinstance(tensor, ir.TensorType) and tensor.rank > MAX_RANK:
            raise _cannot_run(f"a rank of {tensor.rank} exceeds NumPy's limit of {MAX_RANK}")


@functools.lru_cache(maxsize=256)  # Many ops may share one wide tuple.
def _is_static(type: ir.Type) -> bool:
    """Also refuses what `check_type` does."""
    if isinstance(type, ir.TupleType | ir.FutureType):
        return all(list(map(_is_static, type.types)))
    check_type(type)
    tensor = as_tensor(type)
    return isinstance(tensor, ir.TensorType) and tensor.is_static


def _needs_floats(form: ir.Form, found: Kernel) -> bool:
    elements = set(filter(None, map(quantized_element, form.operand_types + form.result_types)))
    if found.role == "moves":
        return len(elements) > 1 and all(element.dimension is None for element in elements)
    return found.role == "computes" and bool(elements)


class Routine:
    """How ops of one form run."""

    __slots__ = ("checks_results", "form", "function", "is_task", "needs_refining", "size")

    def __init__(self, form: ir.Form) -> None:
        found = find_kernel(form)
        is_static = all(list(map(_is_static, form.operand_types + form.result_types)))
        is_foreign = form.dialect not in ("stablehlo", "func")
        if is_foreign and (declared := opset.lookup(form.name)):
            FormChecker().check(form, declared)  # An artifact's other dialects load unchecked.
        is_custom = form.name == "stablehlo.custom_call"
        self.form = form
        self.function = found.function
        if _needs_floats(form, found):
            self.function = adapters.through_floats(found.function)
        if is_custom and adapters.shape_operands(form):
            self.function = adapters.with_stated_shapes(self.function)
        if is_custom and isinstance(form.type, ir.TupleType):
            self.function = adapters.untupled(self.function)
        self.is_task = inspect.isgeneratorfunction(found.function)
        self.needs_refining = not is_static and not is_custom and found.role != "passes"
        self.checks_results = not is_static or is_custom or is_foreign
        self.size = sum(
            type.size * dtype_of(type.element).itemsize
            for type in form.result_types
            if isinstance(type, ir.TensorType) and type.is_static
        )
        """The bytes of the results whose shapes are known."""


class Block:
    """A region, ready to run. Each step is an op, its routine and the values that die after it."""

    __slots__ = ("arguments", "captured", "locals", "returned", "steps", "terminator")

    def __init__(
        self, plan: Plan, region: ir.Region, returned: Sequence[ir.Value] | None = None
    ) -> None:
        self.arguments = region.arguments
        self.returned = region.returned if returned is None else returned
        self.terminator = region.ops[-1]
        self.steps: list[tuple[ir.Op, Routine, list[ir.Value]]] = []
        ops = region.ops[:-1]
        routines = [plan.routine_of(op) for op in ops]
        own = {*region.arguments, *[result for op in ops for result in op.results]}
        live = set(self.returned)
        for op, routine in zip(reversed(ops), reversed(routines)):
            touched = {*op.operands, *op.results}
            for inner in op.regions:
                if inner.ops:
                    touched |= plan.block(inner).captured
            self.steps.append((op, routine, list((touched - live) & own)))
            live |= touched
        self.steps.reverse()
        self.captured: set[ir.Value] = live - own
        self.locals = list(own.intersection(self.returned) | (own - live))
        """What is still held when the block ends."""


def callees(op: ir.Op) -> Iterator[str]:
    """The functions that an op may run."""
    names = ("callee", "decomposition", "called_computations", "programs", "infeed")
    pending = [op.form.attributes.get(name) for name in names]
    while pending:
        attribute = pending.pop()
        if isinstance(attribute, ir.SymbolAttr):
            yield attribute.name
        elif isinstance(attribute, ir.ArrayAttr):
            pending += attribute.items


def _check_function(function: ir.Op) -> None:
    signature, end = function_type(function.form), function.regions[0].ops[-1]
    for type in signature.inputs:
        check_type(type)
    # The verifier, like libStablehlo's, compares only a func.return with the signature.
    if not end.name.endswith(".return") or end.form.operand_types != signature.results:
        name = function.form.string("sym_name")
        raise _cannot_run(f"@{name} does not end by returning the types of its signature")


class Plan:
    """What one run decides about a module, once each."""

    def __init__(self, module: ir.Op | None = None, tap: Tap | None = None) -> None:
        self.module = module
        self.tap = tap
        self.functions = ir.functions(module) if module else {}
        self.constants: dict[ir.Form, Array] = {}
        self.probes: dict[str, list[Array]] = {}
        self.refined: dict[tuple[object, ...], Routine] = {}
        self.lanewise: dict[ir.Region, bool] = {}
        self._routines: dict[ir.Form, Routine] = {}
        self._blocks: dict[ir.Region, Block] = {}

    def routine(self, form: ir.Form) -> Routine:
        if form not in self._routines:
            self._routines[form] = Routine(form)
        return self._routines[form]

    def routine_of(self, op: ir.Op) -> Routine:
        try:
            routine = self.routine(op.form)
            if op.name in OBSTACLES and (reason := OBSTACLES[op.name](op, self.module)):
                raise _cannot_run(reason)
            return routine
        except PortableError as error:
            raise op.error(error.code, error.reason, error.hint) from None

    def block(self, region: ir.Region) -> Block:
        if region not in self._blocks:
            self._blocks[region] = Block(self, region)
        return self._blocks[region]

    def body(self, name: str) -> ir.Region:
        if name not in self.functions or not self.functions[name].regions[0].ops:
            raise _cannot_run(f"the module does not define the function @{name}")
        return self.functions[name].regions[0]

    def prepare(self, entry: ir.Op) -> None:
        """Plan all that `entry` can reach, so that what cannot run is named before any work."""
        pending, seen = [(entry, entry.form.string("sym_name"))], set()
        while pending:
            caller, name = pending.pop()
            if name in seen:
                continue
            seen.add(name)
            try:
                body = self.body(name)
                _check_function(self.functions[name])
            except PortableError as error:
                raise caller.error(error.code, error.reason, error.hint) from None
            self.block(body)
            ops = list(self.functions[name].walk())
            calling = {form for form, op in {op.form: op for op in ops}.items() if [*callees(op)]}
            pending += [(op, callee) for op in ops if op.form in calling for callee in callees(op)]

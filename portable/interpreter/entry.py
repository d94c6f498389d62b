"""The ways in: run a function, or evaluate one op."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from portable import ir, opset
from portable.errors import PortableError
from portable.interpreter.budget import Budget
from portable.interpreter.grid import Grid
from portable.interpreter.launch import launch
from portable.interpreter.machine import OnResult, Process
from portable.interpreter.plan import Block, Plan, Tap, callees
from portable.interpreter.scheduler import finish
from portable.ir.arrays import Array
from portable.ir.entry import entry_function

# Their results depend on more than their operands, or may never come.
_NOT_EVALUATED = {
    f"stablehlo.{name}" for name in ("custom_call", "partition_id", "replica_id", "while")
}


def run(
    module: ir.Op,
    args: Iterable[Any] = (),
    entry: str | None = None,
    max_steps: int | None = None,
    max_memory: int | None = None,
    on_result: OnResult | None = None,
    tap: Tap | None = None,
) -> list[Array]:
    """The results of a verified module's entry function, as arrays of their own.

    `on_result` gets each op that has just given results, and their leaves, read-only. The scalar
    region of a `reduce`, `sort` or the like is part of that op. What it raises passes through.
    `tap` may change the operands of the same ops.
    """
    try:
        return _run(module, args, entry, Budget(max_steps, max_memory), _guarded(on_result), tap)
    except _Raised as raised:
        error = raised.args[0]
    raise error


class _Raised(Exception):
    """Carries a caller's exception past the machine, which would take it for a kernel's."""


def _guarded(on_result: OnResult | None) -> OnResult | None:
    if on_result is None:
        return None

    def guarded(op: ir.Op, arrays: list[Array]) -> None:
        try:
            on_result(op, arrays)
        except Exception as error:
            raise _Raised(error) from None

    return guarded


def _run(
    module: ir.Op,
    args: Iterable[Any],
    entry: str | None,
    budget: Budget,
    on_result: OnResult | None,
    tap: Tap | None,
) -> list[Array]:
    is_bare = entry is None and isinstance(args, Sequence) and not args
    modules = _innermost(module) if is_bare else [module]
    plans = [(Plan(inner, tap), entry_function(inner, entry)) for inner in modules]
    for plan, function in plans:
        plan.prepare(function)
    results: list[Array] = []
    with np.errstate(all="ignore"):
        for plan, function in plans:
            results += launch(plan, function, args, budget, on_result)
    try:
        return [np.array(result, order="C") for result in results]
    except MemoryError:
        raise PortableError("limit", "the machine has no memory left for the results") from None


def _innermost(module: ir.Op) -> list[ir.Op]:
    """A module that holds only modules, as a file of several programs does, stands for them."""
    members = module.regions[0].ops
    if any(op.name != "builtin.module" for op in members):
        return [module]
    return [inner for op in members for inner in _innermost(op)]


def can_evaluate(op: ir.Op) -> bool:
    """Whether `evaluate` takes the op: it maps tensors to tensors, by itself, and always ends."""
    types = op.form.operand_types + op.form.result_types
    if not op.results or not all(isinstance(type, ir.TensorType) for type in types):
        return False
    for inner in op.walk():
        declared = opset.lookup(inner.name)
        if not declared or "effects" in declared.traits or inner.form.dialect != "stablehlo":
            return False
        if inner.name in _NOT_EVALUATED or [*callees(inner)]:
            return False
    try:
        return not _alone(Plan(), op).captured
    except PortableError:
        return False


def evaluate(op: ir.Op, operands: Sequence[Array]) -> list[Array]:
    """The results of one op. They may be read-only views of the operands; splats mostly stay so."""
    plan = Plan()
    task = Process(plan, Budget(), Grid()).execute(_alone(plan, op), {}, operands)
    with np.errstate(all="ignore"):
        return finish([task])[0]


def _alone(plan: Plan, op: ir.Op) -> Block:
    """A block that holds just the op, and takes its operands."""
    arguments = tuple(map(ir.Argument, op.form.operand_types))
    copy = ir.Op(op.form, arguments, op.regions, op.location)
    terminator = ir.make_op("stablehlo.return", ir.NO_ATTRIBUTES, copy.results, ())
    return Block(plan, ir.Region(arguments, [copy, terminator]))

"""Runs blocks, op by op, and gives kernels their view of the run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from portable import ir, limits
from portable.errors import PortableError
from portable.interpreter import patterns
from portable.interpreter.budget import Budget
from portable.interpreter.grid import Address, Grid
from portable.interpreter.numerics import DType
from portable.interpreter.plan import Block, Plan
from portable.interpreter.quantization import recast
from portable.interpreter.refinement import refine
from portable.interpreter.scheduler import Task, Wait, finish
from portable.interpreter.values import Value, as_tensor, expect, leaves, read_only
from portable.ir.arrays import Array, dtype_of
from portable.lazy import cached

Scope: TypeAlias = dict[ir.Value, Value]
"""The live values of one call of a function, those of its regions included."""
OnResult: TypeAlias = Callable[[ir.Op, list[Array]], object]


class Process:
    def __init__(
        self,
        plan: Plan,
        budget: Budget,
        grid: Grid,
        on_result: OnResult | None = None,
        id: int = 0,
        nesting: int = 0,
    ) -> None:
        self.plan = plan
        self.budget = budget
        self.grid = grid
        self.on_result = on_result
        self.tap = plan.tap
        self.id = id
        self.nesting = nesting
        """How many kernels wait, on Python's stack, for a task to finish."""

    @cached
    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.id)

    def call(self, name: str, arguments: Sequence[Value]) -> Task:
        return self.execute(self.plan.block(self.plan.body(name)), {}, arguments)

    def execute(self, block: Block, scope: Scope, arguments: Sequence[Value]) -> Task:
        budget, on_result, tap = self.budget, self.on_result, self.tap
        budget.spend(len(block.steps) + 1)
        scope.update(zip(block.arguments, arguments))
        for op, routine, dying in block.steps:
            operands = [scope[value] for value in op.operands]
            if tap:
                operands = tap(op, operands)
            try:
                checks_results = routine.checks_results
                if routine.needs_refining:
                    routine = refine(self.plan, op, operands)
                budget.reserve(routine.size)
                results = routine.function(Call(op, routine.form, self, scope), *operands)
                if routine.is_task:
                    results = yield from results
                if not isinstance(results, list):
                    results = [np.asarray(results) if isinstance(results, np.generic) else results]
                if checks_results:
                    expect(results, op.form.result_types)
            except (ValueError, TypeError, IndexError, ArithmeticError, MemoryError) as error:
                raise _located(error, op) from None
            if budget.tracks_memory:
                budget.hold(results)
            if on_result and results:
                on_result(op, list(map(read_only, leaves(results))))
            scope.update(zip(op.results, results))
            for value in dying:
                del scope[value]
        returned = [scope[value] for value in block.returned]
        if tap:
            returned = tap(block.terminator, returned)
        for value in block.locals:
            del scope[value]
        return returned

    def finish(self, tasks: Sequence[Task]) -> list[list[Value]]:
        """For a kernel that cannot yield."""
        self.nesting += 1
        limits.REGION_DEPTH.check(self.nesting)
        results = finish(tasks)
        self.nesting -= 1
        return results

    def run_grid(self, grid: Grid, start: Callable[[Process], Task]) -> list[list[Value]]:
        """The results of each process of a new grid, by flattened id."""
        ids = range(grid.replicas * grid.partitions)
        shared = self.plan, self.budget, grid, self.on_result
        results = self.finish([start(Process(*shared, id, self.nesting + 1)) for id in ids])
        for (sender, channel, *_), box in grid.mail.items():
            if box:
                reason = f"no process receives what {sender} gave to channel {channel}"
                raise PortableError("deadlock", reason)
        return results

    def __str__(self) -> str:
        return f"process {divmod(self.id, self.grid.partitions)}"


def _located(error: Exception, op: ir.Op) -> PortableError:
    if isinstance(error, ir.OpError):
        return error
    if isinstance(error, PortableError):
        return op.error(error.code, error.reason, error.hint)
    if isinstance(error, MemoryError):
        return op.error("limit", "the machine is out of memory")
    # NumPy's own limits, and the operands of custom calls, which no verifier has seen.
    return op.error("run-failed", f"its operands are outside what can be computed: {error}")


class Call:
    """One run of one op. `form` has static shapes, unless the kernel's role is `passes`."""

    __slots__ = ("form", "op", "process", "scope")

    def __init__(self, op: ir.Op, form: ir.Form, process: Process, scope: Scope) -> None:
        self.op = op
        self.form = form
        self.process = process
        self.scope = scope

    def with_form(self, form: ir.Form) -> Call:
        return Call(self.op, form, self.process, self.scope)

    def dtype(self, result: int = 0) -> DType:
        return dtype_of(as_tensor(self.form.result_types[result]).element)

    def reserve(self, shape: Sequence[int], itemsize: int) -> None:
        """Before making an array that may be larger than the operands and the stated results."""
        self.process.budget.reserve_array(shape, itemsize)

    def enter(self, region: int, arguments: Sequence[Value] = ()) -> Task:
        block = self.process.plan.block(self.op.regions[region])
        return self.process.execute(block, self.scope, arguments)

    def computation(self, region: int = 0) -> Computation:
        return Computation(self.process, self.op.regions[region], self.scope)

    def receive(self, *addresses: Address) -> Task:
        """The next message to any of these addresses, once there is one."""
        boxes = [self.process.grid.mail[address] for address in addresses]
        while not any(boxes):
            yield Wait(lambda: any(boxes), self.op, str(self.process))
        return next(filter(None, boxes)).popleft()


def _elements(types: Sequence[ir.Type]) -> list[ir.Type]:
    return [as_tensor(type).element for type in types]


class Computation:
    """A region on scalars, applied to whole arrays: each index is a lane of its own."""

    def __init__(self, process: Process, region: ir.Region, scope: Scope) -> None:
        self.region = region
        self._process = process
        self._scope = scope
        self._block = process.plan.block(region)
        self.is_lanewise = patterns.is_lanewise(process.plan, region)

    def promoted(self, operands: Sequence[Array], types: Sequence[ir.Type]) -> list[Array]:
        """An op's operands, which have `types`, in the element types of the region's arguments."""
        return list(map(recast, operands, _elements(types), _elements(self.region.argument_types)))

    def stated(self, results: Sequence[Array], types: Sequence[ir.Type]) -> list[Array]:
        """The region's results in the element types that the op states."""
        returned = self.region.ops[-1].form.operand_types
        return list(map(recast, results, _elements(returned), _elements(types)))

    def __call__(self, *arguments: Array) -> list[Array]:
        return self._apply(self._block, arguments)

    def intermediates(self, wanted: Sequence[ir.Value], *arguments: Array) -> list[Array]:
        return self._apply(Block(self._process.plan, self.region, wanted), arguments)

    def _apply(self, block: Block, arguments: Sequence[Array]) -> list[Array]:
        shapes = {x.shape for x in arguments}
        shape = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
        if self.is_lanewise:
            results = self._once(block, arguments)
            return [x if x.shape == shape else np.broadcast_to(x, shape) for x in results]
        lanes = [np.broadcast_to(x, shape) for x in arguments]
        results = [np.empty(shape, dtype_of(as_tensor(v.type).element)) for v in block.returned]
        for index in np.ndindex(shape):
            for result, x in zip(results, self._once(block, [x[*index, ...] for x in lanes])):
                result[*index, ...] = x
        return results

    def _once(self, block: Block, arguments: Sequence[Array]) -> list[Array]:
        # Lanes are not of the ops' types, and fast paths skip the region, so it is not watched.
        process = self._process
        watchers = process.on_result, process.tap
        process.on_result = process.tap = None
        (results,) = process.finish([process.execute(block, self._scope, arguments)])
        process.on_result, process.tap = watchers
        return results

"""The loops on which a compiler crashes when it drops a part of their state."""

from __future__ import annotations

from portable import ir
from portable.passes import matching
from portable.passes.plain.barriers import Places

_WHILE = "stablehlo.while"


def conditions_with_gaps(module: ir.Op) -> Places:
    """Find the condition of each uncounted loop that has an unused result before a used one."""
    used = {value for op in module.walk() for value in op.operands}
    for loop in module.walk():
        if loop.name == _WHILE and not _is_counted(loop):
            body = loop.regions[1]
            states = zip(loop.results, body.arguments, body.returned)
            are_used = [result in used for result, old, new in states if old is not new]
            is_hidden = matching.made_by(loop.regions[0].returned[0], "optimization_barrier")
            if are_used != sorted(are_used, reverse=True) and not is_hidden:
                yield loop.regions[0].ops[-1], 0


def _is_counted(loop: ir.Op) -> bool:
    """Whether it adds to a counter until that reaches a bound which is no part of its state."""
    condition, body = loop.regions
    test = matching.made_by(condition.returned[0], "compare")
    if test is None or test.form.enum("comparison_direction") != "LT":
        return False
    counter, bound = test.operands
    if counter not in condition.arguments or not isinstance(counter.element, ir.IntegerType):
        return False
    if bound in condition.arguments:
        position = condition.arguments.index(bound)
        is_kept = body.returned[position] is body.arguments[position]
        if not (is_kept and matching.constant(loop.operands[position])):
            return False
    position = condition.arguments.index(counter)
    step = matching.made_by(body.returned[position], "add")
    return step is not None and body.arguments[position] in step.operands

"""From a program with symbolic shapes to a static one, in one step."""

from __future__ import annotations

from collections.abc import Iterator

from portable import host, ir
from portable.errors import Lines, PortableError
from portable.ir.locations import describe
from portable.opset.verifier import PRODUCER_DIALECTS
from portable.passes import call_graph, cleanup, dynamism, float_sizes, matching, pipeline
from portable.passes.optimization import dynamic_shapes
from portable.passes.optimization.folding import Folder
from portable.passes.refinement import assertions, jax_calls, refiner
from portable.passes.refinement.arguments import entry_function, refine_arguments
from portable.passes.refinement.calls import Specializer
from portable.passes.rules import Builder, Replacement, Rules

_MOST_NAMED = 10
_MOST_COMPARED = 1000
_SYMBOLIC = "jax.uses_shape_polymorphism"

_SIZES = Rules()


@_SIZES("set_dimension_size")
def size_set_to_constant(b: Builder, op: ir.Op) -> Replacement:
    operand, axis = op.operands[0], op.form.integer("dimension")
    size, limits = matching.integers(op.operands[1]), list(operand.shape)
    if size is None or not operand.tensor.is_static or not 0 <= size[0] <= limits[axis]:
        return None
    limits[axis], rank = size[0], len(limits)
    return b.op(
        "slice", operand, start_indices=[0] * rank, limit_indices=limits, strides=[1] * rank
    )


@_SIZES("real_dynamic_slice")
def starts_computed_twice(b: Folder, op: ir.Op) -> Replacement:
    """Old JAX adds the slice's size to a second copy of its starts."""
    operand, starts, limits, strides = op.operands
    total = matching.made_by(limits, "add")
    if total is None or starts in total.operands:
        return None
    twin = next((value for value in total.operands if _computed_alike(b, value, starts)), None)
    return b.restate(op, operand, twin, limits, strides) if twin else None


def _computed_alike(b: Folder, first: ir.Value, second: ir.Value) -> bool:
    pending = [(first, second)]
    for _ in range(_MOST_COMPARED):
        if not pending:
            return True
        x, y = pending.pop()
        if x is y:
            continue
        if not (isinstance(x, ir.Op) and isinstance(y, ir.Op) and x.form is y.form):
            return False
        if x.regions or x.name in call_graph.CALLEE or not b.effects.is_pure(x):
            return False
        pending += zip(x.operands, y.operands)
    return False


# Assertions are checked on the way, so that theirs is the message when a size is wrong.
RULES = Rules(
    refiner.RULES,
    assertions.CHECK_CONSTANT,
    dynamic_shapes.KNOWN_SHAPE,
    dynamism.CONSTANT_OPERANDS,
    dynamism.SHAPED_CUSTOM_CALLS,
    jax_calls.RULES,
    float_sizes.RULES,
    _SIZES,
)


@host.step
def refine(program: ir.Program, types: str) -> ir.Program:
    """Gives the static program for these argument types, and refuses if anything stays dynamic."""
    module = refine_arguments(program.root, types)
    name = entry_function(module).form.string("sym_name")
    if _uses(module, *PRODUCER_DIALECTS):
        from portable.passes.legalize import producers

        module = producers.for_refining(module)
    module = cleanup.remove_dead(Specializer(module, RULES, thorough=True).run())
    module = cleanup.merge_constants(cleanup.remove_uncalled(module, keep=name))
    _refuse_dynamic(module, name)
    if _SYMBOLIC in module.form.attributes:
        form = module.form.updated({_SYMBOLIC: ir.FALSE})
        module = ir.Op(form, (), module.regions, module.location)
    if _uses(module, "chlo"):
        from portable.passes.chlo import legalize_chlo

        module = legalize_chlo(module)
    return pipeline.finish(module)


def _uses(module: ir.Op, *dialects: str) -> bool:
    return any(form.dialect in dialects for form in module.forms())


def _refuse_dynamic(module: ir.Op, entry: str) -> None:
    functions = ir.functions(module)
    reached = call_graph.reachable(functions, [functions[entry]])
    blockers = [found for f in reached for found in _blockers(f, f is functions[entry])]
    if not blockers:
        return
    lines = ["the program stays dynamic:", *blockers[:_MOST_NAMED]]
    if len(blockers) > _MOST_NAMED:
        lines.append(f"and {len(blockers) - _MOST_NAMED} more")
    hint = (
        "Give every argument a static type, or a constant such as 'dense<8> : tensor<i32>' if it "
        f"holds a size. A custom call states its shapes with {dynamism.SHAPE_OPERANDS}."
    )
    raise PortableError("pass-failed", Lines(lines, "  "), hint=hint)


def _blockers(function: ir.Op, is_entry: bool) -> Iterator[str]:
    """Where dynamic shapes start. Ops that only pass them on are not named."""
    name = function.form.string("sym_name")
    for index, type in enumerate(function.regions[0].argument_types if is_entry else ()):
        if not matching.is_static(type):
            yield f"argument {index} of @{name} is {type}"
    for op in function.walk():
        form = op.form
        if not all(map(matching.is_static, form.operand_types)) or _passes_on(op):
            continue
        dynamic = [str(type) for type in form.result_types if not matching.is_static(type)]
        if dynamic:
            fault = f"gives {', '.join(dynamic)}"
        elif assertions.is_assertion(op) or op.name in dynamism.DYNAMIC_OPS:
            fault = "has an operand that is not a constant"
        else:
            continue
        blocker = op.name
        if target := form.string("call_target_name", ""):
            blocker += f" @{target}"
        if where := describe(op.location):
            blocker = f"{where}: {blocker}"
        yield f"{blocker} in @{name} {fault}"


def _passes_on(op: ir.Op) -> bool:
    returned = [value for region in op.regions if region.ops for value in region.returned]
    return not all(matching.is_static(value.type) for value in returned)

"""An export's avals beside its program's signature."""

from collections.abc import Collection, Iterator, Sequence

from portable import ir
from portable.ir.entry import entry_function, signature_of
from portable.models.interface import Interface, Leaf, argument_names, needs_refining
from portable.models.jax_export.exports import Aval, Export

_INNER = "_wrapped_jax_export_main"


def mismatch(export: Export, program: ir.Program) -> str:
    """Say how the wrapper is wrong about its program, if it is."""
    signature = signature_of(program)
    if signature is None:
        return "its program has no main function"
    for noun, avals, types, skipped in (
        ("argument", [export.inputs[i] for i in export.kept], signature.inputs, export.leading),
        ("result", export.outputs, signature.results, export.tokens),
    ):
        if len(types) != skipped + len(avals):
            return f"it describes {skipped + len(avals)} {noun}s, and its program has {len(types)}"
        for index, (aval, type) in enumerate(zip(avals, types[skipped:]), skipped):
            if not aval.describes(type):
                said = f"{aval.dtype_name}[{', '.join(aval.shape)}]"
                return f"it calls {noun} {index} {said}, which in its program is {type}"
    return ""


def input_names(export: Export, program: ir.Program) -> list[str]:
    """Read the kept inputs' names. With symbolic shapes, an inner function has them."""
    body = entry_function(program.root).regions[0]
    arguments: list[ir.Value] = list(body.arguments[export.leading :])
    for op in body.ops:
        if op.name == "func.call" and op.form.symbol("callee") == _INNER:
            inner = ir.functions(program.root)[_INNER].regions[0].arguments
            handed_on = dict(zip(map(_uncast, op.operands), inner))
            arguments = [handed_on.get(argument, argument) for argument in arguments]
    return argument_names(arguments)


def _uncast(value: ir.Value) -> ir.Value:
    if isinstance(value, ir.Op) and value.name == "stablehlo.convert":
        return value.operands[0]
    return value


def refitted(
    exports: Sequence[Export],
    interfaces: Sequence[Interface],
    programs: Sequence[ir.Program],
    dropped: Collection[int],
) -> Iterator[Export]:
    """Describe the programs anew, once the first has lost the `dropped` inputs."""
    gone_inputs, gone_outputs = set(dropped), set[int]()
    for export, interface, program in zip(exports, interfaces, programs):
        yield export._replace(
            in_tree=interface.structure.arguments,
            out_tree=interface.structure.results,
            inputs=_reshaped(export.inputs, gone_inputs, interface.inputs),
            outputs=_reshaped(export.outputs, gone_outputs, interface.outputs),
            kept=[int(feed.key) for feed in interface.feeds or () if feed.source == "input"],
            uses_global_constants=len(export.platforms) > 1 or needs_refining(program),
        )
        # The next one takes the inputs and the outputs' cotangents, and gives the inputs'.
        cotangents = {len(export.inputs) + position for position in gone_outputs}
        gone_inputs, gone_outputs = gone_inputs | cotangents, gone_inputs


def _reshaped(avals: Sequence[Aval], gone: Collection[int], leaves: Sequence[Leaf]) -> list[Aval]:
    left = [aval for position, aval in enumerate(avals) if position not in gone]
    pairs = zip(left, leaves, strict=True)
    return [aval._replace(shape=tuple(map(str, leaf.shape or ()))) for aval, leaf in pairs]

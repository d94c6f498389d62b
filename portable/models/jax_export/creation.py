"""Makes a `jax.export` wrapper for programs that JAX did not export."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

from portable import ir
from portable.errors import PortableError
from portable.ir.entry import signature_of
from portable.models import dtypes, trees, weights
from portable.models.interface import Feed, Interface, Leaf, needs_refining
from portable.models.jax_export.exports import NARROWER, PLATFORM_CHECK, Aval, Export, Layout
from portable.models.jax_export.wrapper import JaxExport
from portable.models.trees import Structure, Tree
from portable.models.wrapper import Created, Weights

_CONVENTION = 9
_LAYOUT = Layout(2, True, True, False, False)
"""It has both counts of devices, so that old and new releases read it."""


def create(
    interfaces: Sequence[Interface], programs: Sequence[ir.Program], tensors: Weights
) -> Created:
    """Wrap a function and its VJPs. The weights become constants."""
    left: list[str] = []
    exports, made = [], []
    interface = _callable_by_default(interfaces[0], programs[0], left)
    arguments, inputs = _as_pytree(interface.structure.arguments, count(), left)
    results, outputs = _as_pytree(interface.structure.results, count(), left)
    interface = _reordered(interface, inputs, outputs, Structure(arguments, results))
    for order, program in enumerate(programs):
        if order:
            inputs, outputs = [*inputs, *(len(inputs) + n for n in outputs)], inputs
            interface = _gradient(interface, interfaces[order], inputs, outputs)
        interface, program = weights.as_constants(interface, program, tensors)
        interface, program = weights.with_plain_results(interface, program)
        exports.append(_export(interface, program))
        made.append(program)
    layout = _LAYOUT._replace(short_devices=interface.devices < 1 << 15)
    return Created(JaxExport(exports, layout), made, left)


def _callable_by_default(interface: Interface, program: ir.Program, left: list[str]) -> Interface:
    """Declare 64-bit inputs with 32 bits: by default JAX narrows an array, and then refuses it.

    That is done for int64, which PyTorch has for every index, and where the program narrows the
    input anyway. If another input needs its 64 bits, the caller enables them, so all keep theirs.
    """
    signature = signature_of(program)
    assert signature
    own = dict(zip(interface.feeds or (), signature.inputs))
    inputs, narrowed = list(interface.inputs), []
    for position, leaf in enumerate(interface.inputs):
        if leaf.dtype not in NARROWER:
            continue
        type = own.get(Feed("input", position))
        uses_all_bits = type is not None and Leaf.of_type("", type).dtype in NARROWER
        if uses_all_bits and leaf.dtype != "int64":
            return interface
        if uses_all_bits:
            narrowed.append(leaf.name)
        inputs[position] = leaf._replace(dtype=NARROWER[leaf.dtype])
    if narrowed:
        left.append(f"the 64 bits of {', '.join(narrowed)}, which JAX passes as int32")
    return interface._replace(inputs=inputs)


def _as_pytree(tree: Tree, numbers: Iterator[int], left: list[str]) -> tuple[Tree, list[int]]:
    """Give the tree as JAX has it, with sorted keys, and the old position of each of its leaves."""
    if tree.kind == trees.LEAF:
        return tree, [next(numbers)]
    parts = [_as_pytree(child, numbers, left) for child in tree.children]
    kind, keys = tree.kind, None
    if kind == trees.DICT:
        by_key = dict(zip(tree.children_names or (), parts))
        if len(by_key) < len(parts):
            raise PortableError("unrepresentable", f"two keys of {tree} are spelled alike")
        keys = sorted(by_key)
        parts = [by_key[key] for key in keys]
    elif kind == trees.CUSTOM:
        left.append(f"the type {tree.custom_name}, which becomes a tuple")
        kind = trees.TUPLE
    order = [position for _, positions in parts for position in positions]
    return Tree(kind, [child for child, _ in parts], keys), order


def _reordered(
    interface: Interface, inputs: Sequence[int], outputs: Sequence[int], structure: Structure
) -> Interface:
    """List the leaves in another order. The program stays as it is."""
    positions = {old: new for new, old in enumerate(inputs)}
    return interface._replace(
        inputs=[interface.inputs[old] for old in inputs],
        outputs=[interface.outputs[old] for old in outputs],
        feeds=[feed.moved(positions) for feed in interface.feeds or ()],
        results=[interface.results[old] for old in outputs],
        structure=structure,
    )


def _gradient(
    primal: Interface, own: Interface, inputs: Sequence[int], outputs: Sequence[int]
) -> Interface:
    """JAX calls a VJP with its function's leaves in a row, and then their cotangents."""
    arguments = Structure.positional(len(inputs), 0).arguments
    moved = _reordered(own, inputs, outputs, Structure(arguments, Tree.row(len(outputs))))
    leaves = [*primal.inputs, *map(_cotangent, primal.outputs)]
    return moved._replace(
        inputs=[leaf._replace(name=f"args[{position}]") for position, leaf in enumerate(leaves)],
        outputs=list(map(_cotangent, primal.inputs)),
    )


def _cotangent(leaf: Leaf) -> Leaf:
    is_inexact = isinstance(dtypes.named(leaf.dtype).element, ir.FloatType | ir.ComplexType)
    return leaf if is_inexact else leaf._replace(dtype="float0")


def _export(interface: Interface, program: ir.Program) -> Export:
    return Export(
        function_name="main",
        in_tree=interface.structure.arguments,
        out_tree=interface.structure.results,
        inputs=list(map(_aval, interface.inputs)),
        outputs=list(map(_aval, interface.outputs)),
        kept=[int(feed.key) for feed in interface.feeds or () if feed.source == "input"],
        devices=interface.devices,
        platforms=list(interface.platforms or ["cpu"]),
        ordered_effects=[],
        unordered_effects=[],
        disabled_checks=[] if interface.platforms else [{"kind": PLATFORM_CHECK}],
        calling_convention_version=_CONVENTION,
        uses_global_constants=len(interface.platforms) > 1 or needs_refining(program),
        jax_version=None,
    )


def _aval(leaf: Leaf) -> Aval:
    code = dtypes.named(leaf.dtype).jax
    if code is None:
        raise PortableError("unrepresentable", f"a jax.export file has no dtype for {leaf}")
    if leaf.shape is None or None in leaf.shape:
        reason = f"JAX must be told the shape of {leaf}, and it does not follow from the inputs'"
        hint = "Make the model static first, with `portable refine`."
        raise PortableError("unrepresentable", reason, hint=hint)
    return Aval(tuple(map(str, leaf.shape)), code)

"""Works out a program's dynamic sizes as expressions in the sizes of its inputs.

JAX needs them for the results of an export, and no other framework stores them.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence

from portable import host, ir
from portable.ir.entry import entry_function
from portable.models import sizes
from portable.models.inference.known import Known
from portable.models.inference.walk import Walk
from portable.models.interface import Interface, Leaf
from portable.models.leaves import substituted, variables
from portable.models.sizes import Size


@host.step
def with_symbolic_sizes(interface: Interface, program: ir.Program) -> Interface:
    """Name every dynamic size of the inputs, and express those of the outputs where that can be.

    A first axis is called `b` and any other `n`, with a number from the second on. Sizes that the
    program needs to be equal get one name.
    """
    leaves = (*interface.inputs, *interface.outputs)
    if not any(None in (leaf.shape or ()) for leaf in leaves):
        return interface
    inputs = _named(interface.inputs)
    entry = entry_function(program.root)
    arguments = [Known.of(type) for type in entry.regions[0].argument_types]
    for index, feed in enumerate(interface.feeds or ()):
        if feed.source == "input":
            arguments[index] = arguments[index].with_sizes(_parsed(inputs[int(feed.key)]))
    walk = Walk(program.root)
    results = walk.function(entry, tuple(arguments))
    outputs = [
        _filled(leaf, results[result].shape or ())
        for leaf, result in zip(interface.outputs, interface.results)
    ]
    stated = variables(interface.inputs)
    merged = _merged([name for name in _names_in_order(inputs) if name not in stated], walk.equal)
    return interface._replace(
        inputs=[substituted(leaf, merged) for leaf in inputs],
        outputs=[substituted(leaf, merged) for leaf in outputs],
    )


def _parsed(leaf: Leaf) -> list[Size | None]:
    return [None if size is None else sizes.parse(size) for size in leaf.shape or ()]


def _names_in_order(leaves: Iterable[Leaf]) -> dict[str, None]:
    found = [size for leaf in leaves for size in _parsed(leaf) if size is not None]
    return {name: None for size in found for name in sorted(size.variables)}


def _free_names(stem: str, taken: set[str]) -> Iterator[str]:
    names = itertools.chain([stem], (f"{stem}{number}" for number in itertools.count(2)))
    return (name for name in names if name not in taken)


def _named(leaves: Sequence[Leaf]) -> list[Leaf]:
    taken = variables(leaves)
    batches, others = _free_names("b", taken), _free_names("n", taken)
    named = []
    for leaf in leaves:
        shape = [
            next(others if axis else batches) if size is None else size
            for axis, size in enumerate(leaf.shape or ())
        ]
        named.append(leaf if leaf.shape is None else leaf._replace(shape=tuple(shape)))
    return named


def _filled(leaf: Leaf, found: Sequence[Size | None]) -> Leaf:
    if leaf.shape is None or len(found) < len(leaf.shape):
        return leaf
    pairs = zip(leaf.shape, found)
    shape = [new.plain if old is None and new is not None else old for old, new in pairs]
    return leaf._replace(shape=tuple(shape))


def _merged(made_up: Sequence[str], equal: Iterable[tuple[Size, Size]]) -> dict[str, Size]:
    """Let each made-up variable give way to an earlier one that it must equal."""
    order = {Size.variable(name): position for position, name in enumerate(made_up)}
    merged: dict[str, Size] = {}
    for pair in equal:
        first, second = sorted((s.substitute(merged) for s in pair), key=lambda s: order.get(s, -1))
        if first != second and first in order and second in order:
            step = {str(second): first}
            merged = {name: size.substitute(step) for name, size in merged.items()} | step
    return merged

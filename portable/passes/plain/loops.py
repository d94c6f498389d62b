"""The state of a loop, for a compiler that updates it in place without asking who else reads it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from portable import ir
from portable.passes import matching
from portable.passes.plain.barriers import Places, bulk, compiled
from portable.passes.plain.copies import with_copies
from portable.passes.plain.elements import Grid

_IN_PLACE = ("stablehlo.dynamic_update_slice", "stablehlo.scatter", "stablehlo.sort")
_WHILE = "stablehlo.while"


def sharing_state(program: ir.Program) -> list[ir.Form]:
    """Return the forms of all loops, if one updates a value that is also needed elsewhere."""
    forms = program.forms
    loops = [form for form in forms if form.name == _WHILE]
    may_share = loops and any(form.name in _IN_PLACE for form in forms)
    return loops if may_share and _shared(compiled(program)) else []


def has_symbolic_twins(op: ir.Op) -> bool:
    """Whether an op is a loop that changes several arrays of one symbolic type."""
    if op.name != _WHILE:
        return False
    body = op.regions[1]
    changed = Counter(old.type for old, new in zip(body.arguments, body.returned) if old is not new)
    return any(count > 1 and not matching.is_static(type) for type, count in changed.items())


def reading_symbolic_slices(module: ir.Op) -> Places:
    """Find the loops with symbolic state that read what was cut from a symbolic array before."""
    cut: set[ir.Value] = set()
    for op in module.walk():
        if op.name == _WHILE:
            body = op.regions[1]
            states = list(zip(op.operands, body.arguments, body.returned))
            read = [start for start, old, new in states if old is new]
            read += [value for inner in op.walk() if inner is not op for value in inner.operands]
            changed = [old for _, old, new in states if old is not new]
            if not cut.isdisjoint(read) and not all(matching.is_static(x.type) for x in changed):
                yield op, 0
        if _cuts(op.form) or not cut.isdisjoint(op.operands):
            cut.update(result for result in op.results if not matching.is_static(result.type))


def _cuts(form: ir.Form) -> bool:
    is_gather = form.name == "stablehlo.gather"
    return Grid.has_made(form) if is_gather else form.name == "stablehlo.real_dynamic_slice"


def with_own_state(program: ir.Program) -> ir.Program:
    """Start each such loop from a copy."""
    module = compiled(program)
    return with_copies(module, _shared(module))


def _shared(module: ir.Op) -> list[tuple[ir.Op, int]]:
    """Return the operands of loops that need copies."""
    uses = Counter(key for op in module.walk() for key in _uses(op))
    found = []
    for op in module.walk():
        for region in op.regions:
            loops = [inner for inner in region.ops if inner.name == _WHILE]
            local = {*region.arguments, *region.ops} if loops else set()
            for loop in loops:
                for position in _updated(loop):
                    start = loop.operands[position]
                    is_outer = op.name == _WHILE and (ir.producer(start) or start) not in local
                    if is_outer or uses[_identity(start)] > 1:
                        found.append((loop, position))
    return found


def _uses(op: ir.Op) -> Iterator[object]:
    """Any op but a loop makes a uniform constant anew for itself."""
    for value in op.operands:
        if op.name == _WHILE or matching.splat(value) is None:
            yield _identity(value)


def _identity(value: ir.Value) -> object:
    """Values with one identity are in one buffer."""
    while reshape := matching.made_by(value, "reshape"):
        value = reshape.operands[0]
    number = matching.splat(value)
    return value if number is None else (repr(number), bulk(value.tensor))


def _updated(loop: ir.Op) -> Iterator[int]:
    """Give the positions of the state that may be updated in place, under any shape."""
    body = loop.regions[1]
    written = {bulk(x.tensor) for op in loop.walk() if op.name in _IN_PLACE for x in op.results}
    for position, (old, new) in enumerate(zip(body.arguments, body.returned)):
        if old is not new and isinstance(old.type, ir.TensorType) and bulk(old.tensor) in written:
            yield position

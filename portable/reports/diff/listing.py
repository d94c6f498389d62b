"""Where two programs part, op by op."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from itertools import accumulate

from portable import ir, vhlo
from portable.errors import Lines
from portable.formats import shlo, text
from portable.ir.locations import describe
from portable.lazy import cached

MOST = 10
# How far past a difference the two are searched for ops that agree again.
_WINDOW = 1000
# So many equal ops in a row are taken for agreement. One alone counts if it is much nearer.
_RUN, _NEARER = 4, 8


class Listing:
    """A program in normal form, or a kernel, as a key for each op that is equal where ops are."""

    def __init__(self, program: ir.Tables, of: str = "") -> None:
        self._of = of
        """Which program of a model it is."""
        named = program
        if isinstance(program, ir.Program):
            if all(requirement.version for requirement in vhlo.requirements(program)):
                program = vhlo.normal_form(program)
            named = shlo.without_private_names(program)
        self.program, self._digests = program, dict[ir.Attribute, ir.Attribute]()
        forms = [
            form.replace(attributes=ir.DictAttr(self._by_digest(form.attributes)))
            for form in named.forms
        ]
        self.keys = [forms[index] for index in program.columns.op_forms]

    def _by_digest(self, attributes: ir.DictAttr) -> dict[str, ir.Attribute]:
        return {name: self._digested(value) for name, value in attributes.items()}

    def _digested(self, value: ir.Attribute) -> ir.Attribute:
        if isinstance(value, ir.DictAttr):
            return ir.DictAttr(self._by_digest(value))
        if isinstance(value, ir.ArrayAttr):
            return ir.ArrayAttr([self._digested(item) for item in value.items])
        if not isinstance(value, ir.DenseAttr) or value.nbytes <= 64:
            return value
        if value not in self._digests:
            hasher = hashlib.sha256()
            for chunk in value.chunks():
                hasher.update(chunk)
            self._digests[value] = ir.OpaqueAttr(f"sha256:{hasher.hexdigest()} : {value.type}")
        return self._digests[value]

    def wiring(self) -> Iterator[tuple[object, ...]]:
        """For each op, which values it takes and the shape of its regions."""
        ends = accumulate(len(key.operand_types) for key in self.keys)
        for op, end in zip(self.program.ops, ends):
            regions = [(region.argument_types, len(region.ops)) for region in op.regions]
            yield list(self.program.columns.operands[end - len(op.operands) : end]), regions

    def place(self, index: int) -> str:
        ops = self.program.ops
        index = min(index, len(ops) - 1)
        function = next((op for op in ops[index::-1] if op.name == "func.func"), None)
        inside = f"@{function.form.string('sym_name', '')}" if function else "the module"
        return f"in {inside}{self._of}" + (
            f" at {at}" if (at := describe(ops[index].location)) else ""
        )

    def spell(self, index: int, unlike: ir.Form | None = None) -> str:
        """The op; beside a like-named one, with only the attributes that differ."""
        form, key = self.program.ops[index].form, self.keys[index]
        shown = {
            name: value
            for name, value in self._by_digest(form.attributes).items()
            if not unlike or unlike.attributes.get(name) is not key.attributes[name]
        }
        attributes = f" {text.print_value(ir.DictAttr(shown))}" if shown else ""
        signature = ir.FunctionType(form.operand_types, form.result_types)
        return clipped(f"{form.name}{attributes} : {signature}")

    def spell_wiring(self, index: int) -> str:
        op = self.program.ops[index]
        regions = "".join(
            f", a region of {len(r.ops)} ops on {r.argument_types}" for r in op.regions
        )
        return clipped(
            f"{op.name}({', '.join(map(self._origins.__getitem__, op.operands))}){regions}"
        )

    @cached
    def _origins(self) -> dict[ir.Value, str]:
        found: dict[ir.Value, str] = {}
        for number, op in enumerate(self.program.ops):
            for index, result in enumerate(op.results):
                found[result] = f"op {number} ({op.name})" + f" #{index}" * (len(op.results) > 1)
            for region in op.regions:
                found |= {a: f"argument {n} of {op.name}" for n, a in enumerate(region.arguments)}
        return found


def clipped(line: str) -> str:
    return line if len(line) <= 400 else f"{line[:300]} … {line[-100:]}"


def pair(place: str, old: str, new: str) -> str:
    return Lines([f"{place}:", f"- {old}", f"+ {new}"])


def differences(a: Listing, b: Listing) -> Iterator[str]:
    if a.keys == b.keys:
        for index, (left, right) in enumerate(zip(a.wiring(), b.wiring())):
            if left != right:
                yield pair(a.place(index), a.spell_wiring(index), b.spell_wiring(index))
        return
    i = j = 0
    while True:
        while i < len(a.keys) and j < len(b.keys) and a.keys[i] is b.keys[j]:
            i, j = i + 1, j + 1
        old, new = _skipped(a.keys[i : i + _WINDOW], b.keys[j : j + _WINDOW])
        if not old and not new:
            return
        yield from _changed(a, range(i, i + old), b, range(j, j + new))
        i, j = i + old, j + new


def _skipped(a: Sequence[ir.Form], b: Sequence[ir.Form]) -> tuple[int, int]:
    """How many ops of each lie before the nearest place where they agree. It takes linear time."""
    found = [(len(a) + len(b) + _NEARER, len(a), len(b))]
    for run, handicap in ((_RUN, 0), (1, _NEARER)):
        firsts = {tuple(b[j : j + run]): j for j in reversed(range(len(b)))}
        places = ((i, firsts.get(tuple(a[i : i + run]))) for i in range(len(a)))
        found += [(i + j + handicap, i, j) for i, j in places if j is not None]
    return min(found)[1:]


def _changed(a: Listing, old: range, b: Listing, new: range) -> Iterator[str]:
    if [a.keys[i].name for i in old] == [b.keys[j].name for j in new]:
        for i, j in zip(old, new):
            if a.keys[i] is not b.keys[j]:
                spelled = pair(a.place(i), a.spell(i, b.keys[j]), b.spell(j, a.keys[i]))
                yield Lines([spelled, *_moves(a.program.form(i), b.program.form(j))])
        return
    lines = [f"{a.place(old.start)}:"]
    for sign, listing, indices in (("-", a, old), ("+", b, new)):
        lines += [f"{sign} {listing.spell(index)}" for index in indices[:MOST]]
        if len(indices) > MOST:
            lines.append(f"{sign} … and {len(indices) - MOST:,} more ops")
    yield Lines(lines)


def _moves(a: ir.Form, b: ir.Form) -> list[str]:
    old, new = (form.get("value", ir.DenseAttr) for form in (a, b))
    if not old or not new or max(old.nbytes, new.nbytes) <= 16:
        return []
    from portable.reports.diff import distances

    return [f"  {line}" for line in [distances.between(old, new)] if line]

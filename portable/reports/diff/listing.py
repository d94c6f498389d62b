"""A program as a list of ops that can be compared with another's, and shown."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

from portable import ir, vhlo
from portable.errors import Lines
from portable.formats import shlo, text
from portable.ir.locations import describe
from portable.lazy import cached
from portable.reports.diff.digests import digest

# A tensor of more bytes than this is shown by its digest.
_SPELLED = 64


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
        self.program = program
        forms = [
            form.replace(attributes=ir.DictAttr(self._by_digest(form.attributes)))
            for form in named.forms
        ]
        self.keys = [forms[index] for index in program.columns.op_forms]

    def _by_digest(self, attributes: ir.DictAttr) -> dict[str, ir.Attribute]:
        return {
            name: self._digested(value)
            for name, value in attributes.items()
            if not _says_nothing(name, value)
        }

    def _digested(self, value: ir.Attribute) -> ir.Attribute:
        if isinstance(value, ir.DictAttr):
            return ir.DictAttr(self._by_digest(value))
        if isinstance(value, ir.ArrayAttr):
            return ir.ArrayAttr([self._digested(item) for item in value.items])
        if isinstance(value, ir.DenseAttr) and value.nbytes > _SPELLED:
            return ir.OpaqueAttr(f"{digest(value)} : {value.type}")
        return value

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
        line = describe(ops[index].location)
        return f"in {inside}{self._of} at {line}" if line else f"in {inside}{self._of}"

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
        operands = ", ".join(self._origins[value] for value in op.operands)
        return clipped(f"{op.name}({operands}){regions}")

    @cached
    def _origins(self) -> dict[ir.Value, str]:
        found: dict[ir.Value, str] = {}
        for number, op in enumerate(self.program.ops):
            for index, result in enumerate(op.results):
                which = f" #{index}" if len(op.results) > 1 else ""
                found[result] = f"op {number} ({op.name}){which}"
            for region in op.regions:
                found |= {a: f"argument {n} of {op.name}" for n, a in enumerate(region.arguments)}
        return found


def _says_nothing(name: str, value: ir.Attribute) -> bool:
    """JAX stores an empty dictionary for each plain argument and result, and text has none."""
    is_listed = name in ("arg_attrs", "res_attrs") and isinstance(value, ir.ArrayAttr)
    return is_listed and all(item is ir.NO_ATTRIBUTES for item in value.children())


def clipped(line: str) -> str:
    return line if len(line) <= 400 else f"{line[:300]} … {line[-100:]}"


def pair(place: str, old: str, new: str) -> str:
    return Lines([f"{place}:", f"- {old}", f"+ {new}"])

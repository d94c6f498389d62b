"""Parses a module: its aliases, ops, regions and values."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir, limits, opset, progress
from portable.errors import PortableError
from portable.formats.text import completion, locations, resources, syntax, types
from portable.formats.text.drafts import Draft, OpReader, Parameter
from portable.formats.text.lexer import clipped
from portable.formats.text.lines import LineCache

_PROGRESS_STEP = 1 << 20


class Parser(OpReader):
    def __init__(
        self, text: str, filename: str, first_line: int = 1, *, keep_locations: bool = True
    ) -> None:
        super().__init__(text, filename, first_line, keep_locations)
        self.region_depth = 0
        self.next_report = _PROGRESS_STEP
        self.lines = LineCache()

    def module(self) -> ir.Tables:
        """Parses the whole text. Unless that is one module, a module is put around it."""
        ops: list[ir.Op] = []
        while self.token:
            if self.token == "{-#":
                resources.parse_metadata(self)
            elif self.token[0] in "#!":
                if not self.lines.take_aliases(self):
                    self._alias()
            else:
                ops.append(self.op()[0])
        targets: dict[ir.Location, ir.Location] = {
            use: locations.aliased(self, alias, use.position)
            for alias, use in self.alias_uses.items()
        }
        if len(ops) != 1 or ops[0].name != "builtin.module":
            form = ir.Form("builtin.module", region_count=1)
            ops = [ir.Op(form, (), (ir.Region((), ops),), ir.FileLoc(self.input_name, (0, 0)))]
        return ir.flatten(ops[0], targets)

    def _alias(self) -> None:
        start, name = self.start, self.advance()
        if len(name) < 2 or "." in name:
            raise self.error("expected an alias, whose name has no '.'", start)
        if name in self.aliases or name in self.types:
            raise self.error(f"the alias {clipped(name)} is defined twice", start)
        self.expect("=")
        if name[0] == "!":
            self.types[name] = self.type()
        elif self.token == "loc":
            self.aliases[name] = locations.parse_wrapped(self)
        elif isinstance(location := self.aliases.get(self.token), ir.Location):
            self.aliases[name] = location
            self.advance()
        else:
            self.aliases[name] = self.attribute()

    def op(self) -> tuple[ir.Op, Draft]:
        start, name, results = self.start, self.token, None
        if name[:1] == "%":
            if len(name) > 1 and "#" not in name and self.text.startswith(" = ", self.end):
                self.seek(self.end + 2)
                results = [(name, start, 1)]
            else:
                results = self._result_names()
        draft = self._generic() if self.token[:1] == '"' else self._pretty()
        draft.end = self.last
        location = self.trailing_location() or self.here(
            draft.anchor if self.keep_locations else draft.start
        )
        try:
            op = self._finish(draft, location)
        except PortableError as error:
            raise self.point(error, draft.start) from None
        if results:
            self._name_results(op, results)
        return op, draft

    def _result_names(self) -> list[tuple[str, int, int]]:
        names = []
        while True:
            start, name = self.start, self.new_name()
            count = self.integer() if self.accept(":") else 1
            if count < 1:
                raise self.error("a name stands for at least one result", start)
            names.append((name, start, count))
            if not self.accept(","):
                self.expect("=")
                return names

    def _name_results(self, op: ir.Op, names: list[tuple[str, int, int]]) -> None:
        if op.form.is_plain and len(names) == 1 == names[0][2]:
            self.define(names[0][0], names[0][1], op)
            return
        results, named = op.results, sum([count for _, _, count in names])
        if named != len(results):
            reason = f"{op.name} has {len(results)} results here, but {named} are named"
            raise self.error(reason, names[0][1], "structure")
        first = 0
        for name, position, count in names:
            self.define(name, position, results[first])
            for index in range(1, count):
                self.values[f"{name}#{index}"] = results[first + index]
            first += count

    def _pretty(self) -> Draft:
        start, name = self.start, self.advance() if self.token in opset.OPS else self.word("an op")
        if (declared := opset.OPS.get(name) or syntax.find(name)) is None:
            raise self._unknown_op(name, start)
        draft, template = Draft(declared.name, start, declared), syntax.template(declared)
        if template is None:
            hint = f'Write it as "{name}"(operands) {{attributes}} : (types) -> types.'
            raise self.error(f"{name} has only the generic form", start, hint=hint)
        template.parse(self, draft)
        return draft

    def _unknown_op(self, name: str, start: int) -> PortableError:
        from portable.formats.text.misspellings import op_hint

        is_closed = "." not in name or name.partition(".")[0] in completion.CLOSED_DIALECTS
        reason = f"there is no op '{clipped(name)}'"
        if not is_closed:
            reason = f"the syntax of '{clipped(name)}' is unknown, as it is not a StableHLO op"
        return self.error(reason, start, "unknown-op", op_hint(name, is_closed))

    def _generic(self) -> Draft:
        start, name = self.start, self.string()
        draft = Draft(name, start, opset.lookup(name))
        if draft.declared is None and (
            name.find(".") < 1
            or "\0" in name
            or name.partition(".")[0] in completion.CLOSED_DIALECTS
        ):
            raise self._unknown_op(name.replace("\0", " "), start)
        self.generic_body(draft)
        return draft

    def generic_body(self, draft: Draft) -> None:
        for _ in self.each("(", ")"):
            self.operand(draft)
        if self.token == "[":
            raise self._several_blocks()
        if self.accept("<"):
            start, properties = self.start, self.attribute()
            if not isinstance(properties, ir.DictAttr):
                raise self.error("an op's properties must be a dictionary", start)
            self.expect(">")
            completion.add_properties(self, draft, properties.entries, start)
        if self.token == "(":
            draft.regions = [self.region() for _ in self.each("(", ")")]
        self.dictionary(draft)
        self.expect(":")
        draft.types_at = self.start
        draft.operand_types, draft.result_types = types.parse_signature(self)

    def _finish(self, draft: Draft, location: ir.Location) -> ir.Op:
        operands = tuple(draft.operands)
        actual = [value.type for value in operands]
        if draft.operand_types is not None and actual != draft.operand_types:
            raise self._type_mismatch(draft, draft.operand_types)
        if draft.applies:
            draft.regions = [self.applied(draft.applies, location)]
        if draft.declared is not None:
            completion.complete(self, draft, draft.declared, location)
        entries = ir.DictAttr(draft.attributes) if draft.attributes else ir.NO_ATTRIBUTES
        form = ir.Form(draft.name, entries, actual, draft.result_types, len(draft.regions))
        self.op_count += 1
        return ir.Op(form, operands, tuple(draft.regions), location)

    def _type_mismatch(self, draft: Draft, stated: list[ir.Type]) -> PortableError:
        reason = f"it has {len(draft.operands)} operands, but types for {len(stated)}"
        if len(stated) == len(draft.operands):
            pairs = zip(draft.operand_names, draft.operands, stated)
            name, value, type = next(pair for pair in pairs if pair[1].type is not pair[2])
            reason = f"{name} has the type {value.type}, but is used as {type}"
        return self.error(f"{draft.name}: {reason}", draft.start, "structure")

    def region(self, parameters: Sequence[Parameter] = (), *, isolated: bool = False) -> ir.Region:
        self.region_depth += 1
        limits.REGION_DEPTH.check(self.region_depth)
        self.expect("{")
        if self.token[:1] == "^" and len(self.token) > 1:
            if parameters:
                raise self.error("this region's arguments are already named, so it takes no label")
            self.advance()
            parameters = (
                [self.parameter() for _ in self.each("(", ")")] if self.token == "(" else []
            )
            self.expect(":")
        if isolated:
            self.outer_values.append(self.values)
            self.values = {}
        visible = len(self.values)
        arguments = [self._argument(parameter) for parameter in parameters]
        ops: list[ir.Op] = []
        while self.token != "}":
            if self.token[:1] == "^":
                raise self._several_blocks()
            self.lines.take_ops(self, ops)
            if self.start > self.next_report:
                self.report()
        self.advance()
        if isolated:
            self.values = self.outer_values.pop()
        else:
            for _ in range(len(self.values) - visible):
                self.values.popitem()
        self.region_depth -= 1
        return ir.Region(arguments, ops)

    def report(self) -> None:
        self.next_report = self.start + _PROGRESS_STEP
        limits.OPS.check(self.op_count)
        limits.VALUES.check(self.argument_count)
        progress.report("parsing", self.start, len(self.text))

    def _argument(self, parameter: Parameter) -> ir.Argument:
        argument = ir.Argument(parameter.type, parameter.location or self.here(parameter.position))
        self.define(parameter.name, parameter.position, argument)
        self.argument_count += 1
        return argument

    def _several_blocks(self) -> PortableError:
        hint = "Use stablehlo.if, stablehlo.case or stablehlo.while for control flow."
        reason = "a region has one block in StableHLO, and no op branches to another"
        return self.error(reason, None, "structure", hint)

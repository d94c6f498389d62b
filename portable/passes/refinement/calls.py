"""Refines each function for the shapes and sizes that its callers pass."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from portable import ir, limits
from portable.ir.rewriter import Rewriter
from portable.passes import call_graph, carrying, matching
from portable.passes.effects import Effects
from portable.passes.refinement.arguments import entry_function
from portable.passes.refinement.refiner import Refiner
from portable.passes.rules import Rules

# Past this many open regions and calls, the callers are set aside to spare Python's stack.
_MOST_DEPTH = 48


class Use(NamedTuple):
    """How a function is called."""

    name: str
    types: tuple[ir.Type, ...]
    sizes: tuple[tuple[int, ir.DenseAttr], ...] = ()
    """The arguments that are constants, by position."""
    keeps_arguments: bool = False
    """A composite's operands are its interface, so constant ones stay."""

    @property
    def dropped(self) -> set[int]:
        return set() if self.keeps_arguments else {index for index, _ in self.sizes}


class _SetAside(Exception):
    """Unwinds to `Specializer.run`, which takes up the open uses again, innermost first."""


class Specializer:
    """With `thorough`, a function is copied for each use; else, as in libStablehlo, it has one."""

    def __init__(self, module: ir.Op, rules: Rules, thorough: bool) -> None:
        self.module = module
        self.rules = rules
        self.thorough = thorough
        self.effects = Effects(module)
        self.functions = ir.functions(module)
        self._entry = entry_function(module)
        self._kept = self._needed_as_they_are() if thorough else set()
        self._symbols = {op.form.string("sym_name", "") for op in module.regions[0].ops}
        self._uses: dict[str, list[Use]] = {}
        self._names: dict[Use, str] = {}
        self._done: dict[Use, ir.Op] = {}
        self._open: dict[Use, None] = {}
        self._open_names: Counter[str] = Counter()
        self._recursive: set[Use] = set()
        self._ops = 0

    def run(self) -> ir.Op:
        entry = Use(self._entry.form.string("sym_name"), self._entry.regions[0].argument_types)
        self._kept.discard(entry.name)
        self._begin(entry)
        while self._open:
            try:
                self._finish(next(reversed(self._open)), 0)
            except _SetAside:
                continue
        body, copier = [], Rewriter()
        for op in self.module.regions[0].ops:
            name = op.form.string("sym_name") if op.name == "func.func" else ""
            if name in self._kept or name not in self._uses:
                body.append(copier.run(op))
                copier.values.update(zip(op.results, body[-1].results))
            body += [self._done[use] for use in self._uses.get(name, ())]
        return ir.Op(self.module.form, (), (ir.Region((), body),), self.module.location)

    def visit(self, caller: Refiner, call: ir.Op, old: ir.Form) -> Sequence[ir.Value]:
        """Emit a call or a composite, whose operands are already refined."""
        attribute = call_graph.CALLEE[call.name]
        name = old.symbol(attribute)
        if name not in self.functions or not self.functions[name].regions[0].ops:
            operands = caller.as_declared(call.operands, old.operand_types, call.location)
            return caller.keep(ir.Op(old, operands, call.regions, call.location))
        use = self._choose(call, name, old.operand_types)
        operands = caller.as_declared(call.operands, use.types, call.location)
        returned: Sequence[ir.Value] = call.results
        if use in self._open:
            self._recursive.add(use)
        else:
            if use not in self._done:
                self._begin(use)
                if caller.depth > _MOST_DEPTH:
                    raise _SetAside
                self._finish(use, caller.depth + 1)
            returned = self._done[use].regions[0].returned
        form = call.form.replace(operand_types=use.types)
        form = carrying.without_operands(form, use.dropped) if use.dropped else form
        form = carrying.retyped(form, [value.type for value in returned])
        form = form.updated({attribute: ir.SymbolAttr(self._names[use])})
        operands = tuple(value for i, value in enumerate(operands) if i not in use.dropped)
        results = caller.keep(ir.Op(form, operands, call.regions, call.location))
        if call.name != "func.call":
            return results
        caller.location = call.location
        known = map(matching.sizes, returned)
        return [caller.dense(size) if size else result for size, result in zip(known, results)]

    def _choose(self, call: ir.Op, name: str, declared: tuple[ir.Type, ...]) -> Use:
        is_composite, sizes = call.name != "func.call", self._constant_sizes(call)
        use = Use(name, call.form.operand_types, sizes, is_composite and bool(sizes))
        if self._open_names[name] and (sizes or use not in self._open):
            use = Use(name, declared)  # Copies for a recursion might never end.
        if self.thorough or is_composite or name not in self._uses or use in self._names:
            return use
        first = self._uses[name][0]
        if not first.sizes and first.types == call.form.operand_types:
            return first
        fault = "recursively" if self._open_names[name] else "with different shapes or sizes"
        hint = "`portable refine` makes a copy of a function for each way in which it is called."
        raise call.error("pass-failed", f"@{name} is called {fault}", hint)

    def _constant_sizes(self, call: ir.Op) -> tuple[tuple[int, ir.DenseAttr], ...]:
        sizes = []
        for index, operand in enumerate(call.operands):
            size = matching.sizes(operand)
            if size and size.type.rank <= self.thorough and size.type.element is not ir.INDEX:
                sizes.append((index, size))
            # JAX passes dimensions first, after any tokens, and libStablehlo looks nowhere else.
            elif not self.thorough and (sizes or operand.type is not ir.TOKEN):
                break
        return tuple(sizes)

    def _begin(self, use: Use) -> None:
        uses, name = self._uses.setdefault(use.name, []), use.name
        if uses or name in self._kept:
            numbered = (f"{use.name}_{n}" for n in itertools.count(len(uses)))
            name = next(candidate for candidate in numbered if candidate not in self._symbols)
            self._symbols.add(name)
        uses.append(use)
        self._names[use], self._open[use] = name, None
        self._open_names[use.name] += 1

    def _finish(self, use: Use, depth: int) -> None:
        function, refiner, sizes = self.functions[use.name], Refiner(self, depth), dict(use.sizes)
        old, dropped = function.regions[0], use.dropped
        arguments = [ir.Argument(type, a.location) for type, a in zip(use.types, old.arguments)]
        with refiner.new_block() as ops:
            refiner.location = function.location
            values = [refiner.dense(sizes[i]) if i in sizes else a for i, a in enumerate(arguments)]
            returned: Sequence[ir.Value] = refiner.inline(old, values)
            end = old.ops[-1]
            if use in self._recursive:  # Its own calls of it have counted on the declared types.
                returned = refiner.as_declared(returned, end.form.operand_types, end.location)
            refiner.keep(ir.make_op(end.name, end.form.attributes, returned, (), (), end.location))
        body = ir.Region([a for i, a in enumerate(arguments) if i not in dropped], ops)
        signature = ir.FunctionType(body.argument_types, [value.type for value in returned])
        form = carrying.with_signature(function.form, signature, dropped)
        if (name := self._names[use]) != use.name:
            private = ir.StringAttr("private")
            form = form.updated({"sym_name": ir.StringAttr(name), "sym_visibility": private})
        self._done[use] = ir.Op(form, (), (body,), function.location)
        del self._open[use]
        self._open_names[use.name] -= 1
        self._ops += len(refiner.values)
        limits.VALUES.check(self._ops)

    def _needed_as_they_are(self) -> set[str]:
        """The functions that something other than the entry's calls can reach."""
        roots = [f for f in self.functions.values() if not call_graph.is_private(f)]
        roots = [function for function in roots if function is not self._entry]
        for form in self.module.forms():
            if form.name not in call_graph.CALLEE:
                named = call_graph.symbols(form.attributes)
                roots += [self.functions[name] for name in named if name in self.functions]
        return {f.form.string("sym_name") for f in call_graph.reachable(self.functions, roots)}

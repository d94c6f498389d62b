"""All that one program asks of a compiler. It is found once, and held against many releases."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from portable import ir, pallas, vhlo
from portable.ir.locations import describe
from portable.lazy import cached
from portable.targets import families, features
from portable.targets.families.family import Family
from portable.targets.features import Feature

if TYPE_CHECKING:
    from portable.pallas.embedding import Kernel


class Demands:
    def __init__(self, program: ir.Program) -> None:
        self.program = program
        self._features: dict[Family, dict[Feature, list[ir.Form]]] = {}
        self._live: dict[int, set[ir.Form]] = {}
        self._changed: dict[object, ir.Program] = {}

    @cached
    def lowering(self) -> vhlo.Lowering:
        """What it needs of StableHLO's version. The writer goes on from here."""
        return vhlo.Lowering(self.program)

    @cached
    def kernels(self) -> list[Kernel]:
        return pallas.find(self.program)

    @cached
    def calls(self) -> list[str]:
        """The targets of its custom calls."""
        targets = map(features.call_target, self.program.forms)
        return list(dict.fromkeys(target for target in targets if target is not None))

    @cached
    def implied_platforms(self) -> tuple[str, ...]:
        """A program without a wrapper is for the devices whose own calls it has, or the CPU."""
        found: set[str] = set()
        for call in self.calls:
            owners = families.platforms_of_call(Feature("call", call).key)
            if owners == {"cpu"} or "cpu" not in owners:
                found.update(sorted(owners)[:1] if owners == {"cuda", "rocm"} else owners)
        return tuple(sorted(found)) or ("cpu",)

    def features(self, family: Family) -> dict[Feature, list[ir.Form]]:
        """Return the features that the family's releases differ in, with the forms of each."""
        if family not in self._features:
            common = features.of_program(self.program, family.traits)
            self._features[family] = common | family.features(self.program)
        return self._features[family]

    def live(self, forms: Sequence[ir.Form], index: int | None) -> Sequence[ir.Form]:
        """Return those that run when the program gets this index of a platform, if it takes one."""
        if index is None:
            return forms
        if index not in self._live:
            from portable.models import branches

            self._live[index] = branches.live_forms(self.program.root, index)
        return [form for form in forms if form in self._live[index] or form.name == "func.func"]

    def after(self, change: Callable[[ir.Program], ir.Program]) -> ir.Program:
        """Return the changed program, which is made once for all the targets that need it."""
        if change not in self._changed:
            self._changed[change] = change(self.program)
        return self._changed[change]

    def uses(self, forms: Sequence[ir.Form]) -> tuple[str, int]:
        """Return where the first op of these forms is, and how many there are."""
        counts, firsts = self._tally
        first = self.program.location(min(firsts[form] for form in forms))
        return describe(first), sum(counts[form] for form in forms)

    @cached
    def _tally(self) -> tuple[Counter[ir.Form], dict[ir.Form, int]]:
        forms = list(map(self.program.forms.__getitem__, self.program.columns.op_forms))
        firsts = dict(zip(reversed(forms), reversed(range(len(forms)))))
        return Counter(forms), firsts


class Findings(dict[ir.Program, Demands]):
    """The demands of each program that a command has looked at, so that none is looked at twice."""

    def __missing__(self, program: ir.Program) -> Demands:
        self[program] = demands = Demands(program)
        return demands

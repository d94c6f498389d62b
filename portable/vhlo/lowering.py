"""From today's ops to the versioned ops of a target, once for each form."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from portable import ir, opset
from portable.errors import Lines, warn
from portable.ir.columns import listed_once
from portable.ir.dense import missing_values
from portable.ir.locations import describe
from portable.opset.functions import function_type
from portable.versions import CURRENT, MINIMUM, OTHER_DIALECTS, Version
from portable.vhlo import history, op_attributes, refusals, steps
from portable.vhlo.defaults import Attributes
from portable.vhlo.forms import Fields, Versioned
from portable.vhlo.needs import Need, Needs
from portable.vhlo.refusals import Requirement
from portable.vhlo.values import Lowered

_NEWEST = {op: lineage[-1] for op, lineage in history.LINEAGES.items()}
_NEWEST["func.return"] = _NEWEST["stablehlo.return"]


class _Head:
    """An op's name and attributes, which many forms share, at the op's newest version."""

    __slots__ = ("attributes", "has_rules", "needs", "newest")

    def __init__(
        self, newest: history.OpVersion | None, attributes: Attributes, needs: list[Need]
    ) -> None:
        self.newest = newest
        """It is None for the ops that are written as they are."""
        self.attributes = attributes
        self.needs = needs
        self.has_rules = newest is not None and steps.depends_on_signature(newest.op)

    def at(self, target: Version) -> tuple[str, ir.DictAttr]:
        assert self.newest
        version, attributes = steps.step(self.newest, self.attributes, target)
        return version.name, ir.DictAttr(attributes)


class Lowering:
    """All that a program needs, and what it takes to lower it."""

    def __init__(self, tables: ir.Tables) -> None:
        self.tables = tables
        self._converted, self._unconverted = Needs(converted=True), Needs(converted=False)
        self._lowered = Lowered()
        self._heads: list[_Head] = []
        found = self._tally(
            [*self._of_ops(), *self._of_arguments(), *self._of_locations(), *self._of_returns()]
        )
        self.requirements = [r for r in found if r.kind not in ("changed", "elided")]
        self.elided = [r for r in found if r.kind == "elided"]
        self.changes = [r for r in found if r.kind == "changed"]

    def _of_ops(self) -> list[tuple[Need, int, ir.Location]]:
        columns = self.tables.columns
        known: dict[tuple[str, ir.DictAttr], _Head] = {}
        needy: dict[int, list[Need]] = {}
        for index, form in enumerate(self.tables.forms):
            key = form.name, form.attributes
            head = known.get(key)
            if head is None:
                head = known[key] = self._head(form)
            self._heads.append(head)
            needs = head.needs
            if head.has_rules:
                needs = needs + steps.signature_needs(form.name, form, head.attributes)
            needs_of = self._converted if head.newest else self._unconverted
            for type in form.result_types + form.operand_types:
                if needs_of[type]:
                    needs = [*needs, *needs_of[type]]
            if needs:
                needy[index] = needs
        if not needy:
            return []
        counts = Counter(columns.op_forms)
        first = dict(zip(reversed(columns.op_forms), reversed(range(len(columns.op_forms)))))
        return [
            (need, count, self.tables.location(first[index]))
            for index, count in counts.items()
            for need in dict.fromkeys(needy.get(index, ()))
        ]

    def _of_arguments(self) -> Iterable[tuple[Need, int, ir.Location]]:
        columns = self.tables.columns
        # An argument's type is its parent's business, so be lenient where that may be foreign.
        foreign = any(
            form.region_count and not head.newest and form.name != "builtin.module"
            for form, head in zip(self.tables.forms, self._heads)
        )
        needs_of = self._unconverted if foreign else self._converted
        if any(map(needs_of.__getitem__, set(columns.argument_types))):
            for type, place in zip(columns.argument_types, columns.argument_locations):
                for need in needs_of[type]:
                    yield need, 1, columns.locations[place]

    def _of_locations(self) -> Iterable[tuple[Need, int, ir.Location]]:
        locations = self.tables.columns.locations
        for location in [place for place in locations if type(place) is ir.FusedLoc]:
            if location.metadata is not None:
                for need in self._unconverted[location.metadata]:
                    yield _placed(need, "a location's metadata"), 1, location

    def _of_returns(self) -> Iterable[tuple[Need, int, ir.Location]]:
        """A stablehlo.return that ends a function is read back as the stricter func.return."""
        tables = self.tables
        for owner, last, _, _ in tables.regions:
            if last != ir.NO_OP and (function := tables.form(owner)).name == "func.func":
                end = tables.form(last)
                if (
                    end.name == "stablehlo.return"
                    and end.operand_types != function_type(function).results
                ):
                    name = "stablehlo.return with other types than its function's results"
                    yield Need("unrepresentable", name, None), 1, tables.location(last)

    @staticmethod
    def _tally(found: Iterable[tuple[Need, int, ir.Location]]) -> list[Requirement]:
        counts: Counter[Need] = Counter()
        first: dict[Need, ir.Location] = {}
        for need, count, location in found:
            counts[need] += count
            first.setdefault(need, location)
        in_order = sorted(counts, key=lambda need: need.version or MINIMUM)
        return [Requirement(*need[:3], counts[need], describe(first[need])) for need in in_order]

    def _head(self, form: ir.Form) -> _Head:
        op, given = form.name, form.attributes.entries
        newest = _NEWEST.get(op)
        if newest is None:
            needs = [_placed(need, op) for need in self._unconverted[form.attributes]]
            if form.dialect in ("stablehlo", "func"):
                needs.append(Need("unrepresentable", op, None))
            elif op != "builtin.module":
                needs = [need for need in needs if need.kind != "dialect"]
                needs.append(Need("dialect", op, OTHER_DIALECTS))
            return _Head(None, given, needs)

        attributes = op_attributes.lower(newest, given, self._lowered)
        needs = self._of_given(form, newest)
        if missing := newest.attributes.keys() - attributes.keys():
            needs.append(Need("unrepresentable", f"{op} without {min(missing)}", None))
        else:
            needs += steps.attribute_needs(newest, attributes)
        return _Head(newest, attributes, needs)

    def _of_given(self, form: ir.Form, newest: history.OpVersion) -> list[Need]:
        op, spread = form.name, op_attributes.structs(newest.op)
        needs = []
        for name, value in form.attributes.entries.items():
            declared = newest.attributes.get(name)
            if name in spread:
                found = [need for field in value.children() for need in self._converted[field]]
            elif spread and op_attributes.todays_name(op, name) != name:
                found = [Need("unrepresentable", "an attribute with a reserved name", None)]
            elif declared and declared.kind:
                continue
            else:
                found = list(self._converted[value])
            for need in found:
                # The attribute's own version covers its parts, and at its default it is dropped.
                is_covered = declared and need.version and need.version <= declared.since
                if not (is_covered and need.kind == "attribute"):
                    needs.append(_placed(need.under(name), op))
        return needs

    def to(self, target: Version, for_text: bool = False) -> Versioned:
        """Lower the program to be written. `target` must meet the requirements."""
        opset.verify_shardy(self.tables)
        if self.elided and not for_text:
            raise missing_values(self.elided[0].name, self.elided[0].where)
        if self.changes:
            lines = ["the versioned op set holds these values only in another form:", *self.changes]
            warn(Lines(map(str, lines), "  "))
        return self.quietly_to(target)

    def quietly_to(self, target: Version) -> Versioned:
        """Lower the program for those who do not write it."""
        stepped: dict[_Head, tuple[str, ir.DictAttr]] = {}
        forms: list[Fields] = []
        for form, head in zip(self.tables.forms, self._heads):
            if head not in stepped:
                stepped[head] = head.at(target) if head.newest else (form.name, form.attributes)
            name, given = stepped[head]
            forms.append((name, given, form.operand_types, form.result_types, form.region_count))
        return Versioned(*listed_once(forms, self.tables.columns))


def _placed(need: Need, owner: str) -> Need:
    """A version says enough about a type. Anything else is named with the keys that lead to it."""
    if need.kind in ("type", "attribute"):
        return need._replace(path=())
    path = ".".join(filter(None, need.path))
    place = f"{path} of {owner}" if path else owner
    name = f"{place}: {need.name}" if need.kind == "changed" else f"{need.name} in {place}"
    return Need(need.kind, name, need.version)


def lower(
    tables: ir.Tables,
    target: Version | None,
    allow_other_dialects: bool,
    *,
    for_text: bool = False,
) -> tuple[Versioned, Version]:
    """Give the program in versioned forms, and its target, by default the lowest that works."""
    lowering = Lowering(tables)
    refusals.check(lowering.requirements, target, allow_other_dialects)
    target = target or refusals.lowest(lowering.requirements)
    return lowering.to(target, for_text), target


def lower_quietly(tables: ir.Tables) -> Versioned:
    """Give the program at the current version, for those who do not write it."""
    lowering = Lowering(tables)
    refusals.check(lowering.requirements, None, allow_other_dialects=True)
    return lowering.quietly_to(CURRENT)

"""What one program has and the other lacks: ops, grouped into changes, and fixed values."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import NamedTuple, TypeVar

from portable import ir
from portable.interpreter.registry import op_names
from portable.reports.diff.outline import Outline, Use, element_of, is_return

T = TypeVar("T")

# No conversion replaces these, on plain numbers, by ops that guard against special cases.
_PLAIN = op_names(
    "abs add broadcast_in_dim clamp compare concatenate convert divide dot_general exponential "
    "log logistic maximum minimum multiply negate power reduce reshape rsqrt select slice sqrt "
    "subtract tanh transpose func.call"
)


class Change(NamedTuple):
    """Connected ops that the other program lacks, and all other groups of the same ops."""

    ops: list[ir.Op]
    exits: list[Use]
    """Where their results reach the rest of the program."""


class Live(NamedTuple):
    """The ops of a program that its results may depend on, and that its inputs may change."""

    outline: Outline
    ops: list[ir.Op]

    @classmethod
    def of(cls, outline: Outline, entered: Collection[ir.Op]) -> Live:
        """`entered` has the terminators of the regions that were run."""
        pending = [
            function.regions[0].ops[-1]
            for function in set(outline.parents.values())
            if function.name == "func.func"
        ]
        live = set(pending)
        while pending:
            op = pending.pop()
            for source in _sources(op, outline, entered):
                if source not in live and source not in outline.fixed:
                    live.add(source)
                    pending.append(source)
        return cls(outline, [op for op in outline.parents if op in live])

    def fixed_uses(self) -> list[Use]:
        """Where a fixed value meets one that is not. The results themselves are compared anyway."""
        ending = self.outline.entry.regions[0].ops[-1]
        return [
            Use(op, position)
            for op in self.ops
            for position, value in enumerate(op.operands)
            if value in self.outline.fixed and op is not ending
        ]

    def setting(self, op: ir.Op) -> Hashable:
        """What an op does, and what the ops before it do."""
        kinds: list[int | None] = [self.outline.kinds[op]]
        for value in op.operands:
            source = ir.ops.producer(value)
            is_fixed = value in self.outline.fixed
            kinds.append(self.outline.kinds[source] if source and not is_fixed else None)
        return tuple(kinds)


def _sources(op: ir.Op, outline: Outline, entered: Collection[ir.Op]) -> Iterable[ir.Op]:
    values = list(op.operands)
    endings = [region.ops[-1] for region in op.regions if region.ops]
    if endings and endings[0] not in outline.parents:  # The regions are a part of the op.
        values += [value for region in op.regions for value in ir.ops.captured(region)]
        endings = []
    elif _is_settled(op, outline):
        endings = [ending for ending in endings if ending in entered] or endings
    return [*filter(None, map(ir.ops.producer, values)), *endings]


def _is_settled(op: ir.Op, outline: Outline) -> bool:
    """Whether no input decides which branch it takes, as when the platform does."""
    return op.name in ("stablehlo.case", "stablehlo.if") and op.operands[0] in outline.fixed


def surplus(
    ours: Collection[T],
    theirs: Iterable[T],
    our_key: Callable[[T], Hashable],
    their_key: Callable[[T], Hashable],
) -> list[T]:
    """Those of ours whose key is more frequent among ours than among theirs."""
    extra = Counter(map(our_key, ours)) - Counter(map(their_key, theirs))
    return [item for item in ours if our_key(item) in extra]


class Changes:
    """What sets our program apart from theirs."""

    def __init__(self, ours: Live, theirs: Live) -> None:
        self._live, self._outline = ours, ours.outline
        origins = ours.outline.origins.__getitem__, theirs.outline.origins.__getitem__
        kinds = ours.outline.kinds.__getitem__, theirs.outline.kinds.__getitem__
        # These are the ops that differ, and all that follow them.
        apart = surplus(ours.ops, theirs.ops, *origins)
        added = set(surplus(ours.ops, theirs.ops, *kinds))
        added &= set(surplus(ours.ops, theirs.ops, ours.setting, theirs.setting))
        self.added = [op for op in apart if op in added and not _is_settled(op, ours.outline)]
        """The ops that are there more often than in theirs, and in other surroundings."""
        known = set(theirs.outline.origins.values())
        rewired = [op for op in apart if self._is_first_to_differ(op, known)]
        # Sizes that are computed otherwise show in the shapes, or else in a decision.
        self.groups = self._grouped(set(filter(ours.outline.is_of_inputs, [*self.added, *rewired])))
        theirs_do = set(map(_operation, theirs.ops))
        self.is_lowered = any(
            _may_be_lowered(op) and _operation(op) not in theirs_do for op in self.added
        )
        """Whether theirs has done away with an operation, such as a library call."""

    def _is_first_to_differ(self, op: ir.Op, known: Collection[int]) -> bool:
        """Whether theirs has all its operands too. Fixed ones are judged apart, by their values."""
        outline = self._outline
        computed = [value for value in op.operands if not isinstance(value, ir.Argument)]
        return all(outline.origins[v] in known for v in computed if outline.is_of_inputs(v))

    def _grouped(self, changed: set[ir.Op]) -> list[Change]:
        leaders = self._leaders(changed)
        names: dict[ir.Op, set[str]] = defaultdict(set)
        for op, leader in leaders.items():
            names[leader].add(name_of(op))
        # A rewrite that was made in many places is one change.
        keys = {leader: frozenset(found) for leader, found in names.items()}
        groups = {key: Change([], []) for key in keys.values()}
        for op in self._live.ops:
            if op in changed:
                groups[keys[leaders[op]]].ops.append(op)
            for position, value in enumerate(op.operands):
                source = ir.ops.producer(value)
                if source in changed and op not in changed:
                    groups[keys[leaders[source]]].exits.append(Use(op, position))
                elif op in changed and is_return(op):
                    groups[keys[leaders[op]]].exits.append(Use(op, position))
        return [change for change in groups.values() if any(map(_holds_numbers, change.exits))]

    def _leaders(self, changed: set[ir.Op]) -> dict[ir.Op, ir.Op]:
        """For each changed op, the first of those that it is connected to."""
        added = changed.intersection(self.added)
        neighbours: dict[ir.Op, list[ir.Op]] = {op: [] for op in self._live.ops if op in changed}
        for op in neighbours:
            near = [source for source in map(ir.ops.producer, op.operands) if source in changed]
            if self._outline.parents[op] in added:
                near.append(self._outline.parents[op])
            for other in filter(None, near):
                neighbours[op].append(other)
                neighbours[other].append(op)
        leaders: dict[ir.Op, ir.Op] = {}
        for leader in neighbours:
            pending = [leader]
            while pending:
                op = pending.pop()
                if op not in leaders:
                    leaders[op] = leader
                    pending += neighbours[op]
        return leaders


def _holds_numbers(use: Use) -> bool:
    type = use.value.type
    is_empty = isinstance(type, ir.TensorType) and 0 in type.shape
    return type is not ir.TOKEN and not is_empty


def name_of(op: ir.Op) -> str:
    target = op.form.string("call_target_name", "") if op.name == "stablehlo.custom_call" else ""
    return f"@{target}" if target else op.name


def _operation(op: ir.Op) -> Hashable:
    return name_of(op), *map(element_of, op.form.operand_types[:1])


def _may_be_lowered(op: ir.Op) -> bool:
    elements = map(element_of, op.form.operand_types + op.form.result_types)
    is_plain = not any(isinstance(type, ir.ComplexType | ir.QuantizedType) for type in elements)
    return not (is_plain and op.name in _PLAIN) and not is_return(op)


def edits(ours: Live, theirs: Live) -> list[tuple[Use, Use]]:
    """The places where both have the same op, but give it fixed values of different origins."""
    shared = set(ours.outline.origins.values()) & set(theirs.outline.origins.values())
    sites: dict[Hashable, tuple[list[Use], list[Use]]] = defaultdict(lambda: ([], []))
    for side, live in enumerate((ours, theirs)):
        for use in live.fixed_uses():
            # After a change, no op has an origin that both know, and its neighbours must do.
            origin = live.outline.origins[use.op]
            site = origin if origin in shared else live.setting(use.op)
            sites[site, use.position][side].append(use)
    found: list[tuple[Use, Use]] = []
    for old, new in sites.values():
        if len(old) == len(new):
            found += zip(
                _unmatched(old, ours.outline, new, theirs.outline),
                _unmatched(new, theirs.outline, old, ours.outline),
            )
    return found


def _unmatched(ours: list[Use], outline: Outline, theirs: list[Use], other: Outline) -> list[Use]:
    left = Counter(other.origins[use.value] for use in theirs)
    found = []
    for use in ours:
        origin = outline.origins[use.value]
        left[origin] -= 1
        if left[origin] < 0:
            found.append(use)
    return found

"""`diff --run`: two models' results on the same inputs, on each platform, gradients too."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from portable import ir, models
from portable.api import calling, running
from portable.api.calling import Way
from portable.errors import PortableError
from portable.ir.arrays import Array, element_of
from portable.models import Model, identity
from portable.opset.functions import function_type
from portable.reports.diff import sizes

# Made-up inputs can keep a loop from ever ending.
_MOST_STEPS = 1 << 21
_MOST_PLATFORMS = 8
_GLOBAL, _INDEX = "jax.global_constant", ir.StringAttr("_platform_index")

Inputs = Sequence[Any] | Mapping[str, Any] | None
Verdict = tuple[bool, str]


def compare(a: Model, b: Model, same: bool, seed: int, inputs: Inputs) -> tuple[bool, list[str]]:
    """Whether all results agree, and a line for each. `same` is whether the models are."""
    is_named = isinstance(inputs, Mapping) and all(isinstance(name, str) for name in inputs)
    if not (is_named or isinstance(inputs, list | tuple | None)):
        reason = "the inputs are a list of arrays, or a dictionary of them by name"
        raise PortableError("bad-arguments", reason)
    verdicts = list(_Comparison(a, b, same, seed).verdicts(inputs))
    return all(agrees for agrees, _ in verdicts), [line for _, line in verdicts]


class _Comparison:
    def __init__(self, a: Model, b: Model, same: bool, seed: int) -> None:
        # A model that meets its own bare main program lends it the wrapper.
        if models.signature_of(a.program) is models.signature_of(b.program):
            a, b = _lent(a, b), _lent(b, a)
        self.a, self.b, self.same, self.seed = a, b, same, seed
        self.earlier: Sequence[Any] = ()
        """The last program's inputs and outputs."""

    def verdicts(self, inputs: Inputs) -> Iterator[Verdict]:
        a, b = self.a, self.b
        yield from self._program(0, inputs)
        if a.wrapper is b.wrapper or a.wrapper.format != b.wrapper.format:
            return
        if a.names != b.names:
            yield False, f"the programs are {', '.join(a.names)} and {', '.join(b.names)}"
            return
        for member in range(1, len(a.members)):
            yield from (
                (ok, f"{a.names[member]}: {line}") for ok, line in self._program(member, None)
            )

    def _program(self, member: int, inputs: Inputs) -> Iterator[Verdict]:
        ours, theirs = (calling.ways_of(model, None, member) for model in (self.a, self.b))
        values: Sequence[Any] | None = None
        pair = ours[-1], theirs[-1]
        if inputs is not None:
            choose: Any = calling.by_name if isinstance(inputs, Mapping) else calling.by_position
            way, values = choose(ours, inputs)
            pair = way, (theirs[-1] if way is ours[-1] else theirs[0])
        if reason := _mismatch(*pair, values):
            yield False, reason
            return
        yield from self._beyond(*pair)
        values = self._made_up(*pair) if values is None else values
        listed = [way.model.wrapper.calls[member].platforms for way in pair]
        if all(listed) and set(listed[0]) != set(listed[1]):
            yield False, f"the platforms are {' and '.join(', '.join(names) for names in listed)}"
        for number, (prefix, platform, given) in enumerate(_runs(*pair, values, inputs is None)):
            try:
                first, second = (_run(way, given, platform) for way in pair)
            except PortableError as error:
                if error.code not in ("cannot-run", "limit") or not (member or number):
                    raise
                yield self.same, f"{prefix}it cannot be run: {error.reason}"
                continue
            self.earlier = [*values, *first]
            if len(first) != len(second):
                yield False, f"{prefix}there are {len(first)} and {len(second)} results"
            for index, (agrees, line) in enumerate(map(_compare, first, second)):
                yield agrees, f"{prefix}result {index}: {line}"

    def _beyond(self, a: Way, b: Way) -> Iterator[Verdict]:
        """Where only a part of each model is run, the rest must be equal."""
        first, second = a.model.wrapper, b.model.wrapper
        if first is second or first.format != second.format or (a.interface and b.interface):
            return
        parts = [(wrapper.facts(), identity.file_digests(wrapper)) for wrapper in (first, second)]
        if parts[0] != parts[1]:
            yield False, "only the programs are run, and what lies around them differs"

    def _made_up(self, a: Way, b: Way) -> Sequence[Any]:
        types: sizes.Types = [x or y for x, y in zip(a.types, b.types)]
        is_vjp = a.model.wrapper.calls[a.member].is_gradient and len(self.earlier) == len(types)
        if not is_vjp:
            return calling.made_up(a, sizes.static_types((a, b), types), self.seed)
        # It takes its function's inputs again, and something of the shape of each output.
        shaped = [
            ir.TensorType(np.shape(old), type.element)
            if isinstance(type, ir.TensorType) and not type.is_static and old is not None
            else type
            for type, old in zip(types, self.earlier)
        ]
        drawn = calling.made_up(a, sizes.static_types((a, b), shaped), self.seed + a.member)
        again = len(a.interface.outputs) if a.interface else 0
        kept = [*self.earlier[:again], *drawn[again:]]
        return kept if a.takes(kept) else drawn


def _runs(
    a: Way, b: Way, values: Sequence[Any], are_made_up: bool
) -> list[tuple[str, str, Sequence[Any]]]:
    """For each platform of both, the CPU first: a label, its name, and the values to run on."""
    first, second = (way.model.wrapper.calls[way.member].platforms for way in (a, b))
    shared = [name for name in first or second if name in (second or first)] or ["cpu"]
    shared.sort(key=lambda name: name != "cpu")
    if a.interface:
        return [(f"on {name}, " * (len(shared) > 1), name, values) for name in shared]
    attributes = a.function.form.get("arg_attrs", ir.ArrayAttr)
    leading = attributes.items[0] if attributes and attributes.items else None
    if (
        not are_made_up
        or not isinstance(leading, ir.DictAttr)
        or leading.get(_GLOBAL) is not _INDEX
    ):
        return [("", "cpu", values)]
    # Only its wrapper knows a program's platforms, but each takes a branch of some `case`.
    forms = [form for way in (a, b) for form in way.model.members[way.member].program.forms]
    count = max((f.region_count for f in forms if f.name == "stablehlo.case"), default=1)
    indices = range(len(first) or min(count, _MOST_PLATFORMS))
    return [
        (f"on platform {n}, ", "cpu", [np.full_like(values[0], n), *values[1:]]) for n in indices
    ]


def _lent(model: Model, other: Model) -> Model:
    return model._replace(wrapper=other.wrapper) if model.wrapper is models.BARE else model


def _mismatch(a: Way, b: Way, values: Sequence[Any] | None) -> str:
    """Why the two cannot stand in for each other, if that is plain without running them."""
    structures = [way.interface.structure for way in (a, b) if way.interface]
    if len(set(structures)) > 1 and a.model.wrapper.format == b.model.wrapper.format:
        return f"the interfaces differ: {' and '.join(map(str, structures))}"
    if values is not None:
        fit = b.takes(values) or not a.takes(values)  # Running the first then gives the reason.
    else:
        pairs = zip(a.types, b.types)
        fit = len(a.types) == len(b.types) and all(x is y or None in (x, y) for x, y in pairs)
    first, second = (function_type(way.function.form) for way in (a, b))
    return "" if fit else f"the signatures differ: {first} and {second}"


def _run(way: Way, values: Sequence[Any], platform: str) -> list[Array]:
    try:
        return running.call(way, values, platform, max_steps=_MOST_STEPS)
    except PortableError as error:
        if error.code == "limit":
            error.hint = "Compare the outputs of `portable run`, on inputs of your own."
        raise


def _compare(a: Array, b: Array) -> tuple[bool, str]:
    if a.shape != b.shape:
        return False, f"the shapes are {a.shape} and {b.shape}"
    if a.dtype != b.dtype:
        return False, f"the signatures differ: the types are {a.dtype} and {b.dtype}"
    if a.tobytes() == b.tobytes():
        return True, "identical"
    element = element_of(a.real.dtype)
    if not isinstance(element, ir.FloatType):
        unequal = a != b
    else:
        # Rounding may cost the last third of the digits, relative to the largest element.
        tolerance = 2 ** (-element.format.mantissa_bits * 2 / 3)
        a, b = (x.astype(np.complex128 if x.dtype.kind == "c" else np.float64) for x in (a, b))
        scale = np.abs(a[np.isfinite(a)]).max(initial=0)
        unequal = ~np.isclose(a, b, rtol=0, atol=tolerance * scale, equal_nan=True)
        if not unequal.any():
            finite = np.isfinite(a)
            return (
                True,
                f"equal but for rounding, {np.abs(a[finite] - b[finite]).max(initial=0):.2g}",
            )
    index = tuple(map(int, np.argwhere(unequal)[0]))
    count = f"{int(unequal.sum()):,} of {a.size:,} elements differ"
    return False, f"{count}, first at {list(index)}: {a[index]} and {b[index]}"

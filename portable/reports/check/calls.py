"""One call of a model on a real runtime, and whether its results are right."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from portable import ir
from portable.api import calling, made_up, running
from portable.api.calling import Way
from portable.api.matching import Parameter
from portable.errors import PortableError
from portable.interpreter import comparison
from portable.interpreter.arguments import as_array
from portable.ir.arrays import Array, dtype_of
from portable.models import Feed, Interface, Leaf, Model, dtypes
from portable.opset.library_calls import LIBRARY_CALLS
from portable.reports.diff import rounding
from portable.targets.features import call_target

Inputs: TypeAlias = Sequence[Any] | Mapping[Any, Any] | None

_MOST_STEPS = 300_000
"""The interpreter gives up after so many ops, since a model may never end."""
_ON_DEVICES = 2e-2
"""A GPU or a TPU multiplies float32 matrices with fewer bits."""
_FREE_OPS = ("stablehlo.rng", "stablehlo.rng_bit_generator")
_FREE_ROUTINES = ("syevd", "gesdd", "gesvd", "geev", "gees")


class Call:
    """One way to call a model, with inputs and, if it can run them, the interpreter's results."""

    def __init__(
        self, model: Model, member: int, interface: Interface, given: Inputs, platform: str
    ) -> None:
        self.interface, self._platform = interface, platform
        self._way, self._is_whole = _way(model, member, interface)
        self._expected: list[Array] | None = None
        self._why_not = "its framework's own ops are a part of it"
        values = None if given is None else calling.choose([self._way], given)[1]
        if self._is_whole:
            try:
                values, self._expected = self._interpreted(values)
            except PortableError as error:
                self._why_not = " ".join(error.reason.split())
        self._values = made_up.MadeUp([self._way], 0).inputs(0) if values is None else values
        self.inputs = list(map(_array, self._values, self._way.types, interface.inputs))

    def _interpreted(self, values: Sequence[Any] | None) -> tuple[Sequence[Any], list[Array]]:
        if values is None:
            return made_up.finite_run(self._way, 0, self._own_platform, max_steps=_MOST_STEPS)
        return values, self._again(values)

    @property
    def _own_platform(self) -> str:
        own = self._way.platforms
        return self._platform if self._platform in own or not own else own[0]

    def _again(self, values: Sequence[Any], **options: Any) -> list[Array]:
        return running.call(self._way, values, self._own_platform, max_steps=_MOST_STEPS, **options)

    def result_types(self) -> list[tuple[Any, Sequence[int | None]]]:
        """Return what a runtime that is given a bare program has to be told."""
        if self._expected is not None:
            return [(array.dtype, array.shape) for array in self._expected]
        types = [leaf.type for leaf in self.interface.outputs if leaf.type]
        return [
            (dtype_of(type.element), [None if n == ir.DYNAMIC else n for n in type.shape])
            for type in types
        ]

    def judge(self, results: list[Array]) -> tuple[bool, str]:
        """Return whether the results pass, and what there is to say if they do not simply agree."""
        expected = self._expected
        if expected is None:
            return True, f"its results were not compared with the interpreter's: {self._why_not}"
        tolerance = comparison.ACROSS_RUNTIMES if self._platform == "cpu" else _ON_DEVICES
        verdict = comparison.compare_all(results, expected, tolerance)
        if verdict or len(results) != len(expected):
            return verdict.agrees, "" if verdict else verdict.text
        real = rounding.Run(results, lambda tap: results)
        ours = rounding.Run(expected, lambda tap: self._again(self._values, tap=tap))
        outcome = max(outcome for outcome, _ in rounding.judge(real, ours))
        if outcome == rounding.Outcome.AGREE:
            return True, ""
        if outcome == rounding.Outcome.UNSTABLE:
            return True, "its results differ from the interpreter's, as rounding alone can do here"
        if any(map(_has_free_results, self._way.program.forms)):
            cause = "random numbers and the signs and order of eigenvectors may"
            return True, f"its results differ from the interpreter's, as {cause}"
        return False, verdict.text


def _way(model: Model, member: int, interface: Interface) -> tuple[Way, bool]:
    """Return the caller's way, and whether the interpreter can go it."""
    way = calling.ways_of(model, member=member)[0]
    if not model.wrapper.format or (way.interface and _routes(way.interface) == _routes(interface)):
        return way, True
    parameters = [Parameter([leaf.name], leaf.type, leaf.shape or ()) for leaf in interface.inputs]
    unknown = [Feed("token")] * len(way.feeds)
    return Way(model, member, way.function, parameters, unknown, interface), False


def _routes(interface: Interface) -> object:
    """Two signatures of one program are the same if they feed it and read it alike."""
    names = [leaf.name for leaf in (*interface.inputs, *interface.outputs)]
    return names, interface.feeds, list(interface.results)


def _array(value: Any, type: ir.Type | None, leaf: Leaf) -> Array:
    if type is not None:
        return np.asarray(as_array(value, type))
    with suppress(TypeError, ValueError):
        if value is not None:
            return np.asarray(value, "u4") if dtypes.named(leaf.dtype).is_key else np.asarray(value)
    if dtypes.named(leaf.dtype).is_key and leaf.is_static:  # The program does not use it.
        words = 2 if leaf.dtype == "key<fry>" else 4
        return np.zeros([*map(int, filter(None, leaf.shape or ())), words], "u4")
    reason = f"no input can be made up for {leaf}"
    raise PortableError("bad-arguments", reason, hint="Give --inputs (inputs=).")


def _has_free_results(form: ir.Form) -> bool:
    """Whether more than one result of an op is right."""
    call = LIBRARY_CALLS.get(call_target(form) or "")
    return form.name in _FREE_OPS or (call is not None and call.routine in _FREE_ROUTINES)

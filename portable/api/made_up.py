"""Made-up inputs that tell models apart, for `run --seed`, `diff --run` and `check --run`.

No one distribution suits every model: a logarithm needs positive numbers, a deep network small ones
and a factorization a regular matrix. So inputs come in several styles, which callers try in turn.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from portable import ir
from portable.api import running
from portable.api.calling import DEFAULT_PLATFORM, Way
from portable.api.input_indices import table_sizes
from portable.api.input_sizes import Sizes, Types
from portable.errors import PortableError
from portable.interpreter.budget import Budget
from portable.interpreter.numerics import convert, kind, widen
from portable.interpreter.plan import check_type
from portable.interpreter.values import as_tensor
from portable.ir.arrays import Array, dtype_of

Shape: TypeAlias = tuple[int, ...]
Generator: TypeAlias = np.random.Generator

# A scalar may count the turns of a loop, so it stays below this unless it is an index.
_SCALARS = 8
# A notable number is used for a dynamic size only while the product of all stays below this.
_MOST_ELEMENTS = 1 << 16
_MASK = range(2)
# A notable float is tried at these multiples.
_AROUND = 1.5, 1, -1.5, 0.75, 4


def _normal(scale: float) -> Callable[[Generator, Shape], Array]:
    return lambda generator, shape: scale * generator.standard_normal(shape)


def _uniform(low: float, high: float) -> Callable[[Generator, Shape], Array]:
    return lambda generator, shape: generator.uniform(low, high, shape)


def _positive(generator: Generator, shape: Shape) -> Array:
    """Numbers between 0 and 1. A square matrix has a dominant diagonal, and so is regular."""
    drawn = generator.uniform(0.05, 0.95, shape)
    if len(shape) < 2 or shape[-1] != shape[-2] or shape[-1] < 2:
        return drawn
    return (drawn / shape[-1] + np.eye(shape[-1])) / 2


def _large(generator: Generator, shape: Shape) -> Array:
    return 10 ** generator.uniform(1, 4, shape)


def _of_any_size(generator: Generator, shape: Shape) -> Array:
    signed: Array = generator.choice([-1, 1], shape) * 10 ** generator.uniform(-4, 6, shape)
    return signed


class Style(NamedTuple):
    """How one set of inputs is drawn."""

    name: str
    floats: Callable[[Generator, Shape], Array]
    integers: range
    """The values of integers that index no table."""
    size: int
    """Dynamic sizes are near this."""
    spans_tables: bool = True
    has_notables: bool = False
    """Whether it has the numbers that a caller finds notable. A mask never has."""


STYLES = (
    Style("standard normal", _normal(1), range(8), 2),
    Style("small", _normal(0.05), _MASK, 9),
    Style("positive", _positive, range(1, 8), 5),
    Style("notable", _normal(1), _MASK, 3, has_notables=True),
    Style("wide", _normal(10), range(-8, 9), 17),
    Style("notable", _positive, range(8), 2, has_notables=True),
    Style("small positive", _uniform(0.001, 0.1), _MASK, 4, spans_tables=False),
    Style("negative", _uniform(-3, -0.1), range(-8, 0), 1, spans_tables=False),
    Style("large", _large, range(100), 6),
    Style("greater than 1", _uniform(1, 3), range(1, 2), 33, spans_tables=False),
    Style("tiny to huge", _of_any_size, range(-1000, 1000), 7),
)


class MadeUp:
    """Makes inputs for ways that have the same parameters, of these types or else the first's."""

    def __init__(
        self,
        ways: Sequence[Way],
        seed: int,
        types: Types | None = None,
        max_memory: int | None = None,
    ) -> None:
        if not isinstance(seed, int) or seed < 0:
            raise PortableError("bad-option", f"a seed is a whole number from 0 up, not {seed!r}")
        self._seed, self._max_memory = seed, max_memory
        self._sizes = Sizes(ways, ways[0].types if types is None else types)
        self._rows: dict[int, int] = {}
        """For each parameter that is an index, the rows of its largest table."""
        for way in ways:
            if len(way.feeds) != len(way.function.regions[0].arguments):  # It takes tuples.
                continue
            for argument, rows in table_sizes(way.program.root, way.function).items():
                feed = way.feeds[argument]
                if feed.source == "input":
                    self._rows[int(feed.key)] = max(rows, self._rows.get(int(feed.key), 0))

    def inputs(self, number: int, notables: Sequence[float] = ()) -> list[Any]:
        """The inputs in the style of this number. `notables` are numbers worth coming near to."""
        style = STYLES[number]
        notables = notables if style.has_notables else ()
        types = self._sizes.near(self._size(style, notables))
        tensors = [_static(type) if type else None for type in types]
        self._reserve([tensor for tensor in tensors if tensor])
        inputs: list[Any] = []
        for position, tensor in enumerate(tensors):
            # A scalar takes its values in turn, so that the styles together take every branch.
            turn = number + int(np.random.default_rng([self._seed, position]).integers(_SCALARS))
            rows = self._rows.get(position, 0) if style.spans_tables else 0
            generator = np.random.default_rng([self._seed, position, number])
            drawing = _Drawing(generator, style, turn, rows, notables)
            inputs.append(drawing.array(tensor) if tensor else None)
        return inputs

    def _size(self, style: Style, notables: Sequence[float]) -> int:
        most = _MOST_ELEMENTS ** (1 / max(self._sizes.unknown_count, 2))
        return max([style.size, *(int(notable) + 1 for notable in notables if notable <= most)])

    def _reserve(self, tensors: Sequence[ir.TensorType]) -> None:
        held = sum(tensor.size * dtype_of(tensor.element).itemsize for tensor in tensors)
        Budget(max_memory=self._max_memory).reserve(held)
        # Each is drawn as doubles, and then converted.
        Budget().reserve(held + 24 * max((tensor.size for tensor in tensors), default=0))


def _static(type: ir.Type) -> ir.TensorType:
    check_type(type)
    tensor = as_tensor(type)
    if not isinstance(tensor, ir.TensorType) or not tensor.is_static:
        reason = f"inputs cannot be made up for a {type}, whose rank is unknown"
        raise PortableError("bad-arguments", reason, hint="Give --inputs (inputs=).")
    return tensor


class _Drawing(NamedTuple):
    """All that decides the values of one input."""

    generator: Generator
    style: Style
    turn: int
    rows: int
    notables: Sequence[float]

    def array(self, tensor: ir.TensorType) -> Array:
        element, shape = tensor.element, tensor.shape
        if isinstance(element, ir.FloatType):
            drawn = self._floats(shape)
            drawn = drawn if element.format.signed else np.abs(drawn)
        elif isinstance(element, ir.ComplexType):
            drawn = self._floats(shape) + 1j * self.style.floats(self.generator, shape)
        elif isinstance(element, ir.QuantizedType):
            drawn = self.generator.integers(element.min, element.max, shape, endpoint=True)
        elif element is ir.I1:
            drawn = self._booleans(shape)
        else:
            drawn = self._integers(shape)
            if isinstance(element, ir.IntegerType) and element.width < 64:
                drawn = np.clip(drawn, element.min, element.max)
        with np.errstate(all="ignore"):
            return np.asarray(convert(np.asarray(drawn), dtype_of(element)))

    def _floats(self, shape: Shape) -> Array:
        drawn = self.style.floats(self.generator, shape)
        return _mixed(drawn, [factor * n for factor in _AROUND for n in self.notables])

    def _booleans(self, shape: Shape) -> Array:
        """Most of a mask is on, and no row of it is all off."""
        if math.prod(shape) <= 1:
            return np.full(shape, self.turn % 2 == 0)
        drawn = self.generator.random(shape) < 0.7
        if self.style.spans_tables:
            _switch_on(drawn)
        return drawn

    def _integers(self, shape: Shape) -> Array:
        if math.prod(shape) <= 1 and not self.rows:
            return np.full(shape, self.turn % _SCALARS)
        span = range(self.rows) if self.rows else self.style.integers
        drawn = self.generator.integers(span.start, span.stop, shape)
        if span == _MASK and drawn.size > 1:
            _switch_on(drawn)
            return drawn
        whole = [int(n) for n in self.notables if 0 <= n < (self.rows or 1 << 31) and n == int(n)]
        return _mixed(drawn, [n + step for step in (0, 1) for n in whole])


def _switch_on(mask: Array) -> None:
    """Sets the first of each row, which is all that a causal mask's first position sees."""
    if mask.shape[-1] > 1:
        mask[..., 0] = 1
    else:
        mask.flat[0] = 1


def _mixed(drawn: Array, notables: Sequence[float]) -> Array:
    """Puts the notable numbers, in turn, at every other place."""
    if not notables:
        return drawn
    mixed = np.array(drawn)
    places = mixed.reshape(-1)[::2]
    places[:] = np.resize(notables, places.shape)
    return mixed


def finite_share(results: Sequence[Array]) -> float:
    """How much the worst result says, from 0 to 1. Beside finite elements, infinite ones count."""
    shares = [1.0]
    for result in results:
        if kind(result) in "fc" and result.size:
            values = widen(result)
            shares.append(1 - np.isnan(values).mean() if np.isfinite(values).any() else 0)
    return min(shares)


def finite_run(
    way: Way, seed: int, platform: str = DEFAULT_PLATFORM, **options: Any
) -> tuple[list[Any], list[Array]]:
    """Inputs on which the model gives no NaN, or else the fewest, and its results on them.

    `options` are those of `interpreter.run`.
    """
    made_up = MadeUp([way], seed, max_memory=options.get("max_memory"))
    inputs = made_up.inputs(0)
    results = running.call(way, inputs, platform, **options)
    for number in range(1, len(STYLES) if inputs else 0):
        if finite_share(results) == 1:
            break
        try:
            others = made_up.inputs(number)
            found = running.call(way, others, platform, **options)
        except PortableError:  # The first run went through, so only these inputs are at fault.
            continue
        if finite_share(found) > finite_share(results):
            inputs, results = others, found
    return inputs, results

"""Random numbers. ThreeFry and Philox (Salmon et al., 2011) give the bits that XLA's CPU gives."""

from __future__ import annotations

import math

import numpy as np

from portable.interpreter.machine import Call
from portable.interpreter.numerics import (
    bits,
    convert,
    integers,
    kind,
    to_double,
    traits,
    widen,
)
from portable.interpreter.refinement import static_form
from portable.interpreter.registry import kernel
from portable.interpreter.values import failure, type_of
from portable.ir.arrays import Array

Shape = tuple[int, ...]

_LOW = 0xFFFFFFFF
_ROTATIONS = ((13, 15, 26, 6), (17, 29, 16, 24))


def _words(x: Array) -> list[Array]:
    return [x.astype(np.uint32), (x >> 32).astype(np.uint32)]


def _joined(low: Array, high: Array) -> Array:
    joined: Array = low.astype(np.uint64) | high.astype(np.uint64) << 32
    return joined


def _rotated(word: Array, count: int) -> Array:
    return word << count | word >> 32 - count


def _counting(start: int, count: int) -> Array:
    return np.arange(count, dtype=np.uint64) + np.uint64(start)


def _threefry(key: int, counters: Array) -> tuple[Array, Array]:
    return threefry(*_words(np.array([key], np.uint64)), *_words(counters))


def threefry(key0: Array, key1: Array, x: Array, y: Array) -> tuple[Array, Array]:
    """This is ThreeFry-2x32 with 20 rounds."""
    keys = [key0, key1, key0 ^ key1 ^ np.uint32(0x1BD11BDA)]
    x, y = x + key0, y + key1
    for turn in range(1, 6):
        for rotation in _ROTATIONS[(turn - 1) % 2]:
            x = x + y
            y = _rotated(y, rotation) ^ x
        x, y = x + keys[turn % 3], y + keys[(turn + 1) % 3] + np.uint32(turn)
    return x, y


def _threefry_bits(state: list[int], shape: Shape, width: int) -> tuple[int, Array]:
    """How far the counter advances, and the bits."""
    key, counter = state[:2]
    if width == 64:
        count = math.prod(shape)
        return count, _joined(*_threefry(key, _counting(counter, count))).reshape(shape)
    # A counter gives two words, which are neighbours in the first even, or else largest, dimension.
    full = shape or (1,)
    axis = next((d for d, n in enumerate(full) if n % 2 == 0), full.index(max(full)))
    half = [(n + 1) // 2 if d == axis else n for d, n in enumerate(full)]
    words = _threefry(key, _counting(counter, math.prod(half)))
    paired = np.stack([word.reshape(half) for word in words], axis + 1)
    rounded = paired.reshape([2 * n if d == axis else n for d, n in enumerate(half)])
    return math.prod(half), rounded[*map(slice, full)].reshape(shape)


def _philox_bits(state: list[int], shape: Shape, width: int) -> tuple[int, Array]:
    """Philox-4x32 with 10 rounds. A state of two words uses the key as the counter's upper half."""
    key, size = state[0], math.prod(shape)
    count = -(-size // (2 if width == 64 else 4))
    low = _counting(state[1], count)
    high = (low < np.uint64(state[1])).astype(np.uint64) + np.uint64([*state, key][2])
    x, keys = _words(low) + _words(high), [key & _LOW, key >> 32]
    for _ in range(10):
        low0, high0 = _words(x[0].astype(np.uint64) * np.uint64(0xD2511F53))
        low1, high1 = _words(x[2].astype(np.uint64) * np.uint64(0xCD9E8D57))
        x = [high1 ^ x[1] ^ np.uint32(keys[0]), low1, high0 ^ x[3] ^ np.uint32(keys[1]), low0]
        keys = [keys[0] + 0x9E3779B9 & _LOW, keys[1] + 0xBB67AE85 & _LOW]
    columns = [_joined(*x[:2]), _joined(*x[2:])] if width == 64 else x
    return count, np.stack(columns, 1).reshape(-1)[:size].reshape(shape)


def _generate(call: Call, initial: Array, shape: Shape) -> list[Array]:
    """The state is a key of 64 bits, then a counter of 64 or, for Philox, 128."""
    is_threefry, dtype = call.form.enum("rng_algorithm") == "THREE_FRY", call.dtype(1)
    size = initial.nbytes
    if size not in (16, 24) or traits(initial.dtype).width < 8 or kind(initial) == "c":
        raise failure(f"the state must have 128 or 192 bits, which a {type_of(initial)} has not")
    call.reserve(shape, 32)
    little = f"<u{initial.itemsize}"
    state = np.frombuffer(bits(initial).astype(little).tobytes(), "<u8").tolist()
    generate = _threefry_bits if is_threefry else _philox_bits
    advance, drawn = generate(state, shape, traits(dtype).width)
    carry, state[1] = divmod(state[1] + advance, 2**64)
    if len(state) == 3 and not is_threefry:
        state[2] = (state[2] + carry) % 2**64
    final = np.array(state, "<u8").view(little).astype(little[1:]).view(initial.dtype)
    output = drawn.astype(f"u{dtype.itemsize}").view(dtype)
    return [final.reshape(initial.shape), bits(output).view(dtype)]


@kernel("rng_bit_generator", role="passes")
def rng_bit_generator(call: Call, state: Array) -> list[Array]:
    return _generate(call, state, call.form.result(1).shape)


@kernel("@stablehlo.dynamic_rng_bit_generator", role="passes")
def dynamic_rng_bit_generator(call: Call, state: Array, shape: Array) -> list[Array]:
    if min(sizes := integers(shape), default=0) < 0:
        raise failure(f"the shape {sizes} has a negative dimension")
    return _generate(call, state, tuple(sizes))


@kernel("rng", role="passes")
def rng(call: Call, a: Array, b: Array, sizes: Array) -> Array:
    """Each process has a generator of its own, seeded with its id, so runs repeat."""
    shape = static_form(call.form, shape=integers(sizes)).result().shape
    generator, dtype = call.process.random, call.dtype()
    call.reserve(shape, 8)
    low, high = to_double(a), to_double(b)
    if call.form.enum("rng_distribution") == "NORMAL":
        return convert(np.asarray(low + high * generator.standard_normal(shape)), dtype)
    if kind(a) != "f":
        (least,), (beyond,) = integers(a), integers(b)
        wide = np.uint64 if kind(a) == "u" else np.int64
        drawn = generator.integers(least, max(beyond, least + 1), shape, wide)
        return convert(np.asarray(drawn), dtype)
    share = generator.random(shape)
    uniform = convert(np.asarray(low * (1 - share) + high * share), dtype)
    return np.where(widen(uniform) < widen(b), uniform, a)  # Rounding may have reached `b`.

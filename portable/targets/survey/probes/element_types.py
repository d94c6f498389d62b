"""Probes of each element type, and of the products that have an algorithm."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from portable import vhlo
from portable.formats import text
from portable.interpreter.values import type_of
from portable.ir.arrays import dtype_of
from portable.targets.features import Feature
from portable.targets.survey.probe import Probe
from portable.targets.survey.probes.snippets import Snippet, together

_INTEGERS = ("i8", "i16", "i32", "i64", "ui8", "ui16", "ui32", "ui64")
_FLOATS = ("bf16", "f16", "f32")
_NARROW = re.compile(r"vhlo\.(f[468]E\w+|u?i[24])_v1")
_USES = {
    "add": "stablehlo.add %1, %1 : !E",
    "reverse": "stablehlo.reverse %1, dims = [0] : !E",
    "dot_general": "stablehlo.dot_general %1, %1, batching_dims = [0] x [0], "
    "contracting_dims = [] x [] : (!E, !E) -> !E",
}
# Older compilers take 4-bit integers in hardly any op but `convert`.
_MOVES = {
    "constant": "stablehlo.constant dense<[-8, 7, 0, 1]> : !E",
    "gather": '"stablehlo.gather"(%1, %j) {dimension_numbers = #stablehlo.gather<'
    "collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, "
    "slice_sizes = array<i64: 1>} : (!E, !I) -> !E",
    "multiply": "stablehlo.multiply %1, %1 : !E",
    "optimization_barrier": "stablehlo.optimization_barrier %1 : !E",
    "subtract": "stablehlo.subtract %1, %1 : !E",
    "transpose": """stablehlo.reshape %1 : (!E) -> tensor<2x2xi4>
        %turned = stablehlo.transpose %2, dims = [1, 0] : (tensor<2x2xi4>) -> tensor<2x2xi4>
        %flat = stablehlo.reshape %turned : (tensor<2x2xi4>) -> !E""",
}
_USED = {"i4": "4_bit_integers", "f8E4M3FN": "8_bit_floats", "f4E2M1FN": "4_bit_floats"}
# Each algorithm's precision and number of passes, by the trait that it is tried for.
_ALGORITHMS = {
    "algorithm": ("f32", 1),
    "algorithm_in_f16": ("f16", 1),
    "algorithm_in_bf16": ("bf16", 1),
    "algorithm_of_several_passes": ("bf16", 3),
    "algorithm_in_tf32": ("tf32", 1),
    "algorithm_in_f8": ("f8E5M2", 1),
}


def probes() -> Iterator[Probe]:
    yield from together("types", [_through(name, _USES["add"]) for name in (*_INTEGERS, *_FLOATS)])
    for name in ("complex<f16>", "complex<bf16>"):
        yield replace(_through(name).probe(), outputs=[np.array([1, 0, 1, 1], "f4")])
    for name in ("i64", "ui64", "f64", "complex<f32>", "complex<f64>"):
        yield _exact(name)
    for stored in vhlo.history.TYPES:
        if narrow := _NARROW.fullmatch(stored):
            yield _through(narrow[1]).probe()
    for name in ("i4", "ui4", "i2", "ui2", "f4E2M1FN", "f6E2M3FN", "f6E3M2FN"):
        yield from _passed(name)
    yield _small_matrix()
    for name, trait in _USED.items():
        for op, use in _USES.items():
            about = Feature("op", f"stablehlo.{op}", trait)
            yield _through(name, use)._replace(about=about).probe()
        mixed = _through(name, _USES["dot_general"].replace("-> !E", "-> !V"), "!V")
        yield mixed._replace(about=Feature("op", "stablehlo.dot_general", trait)).probe()
    moves = [
        _through("i4", use)._replace(about=Feature("op", f"stablehlo.{op}", _USED["i4"]))
        for op, use in _MOVES.items()
    ]
    yield from together("moves of 4 bits", moves)
    for trait, (precision, count) in _ALGORITHMS.items():
        yield _product(trait, precision, count).probe()


def _through(element: str, use: str = "", gives: str = "!E") -> Snippet:
    """Convert numbers that every type holds to one, use them there as `%1`, and convert back."""
    lowest = "1" if "E8M0" in element else "0"
    used = f"%2 = {use}" if use else ""
    last = re.findall(r"(%\w+) = ", f"%1 = {used}")[-1]
    body = f"""
        %low = stablehlo.constant dense<{lowest}> : !I
        %high = stablehlo.constant dense<1> : !I
        %held = stablehlo.clamp %low, %j, %high : !I
        %0 = stablehlo.convert %held : (!I) -> !V
        %1 = stablehlo.convert %0 : (!V) -> !E
        {used}
        %3 = stablehlo.convert {last} : ({gives}) -> !V\nreturn %3 : !V
    """
    return Snippet(Feature("type", element), body.replace("!E", f"tensor<4x{element}>"))


def _exact(element: str) -> Probe:
    """The caller's own numbers need all of a wide type's bits."""
    dtypes = {"i64": "i8", "ui64": "u8", "f64": "f8", "complex<f32>": "c8", "complex<f64>": "c16"}
    x = np.array([2**40 + 1, 3], dtypes[element])
    if x.dtype.kind == "c":
        x = x * (1 - 2j)
    type = f"tensor<2x{element}>"
    source = f"""func.func @main(%x: {type}) -> {type} {{
        %0 = stablehlo.add %x, %x : {type}
        return %0 : {type}
    }}"""
    return Probe(f"exact {element}", Feature("type", element), source, [x], tolerance=0)


def _passed(element: str) -> Iterator[Probe]:
    """A type of less than a byte may be packed differently by the caller and by the program."""
    wide = np.array([1, 0, 0, 1, 1, 1, 0, 1], "f4")
    narrow = wide.astype(dtype_of(text.parse_type(element)))
    for side, given, wanted in (("as_input", narrow, wide), ("as_output", wide, narrow)):
        old, new = type_of(given), type_of(wanted)
        source = f"""func.func @main(%x: {old}) -> {new} {{
            %0 = stablehlo.convert %x : ({old}) -> {new}
            return %0 : {new}
        }}"""
        about = Feature("type", element, side)
        yield Probe(about.key, about, source, [given], [wanted])


def _small_matrix() -> Probe:
    source = """func.func @main(%w: tensor<4x4xi4>, %scale: tensor<4xf32>) -> tensor<4x4xf32> {
        %0 = stablehlo.convert %w : (tensor<4x4xi4>) -> tensor<4x4xf32>
        %1 = stablehlo.broadcast_in_dim %scale, dims = [1] : (tensor<4xf32>) -> tensor<4x4xf32>
        %2 = stablehlo.multiply %0, %1 : tensor<4x4xf32>
        return %2 : tensor<4x4xf32>
    }"""
    weights = np.arange(-8, 8).reshape(4, 4).astype(dtype_of(text.parse_type("i4")))
    about = Feature("op", "stablehlo.convert", "small_4_bit_matrix")
    return Probe(about.key, about, source, [weights, np.array([0.5, 2, -1, 3], "f4")])


def _product(trait: str, precision: str, count: int) -> Snippet:
    algorithm = (
        f"lhs_precision_type = {precision}, rhs_precision_type = {precision}, "
        "accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, "
        f"num_primitive_operations = {count}, allow_imprecise_accumulation = false"
    )
    body = f"""
        %0 = stablehlo.reshape %y : (!V) -> tensor<2x2xf32>
        %1 = stablehlo.dot_general %0, %0, contracting_dims = [1] x [0], algorithm = <{algorithm}>
            : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>\nreturn %1 : tensor<2x2xf32>
    """
    return Snippet(Feature("op", "stablehlo.dot_general", trait), body)

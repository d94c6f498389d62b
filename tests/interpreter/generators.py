"""Seeded cases for the comparison with XLA. Each generator yields (op, operands) pairs."""

import math

import numpy as np

from portable import ir, opset
from portable.ir.arrays import from_array
from tests.interpreter.drawing import COMMON, COMPLEX, FLOATS, INTEGERS, SIGNED, SMALL_FLOATS
from tests.interpreter.support import argmax, array, binary, comparison, make, region, tensor

UNARY = {
    "abs negate sign": SIGNED + FLOATS + COMPLEX,
    "ceil floor round_nearest_afz round_nearest_even is_finite cbrt": FLOATS,
    "count_leading_zeros popcnt": ["i8", "i16", "i32", "i64", "ui8", "ui64"],
    "not": ["i1", *INTEGERS],
    "cosine exponential exponential_minus_one log log_plus_one logistic": FLOATS + COMPLEX,
    "rsqrt sine sqrt tan tanh real imag": FLOATS + COMPLEX,
}
BINARY = {
    "add multiply": ["i1", *INTEGERS, *FLOATS, *SMALL_FLOATS, *COMPLEX],
    "subtract divide": INTEGERS + FLOATS + COMPLEX,
    "maximum minimum remainder": INTEGERS + FLOATS,
    "and or xor": ["i1", *INTEGERS],
    "shift_left shift_right_arithmetic shift_right_logical": ["i8", "i32", "i64", "ui16", "ui32"],
    "atan2": FLOATS,
    "complex": ["f32", "f64"],
}


def case(name, /, *operands, **options):
    return make(name, *operands, **options), operands


def elementwise(draw):
    for table, arity in ((UNARY, 1), (BINARY, 2)):
        for names, elements in table.items():
            for name in names.split():
                for element in draw.some(elements, 2):
                    yield case(name, *[draw.edgy(element) for _ in range(arity)])
    # Small exponents: XLA reads only six bits of an integer one.
    for element in ("i32", "i8", "f32", "f16", "complex<f64>"):
        base, exponent = draw.values([2, 40], element)
        yield case("power", base, exponent / 4 if element in COMPLEX else exponent)
    for direction in ("EQ", "NE", "GE", "GT", "LE", "LT"):
        for element in (draw.one(INTEGERS), draw.one(FLOATS)):
            order = "TOTALORDER" if element in FLOATS and draw.integer(0, 1) else None
            operands = draw.edgy(element), draw.edgy(element)
            yield case("compare", *operands, comparison_direction=direction, compare_type=order)
    for element in draw.some(INTEGERS + FLOATS, 3):
        shape = draw.shape()
        low, x, high, other = (draw.values(s, element) for s in ([], shape, shape, shape))
        yield case("clamp", low, x, high)
        yield case("select", draw.values(draw.one([[], shape]), "i1"), x, other)


def conversions(draw):
    real = ["i1", *INTEGERS, *FLOATS, *SMALL_FLOATS]
    for target in real + COMPLEX:
        yield case("convert", draw.edgy(draw.one(real)), to=target)
    for element in FLOATS:
        widths = {"exponent_bits": draw.integer(2, 8), "mantissa_bits": draw.integer(1, 9)}
        yield case("reduce_precision", draw.edgy(element), **widths)
    for source, shape, target, result in [
        ("f32", [3], "i32", [3]),
        ("f64", [2, 3], "ui16", [2, 3, 4]),
        ("i8", [3, 8], "ui64", [3]),
        ("i16", [5], "ui4", [5, 4]),
        ("i4", [5, 2], "i8", [5]),
    ]:
        yield case("bitcast_convert", draw.values(shape, source), to=tensor(result, target))


def shapes(draw):
    for element in draw.some(COMMON, 3):
        shape = draw.shape(1)
        x, rank, scalar = draw.values(shape, element), len(shape), draw.values([], element)
        axis = draw.integer(0, rank - 1)
        yield case("constant", value=from_array(x))
        yield case("iota", to=tensor(shape, draw.one(COMMON[1:])), iota_dimension=axis)
        yield case("broadcast", x, broadcast_sizes=draw.shape())
        places = draw.order(rank + 1)[:rank]
        larger = [shape[places.index(d)] if d in places else 2 for d in range(rank + 1)]
        yield case("broadcast_in_dim", x, to=tensor(larger, element), broadcast_dimensions=places)
        yield case("reshape", x, to=tensor(draw.some(shape, rank), element))
        yield case("transpose", x, permutation=draw.order(rank))
        yield case("reverse", x, dimensions=draw.order(rank)[: draw.integer(1, rank)])
        yield case("concatenate", x, draw.values(shape, element), dimension=axis)
        yield case("get_dimension_size", x, dimension=axis)
        yield case("optimization_barrier", x, scalar)
        padding = {
            "edge_padding_low": draw.integers(rank, -1, 2),
            "edge_padding_high": draw.integers(rank, 0, 2),
            "interior_padding": draw.integers(rank, 0, 2),
        }
        yield case("pad", x, scalar, **padding)
        starts = [draw.integer(0, n - 1) for n in shape]
        limits = [draw.integer(start, n) for start, n in zip(starts, shape)]
        strides = draw.integers(rank, 1, 3)
        yield case("slice", x, start_indices=starts, limit_indices=limits, strides=strides)
        sizes, at = [draw.integer(1, n) for n in shape], draw.indices([rank, 1], -2, 5)
        at = [index.reshape(()) for index in at]
        yield case("dynamic_slice", x, *at, slice_sizes=sizes)
        yield case("dynamic_update_slice", x, draw.values(sizes, element), *at)


def _with_constants(name, operands, constants, **options):
    """XLA takes an op whose shapes are operands only where those are constants."""
    arrays = [array(values, "i32") for values in constants]
    op = make(name, *operands, *arrays, **options)
    fixed = [make("constant", value=from_array(x)) for x in arrays]
    return ir.Op(op.form, (*op.operands[: len(operands)], *fixed)), operands


def dynamism(draw):
    for element in draw.some(COMMON[1:], 2):
        rows, columns = draw.integers(2, 2, 4)
        x, scalar = draw.values([rows, columns], element), draw.values([], element)
        for name, operands, shape, options in [
            ("dynamic_iota", [], [rows, columns], {"iota_dimension": draw.integer(0, 1)}),
            ("dynamic_reshape", [x], [columns, rows], {}),
            ("dynamic_broadcast_in_dim", [x], [rows, 3, columns], {"broadcast_dimensions": [0, 2]}),
        ]:
            yield _with_constants(name, operands, [shape], to=tensor(shape, element), **options)
        padded = tensor([2 * rows, columns + 1], element)
        yield _with_constants("dynamic_pad", [x, scalar], [[1, -1], [0, 2], [1, 0]], to=padded)
        bounds, sliced = [[1, 0], [rows, columns], [1, 2]], [rows - 1, (columns + 1) // 2]
        yield _with_constants("real_dynamic_slice", [x], bounds, to=tensor(sliced, element))
        yield _with_constants(
            "dynamic_gather",
            [x, draw.indices([1], -1, 4)],
            [[2, columns]],
            to=tensor([2, columns], element),
            dimension_numbers={"offset_dims": [0, 1], "start_index_map": [0]},
        )


def newest(draw):
    for element in ("f32", "f64"):
        yield case("exp2", draw.edgy(element))
        yield case("log2", draw.edgy(element))
        yield case("fma", *[draw.edgy(element) for _ in range(3)])


def _shuffled(draw, element, *groups):
    """Values whose dimensions have the groups' sizes in any order, and where each group went."""
    sizes = [n for group in groups for n in group]
    places = draw.order(len(sizes))
    x = draw.values([sizes[places.index(d)] for d in range(len(sizes))], element)
    remaining = iter(places)
    return x, [[next(remaining) for _ in group] for group in groups]


def products(draw):
    pairs = [(e, e) for e in COMMON] + [("i8", "i32"), ("bf16", "f32")]
    for element, result in pairs:
        batch, summed = draw.shape(0, 2), draw.shape(0, 2)
        lhs, left = _shuffled(draw, element, batch, summed, draw.shape(0, 2))
        rhs, right = _shuffled(draw, element, batch, summed, draw.shape(0, 1))
        numbers = {
            "lhs_batching_dimensions": left[0],
            "rhs_batching_dimensions": right[0],
            "lhs_contracting_dimensions": left[1],
            "rhs_contracting_dimensions": right[1],
        }
        yield case("dot_general", lhs, rhs, to=result, dot_dimension_numbers=numbers)
    for element, lhs, rhs in [("f32", [70, 50], [50, 40]), ("i32", [3, 4], [4]), ("f64", [4], [4])]:
        yield case("dot", draw.values(lhs, element), draw.values(rhs, element), to=element)
    operands = draw.values([2, 3, 4], "f32"), draw.values([2, 4, 5], "f32")
    yield case("einsum", *operands, to=tensor([2, 5, 3], "f32"), einsum_config="bij,bjk->bki")


def convolutions(draw):
    for element in ["f32"] * 8 + ["f16", "f64", "i32", "complex<f32>"]:
        rank = draw.integer(1, 2)
        features, batches = draw.one([(1, 1), (2, 1), (3, 1), (1, 2)])
        depth, outputs = draw.integer(1, 2), features * batches * draw.integer(1, 2)
        lhs, left = _shuffled(
            draw, element, [2 * batches], [depth * features], draw.integers(rank, 6, 8)
        )
        rhs, right = _shuffled(draw, element, [outputs], [depth], draw.integers(rank, 1, 2))
        out = draw.order(rank + 2)
        numbers = {
            "input_batch_dimension": left[0][0],
            "input_feature_dimension": left[1][0],
            "input_spatial_dimensions": left[2],
            "kernel_output_feature_dimension": right[0][0],
            "kernel_input_feature_dimension": right[1][0],
            "kernel_spatial_dimensions": right[2],
            "output_batch_dimension": out[0],
            "output_feature_dimension": out[1],
            "output_spatial_dimensions": out[2:],
        }
        yield case(
            "convolution",
            lhs,
            rhs,
            to=element,
            dimension_numbers=numbers,
            feature_group_count=features,
            batch_group_count=batches,
            window_strides=draw.integers(rank, 1, 3),
            lhs_dilation=draw.integers(rank, 1, 2),
            rhs_dilation=draw.integers(rank, 1, 2),
            padding=[draw.integers(2, -1, 2) for _ in range(rank)],
        )


def gathers_and_scatters(draw):
    for element in draw.some(COMMON[1:-1], 8):
        batching, collapsed, windowed = draw.shape(0, 1), draw.shape(0, 2), draw.shape(1, 2)
        x, (at_batching, at_collapsed, at_windowed) = _shuffled(
            draw, element, batching, collapsed, windowed
        )
        indexed = draw.some(at_collapsed + at_windowed, draw.integer(1, 2))
        layout, (paired, (vector,), _) = _shuffled(
            draw, "i1", batching, [len(indexed)], draw.shape(0, 2)
        )
        sizes = [draw.integer(1, n) if d in at_windowed else 1 for d, n in enumerate(x.shape)]
        window = sorted(draw.order(layout.ndim - 1 + len(windowed))[: len(windowed)])
        indices = draw.indices(layout.shape, -1, 4)
        numbers = {
            "offset_dims": window,
            "collapsed_slice_dims": sorted(at_collapsed),
            "operand_batching_dims": at_batching,
            "start_indices_batching_dims": paired,
            "start_index_map": indexed,
            "index_vector_dim": vector,
        }
        gather, _ = made = case("gather", x, indices, dimension_numbers=numbers, slice_sizes=sizes)
        yield made
        names = opset.STRUCTS["stablehlo.scatter"]
        # XLA drops the whole of a window that is partly outside; the specification does not.
        most = [x.shape[d] - sizes[d] + (sizes[d] == 1) for d in indexed]
        inside = np.moveaxis(np.clip(np.moveaxis(indices, vector, -1), 0, most), -1, vector)
        yield case(
            "scatter",
            x,
            inside.astype(indices.dtype),
            draw.values(gather.shape, element),
            regions=[binary(draw.one(["add", "maximum", "minimum", "subtract"]), element)],
            scatter_dimension_numbers=dict(zip(names, numbers.values())),
        )
    for dim, batch_dims in ((0, 0), (1, 1), (2, 1)):
        operands = draw.values([3, 4, 5], "f32"), array(draw.rng.integers(0, 3, (3, 2)), "i32")
        shape = [*[3, 4][:dim], *[3, 2][batch_dims:], *[3, 4, 5][dim + 1 :]]
        options = {"dim": dim, "batch_dims": batch_dims, "to": tensor(shape, "f32")}
        yield case("torch_index_select", *operands, **options)


def reductions(draw):
    monoids = [
        ("add", "f32", 0),
        ("add", "i8", 0),
        ("multiply", "i32", 1),
        ("maximum", "f64", -np.inf),
        ("minimum", "ui16", 65535),
        ("and", "i1", 1),
        ("xor", "i64", 0),
    ]
    for name, element, identity in monoids:
        shape, init = [*draw.shape(0, 2), draw.one([3, 100])], array(identity, element)
        x, rank = draw.values(shape, element), len(shape)
        dimensions = draw.order(rank)[: draw.integer(1, rank)]
        yield case("reduce", x, init, regions=[binary(name, element)], dimensions=dimensions)
        yield case(
            "reduce_window",
            draw.values(draw.integers(rank, 5, 7), element),
            init,
            regions=[binary(name, element)],
            window_dimensions=draw.integers(rank, 1, 3),
            window_strides=draw.integers(rank, 1, 3),
            base_dilations=draw.integers(rank, 1, 2),
            window_dilations=draw.integers(rank, 1, 2),
            padding=[draw.integers(2, 0, 2) for _ in range(rank)],
        )
    for direction, identity, length in (("GT", -np.inf, 9), ("LT", np.inf, 200)):
        x, iota = draw.values([3, length], "f32").round(), np.indices([3, length], np.int32)[1]
        inits = array(identity, "f32"), array(0, "i32")
        yield case(
            "reduce", x + 0.5, iota, *inits, regions=[argmax(direction, "f32")], dimensions=[1]
        )
    for direction in ("GE", "LE"):
        sizes, strides = draw.integers(2, 2, 3), draw.integers(2, 1, 2)
        source = [(7 - size) // stride + 1 for size, stride in zip(sizes, strides)]
        yield case(
            "select_and_scatter",
            draw.values([6, 6], "f32"),
            draw.values(source, "f32"),
            array(0, "f32"),
            regions=[comparison(direction, "f32"), binary("add", "f32")],
            window_dimensions=sizes,
            window_strides=strides,
            padding=[[1, 0], [0, 1]],
        )
    operands = draw.values([2, 3], "i32"), draw.values([2, 3], "i32")
    yield case("map", *operands, regions=[binary("subtract", "i32")], dimensions=[0, 1])


def sorts(draw):
    by_difference = region(
        ["i32"] * 4,
        """%0 = stablehlo.subtract %a, %b : tensor<i32>
           %1 = stablehlo.constant dense<0> : tensor<i32>
           %r = stablehlo.compare LT, %0, %1 : (tensor<i32>, tensor<i32>) -> tensor<i1>""",
        {"%r": "i1"},
    )
    shape = [3, draw.integer(17, 40), 2]
    for keys, comparator in [
        (draw.edgy("f32", shape), comparison("LT", "f32", ", TOTALORDER", inputs=2)),
        (draw.edgy("bf16", shape), comparison("GT", "bf16", ", TOTALORDER", inputs=2)),
        (draw.edgy("i8", shape), comparison("GT", "i8", inputs=2)),
        (draw.values(shape, "i32"), by_difference),
    ]:
        payload = np.arange(math.prod(shape), dtype=np.int32).reshape(shape)
        yield case("sort", keys, payload, regions=[comparator], dimension=1, is_stable=True)


def linear_algebra(draw):
    for element in ("f32", "complex<f64>"):
        a = draw.values([2, 4, 4], element)
        definite = (a @ a.conj().swapaxes(1, 2) + 9 * np.eye(4)).astype(a.dtype)
        yield case("cholesky", definite, lower=element == "f32")
        for transpose in ("NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"):
            left, lower, unit = draw.integers(3, 0, 1)
            yield case(
                "triangular_solve",
                (a / 4 + 4 * np.eye(4)).astype(a.dtype),
                draw.values([2, 4, 3] if left else [2, 3, 4], element),
                left_side=left,
                lower=lower,
                unit_diagonal=unit,
                transpose_a=transpose,
            )
    for name, element in (
        ("FFT", COMPLEX[0]),
        ("IFFT", COMPLEX[1]),
        ("RFFT", "f32"),
        ("IRFFT", COMPLEX[0]),
    ):
        lengths = draw.integers(draw.integer(1, 3), 2, 7)
        shape = [2, *lengths[:-1], lengths[-1] // 2 + 1 if name == "IRFFT" else lengths[-1]]
        yield case("fft", draw.values(shape, element), fft_type=name, fft_length=lengths)
    shape, axis = [3, 4, 5], draw.integer(0, 2)
    x, grad = draw.values(shape, "f32"), draw.values(shape, "f32")
    scale, offset, mean, deviation = draw.values([4, shape[axis]], "f32")
    options = {"epsilon": 0.5, "feature_index": axis}
    yield case("batch_norm_training", x, scale, offset, **options)
    yield case("batch_norm_inference", x, scale, offset, mean, deviation**2, **options)
    yield case("batch_norm_grad", x, scale, mean, deviation**2, grad, **options)


def random_bits(draw):
    for algorithm, words in (("THREE_FRY", 2), ("PHILOX", 2), ("PHILOX", 3), ("DEFAULT", 2)):
        for element, shape in zip(
            ["ui8", "ui16", "ui32", "ui64"], draw.some([[], [3, 5], [3, 4, 2], [7]], 4)
        ):
            state = draw.rng.integers(0, 2**64, words, np.uint64)
            if draw.integer(0, 1):
                state[1] = 2**64 - 1
            types = [tensor([words], "ui64"), tensor(shape, element)]
            yield case("rng_bit_generator", state, to=types, rng_algorithm=algorithm)


def collectives(draw):
    """For four replicas: each operand is that of replica 0, and replica r adds r to it."""
    x = draw.values([2, 4], "i32")
    groups = {"replica_groups": np.reshape(draw.order(4), (2, 2)).tolist()}
    add = [binary("add", "i32")]
    yield case("replica_id")
    yield case("partition_id")
    yield case("all_gather", x, to=tensor([2, 8], "i32"), all_gather_dim=1, **groups)
    yield case("all_reduce", x, regions=[binary("maximum", "i32")], **groups)
    yield case("cross-replica-sum", x, to=tensor([2, 4], "i32"), **groups)
    yield case(
        "reduce_scatter", x, to=tensor([2, 2], "i32"), regions=add, scatter_dimension=1, **groups
    )
    yield case("all_to_all", x, split_dimension=1, concat_dimension=0, split_count=2, **groups)
    yield case(
        "collective_permute", x, source_target_pairs=list(zip(draw.order(4)[:3], draw.order(4)))
    )


GENERATORS = [
    elementwise,
    conversions,
    shapes,
    dynamism,
    products,
    convolutions,
    gathers_and_scatters,
    reductions,
    sorts,
    linear_algebra,
    random_bits,
]

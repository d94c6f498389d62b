"""An expanded program is written for the old target, and computes what it did."""

from fractions import Fraction

import numpy as np
import pytest

import portable
from portable import opset, passes
from portable.formats import text
from portable.passes import expansion
from portable.versions import VERSIONS, Version
from tests.passes import annotations
from tests.passes.lowering.support import (
    assert_same,
    one_op,
    op_names,
    program,
    reducer,
    samples,
    unfired,
)
from tests.targets.families import test_iree

pytestmark = pytest.mark.filterwarnings("ignore:expand rewrote")


def expanded(module, target="0.9.0"):
    artifact = portable.serialize_portable_artifact(module, target, expand=True)
    return portable.load(artifact)


def report(module, target="0.9.0"):
    return passes.expand(text.parse(str(module)), Version.parse(target))[1]


def assert_expands(before, arguments, tolerance=0, oldest="0.9.0"):
    """For the last target that lacks something and for the oldest, but for no later one."""
    needed = Version.parse(portable.required_version(before))
    assert needed > Version.parse(oldest) and not report(before, str(needed))
    expected = portable.interpret(before, arguments)
    for target in {oldest, str(VERSIONS[VERSIONS.index(needed) - 1])}:
        assert_same(portable.interpret(expanded(before, target), arguments), expected, tolerance)
        assert any(rewrite.may_round for rewrite in report(before, target)) or not tolerance


def case(name, types, results, attributes="", regions="", tolerance=0):
    return pytest.param(name, types, results, attributes, regions, tolerance, id=name)


def algorithm(precision, accumulation="f32", passes=1):
    return f"""dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1],
        rhs_contracting_dimensions = [0]>, algorithm = #stablehlo.dot_algorithm<
        lhs_precision_type = {precision}, rhs_precision_type = {precision},
        accumulation_type = {accumulation}, lhs_component_count = 1, rhs_component_count = 1,
        num_primitive_operations = {passes}, allow_imprecise_accumulation = false>"""


def gather(batch, vector, sizes="1, 2"):
    return f"""dimension_numbers = #stablehlo.gather<offset_dims = [0], operand_batching_dims = [0],
        start_indices_batching_dims = [{batch}], start_index_map = [1], index_vector_dim = {vector}>
        {sizes and f", slice_sizes = array<i64: {sizes}>"}"""


HIGHEST = """result_accuracy = #stablehlo.result_accuracy<
    mode = #stablehlo.result_accuracy_mode<HIGHEST>>"""
SCATTER = """scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0],
    input_batching_dims = [1], scatter_indices_batching_dims = [1],
    scatter_dims_to_operand_dims = [0], index_vector_dim = 2>"""
WINDOW = "window_dimensions = array<i64: 2>, padding = dense<[[1, 0]]> : tensor<1x2xi64>"
SELECT = """{^bb0(%x: tensor<i8>, %y: tensor<i8>):
    %z = stablehlo.compare GE, %x, %y : (tensor<i8>, tensor<i8>) -> tensor<i1>
    stablehlo.return %z : tensor<i1>}"""
MATRICES = """dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1],
    rhs_contracting_dimensions = [0]>"""
SCALED = f"""{MATRICES}, block_scaling_config = #stablehlo.block_scaling_config<
    lhs = <scale_idx = 2>>"""
SPARSE = f"""{MATRICES}, sparsity_config = #stablehlo.sparsity_config<
    lhs = <num_non_zero = 1, block_size = 2, dimension = 1, stride = 1, idx = 2>>"""
QUANTIZED = "9x!quant.uniform<i8:f32, 0.01:3>"

CASES = [
    *[
        case(name, [type], type, tolerance=tolerance)
        for name in ("tan", "exp2", "log2")
        for type, tolerance in (
            ("?xf64", 1e-14),
            ("9xf16", 1e-3),
            ("1x?xcomplex<f32>", 1e-6),
            (QUANTIZED, 1e-9),
        )
    ],
    case("fma", ["9xf32"] * 3, "9xf32"),
    case("fma", ["0xbf16"] * 3, "0xbf16"),
    *[
        case(name, ["9xf32"], "9xf32", HIGHEST, tolerance=1e-6)
        for name in ("exponential", "tan", "exp2")
    ],
    case("dot_general", ["2x3xf32", "3x2xf32"], "2x2xf32", algorithm("bf16")),
    case("dot_general", ["2x3xf32", "3x2xf32"], "2x2xf32", algorithm("tf32")),
    case(
        "dot_general",
        ["2x3xf32", "3x2xf32"],
        "2x2xf32",
        algorithm("tf32", passes=3),
        tolerance=1e-5,
    ),
    case(
        "dot_general",
        ["2x3xf32", "3x2xf32"],
        "2x2xf32",
        algorithm("f8E4M3FN", passes=3),
        tolerance=1e-2,
    ),
    case("dot_general", ["2x4xf32", "4x2xf32", "2x2xf32"], "2x2xf32", SCALED, tolerance=1e-6),
    case("dot_general", ["2x2xf32", "4x2xf32", "2x2xi1"], "2x2xf32", SPARSE),
    case("gather", ["3x300xf32", "4x3x1xi8"], "2x4x3xf32", gather(1, 2)),
    case("gather", ["300x9xf32", "300xi4"], "2x300xf32", gather(0, 1)),
    case("gather", ["1x9xf32", "1x1xui64"], "2x1xf32", gather(1, 0)),
    case("gather", ["0x9xf32", "0xi32"], "2x0xf32", gather(0, 1, "0, 2")),
    case("gather", ["?x300xf32", "?x?xui8"], "2x?x?xf32", gather(1, 2)),
    case("scatter", ["9x20xf32", "5x20xi4", "5x20xf32"], "9x20xf32", SCATTER, reducer("f32")),
    case("scatter", ["9x?xi8", "5x?xi4", "5x?xi8"], "9x?xi32", SCATTER, reducer("i32")),
    case("reduce", ["9x2xi8", "i8"], "2xi32", "dimensions = array<i64: 0>", reducer("i32")),
    case("reduce_window", ["9xbf16", "bf16"], "9xf32", WINDOW, reducer("f32")),
    case(
        "select_and_scatter", ["9xi8", "9xi8", "i8"], "9xi32", WINDOW, f"{SELECT}, {reducer('i32')}"
    ),
]


@pytest.mark.parametrize(("name", "types", "result", "attributes", "regions", "tolerance"), CASES)
def test_one_op(name, types, result, attributes, regions, tolerance):
    types, parts = [f"tensor<{t}>" for t in types], {"attributes": attributes, "regions": regions}
    before = one_op(f"stablehlo.{name}", *types, results=f"tensor<{result}>", **parts)
    assert_expands(before, samples(*types), tolerance)


def test_dynamic_gather():
    types = "tensor<?x300xf32>", "tensor<?xi8>", "tensor<2xi32>"
    attributes = gather(0, 1, sizes="")
    before = one_op(
        "stablehlo.dynamic_gather", *types, results="tensor<?x?xf32>", attributes=attributes
    )
    assert_expands(before, [*samples(*types[:2], size=200), np.array([1, 2], np.int32)])


@pytest.mark.parametrize(("batch", "stays"), [(0, True), (1, False)])
def test_indices_stay_sorted_only_if_batches_vary_slowest(batch, stays):
    types, attributes = ("tensor<3x9xf32>", "tensor<3x3xi32>"), gather(batch, 2)
    attributes += ", indices_are_sorted = true"
    before = one_op("stablehlo.gather", *types, results="tensor<2x3x3xf32>", attributes=attributes)
    assert ("indices_are_sorted = true" in str(expanded(before))) == stays


def test_log2_and_exp2_are_exact_at_powers_of_two():
    type, exponents = "tensor<200xf32>", np.arange(-100, 100, dtype=np.float32)
    powers = np.ldexp(np.float32(1), exponents.astype(int))
    log2, exp2 = (expanded(one_op(f"stablehlo.{n}", type, results=type)) for n in ("log2", "exp2"))
    assert_same(portable.interpret(log2, [powers]), [exponents])
    assert_same(portable.interpret(exp2, [exponents]), [powers])


@pytest.mark.parametrize("element", ["f32", "f64"])
def test_fma_recovers_the_rounding_error_of_a_product(element):
    type = f"tensor<?x{element}>"
    fma = expanded(one_op("stablehlo.fma", type, type, type, results=type))
    x, y = samples(type, type, size=50)
    errors = [
        Fraction(float(a)) * Fraction(float(b)) - Fraction(float(a * b)) for a, b in zip(x, y)
    ]
    assert_same(portable.interpret(fma, [x, y, -(x * y)]), [np.array(errors, x.dtype)])
    edges = np.array([[np.inf, -0.0, 1], [2, 3, 1], [1, -0.0, -np.inf]], x.dtype)
    assert_same(portable.interpret(fma, list(edges)), [np.array([np.inf, -0.0, -np.inf], x.dtype)])


@pytest.mark.parametrize("regions", ["", f"({reducer('f32')})"])
def test_composite(regions):
    body = f"""%r = "stablehlo.composite"(%a) {regions} {{name = "my.op", decomposition = @f}}
        : (tensor<f32>) -> tensor<f32>"""
    negate = """func.func private @f(%x: tensor<f32>) -> tensor<f32> {
      %y = stablehlo.negate %x : tensor<f32>
      return %y : tensor<f32>
    }"""
    before = program(body, "tensor<f32>", results="tensor<f32>", after=negate)
    assert_expands(before, [np.float32(2)])


def on_a_grid(body, count=1, result="tensor<4xi32>", processes=6):
    """Each process runs `body` on its own %x and %y, and gives `count` results."""
    results = ", ".join([result] * count)
    returned = ", ".join(f"%r#{i}" for i in range(count))
    every = ", ".join([results] * processes)
    run = f"""%r:{count * processes} = "interpreter.run_parallel"()
        {{programs = [{", ".join(["[@each]"] * processes)}]}} : () -> ({every})"""
    each = f"""func.func @each() -> ({results}) {{
      %id = stablehlo.replica_id : tensor<ui32>
      %ids = stablehlo.broadcast_in_dim %id, dims = [] : (tensor<ui32>) -> tensor<4xui32>
      %own = stablehlo.convert %ids : (tensor<4xui32>) -> tensor<4xi32>
      %base = stablehlo.constant dense<[10, 20, 30, 40]> : tensor<4xi32>
      %x = stablehlo.add %own, %base : tensor<4xi32>
      %y = stablehlo.multiply %x, %x : tensor<4xi32>
      {body}
      return {returned} : {results}
    }}"""
    return program(run, results=every, after=each)


def collective(name, count, attributes, region="", result="tensor<4xi32>"):
    operands, types = ", ".join(("%x", "%y")[:count]), ", ".join(["tensor<4xi32>"] * count)
    body = f"""%r:{count} = "stablehlo.{name}"({operands}) {region and f"({region})"}
        {{{attributes}}} : ({types}) -> ({", ".join([result] * count)})"""
    return on_a_grid(body, count, result)


def expanded_on_a_grid(before, target):
    """run_parallel is not StableHLO, so only a process's program is checked for the target."""
    after = portable.run_passes(before, f"stablehlo-compatibility-expander{{target={target}}}")
    each = str(after).partition("func.func @each")[2].rpartition("}")[0]
    portable.serialize_portable_artifact(f"func.func @each{each}", target)
    return after


PAIRS = "replica_groups = dense<[[0, 3], [4, 1], [2, 5]]> : tensor<3x2xi64>"
COLLECTIVES = [
    ("all_reduce", 2, PAIRS, reducer("i32")),
    ("all_reduce", 1, PAIRS, reducer("i64"), "tensor<4xi64>"),
    ("reduce_scatter", 1, f"{PAIRS}, scatter_dimension = 0", reducer("i64"), "tensor<2xi64>"),
    ("all_gather", 2, f"{PAIRS}, all_gather_dim = 0", "", "tensor<8xi32>"),
    ("all_to_all", 2, f"{PAIRS}, split_dimension = 0, concat_dimension = 0, split_count = 2"),
    ("collective_reduce", 2, PAIRS, reducer("i32")),
    ("collective_broadcast", 2, PAIRS),
    ("collective_broadcast", 1, "replica_groups = dense<[[3, 0, 4, 1, 2]]> : tensor<1x5xi64>"),
]


@pytest.mark.parametrize("parts", COLLECTIVES, ids=[parts[0] for parts in COLLECTIVES])
def test_collectives(parts):
    before = collective(*parts)
    assert_same(portable.interpret(expanded_on_a_grid(before, "0.9.0")), portable.interpret(before))


def test_asynchronous_ops_run_in_place():
    before = on_a_grid(f"""
    %f = "stablehlo.async_start"(%x) ({{^bb0(%v: tensor<4xi32>):
      %w = "stablehlo.all_reduce"(%v) ({reducer("i32")})
        {{{PAIRS}}} : (tensor<4xi32>) -> tensor<4xi32>
      stablehlo.return %w : tensor<4xi32>
    }}) : (tensor<4xi32>) -> !stablehlo.future<tensor<4xi32>>
    %r = "stablehlo.async_done"(%f) : (!stablehlo.future<tensor<4xi32>>) -> tensor<4xi32>""")
    assert_same(
        portable.interpret(expanded_on_a_grid(before, "1.14.0")), portable.interpret(before)
    )
    names = [rewrite.op for rewrite in report(before, "1.14.0")]
    assert names == ["stablehlo.async_done", "stablehlo.async_start"]


def axis(name, part=""):
    return f'#stablehlo.axis_ref<name = "{name}"{part and f", sub_axis_info = {part}"}>'


MESH = """#stablehlo.mesh<axes = [#stablehlo.mesh_axis<name = "x", size = 4>,
    #stablehlo.mesh_axis<name = "y", size = 2>]"""
BACKWARDS = ", device_ids = dense<[7, 6, 5, 4, 3, 2, 1, 0]> : tensor<8xi64>"


@pytest.mark.parametrize(
    ("mesh", "axes", "groups"),
    [
        (f"{MESH}>", [axis("x")], [[0, 2, 4, 6], [1, 3, 5, 7]]),
        (f"{MESH}>", [axis("y"), axis("x")], [[0, 2, 4, 6, 1, 3, 5, 7]]),
        (f"{MESH}>", [axis("x", "(2)2")], [[0, 2], [1, 3], [4, 6], [5, 7]]),
        (f"{MESH}{BACKWARDS}>", [axis("y")], [[7, 6], [5, 4], [3, 2], [1, 0]]),
        ("@mesh", [axis("y")], [[0, 1], [2, 3], [4, 5]]),
    ],
)
def test_mesh_axes_become_lists(mesh, axes, groups):
    body = f"""%r = "stablehlo.all_reduce"(%a) ({reducer("f32")}) {{replica_groups =
        #stablehlo.replica_group_mesh_axes<mesh = {mesh}, axes = [{", ".join(axes)}]>}}
        : (tensor<f32>) -> tensor<f32>"""
    before = program(
        body, "tensor<f32>", results="tensor<f32>", after='sdy.mesh @mesh = <["x"=3, "y"=2]>'
    )
    after = portable.run_passes(before, "stablehlo-compatibility-expander{target=1.15}")
    assert f"replica_groups = dense<{groups}>" in str(after)


def test_xla_reads_the_old_spelling_of_a_typed_ffi_call():
    jax = pytest.importorskip("jax")
    from tools import xla

    matrix = np.array([[4, 2], [2, 10]], np.float32)
    jax.jit(jax.numpy.linalg.cholesky).lower(matrix)  # Loads LAPACK's kernels.
    body = """%r:2 = stablehlo.custom_call @lapack_spotrf_ffi(%a) {api_version = 4 : i32,
        backend_config = {uplo = 76 : ui8}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
        result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
        : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<i32>)"""
    before = program(body, "tensor<2x2xf32>", results="tensor<2x2xf32>, tensor<i32>")
    assert portable.required_version(before) == "1.3.0"
    factor, _ = xla.compile(str(expanded(before)))(matrix)
    np.testing.assert_equal(np.tril(factor), [[2, 0], [1, 3]])


def test_the_shape_ops_that_libstablehlo_legalizes_chlo_to():
    body = """
    %shape = shape.shape_of %a : tensor<?xf32> -> tensor<1xindex>
    %first = arith.constant 0 : index
    %rows = tensor.dim %a, %first : tensor<?xf32>
    %more = arith.addi %rows, %rows : index
    %one = arith.divsi %rows, %rows : index
    %column = tensor.from_elements %more, %one : tensor<2xindex>
    %fits = shape.cstr_broadcastable %shape, %column : tensor<1xindex>, tensor<2xindex>
    %r = shape.assuming %fits -> (tensor<?x?xf32>) {
      %both = shape.broadcast %shape, %column, %shape
        : tensor<1xindex>, tensor<2xindex>, tensor<1xindex> -> tensor<2xindex>
      %fill = arith.constant dense<1.5> : tensor<f32>
      %x = stablehlo.dynamic_broadcast_in_dim %fill, %both, dims = []
        : (tensor<f32>, tensor<2xindex>) -> tensor<?x?xf32>
      shape.assuming_yield %x : tensor<?x?xf32>
    }"""
    before = program(body, "tensor<?xf32>", results="tensor<?x?xf32>")
    static = portable.Module(passes.refine(text.parse(str(before)), "tensor<3xf32>"))
    assert "?" not in str(static)
    for after in (expanded(before), static):
        actual = portable.interpret(after, samples("tensor<3xf32>"))
        assert_same(actual, [np.full((6, 3), 1.5, np.float32)])


def test_a_shape_of_indices_needs_no_expansion():
    parts = {"results": "tensor<?xf32>", "attributes": "iota_dimension = 0"}
    before = one_op("stablehlo.dynamic_iota", "tensor<1xindex>", **parts)
    assert str(expanded(before)) == str(before)


def test_annotations_follow_the_values_that_they_describe():
    tiles = "{devices=[2,1]0,1}", "{devices=[2]0,1}"
    body = f"""
    %x = chlo.broadcast_add %a, %b {{mhlo.sharding = "{tiles[0]}"}}
      : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
    %r:2 = "stablehlo.all_reduce"(%x, %c) ({reducer("f32")})
      {{{PAIRS}, mhlo.sharding = "{{{", ".join(tiles)}}}"}}
      : (tensor<2x3xf32>, tensor<2xf32>) -> (tensor<2x3xf32>, tensor<2xf32>)"""
    types = "tensor<2x3xf32>", "tensor<f32>", "tensor<2xf32>"
    before = program(body, *types, results="tensor<2x3xf32>, tensor<2xf32>")
    after = text.parse(str(expanded(before))).ops
    annotations.check(after[0])
    found = [(op.name, op.form.string("mhlo.sharding", "")) for op in after]
    assert [pair for pair in found if pair[1]] == [
        ("stablehlo.add", tiles[0]),
        *[("stablehlo.all_reduce", tile) for tile in tiles],
    ]


def test_an_invalid_op_of_another_dialect_is_refused_before_any_rule_sees_it():
    type = "tensor<f32>"
    valid = text.parse(str(one_op("chlo.square", type, results=type)))
    forms = [form.replace(form.name.replace("square", "zeta")) for form in valid.forms]
    module = opset.verify(valid.with_forms(forms), trust_other_dialects=True)  # As a load does.
    with pytest.raises(portable.PortableError, match=r"chlo\.zeta"):
        passes.expand(module, VERSIONS[0])


def test_ranges_in_locations_become_points():
    body = """%r = stablehlo.abs %a : tensor<f32>
        loc(callsite("f"("a.py":1:2 to 3:4) at fused["b.py":5:6 to :9, "c.py":7:8]))"""
    before = program(body, "tensor<f32>", results="tensor<f32>")
    old, new = (
        portable.run_passes(before, f"stablehlo-compatibility-expander{{target={target}}}")
        for target in ("1.8.0", "1.9.0")
    )
    assert new.to_text(debug_info=True) == before.to_text(debug_info=True)
    printed = old.to_text(debug_info=True)
    assert " to " not in printed and '"a.py":1:2' in printed and '"b.py":5:6' in printed


def test_the_report_counts_ops_and_warns_of_rounding():
    body = """%x = chlo.square %a : tensor<f32> -> tensor<f32>
    %y = stablehlo.tan %x : tensor<f32>
    %r = chlo.tan %y : tensor<f32> -> tensor<f32>"""
    module = program(body, "tensor<f32>", results="tensor<f32>")
    assert list(map(str, report(module))) == [
        "1 x chlo.square became StableHLO ops",
        "1 x chlo.tan became StableHLO ops",
        "2 x stablehlo.tan became sine / cosine (may round differently)",
    ]
    assert "stablehlo.tan" in op_names(expanded(module, "1.4.0"))


def test_the_report_names_ops_that_just_go():
    body = """%zero = arith.constant 0 : index
    %shape = shape.shape_of %a : tensor<?xf32> -> tensor<1xindex>
    %fits = shape.cstr_broadcastable %shape, %shape : tensor<1xindex>, tensor<1xindex>
    %r = stablehlo.abs %a : tensor<?xf32>"""
    module = program(body, "tensor<?xf32>", results="tensor<?xf32>")
    assert [(rewrite.op, rewrite.occurrences) for rewrite in report(module)] == [
        ("arith.constant", 1),
        ("shape.cstr_broadcastable", 1),
        ("shape.shape_of", 1),
    ]


def test_a_restated_op_keeps_attributes_of_its_user():
    types, attributes = ("tensor<3x9xf32>", "tensor<3x3xi32>"), gather(0, 2) + ', note = "kept"'
    before = one_op("stablehlo.gather", *types, results="tensor<2x3x3xf32>", attributes=attributes)
    assert 'note = "kept"' in str(expanded(before))


def tolerating(error):
    mode = "#stablehlo.result_accuracy_mode<TOLERANCE>"
    return f"result_accuracy = #stablehlo.result_accuracy<{error}, mode = {mode}>"


@pytest.mark.parametrize("error", ["ulps = 1", "rtol = 1.2e-7", "atol = 1.2e-7"])
def test_a_tolerance_of_one_ulp_is_met_in_a_wider_type(error):
    type = "tensor<f32>"
    before = one_op("stablehlo.tanh", type, results=type, attributes=tolerating(error))
    assert "tensor<f64>" in str(expanded(before))


@pytest.mark.parametrize(
    ("name", "type", "attributes", "blocker"),
    [
        ("stablehlo.tan", "tensor<f64>", HIGHEST, "result_accuracy"),
        ("stablehlo.tanh", "tensor<f32>", tolerating("rtol = 1.0e-9"), "result_accuracy"),
        ("stablehlo.exponential", "tensor<f32>", tolerating("atol = 1.0e-3"), "result_accuracy"),
        ("stablehlo.tan", "tensor<f8E3M4>", "", "f8E3M4"),
        ("chlo.bessel_i1e", "tensor<complex<f32>>", "", "chlo"),
        ("chlo.next_after", "tensor<f6E2M3FN>", "", "chlo"),
    ],
)
def test_what_has_no_older_equivalent_is_refused(name, type, attributes, blocker):
    types = [type] * (1 + name.endswith("next_after"))
    with pytest.raises(portable.PortableError, match=blocker):
        expanded(one_op(name, *types, results=type, attributes=attributes))


@pytest.mark.parametrize("options", ["", "{target=7.0.0}"])
def test_the_pass_needs_a_target(options):
    module = program("%r = stablehlo.abs %a : tensor<f32>", "tensor<f32>", results="tensor<f32>")
    with pytest.raises(portable.PortableError, match="target"):
        portable.run_passes(module, "stablehlo-compatibility-expander" + options)


def test_every_rule_fires(monkeypatch):
    def run():
        for parameters in CASES:
            test_one_op(*parameters.values)
        for parts in COLLECTIVES:
            test_collectives(parts)
        test_composite(f"({reducer('f32')})")
        call = 'call_target_name = "f", api_version = 4 : i32, backend_config = {n = 1}'
        expanded(one_op("stablehlo.custom_call", results="tensor<f32>", attributes=call))
        test_iree.test_an_accuracy_needs_no_f64_where_there_is_none()

    assert not unfired(monkeypatch, [step.rules for step in expansion.STEPS], run)

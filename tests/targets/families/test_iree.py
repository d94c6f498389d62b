"""What the gate says for IREE, and that each of its features goes with `expand`."""

from functools import partial

import numpy as np
import pytest

import portable
from portable.interpreter import comparison
from portable.targets import families, table
from portable.targets.families.iree import features, joining
from portable.targets.survey.probes import snippets
from tests.samples import unary
from tests.targets.support import check, converted, problems

IREE = families.named("iree")
PROBES = {part.name: part for probe in IREE.trial().probes() for part in probe.parts or [probe]}
WITHOUT_REMEDY = (
    "platform index",
    "type:f64",
    "program:repeated_symbolic_loop_state dynamic",
    "program:symbolic_slice_read_in_loop dynamic",
    "program:lookup_in_symbolic_slice dynamic",
    "program:update_of_symbolic_slice dynamic",
    "op:stablehlo.scatter+several_operands",
    "op:stablehlo.sort+several_operands_along_a_symbolic_axis dynamic",
    "op:stablehlo.convolution+groups_of_symbolic_shapes dynamic",
)


def stored(name):
    source = PROBES[name].source
    return portable.serialize_portable_artifact(source, "1.8.0", format="bytecode")


@pytest.mark.parametrize("name", [name for name in PROBES if name not in WITHOUT_REMEDY])
def test_each_probe_reaches_every_release_and_keeps_its_results(name):
    probe = PROBES[name]
    able = "iree<3.8" if "bf16" in name else "iree>=3.12" if probe.is_symbolic else "iree"
    module = converted(probe.source, able)
    results = portable.interpret(module, list(probe.inputs))
    assert comparison.compare_all(results, probe.expected, 1e-5).agrees


def test_every_feature_of_its_own_is_shown_by_its_probe_and_known_of_every_release():
    for feature in features.PHRASES:
        (probe,) = [probe for probe in PROBES.values() if probe.about == feature]
        assert feature.kind == "op" or feature in IREE.features(probe.program)
        assert all(feature.key in release.features for release in table.releases("iree"))


def test_it_goes_by_its_packages_and_runs_on_the_cpu():
    source = unary("stablehlo.negate %x : tensor<4xf32>")
    for target in ("iree==3.7", "iree-base-compiler==3.7.1", "iree_base_runtime>=3.1"):
        assert check(source, target).platforms == ["cpu"]
    with pytest.raises(portable.PortableError, match="runs on cpu, and not on cuda"):
        check(source, "iree==3.7", platform="cuda")


def test_f64_names_the_flag():
    (blocker,) = check(stored("type:f64"), "iree==3.14").blockers
    assert blocker.problem == "wrong"
    assert "--iree-input-demote-f64-to-f32=false" in blocker.way_out


def test_a_stored_program_may_not_take_the_platforms_index():
    assert problems(stored("platform index"), "iree==3.14") == [
        ("an extra argument for the platform's index", "uncompiled")
    ]


def test_a_hazard_is_never_written_but_a_stored_file_passes_with_a_note():
    name = "program:gather_out_of_bounds"
    row = check(stored(name), "iree==3.14")
    assert row.ok and any("index out of bounds" in note for note in row.notes)
    assert not check(stored(name), "iree==3.14", strict=True).ok
    with pytest.raises(portable.PortableError, match="index out of bounds"):
        portable.serialize_portable_artifact(PROBES[name].source, "iree==3.14", format="bytecode")


def test_two_ops_are_seen_to_follow_each_other_across_a_call():
    source = """func.func @main(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
      %0 = call @square(%x) : (tensor<4x4xf32>) -> tensor<4x4xf32>
      %1 = call @square(%0) : (tensor<4x4xf32>) -> tensor<4x4xf32>
      return %1 : tensor<4x4xf32>
    }
    func.func private @square(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
      %0 = stablehlo.dot %x, %x : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
      return %0 : tensor<4x4xf32>
    }"""
    assert problems(source, "iree==3.1") == [("a product of a small product", "wrong")]
    assert problems(source, "iree==3.14") == []
    assert problems(source.replace("4x4", "8x8"), "iree==3.1") == []


def test_converted_booleans_fail_only_within_one_function():
    source = PROBES["program:product_of_converted_booleans"].source
    assert [problem for _, problem in problems(source, "iree==3.14")] == ["uncompiled"]
    types = "(tensor<4xi1>) -> tensor<4xf32>"
    called = source.replace(f"stablehlo.convert %0 : {types}", f"call @numbers(%0) : {types}")
    called += f"""func.func private @numbers(%0: tensor<4xi1>) -> tensor<4xf32> {{
      %1 = stablehlo.convert %0 : {types}
      return %1 : tensor<4xf32>
    }}"""
    assert problems(called, "iree==3.14") == []


def test_a_loop_that_counts_may_have_an_unused_result():
    source = PROBES["program:unused_result_of_loop"].source
    assert problems(source, "iree==3.7") == [("a loop with an unused result", "uncompiled")]
    counting = source.replace("compare GT", "compare LT").replace("subtract", "add")
    assert problems(counting, "iree==3.7") == []


def test_a_loop_that_owns_its_state_needs_no_copy():
    source = PROBES["program:shared_loop_state"].source.replace("%other = %zeros", "%other = %z")
    owned = source.replace("%zeros =", "%z = stablehlo.negate %x : tensor<4xf32>\n%zeros =")
    assert problems(owned, "iree==3.1") == []
    read_later = owned.replace("return %0#1,", "return %z,")
    assert [problem for _, problem in problems(read_later, "iree==3.1")] == ["wrong"]


def test_joined_probes_give_the_results_of_each():
    parts = [
        snippets.Snippet(features.SMALL_CHAIN, f"%0 = stablehlo.{name} %x : !V\nreturn %0 : !V\n")
        for name in ("negate", "abs", "floor", "ceil")
    ]
    probes = [part.probe() for part in parts]
    joined = joining.joined(probes)
    results = portable.interpret(portable.parse_module(joined.source), list(joined.inputs))
    np.testing.assert_array_equal(results, [probe.expected[0] for probe in probes])
    assert [list(half.parts) for half in joined.parts] == [probes[:2], probes[2:]]


def test_an_accuracy_needs_no_f64_where_there_is_none():
    highest = "#stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>"
    source = unary(f"stablehlo.exponential %x {{result_accuracy = {highest}}} : tensor<4xf32>")
    assert "f64" not in str(converted(source, "iree==3.1"))
    assert "f64" in str(converted(source, "jaxlib==0.4.35"))


def test_a_constant_in_f64_that_is_only_narrowed_is_no_blocker():
    source = """func.func @main(%x: tensor<1xf32>) -> tensor<1xf32> {
      %wide = arith.constant dense<0.1> : tensor<1xf64>
      %0 = stablehlo.convert %wide : (tensor<1xf64>) -> tensor<1xf32>
      %1 = stablehlo.add %x, %0 : tensor<1xf32>
      return %1 : tensor<1xf32>
    }"""
    (y,) = portable.interpret(converted(source, "iree"), [np.zeros(1, "f4")])
    assert y == np.float32(0.1)


def test_a_test_for_whole_numbers_keeps_its_answer_at_the_edges():
    source = PROBES["program:test_for_whole_number"].source
    assert [problem for _, problem in problems(source, "iree==3.14")] == ["uncompiled"]
    assert problems(source.replace("EQ, %y, %0", "LE, %y, %0").replace("NE,", "GT,"), "iree") == []
    module = converted(source, "iree==3.14")
    for values in ([np.nan, np.inf, -np.inf, -0.0], [-1.5, -2, 2.0**31, 1e-30]):
        y = np.float32(values)
        is_whole = np.floor(y) == y
        np.testing.assert_array_equal(portable.interpret(module, [y]), [is_whole, ~is_whole])


@pytest.mark.parametrize("direction", ["EQ", "NE", "LT", "LE", "GT", "GE"])
def test_a_comparison_with_itself_becomes_its_result(direction):
    probe = PROBES["program:symbolic_comparison_with_itself dynamic"]
    source = probe.source.replace("EQ", direction)
    module, inputs = converted(source, "iree==3.14"), list(probe.inputs)
    assert "compare" not in str(module)
    expected = portable.interpret(portable.parse_module(source), inputs)
    np.testing.assert_array_equal(portable.interpret(module, inputs), expected)


def test_a_location_loses_only_its_empty_name():
    source = PROBES["program:location_with_empty_name"].source
    assert problems(source, "iree==3.7") == [("a source location with an empty name", "uncompiled")]
    assert problems(source.replace('""', '"f"'), "iree==3.7") == []
    with pytest.warns(portable.PortableWarning, match="empty name"):
        data = portable.serialize_portable_artifact(
            source, "iree==3.7", format="bytecode", expand=True
        )
    text = portable.deserialize_portable_artifact(data, debug_info=True)
    assert '"model.py":1:2' in text and 'loc("")' not in text


def test_the_reverse_of_a_symbolic_slice_needs_static_shapes():
    (blocker,) = check(stored("program:lookup_in_symbolic_slice dynamic"), "iree==3.7").blockers
    assert blocker.problem == "wrong" and "portable refine" in blocker.way_out


def test_an_inverse_fft_keeps_its_symbolic_batch():
    source = """func.func @main(%x: tensor<?x4xcomplex<f32>>) -> tensor<?x6xf32> {
      %0 = stablehlo.fft %x, type = IRFFT, length = [6]
        : (tensor<?x4xcomplex<f32>>) -> tensor<?x6xf32>
      return %0 : tensor<?x6xf32>
    }"""
    x = np.fft.rfft(np.arange(18.0).reshape(3, 6) ** 0.5).astype("c8")
    (y,) = portable.interpret(converted(source, "iree==3.7"), [x])
    np.testing.assert_allclose(y, np.fft.irfft(x), atol=1e-5)


def test_a_token_that_orders_nothing_is_dropped():
    source = """func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
      %token = stablehlo.create_token : !stablehlo.token
      %0 = call @f(%token, %x) : (!stablehlo.token, tensor<4xf32>) -> tensor<4xf32>
      return %0 : tensor<4xf32>
    }
    func.func private @f(%token: !stablehlo.token, %x: tensor<4xf32>) -> tensor<4xf32> {
      return %x : tensor<4xf32>
    }"""
    assert "token" not in str(converted(source, "iree"))


@pytest.mark.parametrize("name", ["approx_max_k", "approx_min_k"])
@pytest.mark.parametrize("axis", [0, 1])
def test_an_approximate_search_becomes_a_sort(name, axis):
    import jax

    search = jax.jit(lambda x: getattr(jax.lax, name)(x, 2, reduction_dimension=axis))
    x = np.random.default_rng(0).normal(size=(5, 7)).astype("f4")
    module = converted(search.lower(x).as_text(), "iree==3.7")
    assert "ApproxTopK" not in str(module)
    np.testing.assert_array_equal(portable.interpret(module, [x]), search(x))


def test_a_sharding_in_a_signature_does_not_hinder_a_rewrite():
    source = """func.func @main(%x: tensor<4xf32>) -> tensor<4xi1> {
      %0 = call @f(%x) : (tensor<4xf32>) -> tensor<4xi1>
      return %0 : tensor<4xi1>
    }
    func.func private @f(%x: tensor<4xf32> {mhlo.sharding = "{replicated}"}) -> tensor<4xi1> {
      %0 = stablehlo.floor %x : tensor<4xf32>
      %1 = stablehlo.compare EQ, %0, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
      return %1 : tensor<4xi1>
    }"""
    assert "Sharding" not in str(converted(source, "iree==3.14"))


def test_an_argsort_breaks_ties_by_its_own_positions():
    import jax

    x = np.float32([[2, 1, 2, 1, 0], [5, 5, 5, 4, 5]])
    module = converted(jax.jit(jax.numpy.argsort).lower(x).as_text(), "iree==3.7")
    (sort,) = [op for op in module.walk() if op.name == "stablehlo.sort"]
    assert len(sort.operands) == 2
    np.testing.assert_array_equal(portable.interpret(module, [x])[0], np.argsort(x, kind="stable"))


def test_a_symbolic_loop_may_read_what_is_no_slice():
    source = PROBES["program:symbolic_slice_read_in_loop dynamic"].source
    assert [problem for _, problem in problems(source, "iree==3.14")] == ["wrong"]
    assert problems(source.replace("add %a, %part", "add %a, %m"), "iree==3.14") == []


@pytest.mark.parametrize(
    "layout, options",
    [
        ("NCHW OIHW NCHW", {"window_strides": (1, 1), "padding": "SAME"}),
        ("NHWC HWIO NCHW", {"window_strides": (2, 1), "padding": "VALID"}),
        ("NHWC OHWI NHWC", {"window_strides": (1, 1), "padding": "SAME", "rhs_dilation": (2, 1)}),
        (
            "NCHW IOHW NHWC",
            {"window_strides": (1, 1), "padding": [(1, 2), (0, 1)], "lhs_dilation": (2, 3)},
        ),
    ],
)
def test_a_convolution_with_unit_steps_keeps_its_results(layout, options):
    import jax

    numbers = tuple(layout.split())
    convolve = jax.jit(partial(jax.lax.conv_general_dilated, dimension_numbers=numbers, **options))
    x, kernel = np.random.default_rng(0).normal(size=(2, 3, 3, 3, 3)).astype("f4")
    source = convolve.lower(x, kernel).as_text()
    assert [problem for _, problem in problems(source, "iree==3.11")] == ["unreadable"]
    (y,) = portable.interpret(converted(source, "iree==3.11"), [x, kernel])
    np.testing.assert_allclose(y, convolve(x, kernel), atol=1e-4)


def test_an_approximate_search_along_no_axis_is_refused():
    import jax

    source = jax.jit(partial(jax.lax.approx_max_k, k=2)).lower(np.ones(4, "f4")).as_text()
    with pytest.raises(portable.PortableError, match="ApproxTopK"):
        converted(source.replace("reduction_dim = 0", "reduction_dim = 7"), "iree==3.7")

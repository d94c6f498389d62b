import numpy as np
import pytest

import portable
from portable import ir
from portable.formats import bytecode
from portable.formats.bytecode import wire
from portable.formats.bytecode.codes import VhloType
from portable.versions import Version
from tests.formats.bytecode import support
from tests.formats.bytecode.support import (
    ENCODINGS,
    FORMATS,
    SHARDED,
    reference,
    refusal,
    spelled,
    write,
)

STRUCTURED = """
func.func @main(%x: tensor<1x4x4x1xf32>, %k: tensor<2x2x1x1xf32>, %i: tensor<2x1xi32>) {
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
      window = {stride = [2, 1]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x4x4x1xf32>, tensor<2x2x1x1xf32>) -> tensor<1x2x3x1xf32>
  %1 = stablehlo.dot_general %k, %k, contracting_dims = [0] x [1], precision = [DEFAULT, DEFAULT],
      algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32,
      lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3,
      allow_imprecise_accumulation = false>
      : (tensor<2x2x1x1xf32>, tensor<2x2x1x1xf32>) -> tensor<2x1x1x2x1x1xf32>
  %2 = "stablehlo.gather"(%i, %i) {slice_sizes = array<i64: 1, 1>, dimension_numbers =
      #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0],
      index_vector_dim = 1>} : (tensor<2x1xi32>, tensor<2x1xi32>) -> tensor<2x1xi32>
  %3 = "stablehlo.exponential"(%x) {result_accuracy = #stablehlo.result_accuracy<atol = 1.0e-5,
      ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>}
      : (tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>
  %4:2 = chlo.top_k(%x, k = 1) : tensor<1x4x4x1xf32> -> (tensor<1x4x4x1xf32>, tensor<1x4x4x1xi32>)
  %5 = chlo.broadcast_compare %x, %x {comparison_direction = #chlo<comparison_direction GE>}
      : (tensor<1x4x4x1xf32>, tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xi1>
  call @main(%x, %k, %i) : (tensor<1x4x4x1xf32>, tensor<2x2x1x1xf32>, tensor<2x1xi32>) -> ()
  return
}
"""


def constant(value, type):
    return f"func.func @f() {{ %0 = stablehlo.constant {value} : {type}  return }}"


def value_of(data):
    function = portable.load(data)._program.root.regions[0].ops[0]
    return function.regions[0].ops[0].form.attributes["value"]


@pytest.mark.parametrize("target", [*FORMATS, "1.16.0"])
def test_what_libstablehlo_wrote_is_the_program_that_it_reads(target):
    artifact = reference().write(ENCODINGS, target)
    assert reference().located(spelled(artifact)) == reference().read(artifact)


def test_other_dialects_are_read_without_their_casts():
    artifact = reference().write(SHARDED, mixed=True)
    assert b"unrealized_conversion_cast" in artifact
    assert reference().located(spelled(artifact)) == reference().read(artifact)


@pytest.mark.parametrize("format", range(wire.NEWEST_FORMAT + 1))
@pytest.mark.parametrize("text", [ENCODINGS, SHARDED, STRUCTURED], ids=["all", "sdy", "structs"])
def test_plain_bytecode_means_what_its_text_does(text, format):
    plain = reference().plain(text, format)
    assert bytecode.read_header(memoryview(plain)).format == format
    printed = portable.parse_module(plain).to_text(generic=True, debug_info=True)
    assert reference().located(printed) == reference().located(text)


def test_plain_bytecode_that_cannot_be_decoded_says_how_to_get_another_file():
    distinct = "module attributes {test.a = distinct[0]<unit>} {}"
    error = refusal(reference().plain(distinct))
    assert error.code == "unstable-bytecode"
    assert "text" in error.hint and "serialize_portable_artifact" in error.hint


def test_a_resource_is_an_ordinary_constant():
    resources = '{-# dialect_resources: {builtin: {w: "0x400000000100000002000000"}} #-}'
    plain = reference().plain(constant("dense_resource<w>", "tensor<2xi32>") + resources)
    assert value_of(plain) is ir.DenseAttr.of_integers([1, 2], element=ir.I32)


def test_a_resource_without_data_is_elided():
    plain = reference().plain(constant("dense_resource<absent>", "tensor<2xi32>"))
    assert "dense_resource<absent> : tensor<2xi32>" in portable.load(plain).to_text()


def test_a_sparse_constant_is_read_as_a_dense_one():
    plain = reference().plain(constant("sparse<[[1]], [7]>", "tensor<2xi32>"))
    assert "dense<[0, 7]>" in portable.load(plain).to_text()


def test_float_storage_is_refused_for_what_it_is(monkeypatch):
    monkeypatch.setattr(ir.QuantizedType, "declared_storage", ir.FloatType("f8E5M2"))
    data = write("func.func @main(%x: tensor<!quant.uniform<i8:f32, 0.5>>) { return }")
    error = refusal(data)
    assert error.code == "invalid-type" and "stored as f8E5M2" in error.reason


def test_a_large_constant_stays_a_view_of_the_file():
    weight = np.arange(1000, dtype="<i4").tobytes()
    artifact = write(constant(f'dense<"0x{weight.hex()}">', "tensor<1000xi32>"))
    data = value_of(artifact).data
    assert data == weight
    assert np.shares_memory(np.frombuffer(data, np.uint8), np.frombuffer(artifact, np.uint8))


@pytest.mark.parametrize(
    ("code", "expected", "oldest_reader"),
    [(0, [1, 0, 1], Version(1, 17)), (10, [1, 0, -1], Version(0, 9))],
    ids=["unpacked booleans", "i4 with its upper bits set"],
)
def test_a_byte_for_each_narrow_element(code, expected, oldest_reader):
    header, sections = support.split(write(constant("dense<[1, 0, -1]>", "tensor<3xi8>"), "0.9.0"))
    entries, i8 = sections[wire.Section.ENTRIES], 11
    as_i8, retyped = (wire.varints(element, VhloType.TENSOR) for element in (i8, code))
    assert entries.count(as_i8) == 1
    sections[wire.Section.ENTRIES] = entries.replace(as_i8, retyped)
    artifact = support.join(header, sections)
    value = value_of(artifact)
    assert value is ir.DenseAttr.of_integers(expected, element=value.type.element)
    assert bytecode.read(memoryview(artifact)).oldest_reader == oldest_reader


def test_a_range_location_needs_a_newer_reader_than_the_target_says():
    artifact = reference().write('module {} loc("f.py":1:2 to :3)', "0.12.0")
    stored = bytecode.read(memoryview(artifact))
    assert (stored.target, stored.oldest_reader) == (Version(0, 12), Version(1, 9))


def test_a_newer_artifact_is_read_if_it_uses_nothing_new():
    artifact = write(ENCODINGS)
    assert spelled(artifact.replace(b"_v1.16.0", b"_v1.99.0")) == spelled(artifact)


def test_a_newer_artifact_names_both_versions_and_every_op_that_we_lack():
    artifact = write(ENCODINGS).replace(b"_v1.16.0", b"_v1.99.0")
    error = refusal(artifact.replace(b"add_v1", b"add_v7").replace(b"sine_v2", b"sinc_v1"))
    assert error.code == "newer-artifact"
    for part in ("1.99.0", portable.get_current_version(), "stablehlo.add", "stablehlo.sinc"):
        assert part in str(error)


def test_a_newer_container_format_is_named():
    artifact = write("module {}").replace(wire.MAGIC + wire.varint(6), wire.MAGIC + wire.varint(7))
    error = refusal(artifact)
    assert error.code == "newer-artifact" and "format 7" in error.reason


@pytest.mark.parametrize("count", [2, 200])
def test_the_last_op_may_end_in_its_attributes(count):
    """Its head is shorter than that of the op before it, and the section ends there."""
    ops = [f'"x.note"() {{n = {n}}} : () -> ()' for n in [*range(count), 0]]
    module = portable.parse_module("module {" + "\n".join(ops) + "}")
    assert str(portable.load(write(module, mixed=True))) == str(module)

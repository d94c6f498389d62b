import io
import warnings

import numpy as np
import pytest
from hypothesis import given

import portable
from portable import ir, versions, vhlo
from portable.formats import bytecode
from portable.formats.bytecode import tensors
from portable.ir.arrays import from_array
from tests import programs
from tests.formats.bytecode.support import ENCODINGS, FORMATS, SHARDED, reference, spelled, write


def constants(*arrays):
    """Versioned columns of a module that holds these constants."""
    values = [from_array(array) for array in arrays]
    ops = [ir.make_op("vhlo.constant_v1", ir.DictAttr({"value": v}), [], [v.type]) for v in values]
    module = ir.make_op("builtin.module", ir.NO_ATTRIBUTES, [], [], [ir.Region((), ops)])
    return vhlo.Versioned.of(ir.flatten(module))


@pytest.mark.parametrize(("target", "format"), [*FORMATS.items(), ("1.25.3", 6)])
def test_the_header_is_that_of_the_targets_day(target, format):
    header = bytecode.read_header(memoryview(write("module {}", target)))
    assert header == (format, f"StableHLO_v{target}", versions.Version.parse(target))


@pytest.mark.parametrize("target", [*FORMATS, "1.16.0"])
def test_libstablehlo_reads_ours_as_it_reads_its_own(target):
    text = reference().located(ENCODINGS)
    expected = reference().read(reference().write(text, target))
    if target in FORMATS:
        narrowed = expected.replace(":3:4 to :9", ":3:4").replace(":3:4 to 5:6", ":3:4")
        expected = reference().located(narrowed)
    assert reference().read(write(text, target)) == expected


def test_libstablehlo_reads_other_dialects_with_their_casts():
    text = reference().located(SHARDED)
    ours = write(text, mixed=True)
    assert reference().read(ours) == reference().read(reference().write(text, mixed=True))
    assert b"#sdy" not in ours  # Only the binary encodings have a compatibility promise.


def test_a_2_bit_integer_is_written_so_that_libstablehlo_can_read_it():
    artifact = write("func.func private @f() attributes {test.a = -1 : i2}")
    assert "test.a = -1 : i2" in reference().read(artifact)
    assert "test.a = -1 : i2" in spelled(artifact)


def test_ranges_are_narrowed_only_for_readers_that_lack_them():
    text = 'module {} loc("f.py":1:2 to 3:4)'
    assert '"f.py":1:2)' in spelled(write(text, "1.8.0"))
    assert '"f.py":1:2 to 3:4)' in spelled(write(text, "1.9.0"))


@pytest.mark.parametrize("target", versions.VERSIONS, ids=str)
def test_bytecode_to_shlo_to_bytecode_changes_nothing(target):
    for text in [ENCODINGS, SHARDED] if target >= versions.OTHER_DIALECTS else [ENCODINGS]:
        original, middle, final = (
            write(text, str(target), text is SHARDED),
            io.BytesIO(),
            io.BytesIO(),
        )
        portable.convert(original, middle, format="flatbuffer")
        portable.convert(middle.getvalue(), final, format="bytecode")
        assert final.getvalue() == original


@programs.QUICK
@given(programs.modules())
def test_any_program_reads_back_as_it_does_from_shlo(text):
    with warnings.catch_warnings(action="ignore", category=portable.PortableWarning):
        shlo = portable.serialize_portable_artifact(text, "current", True)
        assert spelled(write(text, "current", mixed=True)) == spelled(shlo)


def test_xla_gives_the_same_bits_for_our_bytecode():
    jax = pytest.importorskip("jax")
    from tools import xla

    def step(x):
        mask = np.arange(12).reshape(3, 4) % 5 == 0
        y = jax.lax.fori_loop(0, 3, lambda _, v: jax.numpy.tanh(v) + x, x)
        return jax.numpy.sort(jax.numpy.where(mask, y, -y) @ x.T), jax.numpy.argmax(y)

    x = np.random.default_rng(0).normal(size=(3, 4)).astype(np.float32)
    text = jax.jit(step).lower(x).as_text(debug_info=True)
    expected = [result.tobytes() for result in xla.compile(text)(x)]
    for target in ("0.9.0", "1.16.0"):
        assert [result.tobytes() for result in xla.compile(write(text, target))(x)] == expected


def test_a_weight_is_streamed_as_a_view_and_equal_ones_are_stored_once():
    weight = np.arange(4096, dtype=np.float32)
    almost = np.append(weight[:-1], np.float32(0))
    pieces = list(bytecode.write(constants(weight, almost, weight.copy()), versions.CURRENT))
    views = [np.frombuffer(piece, np.uint8) for piece in pieces if len(piece) >= weight.nbytes]
    assert [np.shares_memory(view, a) for view, a in zip(views, (weight, almost))] == [True, True]
    assert len(views) == 2
    stored = bytecode.read(memoryview(b"".join(pieces))).content.tables()
    values = [stored.forms[index].attributes["value"].data for index in stored.columns.op_forms[1:]]
    assert list(map(bytes, values)) == [weight.tobytes(), almost.tobytes(), weight.tobytes()]


def test_booleans_are_packed_across_chunks_of_any_size():
    flags = np.arange(2001) % 3 == 0

    class Ragged:
        def chunks(self):
            return (piece.data for piece in np.split(flags.view(np.uint8), [3, 5, 1002]))

    dense = ir.DenseAttr.deferred(ir.TensorType([2001], ir.I1), Ragged())
    packed = b"".join(tensors.encode(dense))
    assert packed == np.packbits(flags, bitorder="little").tobytes()
    assert len(packed) == tensors.encoded_size(dense)


def test_a_cast_that_the_user_wrote_is_kept():
    text = """func.func @f(%x: tensor<f32>) -> tensor<i32> {
      %0 = builtin.unrealized_conversion_cast %x : tensor<f32> to tensor<i32>
      return %0 : tensor<i32>
    }"""
    assert str(portable.load(write(text, mixed=True))) == str(portable.parse_module(text))


def test_an_unregistered_ops_properties_stay_properties():
    text = '"vendor.op"() <{a = 1}> {b = 2} : () -> ()'
    artifact = write(text, mixed=True)
    assert "<{a = 1 : i64}> {b = 2 : i64}" in spelled(artifact)
    reference().context.allow_unregistered_dialects = True
    try:
        assert "<{a = 1 : i64}> {b = 2 : i64}" in reference().read(artifact)
    finally:
        reference().context.allow_unregistered_dialects = False


def test_properties_go_by_name_where_a_reader_may_know_the_op():
    artifact = write('"mhlo.op"() <{a = 1}> {b = 2} : () -> ()', mixed=True)
    assert "{a = 1 : i64, b = 2 : i64}" in spelled(artifact)


def test_a_name_that_is_both_a_property_and_an_attribute_is_refused():
    with pytest.raises(portable.PortableError, match="'a' as both"):
        write('"vendor.op"() <{a = 1}> {a = 2} : () -> ()', mixed=True)


def test_an_op_with_only_a_dialect_for_a_name_is_refused():
    text = 'func.func @main() {\n  "other."() : () -> ()\n  return\n}'
    with pytest.raises(portable.PortableError, match=r"cannot name the op 'other\.'"):
        portable.serialize_portable_artifact(text, "current", True, format="bytecode")

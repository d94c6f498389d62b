import tempfile
import tracemalloc

import numpy as np
import pytest

import portable
from portable import ir, versions, vhlo
from portable.formats import shlo, text
from portable.formats.shlo import weights_out
from tests.formats.shlo.support import noise, serialize, weights_of, with_weights
from tests.vhlo.support import refusal


def test_equal_weights_share_an_aligned_segment_and_are_not_copied():
    a, b = noise(1500, 1), noise(1500, 2)
    data = serialize(with_weights(a, b, a))
    assert len(shlo.read_envelope(data).segments) == 2
    assert data.count(a) == 1 and data.index(a) % 64 == data.index(b) % 64 == 0
    weights = weights_of(data)
    assert [bytes(weight.data) for weight in weights] == [a, b]
    assert weights[0].data.obj is data


def test_bytes_do_not_depend_on_whether_equal_weights_are_one_object():
    source = with_weights(*[noise(50_000)] * 2)
    shared = portable.load(serialize(source, format="bytecode"))
    assert serialize(source) == serialize(shared)


def test_weights_with_equal_digests_but_other_bytes_stay_apart(monkeypatch):
    class Colliding:
        update = len
        digest = staticmethod(lambda: bytes(16))

    monkeypatch.setattr(weights_out.xxhash, "xxh3_128", Colliding)
    assert (
        len(shlo.read_envelope(serialize(with_weights(noise(1500), noise(1500, 1)))).segments) == 2
    )


def test_a_damaged_weight_is_found_at_its_first_use():
    data = bytearray(serialize(with_weights(noise(1500, 1), noise(1500, 2))))
    data[-1] ^= 1
    sound, damaged = weights_of(data)
    assert bytes(sound.data) == noise(1500, 1)
    assert "segment 1" in refusal(lambda: damaged.data).reason
    assert refusal(shlo.check_segments, memoryview(data)).code == "damaged"
    stored = shlo.read(memoryview(data))
    assert refusal(shlo.write, stored.versioned, stored.target).code == "damaged"


@pytest.mark.parametrize("element", ["i8", "bf16", "f32", "f64", "complex<f32>", "ui4"])
def test_compressed_weights_come_back(element, monkeypatch):
    monkeypatch.setattr(weights_out, "FRAME_SIZE", 4096)
    weights = [noise(20_000, seed, highest=15) for seed in range(2)]
    source = with_weights(*weights, element=element)
    data = serialize(source, compress_weights=True)
    assert len(data) < 25_000
    assert [b"".join(weight.chunks()) for weight in weights_of(data)] == weights
    assert [bytes(weight.data) for weight in weights_of(data)] == weights
    assert serialize(portable.load(data)) == serialize(source)


def test_a_weight_that_does_not_shrink_stays_raw():
    weights = [noise(3000), b"ab" * 1500]
    data = serialize(with_weights(*weights), compress_weights=True)
    assert [segment.compression for segment in shlo.read_envelope(data).segments] == [0, 1]
    assert [bytes(weight.data) for weight in weights_of(data)] == weights


def test_no_room_for_the_temporary_file_is_a_clear_error(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    error = refusal(serialize, with_weights(b"ab" * 999), compress_weights=True)
    assert error.code == "io" and "TMPDIR" in error.hint


@pytest.mark.parametrize("compress", [False, True])
def test_writing_holds_no_copy_of_a_weight(compress, monkeypatch):
    monkeypatch.setattr(weights_out.os, "cpu_count", lambda: 2)
    values = np.arange(2**23, dtype="<f4")
    weight = ir.DenseAttr(ir.TensorType(values.shape, ir.F32), values.data)
    columns = text.parse("module {}")
    columns = columns.with_forms([columns.forms[0].updated({"user.weight": weight})])
    versioned, target = vhlo.lower(columns, versions.CURRENT, False)
    tracemalloc.start()
    try:
        size = sum(map(len, shlo.write(versioned, target, None, compress)))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (size < values.nbytes) == compress
    assert peak < values.nbytes / 2

"""Accidents are found by the digests. A file with correct digests may still lie."""

import contextlib
import random

import pytest
import xxhash
import zstandard

import portable
from portable.formats import shlo
from portable.formats.shlo import program
from tests.formats.shlo.support import (
    SMALL,
    noise,
    program_bytes,
    serialize,
    tables_of,
    with_envelope,
    with_head,
    with_program,
    with_strings_replaced,
    with_weights,
)
from tests.vhlo.support import refusal, tagged

read = portable.deserialize_portable_artifact


@pytest.fixture(scope="module")
def data():
    source = SMALL + with_weights(noise(1030), b"ab" * 600).replace("@main", "@weights")
    return serialize(source, compress_weights=True, metadata={"a": [1]})


def test_every_byte_is_checked(data):
    for position in range(len(data)):
        flipped = bytearray(data)
        flipped[position] ^= 1 << position % 8
        error = refusal(shlo.check_segments, memoryview(flipped))
        assert error.code == ("wrong-format" if 8 <= position < 12 else "damaged")


def test_a_cut_or_extended_file_is_refused(data):
    for size in range(12, len(data), 7):
        assert "cut short" in refusal(read, data[:size]).reason
    assert "1 bytes follow its end" in refusal(read, data + b"\0").reason


def mutants(data, count):
    rng = random.Random(0)
    for _ in range(count):
        mutant = bytearray(data)
        for _ in range(rng.choice((1, 1, 3))):
            mutant[rng.randrange(len(data))] = rng.choice((0, 1, 2, 255, rng.randrange(256)))
        yield bytes(mutant)


def test_a_lying_envelope_or_program_gives_a_module_or_a_refusal(data):
    envelopes = mutants(data[: shlo.head_size(data) - 16], 250)
    files = [with_head(data, head + xxhash.xxh3_128_digest(head)) for head in envelopes]
    files += [with_program(data, packed) for packed in mutants(program_bytes(data), 350)]
    loaded = 0
    for file in files:
        with contextlib.suppress(portable.PortableError):
            read(file, debug_info=True)
            loaded += 1
    assert 0 < loaded < len(files) / 2


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [
        ("strings", "lengths", 2**31),
        ("types", "references", 2**20),
        ("attributes", "reference_counts", 99),
        ("forms", "operand_counts", 2**32 - 1),
        ("forms", "region_counts", 2**32 - 1),
        ("locations", "children", 0),
        ("locations", "line_steps", -(2**40)),
        ("locations", "line_steps", 2**40),
        ("locations", "span_lengths", 9),
        ("ops", "forms", 2**20),
        ("ops", "location_steps", -(2**20)),
        ("ops", "operands", 2**20),
        ("ops", "region_sizes", 2**32 - 1),
    ],
)
def test_an_index_or_count_out_of_range_is_refused(data, table, column, value):
    tables = tables_of(data)
    tables[table][column][-1] = value
    assert refusal(read, with_program(data, program.pack(tables))).code == "damaged"


def test_decompressed_sizes_are_bounded(data):
    bomb = zstandard.compress(bytes(2**20))
    assert refusal(read, with_envelope(data, program=bomb)).code == "damaged"
    assert refusal(read, with_envelope(data, program_size=2**40)).code == "limit"
    raw, compressed = shlo.read_envelope(data).segments
    huge = compressed._replace(frame_size=2**31)
    assert refusal(read, with_envelope(data, segments=[raw, huge])).code == "limit"


@pytest.mark.parametrize("size", [4, 2000])
def test_spare_bits_must_be_zero(size):
    data = serialize(with_weights(noise(size, highest=31), element="ui8"))
    error = refusal(read, with_strings_replaced(data, {b"vhlo.ui8_v1": b"vhlo.ui4_v1"}))
    assert "bits set outside its elements" in error.reason


def test_the_text_of_an_attribute_cannot_carry_more_program():
    data = serialize(tagged("#vendor.hint<1>"), allow_other_dialects=True)
    lying = with_strings_replaced(data, {b"#vendor.hint<1>": b"#vendor.hint<1>, other = 2"})
    assert refusal(read, lying).code == "damaged"


@pytest.mark.parametrize("metadata", [b"\xc1", b"\x01", b"\x81\xa1a\xd4\x01\x00", b"\x91" * 9999])
def test_metadata_must_be_a_plain_map(data, metadata):
    assert "metadata" in refusal(read, with_envelope(data, metadata=metadata)).reason

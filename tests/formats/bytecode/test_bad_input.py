import random
from collections import Counter

import pytest

import portable
from portable import limits
from portable.formats.bytecode import wire
from portable.formats.bytecode.codes import BuiltinAttr
from portable.formats.bytecode.wire import varint, varints
from tests.formats.bytecode.support import (
    ENCODINGS,
    SHARDED,
    module_with,
    reference,
    refusal,
    write,
)

UNKNOWN = varint(BuiltinAttr.UNKNOWN_LOC)
NAME = varints(BuiltinAttr.STRING, 0)


def module(location=0, attributes=None, body=b"", ops=0, values=0):
    mask = wire.HAS_REGIONS | (attributes is not None)
    head = varint(0) + bytes([mask]) + varint(location)
    head += b"" if attributes is None else varint(attributes)
    return head + varints(1 << 1, 1, values, ops << 1) + body


@pytest.mark.parametrize("text", [ENCODINGS, SHARDED], ids=["all", "sdy"])
def test_flips_and_cuts_end_in_a_refusal_or_a_verified_module(text):
    artifact, rng, outcomes = reference().write(text, mixed=True), random.Random(0), Counter()
    for attempt in range(1000):
        bad = bytearray(artifact)
        if attempt % 10:
            bad[rng.randrange(len(bad))] ^= 1 << rng.randrange(8)
        else:
            del bad[rng.randrange(len(bad)) :]
        try:
            portable.load(bytes(bad))
        except portable.PortableError as error:
            outcomes[error.code] += 1
        else:
            outcomes["loaded"] += 1
    assert outcomes["damaged"] > 200 and outcomes["loaded"] > 20


def test_an_attribute_that_contains_itself():
    array, dictionary = varints(BuiltinAttr.ARRAY, 1, 2), varints(BuiltinAttr.DICTIONARY, 1, 1, 2)
    error = refusal(module_with([UNKNOWN, NAME, array, dictionary], module(attributes=3)))
    assert error.code == "damaged" and "contains itself" in error.reason


@pytest.mark.parametrize(
    "location",
    [varints(BuiltinAttr.CALL_SITE_LOC, 0, 1), varints(BuiltinAttr.FUSED_LOC_WITH_METADATA, 0, 1)],
    ids=["as a child", "as metadata"],
)
def test_a_location_that_contains_itself(location):
    error = refusal(module_with([UNKNOWN, location], module(location=1)))
    assert error.code == "damaged" and "contains itself" in error.reason


def test_a_long_chain_of_call_sites_is_read_and_written():
    frames = 20_000
    chain = [varints(BuiltinAttr.CALL_SITE_LOC, 0, caller) for caller in range(frames)]
    loaded = portable.load(module_with([UNKNOWN, *chain], module(location=frames)))
    location, found = portable.load(write(loaded))._program.root.location, 0
    while location.children:
        location, found = location.children[1], found + 1
    assert found == frames


def test_arrays_nested_past_the_limit():
    arrays = [varints(BuiltinAttr.ARRAY, 1, inner) for inner in range(1, 10_000)]
    dictionary = varints(BuiltinAttr.DICTIONARY, 1, 1, 10_000)
    error = refusal(module_with([UNKNOWN, NAME, *arrays, dictionary], module(attributes=10_001)))
    assert error.code == "limit" and limits.NESTING.what in error.reason


def test_regions_up_to_the_limit_and_past_it():
    def nested(depth):
        return module_with([UNKNOWN], module(ops=1) * (depth - 1) + module())

    deepest = portable.load(nested(limits.REGION_DEPTH.most))
    assert str(portable.load(write(deepest, mixed=True))) == str(deepest)
    error = refusal(nested(100_000))
    assert error.code == "limit" and limits.REGION_DEPTH.what in error.reason


@pytest.mark.parametrize(
    "ops",
    [module(values=1 << 27), module(values=1 << 60), module(ops=1 << 27), module(location=1 << 40)],
    ids=["values", "more values", "ops", "index"],
)
def test_a_huge_number_in_a_small_file(ops):
    assert refusal(module_with([UNKNOWN], ops)).code == "damaged"


def test_a_value_that_is_used_before_its_definition():
    mask = bytes([wire.HAS_RESULTS | wire.HAS_OPERANDS])
    uses_itself = varint(0) + mask + varints(0, 1, 0, 1, 0)
    error = refusal(module_with([UNKNOWN], module(body=uses_itself, ops=1, values=1), [varint(5)]))
    assert error.code == "structure" and "before it is defined" in error.reason

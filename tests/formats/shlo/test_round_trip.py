import os
import subprocess
import sys

import pytest
from hypothesis import given

import portable
from portable import ir, versions, vhlo
from portable.formats import shlo, text
from tests import programs
from tests.formats.shlo.support import SMALL, noise, serialize, with_weights
from tests.vhlo.support import printed, refusal, tagged

pytestmark = pytest.mark.filterwarnings("ignore::portable.errors.PortableWarning")


@programs.QUICK
@given(programs.modules(), programs.targets)
def test_a_round_trip_gives_the_normal_form_and_a_second_changes_nothing(source, target):
    program = text.parse(source)
    target = str(max(target, vhlo.required_version(program)))
    once = portable.load(portable.serialize_portable_artifact(source, target))
    normal = printed(vhlo.normal_form(program), debug_info=True)
    assert once.to_text(generic=True, debug_info=True) == normal
    second = portable.serialize_portable_artifact(once, target)
    twice = portable.load(second)
    assert twice.to_text(generic=True, debug_info=True) == normal
    assert portable.serialize_portable_artifact(twice, target) == second
    assert shlo.fingerprint(text.parse(str(twice))) == shlo.fingerprint(program)


def test_equal_input_gives_equal_bytes_under_any_hash_seed(tmp_path):
    sources = []
    programs.settings(programs.QUICK, max_examples=10)(
        given(programs.modules())(lambda source: sources.append(source))
    )()
    (tmp_path / "sources").write_text("\0".join(sources), "utf-8")
    script = """
import sys, portable
for source in open(sys.argv[1], encoding="utf-8").read().split("\\0"):
    options = {"metadata": dict.fromkeys({"a", "b", "c"}, 1), "compress_weights": True}
    sys.stdout.buffer.write(portable.serialize_portable_artifact(source, "lowest", **options))
"""
    command = [sys.executable, "-W", "ignore", "-c", script, tmp_path / "sources"]
    first, second = (
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"
    )
    assert first == second and first.count(b"SHLO") == len(sources)


def test_text_and_its_module_give_the_same_bytes():
    assert serialize(SMALL) == serialize(portable.parse_module(SMALL))


def test_locations_of_every_shape_survive():
    shared = ir.FileLoc("a.py", (9, 1))
    places = [ir.FileLoc("b.py", (5, 6, 7, 8)[:length]) for length in range(5)]
    chain = ir.NameLoc("leaf", shared)
    for _ in range(3000):
        chain = ir.CallSiteLoc(chain, ir.FileLoc("a.py", (9, 1)))
    root = ir.FusedLoc([*places, chain], ir.IntegerAttr(3))
    program = ir.flatten(ir.Op(ir.Form("builtin.module", region_count=1), (), (ir.Region(),), root))
    data = b"".join(shlo.write(vhlo.Versioned.of(program), versions.CURRENT))
    read = shlo.read(memoryview(data)).versioned.columns.locations
    assert [(type(place), place.label(), len(place.children)) for place in read] == [
        (type(place), place.label(), len(place.children)) for place in program.columns.locations
    ]
    assert len(ir.locations.distinct([root, read[-1]])[0]) == len(read)


def test_a_large_opaque_string_and_a_large_quantization_table_survive():
    payload = '"' + "".join(f"\\{byte:02X}" for byte in noise(30_000)) + '"'
    scales = ",".join(f"{n}.5:{n % 100}" for n in range(1000))
    source = tagged(f"[{payload}, tensor<1000x!quant.uniform<i8:f32:0, {{{scales}}}>>]")
    assert str(portable.load(serialize(source))) == str(portable.parse_module(source))


def test_a_splat_of_a_terabyte_stays_small():
    data = serialize(tagged(f"dense<1.5> : tensor<{2**38}xf32>"))
    assert len(data) < 1024 and f"dense<1.500000e+00> : tensor<{2**38}x" in str(portable.load(data))


@pytest.mark.parametrize(
    ("source", "options", "features"),
    [
        (SMALL, {"compress_weights": True}, {}),
        (tagged("#vendor.hint<1>"), {"allow_other_dialects": True}, {"other-dialects": True}),
        (with_weights(b"ab" * 999), {"compress_weights": True}, {"compressed-weights": True}),
    ],
    ids=["plain", "mixed", "compressed"],
)
def test_the_head_alone_describes_the_file(source, options, features):
    data = portable.serialize_portable_artifact(source, "1.12.3", **options)
    head = data[: shlo.head_size(data[:4])]
    envelope = shlo.read_envelope(head)
    assert shlo.is_intact(head) and not shlo.is_intact(head[:-1])
    assert (envelope.target, envelope.features) == ("1.12.3", features)
    assert shlo.file_size(envelope, len(head)) == len(data)


def test_metadata_comes_back_and_its_order_does_not_matter():
    metadata = {"z": [1, -2.5, None, True], "é": {"b": b"\xff", "a": 2**64 - 1}}
    data = serialize(SMALL, metadata=metadata)
    assert shlo.read(memoryview(data)).metadata == metadata
    assert serialize(SMALL, metadata=dict(reversed(metadata.items()))) == data


LOOP = []
LOOP.append(LOOP)


@pytest.mark.parametrize(
    ("metadata", "words"),
    [
        ({"a": [{1, 2}]}, "metadata['a'][0] is a set"),
        ({"a": {3: 4}}, "metadata['a'] has the key 3"),
        ({"a": 2**64}, "more than 64 bits"),
        ({"a": "\udc80"}, "not valid Unicode"),
        ({"a": LOOP}, "nests more than"),
        ({"a": [bytes(2**20)] * 2**20}, "size of the metadata"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_metadata_that_cannot_be_held_is_refused(metadata, words):
    assert words in refusal(serialize, SMALL, metadata=metadata).reason

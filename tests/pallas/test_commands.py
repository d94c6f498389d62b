import base64
import hashlib
import io
import json
import re
import subprocess
import sys

import pytest

import portable
from portable import ir, limits, pallas
from portable.cli.main import main
from portable.formats.bytecode import foreign, wire
from portable.formats.bytecode.codes import BuiltinAttr
from portable.formats.bytecode.container import Container
from tests.pallas import support
from tests.pallas.support import Builder, calling, findings, load, ref, source
from tests.samples import ROOT


def body(step=128, **options):
    b = Builder(ref("8x1024xf32"))
    b.load(b.refs[0], [0, b.n * step], (8, 128))
    return b.body(**options)


def on_the_gpu(version=6):
    sizes = [
        ir.make_op("stable_mosaic_gpu.arith.constant", value, [], [ir.INDEX], (), support.LINE)
        for value in [ir.DictAttr({"value": ir.IntegerAttr(n, ir.INDEX)}) for n in (3, 2, 1, 128)]
    ]
    launch = ir.make_op("stable_mosaic_gpu.gpu.launch", ir.NO_ATTRIBUTES, sizes, [])
    own = f'sym_name = "mine", stable_mosaic_gpu.version = {version}'
    data = support.module([*sizes, launch], own)
    config = {"module": data, "kernel_hash": hashlib.sha256(data).digest()}
    strings = {name: ir.StringAttr(ir.from_bytes(value)) for name, value in config.items()}
    return source("mosaic_gpu_v2", {"mhlo.backend_config": ir.DictAttr(strings)})


def of_triton():
    config = {"name": ir.StringAttr("mine"), "ir": ir.StringAttr("private")}
    config |= {f"grid_{axis}": ir.IntegerAttr(2, ir.I32) for axis in "xyz"}
    return source("__gpu$xla.gpu.triton", {"mhlo.backend_config": ir.DictAttr(config)})


def with_unknown_encoding(kind):
    """The first of the attributes is a name, which no MLIR would encode in a new way."""
    table = getattr(Container(memoryview(data := bytearray(body()))), kind)
    table.entry(table.dialects.index("builtin"))[1][:1] = wire.varint(60)
    return calling(bytes(data))


def written(data, **options):
    return portable.serialize_portable_artifact(data, "1.16.0", **options)


def held(data):
    [kernel] = pallas.find(load(data))
    return kernel


@pytest.mark.parametrize(
    ("data", "line"),
    [
        (calling(body()), f"mine: mosaic-tpu, version 15, grid [4], {len(body())} bytes"),
        (on_the_gpu(), "mine: mosaic-gpu, version 6, grid [3, 2, 1], "),
        (of_triton(), "mine: triton, not read, grid [2, 2, 2], 7 bytes"),
    ],
    ids=["tpu", "gpu", "triton"],
)
def test_inspect_lists_each_kind(command, data, line):
    outcome = command(main, "inspect", "-", stdin=data)
    assert outcome.status == 0 and f"kernels        {line}" in outcome.out


def test_inspect_prints_a_kernel_by_name(command):
    printed = command(main, "inspect", "-", "--kernel", "mine", stdin=calling(body())).out
    assert '"vector.load"(' in printed and '"/home/me/mine.py":7:3' in printed
    assert (
        "Did you mean 'mine'"
        in command(main, "inspect", "-", "--kernel=mime", stdin=on_the_gpu()).err
    )
    assert "is not read" in command(main, "inspect", "-", "--kernel=mine", stdin=of_triton()).err


@pytest.mark.parametrize(
    "data",
    [
        calling(body()[:-40]),
        calling(bytes(200)),
        calling(b""),
        calling(body()[:-30] + b"A" * 30),
        calling(body().replace(b"vector.load", bytes(11))),
        with_unknown_encoding("attributes"),
        calling(body().replace(b"stable_mosaic.version", b"stable_mosaic.xersion")),
        calling(body().replace(b"stable_mosaic\0", b"stable_mosaik\0")),
        calling(body()).replace(b"TUzv", b"TU?v"),
        source("tpu_custom_call", {"backend_config": ir.StringAttr("[" * 100_000)}),
        on_the_gpu().replace(b"ML\\EFR", b"XXXX"),
    ],
    ids=[
        "cut",
        "zeros",
        "empty",
        "strings",
        "op",
        "code of a name",
        "no version",
        "dialect",
        "base64",
        "json",
        "gpu",
    ],
)
def test_a_damaged_kernel(data):
    [verdict] = portable.verify(data).files
    assert verdict.error.code == "damaged" and "the kernel" in verdict.error.message
    assert len(portable.inspect(data).kernels) == 1 and portable.inspect(data).error
    assert ["damaged" in found.name for found in findings(load(data), kinds=["kernel"])] == [True]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (calling(body(version=99)), "version 99, which is newer"),
        (with_unknown_encoding("types"), "code 60, which this release lacks, so it may be newer"),
        (of_triton(), "is not read"),
    ],
    ids=["version", "encoding", "triton"],
)
def test_verify_passes_what_it_cannot_judge_with_a_note(command, data, words):
    outcome = command(main, "verify", "-", stdin=data)
    assert outcome.status == 0 and words in outcome.out


def test_limits_apply_inside_a_kernel(monkeypatch):
    data = calling(body())
    monkeypatch.setattr(limits.OPS, "most", 8)
    assert portable.verify(data).files[0].error.code == "limit"


@pytest.mark.parametrize("format", ["flatbuffer", "bytecode"])
def test_a_kernel_that_no_option_touches_keeps_its_bytes(format):
    data = calling(body())
    assert held(written(data, format=format, expand=True)).form is held(data).form


@pytest.mark.parametrize("data", [calling(body()), on_the_gpu()], ids=["tpu", "gpu"])
def test_stripping_takes_the_paths_and_leaves_the_same_model(data):
    stripped = written(data, strip_debuginfo=True)
    assert b"/home/me" in held(data).body and b"/home/me" not in held(stripped).body
    before, after = portable.inspect(data), portable.inspect(stripped)
    assert before.model_fingerprint == after.model_fingerprint
    assert before.fingerprint != after.fingerprint and portable.diff(data, stripped).same


def test_the_gpus_hash_follows_its_kernel():
    kernel = held(written(on_the_gpu(), strip_debuginfo=True))
    stated = kernel.form.attributes["mhlo.backend_config"]["kernel_hash"].value
    assert ir.to_bytes(stated) == hashlib.sha256(kernel.body).digest()


def test_stripping_warns_of_a_kernel_that_is_not_read():
    with pytest.warns(portable.PortableWarning, match="mine keeps its locations"):
        written(of_triton(), strip_debuginfo=True)


def test_the_model_fingerprint_covers_a_kernels_ops():
    assert len({portable.inspect(calling(body(n))).model_fingerprint for n in (128, 256)}) == 2


def test_diff_shows_the_ops_that_differ():
    [shown] = portable.diff(calling(body(128)), calling(body(256))).differences
    assert shown.split("\n") == [
        "in @mine of kernel mine at /home/me/mine.py:7:3:",
        "- arith.constant {value = 128 : i32} : () -> i32",
        "+ arith.constant {value = 256 : i32} : () -> i32",
    ]


def test_diff_shows_a_calls_options_and_an_unread_kernel_without_their_bytes():
    [shown] = portable.diff(calling(body()), calling(body(), collective_id=7)).differences
    assert "collective_id" in shown and "TUzv" not in shown
    [shown] = portable.diff(of_triton(), of_triton().replace(b"private", b"secret")).differences
    assert "sha256:" in shown and "secret" not in shown


def test_locations_that_are_listed_apart_are_found_and_stripped():
    reference = pytest.importorskip("jaxlib.mlir.ir")
    located = foreign.read(body(96))[0]
    count = len(located.ops) + len(located.columns.argument_types)
    places = ", ".join(f'loc("apart.py":{line}:1)' for line in range(count))
    with reference.Context():
        listing = reference.Module.parse(f"module attributes {{tpu.locs = [{places}]}} {{}}")
        listing.operation.write_bytecode(file := io.BytesIO(), 0)
    data = calling(body(96), debug_locations=base64.b64encode(file.getvalue()).decode())
    assert findings(load(data))[0].location == f"apart.py:{count - 3}:1"
    config = held(written(data, strip_debuginfo=True)).form.string("backend_config")
    assert "debug_locations" not in json.loads(config)["custom_call_config"]


def test_a_program_without_kernels_imports_none_of_this():
    code = "import portable, sys; portable.verify(sys.argv[1]); print([*sys.modules])"
    command = [sys.executable, "-c", code, ROOT / "examples" / "mlp.mlir"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert re.findall(r"portable\.pallas\.(\w+)", imported) == ["kinds"]


def test_alignment_blocks_a_runtime_and_is_a_note_for_a_plain_version():
    data = written(calling(body(96)), format="bytecode")
    [blocker] = portable.check(data, "jaxlib==0.12.1").files[0].blockers
    assert (blocker.kind, blocker.location) == ("alignment", "/home/me/mine.py:7:3")
    [file] = portable.check(data, "1.25.0").files
    assert file.ok and "multiple of 128" in file.notes[0]


def test_a_kernel_is_converted_for_an_older_runtime_only_with_expand():
    data = calling(body())
    blockers = portable.check(data, "jaxlib==0.8.3").files[0].blockers
    assert "version 15" in blockers[0].name and {b.kind for b in blockers} == {"kernel"}
    with pytest.raises(portable.PortableError, match="reads up to 9"):
        portable.serialize_portable_artifact(data, "jaxlib==0.8.3")
    with pytest.warns(portable.PortableWarning, match="to Mosaic version 9"):
        old = portable.serialize_portable_artifact(data, "jaxlib==0.8.3", expand=True)
    assert held(old).version == 9 and portable.check(old, "jaxlib==0.8.3").ok


def test_an_encoding_alone_blocks_the_releases_before_it():
    b = Builder()
    b.op("tpu.log", placeholder="@map")
    table = Container(memoryview(data := bytearray(b.body(version=13)))).attributes
    entries = [table.entry(index)[1] for index in range(len(table.dialects))]
    [symbol] = [entry for entry in entries if entry[:1] == wire.varint(BuiltinAttr.SYMBOL)]
    symbol[:] = wire.varints(BuiltinAttr.AFFINE_MAP, 8)
    rewritten = calling(bytes(data))
    [blocker] = portable.check(rewritten, "jaxlib==0.10.1").files[0].blockers
    assert "encoding of affine maps" in blocker.name
    assert portable.check(rewritten, "jaxlib==0.10.2").ok


def test_the_gpus_version_is_judged_too():
    assert portable.check(on_the_gpu(6), "jaxlib==0.8.3").ok
    [blocker] = portable.check(on_the_gpu(7), "jaxlib==0.8.3").files[0].blockers
    assert "Mosaic version 7, and the runtime reads up to 6" in blocker.name


def test_a_kernel_at_the_limit_of_nesting_needs_few_of_the_callers_frames():
    b = Builder()

    def nest(depth):
        with b.inside() as (_, end):
            depth and nest(depth - 1)
            body = end()
        b.op("tpu.region", regions=[body])

    def use(frames):
        if frames:
            return use(frames - 1)
        portable.convert(data, stripped := io.BytesIO(), format="bytecode", strip_debuginfo=True)
        return portable.verify(stripped.getvalue()).ok, portable.inspect(data).model_fingerprint

    nest(120)
    data = calling(b.body())
    assert use(sys.getrecursionlimit() - 150) == use(0) and use(0)[0]

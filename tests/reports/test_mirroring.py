"""`convert_all`, and `convert` on a folder of models."""

import dataclasses
import json
import multiprocessing
import os
import shutil
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

import portable
from portable.cli.main import main
from tests.samples import FP8, MLP, ROOT, TAN, refusal, write


@pytest.fixture
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, data in {
        "a.shlo": write(metadata={"k": 1}),
        "v1/tan.bc": write(TAN, format="bytecode"),
        "v1/deep/m.mlir": MLP.encode(),
        "bad/fp8.shlo": write(FP8),
        "notes.txt": b"no model",
    }.items():
        (path := Path("in", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*"))


DONE = ["a.shlo", "v1", "v1/deep", "v1/deep/m.mlir", "v1/tan.bc"]


def test_a_failed_model_leaves_the_rest_done(tree, command):
    outcome = command(main, "convert", "in", "new/out", "--target=1.0", "--expand", "--junit=r.xml")
    assert outcome.status == 1 and not outcome.err and listing("new/out") == DONE
    assert "ok    in/a.shlo -> new/out/a.shlo\nFAIL  in/bad/fp8.shlo\n" in outcome.out
    assert "stablehlo.tan" in outcome.out and outcome.out.endswith("3 of 4 converted for 1.0\n")
    assert 'failures="1"' in Path("r.xml").read_text()
    formats = [file.format for file in portable.check("new/out", "1.0").files if file.ok]
    assert formats == ["flatbuffer", "text", "bytecode"]
    assert portable.inspect("new/out/a.shlo").metadata == {"k": 1}


def test_every_executor_gives_the_same_report(tree, command):
    flags = ["--target=1.0", "--expand", "--json", "--jobs=2"]
    expected = json.loads(command(main, "convert", "in", "out", *flags).out)
    assert [bool(file["notes"]) for file in expected["files"]] == [False, False, False, True]
    for pool in (
        ThreadPoolExecutor(4),
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")),
    ):
        with pool:
            report = portable.convert_all("in", "out", "1.0", expand=True, executor=pool)
        assert dataclasses.asdict(report) == expected


def test_in_place_and_into_the_tree_itself(tree):
    for _ in range(2):
        assert len(portable.convert_all("in", "in/old", "1.4").files) == 4
    assert listing("in/old") == DONE
    assert not portable.convert_all("in", "in", "1.5", compress_weights=True).ok
    targets = [portable.inspect(f"in/{name}").target for name in ("a.shlo", "bad/fp8.shlo")]
    assert targets == ["1.5.0", portable.get_current_version()]


def test_no_output_replaces_another_model(tree):
    Path("in/a.mlir").write_text(TAN)
    before = Path("in/a.shlo").read_bytes()
    for out, format in (("out", "bytecode"), ("in", "flatbuffer")):
        failed = [f.path for f in portable.convert_all("in", out, format=format).files if not f.ok]
        assert failed == ["in/a.mlir", "in/a.shlo"][: 2 if out == "out" else 1]
    assert Path("in/a.shlo").read_bytes() == before
    assert {"v1/tan.bc", "v1/deep/m.mlirbc"} < set(listing("out"))


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_link_between_folders_is_mirrored(tree):
    os.symlink("v1", "in/latest")
    assert len(portable.convert_all("in", "out").files) == 4
    assert os.readlink("out/latest") == "v1"


def test_to_and_from_urls(tree, tmp_path):
    assert portable.convert_all("in", url := f"memory://{tmp_path.name}/all").ok
    assert not portable.convert_all(url, "out", "1.4").ok and listing("out") == DONE


def test_wrong_usage_writes_nothing(tree, command):
    before = listing(".")
    refusal("io", portable.convert_all, "none", "out")
    refusal("io", portable.convert_all, "in", "in/notes.txt")
    refusal("bad-option", portable.convert_all, b"in", "out")
    refusal("bad-target", portable.convert_all, "in", "out", "9.9")
    assert command(main, "convert", "in", "out.shlo").status == 1
    assert command(main, "convert", "in/a.shlo", "out.shlo", "--json").status == 2
    assert command(main, "convert", "in", "out", "--junit", "in/a.shlo").status == 2
    assert listing(".") == before


def test_a_report_does_not_replace_a_converted_model(tree, command):
    assert command(main, "convert", "in", "new", "--junit", "new/a.shlo").status == 2
    assert portable.verify("new/a.shlo").ok


def test_a_model_goes_into_the_wrapper_that_the_runtime_loads(tmp_path):
    shutil.copytree(ROOT / "tests/models/data/linear", tmp_path / "in/torch")
    for source, output, target, name in (
        ("in", "jax", "jaxlib==0.6.2", "torch.jaxexport"),
        ("jax", "serving", "tensorflow==2.16", "torch"),
    ):
        assert portable.convert_all(tmp_path / source, tmp_path / output, target, expand=True)
        assert os.listdir(tmp_path / output) == [name] and portable.check(tmp_path / output, target)

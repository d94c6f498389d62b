"""Models are found by their content, under any name and inside each other."""

import os
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import portable
from portable import storage
from tests.samples import MLP, ROOT, write

DATA = ROOT / "tests/models/data"
EXPORTS = sorted(DATA.glob("*.jaxexport"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "in").mkdir()
    monkeypatch.chdir(tmp_path)


def found(place="in"):
    return {file.path.removeprefix("in/"): file.format for file in portable.verify(place).files}


def test_every_format_is_found_under_any_name_and_keeps_it():
    expected = {f"{path.stem}.bin": "jaxexport" for path in EXPORTS}
    for path in EXPORTS:
        shutil.copyfile(path, f"in/{path.stem}.bin")
    for name, format in {"a": "flatbuffer", "b.pb": "bytecode"}.items():
        Path("in", name).write_bytes(write(format=format))
        expected[name] = format
    Path("in/c.txt").write_text(MLP)
    assert found() == expected | {"c.txt": "text"}
    assert portable.convert_all("in", "out")
    assert list(found("out").values()) == list(found().values())


def test_a_cut_export_is_a_row():
    data = EXPORTS[0].read_bytes()
    Path("in/model.bin").write_bytes(data[:-200])
    report = portable.verify("in")
    assert not report and report.files[0].error.code == "damaged"


def test_other_files_are_passed_over_by_their_heads(monkeypatch):
    others = [
        b"",
        b"\x04",
        bytes(100),
        random.Random(0).randbytes(5000),
        b"module example.com/stablehlo.go\n",
        f"An example:\n{MLP}".encode(),
        b"12345678SHLO is a word",
        b"PK\3\4" + write(format="bytecode"),
        (DATA / "dense/saved_model.pb").read_bytes(),
    ]
    for number, data in enumerate(others):
        Path(f"in/{number}").write_bytes(data)
    Path("in/.m.shlo.1234.partial").write_bytes(write())
    Path("in/m.shlo").write_bytes(write())
    read, whole = storage.read, []
    monkeypatch.setattr(storage, "read", lambda place: whole.append(place) or read(place))
    assert list(found()) == ["m.shlo"] and len(whole) == 1
    Path("in/lite").write_bytes(b"\x1c\0\0\0TFL3" + write(format="bytecode"))
    Path("in/other").write_bytes(b"ML\xefR\x0dMLIR20\0\0builtin\0linalg\0")
    Path("in/counts").write_bytes(b"\x04\0\0\0" * 500)
    assert list(found()) == ["m.shlo"]


def test_models_inside_a_model():
    shutil.copytree(DATA / "linear", "in/run")
    shutil.copytree(DATA / "dense", "in/run/best")
    shutil.copyfile(EXPORTS[0], "in/run/data/export")
    expected = {"run/": "torchxla", "run/best/": "savedmodel", "run/data/export": "jaxexport"}
    assert found() == found("in/**") == found("in/run") == expected
    for source, output in (("in", "out"), ("in", "out"), ("in/run", "one"), ("in", "in")):
        report = portable.convert_all(source, output, "1.11")
        assert report and [file.notes for file in report.files] == [[]] * 3
        assert len(found(output)) == 3 and portable.check(output, "1.11").ok
    assert not [name for name in os.listdir("in/run") if name.startswith(".")]


def test_verify_takes_modules_and_its_report_is_true_only_if_all_are_intact():
    intact = portable.load(EXPORTS[0])
    with ThreadPoolExecutor(1) as pool:
        report = portable.verify([intact, portable.parse_module(MLP), b"garbage"], executor=pool)
    assert list(map(bool, report.files)) == [True, True, False]
    assert portable.verify(intact) and not report

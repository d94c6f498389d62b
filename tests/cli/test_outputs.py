"""The upstream-style tools keep a model's parts, or say what they leave."""

import pytest

import portable
from portable.cli import opt
from portable.cli.main import main
from tests.models.support import DATA, assert_close, copy, recorded
from tests.samples import ROOT

EXPORT = DATA / "nested-0.12.1.jaxexport"


@pytest.mark.parametrize("name", ["dense", "linear"])
def test_a_folder_in_place_stays_a_folder(command, tmp_path, name):
    folder = copy(name, tmp_path)
    before = portable.inspect(folder)
    assert command(opt.main, "--cse", folder, "-o", folder).status == 0
    after = portable.inspect(folder)
    assert (after.format, len(after.programs)) == (before.format, len(before.programs))
    inputs, outputs = recorded(name)
    assert_close(portable.interpret(portable.load(folder), inputs), outputs)


@pytest.mark.parametrize("output", ["out.mlir", "out.mlirbc", "out.shlo"])
@pytest.mark.parametrize("name", ["dense", "linear"])
def test_a_file_gets_a_folders_weights(command, name, output):
    assert command(opt.main, "--cse", DATA / name, "-o", output).status == 0
    inputs, outputs = recorded(name)
    assert_close(portable.interpret(portable.load(output), inputs), outputs)


def test_an_export_stays_one_under_its_own_suffix(command, tmp_path):
    (tmp_path / "model.bin").write_bytes(EXPORT.read_bytes())
    assert command(opt.main, "--cse", "model.bin", "-o", "new.bin").status == 0
    assert portable.inspect("new.bin").interface == portable.inspect(EXPORT).interface


def test_text_in_a_file_names_what_it_leaves(command):
    assert "drops" in command(opt.main, EXPORT, "-o", "out.mlir").err
    assert command(opt.main, EXPORT).err == ""


def test_work_in_place_ignores_a_misleading_suffix(command, tmp_path):
    (tmp_path / "model.mlirbc").write_bytes(EXPORT.read_bytes())
    assert command(main, "convert", "model.mlirbc", "model.mlirbc", "--target=1.12").status == 0
    assert portable.inspect("model.mlirbc").format == "jaxexport"


def test_the_pass_strips_a_saved_models_own_debug_info(command, tmp_path):
    folder = copy("dense", tmp_path)
    (folder / "debug").mkdir()
    (folder / "debug/saved_model_debug_info.pb").write_bytes(b"")
    assert command(opt.main, "--strip-debuginfo", folder, "-o", folder).status == 0
    assert not (folder / "debug/saved_model_debug_info.pb").exists()


def test_a_refusal_makes_no_parent_folder(command, tmp_path):
    source = ROOT / "examples/mlp.mlir"
    outcome = command(main, "convert", source, "a/1", "--format=savedmodel", "--input-names=x,y,z")
    assert outcome.status == 2 and not (tmp_path / "a").exists()

"""Which format and which version an output gets, where the caller names none."""

import io
import shutil
from pathlib import Path

import numpy as np
import pytest

import portable
from portable import versions
from portable.cli import opt, translate
from portable.cli.main import main
from tests.samples import MLP, unary, write
from tests.targets.support import DATA

pytestmark = pytest.mark.filterwarnings("ignore::portable.PortableWarning")
EXPORT = DATA / "nested-0.12.1.jaxexport"
SOURCES = {
    "export.bin": EXPORT.read_bytes(),
    "program.bin": write(MLP, "1.0", format="bytecode"),
    "program.mlir": MLP.encode(),
}


@pytest.mark.parametrize(
    ("source", "output", "target", "format"),
    [
        ("export.bin", "old.bin", "1.11", "jaxexport"),
        ("export.bin", "old", None, "jaxexport"),
        ("export.bin", "old.shlo", None, "flatbuffer"),
        ("export.bin", "old", "jaxlib==0.6.2", "jaxexport"),
        ("export.bin", "old", "jaxlib==0.4.20", "bytecode"),
        ("export.bin", "1", "tensorflow==2.16", "savedmodel"),
        ("program.bin", "old.bin", "0.9", "bytecode"),
        ("program.bin", "old.bin", "jaxlib==0.6.2", "bytecode"),
        ("program.bin", "program.bin", "tensorflow==2.16", "bytecode"),
        ("program.mlir", "old", "1.0", "flatbuffer"),
        ("program.mlir", "old", "jaxlib==0.6.2", "jaxexport"),
        ("program.mlir", "1", "tensorflow==2.16", "savedmodel"),
    ],
)
def test_a_name_that_states_no_format(tmp_path, source, output, target, format):
    (tmp_path / source).write_bytes(SOURCES[source])
    portable.convert(tmp_path / source, tmp_path / output, target, expand=True)
    assert portable.inspect(tmp_path / output).format == format


def test_a_stream_gets_a_file_that_the_runtime_loads():
    for source, target, format in (
        (MLP.encode(), "jaxlib==0.6.2", "bytecode"),
        (EXPORT, "jaxlib==0.6.2", "jaxexport"),
        (EXPORT, "tensorflow==2.16", "bytecode"),
    ):
        portable.convert(source, stream := io.BytesIO(), target, expand=True)
        assert portable.inspect(stream.getvalue()).format == format


@pytest.mark.parametrize("tool", [(opt.main, "--cse"), (translate.main, "--deserialize")])
def test_work_in_place_keeps_the_kind_of_file(command, tool):
    shutil.copy(EXPORT, "model.bin")
    assert command(*tool, "model.bin", "-o", "model.bin").status == 0
    before, after = portable.inspect(EXPORT), portable.inspect("model.bin")
    assert (after.format, len(after.programs)) == ("jaxexport", len(before.programs))


@pytest.mark.parametrize(
    ("program", "version"),
    [
        (MLP, str(versions.WINDOWS["1-month"])),
        (unary("stablehlo.fma %x, %x, %x : tensor<4xf32>"), "1.24.0"),
    ],
)
def test_text_is_written_for_the_one_month_window_or_the_lowest_above(command, program, version):
    Path("p.mlir").write_text(program)
    command(main, "convert", "p.mlir", "a.shlo")
    command(opt.main, "p.mlir", "-o", "b.shlo")
    command(main, "convert", "p.mlir", "c.shlo", "--target=current")
    targets = [portable.inspect(f"{name}.shlo").target for name in "abc"]
    assert targets == [version, version, portable.get_current_version()]


def test_a_new_wrapper_is_for_a_version_that_its_runtime_reads(tmp_path):
    portable.convert(EXPORT, tmp_path / "served", format="savedmodel", expand=True)
    assert portable.check(tmp_path / "served", "tensorflow==2.22")


def test_a_bound_saved_model_is_saved_from_python(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = unary("stablehlo.add %w, %x : tensor<4xf32>").replace("(%x", "(%w: tensor<4xf32>, %x")
    portable.save(source, "whole", "tensorflow==2.16", input_names=["w", "x"])
    bound = portable.bind(portable.load("whole"), {"w": np.ones(4, "f4")})
    portable.save(bound, "bound", "tensorflow==2.16")
    assert [leaf.name for leaf in portable.inspect("bound").interface.inputs] == ["x"]

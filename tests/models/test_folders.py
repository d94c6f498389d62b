import json
import pickle
import re

import numpy as np
import pytest

import portable
from tests.models.support import DATA, NESTED, assert_close, copy, files, recorded
from tests.samples import ROOT, refusal


@pytest.mark.parametrize("name", ["dense", "linear"])
def test_a_folder_runs_on_its_callers_inputs(name):
    inputs, outputs = recorded(name)
    module = pickle.loads(pickle.dumps(portable.load(DATA / name)))
    assert_close(portable.interpret(module, inputs), outputs)


def test_one_program_of_a_saved_model(tmp_path):
    with pytest.warns(portable.PortableWarning, match="drops the assets$"):
        portable.convert(DATA / "dense", tmp_path / "m.shlo")
    assert len(portable.inspect(tmp_path / "m.shlo").programs) == 2
    assert portable.diff(DATA / "dense", tmp_path / "m.shlo", run=True).same_results
    message = refusal("unrepresentable", portable.convert, DATA / "signatures", tmp_path / "m.bc")
    assert "serving_default, cosine" in message and "--program" in message
    with pytest.warns(portable.PortableWarning):
        portable.convert(DATA / "signatures", tmp_path / "m.bc", program="cosine")
    assert "stablehlo.cosine" in portable.inspect(tmp_path / "m.bc").op_counts


def test_diff_says_how_far_a_weight_moved(tmp_path):
    name = "linear"
    changed = copy(name, tmp_path)
    path = changed / "data/linear.bias"
    data = bytearray(path.read_bytes())
    np.frombuffer(data, "f4", 1, 128)[0] += 0.5
    path.write_bytes(data)
    found = portable.diff(DATA / name, changed, run=True)
    assert re.search(r"1 of \d+ elements moved, by at most 0.5 ", found.differences[0])
    assert not found.same_results
    assert (
        portable.inspect(changed).model_fingerprint
        != portable.inspect(DATA / name).model_fingerprint
    )
    path.write_bytes(data[:-8])
    assert "cut short" in portable.verify(changed).files[0].error.message


def test_a_torch_folder_is_judged_by_its_bytecode_and_keeps_its_layout(tmp_path):
    folder = copy("linear", tmp_path)
    (folder / "functions/forward.mlir").write_text("module {}")
    assert [file.ok for file in portable.check(tmp_path, "1.0").files] == [False]
    portable.convert(folder, folder, "1.0")
    assert (
        portable.check(tmp_path, "1.0").ok and files(folder).keys() == files(DATA / "linear").keys()
    )
    assert portable.diff(folder / "functions/forward.mlir", folder).same


def test_torch_weights_become_constants(tmp_path):
    portable.convert(DATA / "linear", path := tmp_path / "one.shlo")
    inputs, outputs = recorded("linear")
    assert_close(portable.interpret(portable.load(path), inputs), outputs)
    found = portable.diff(DATA / "linear", path, run=True)
    assert found.same and found.same_results


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda m: m["input_locations"][2].update(name="../../secret"), "inside the folder"),
        (lambda m: m["input_locations"][2].update(name="/etc/hostname"), "inside the folder"),
        (lambda m: m["input_locations"][2].update(name="linear.weight"), "tensor<20x20xf32>"),
        (lambda m: m["input_locations"][0].update(position=0), "one input"),
        (lambda m: m["input_locations"][0].update(position=10**9), "not as torch_xla"),
        (lambda m: m["input_locations"].pop(), "not as torch_xla"),
        (lambda m: m["input_signature"][0].update(shape=[7]), "argument 0"),
        (lambda m: m["output_signature"].pop(), "2 results"),
        (lambda m: m.update(name="../other"), "names the function"),
        (lambda m: m.update(input_pytree_spec="[" * 100_000), "not as torch_xla"),
    ],
)
def test_a_lying_meta_file_is_refused(tmp_path, change, words):
    path = (folder := copy("linear", tmp_path)) / "functions/forward.meta"
    change(fields := json.loads(path.read_text()))
    path.write_text(json.dumps(fields))
    assert words in refusal("damaged", portable.convert, folder, tmp_path / "one.shlo")
    assert not portable.verify(folder).ok


def test_the_output_never_damages_the_model_it_comes_from(tmp_path):
    outer = copy("linear", tmp_path)
    inner, before = copy("linear", outer), files(outer)
    refusal("io", portable.convert, outer, outer / "data" / "copy")
    refusal("io", portable.convert, inner, outer)
    refusal("bad-option", portable.convert, outer, outer / "functions" / "forward.bytecode")
    assert files(outer) == before


@pytest.mark.parametrize(
    ("name", "weights"), [("dense", "variables/*.data*"), ("linear", "data/*")]
)
def test_cut_weights_are_not_copied(tmp_path, name, weights):
    path = next(copy(name, tmp_path).glob(weights))
    path.write_bytes(path.read_bytes()[:-4])
    refusal("damaged", portable.convert, tmp_path / name, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_only_a_model_of_the_same_kind_is_replaced(tmp_path):
    other = copy("linear", tmp_path)
    with pytest.raises(portable.PortableError):
        portable.convert(DATA / "dense", other)
    assert files(other) == files(DATA / "linear")
    refusal("bad-option", portable.convert, NESTED, tmp_path / "new", format="torchxla")


@pytest.mark.parametrize("name", ["model", "model.pb"])
def test_converting_in_place_keeps_the_format(tmp_path, name):
    for source in (NESTED, DATA / "linear/functions/forward.bytecode", ROOT / "examples/mlp.mlir"):
        (path := tmp_path / name).write_bytes(source.read_bytes())
        portable.convert(path, path, "1.11")
        portable.save(portable.load(path), path, "1.12")
        assert portable.inspect(path).format == portable.inspect(source).format

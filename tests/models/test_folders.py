import json
import pickle
import random
import re

import numpy as np
import pytest

import portable
from portable import models
from portable.models import messages
from tests.models.support import DATA, NESTED, assert_close, copy, files, recorded
from tests.samples import ROOT, refusal


def test_the_package_has_the_messages_of_the_schema():
    source = re.sub(r"//.*", "", (ROOT / "schemas" / "frameworks.proto").read_text("utf-8"))
    source = re.sub(r"optional (\w+) (\w+) = ", r"\2:\1=", source)
    source = re.sub(r"repeated (\w+) (\w+) = ", r"\2:[\1]=", source)
    found = re.findall(r"message (\w+) \{(.*?)\}", source.replace(";", ""), re.S)
    assert {name: " ".join(body.split()) for name, body in found} == messages.MESSAGES


@pytest.mark.parametrize("name", ["dense", "linear"])
def test_a_folder_runs_on_its_callers_inputs(name):
    inputs, outputs = recorded(name)
    module = pickle.loads(pickle.dumps(portable.load(DATA / name)))
    assert_close(portable.interpret(module, inputs), outputs)


def test_a_saved_model_is_named_by_its_folder_or_its_graph():
    found = portable.inspect(DATA / "dense" / "saved_model.pb")
    assert found.model_fingerprint == portable.inspect(DATA / "dense").model_fingerprint
    assert (found.format, found.interface.calling_convention) == ("savedmodel", 10)
    assert [(a.name, a.shape) for a in found.interface.outputs] == [("sum", ()), ("y", (None, 4))]
    assert [program.name for program in found.programs] == ["serving_default", "gradient"]
    assert "no StableHLO" in refusal("wrong-format", portable.load, DATA / "plain")


def test_only_the_programs_of_a_saved_model_change(tmp_path):
    portable.convert(DATA / "dense", tmp_path / "same")
    assert files(tmp_path / "same") == files(DATA / "dense")
    refusal("too-new", portable.convert, DATA / "dense", tmp_path / "old", "1.0")
    with pytest.warns(portable.PortableWarning, match="expand"):
        portable.convert(
            tmp_path / "same", tmp_path / "same" / "saved_model.pb", "1.0", expand=True
        )
    before, after = models.read(DATA / "dense"), models.read(tmp_path / "same")
    assert {str(member.stored.target) for member in after.members} == {"1.0.0"}
    assert before.wrapper.pack() == after.wrapper.pack()
    unlike = files(tmp_path / "same").items() - files(DATA / "dense").items()
    assert [name for name, _ in unlike] == ["saved_model.pb"]
    assert [path.name for path in tmp_path.iterdir()] == ["same"]


def test_the_nodes_take_another_convention_and_other_flags():
    wrapper = models.read(DATA / "dense").wrapper
    changed = wrapper.with_convention(9).with_flag("use_shardy_partitioner", None)
    assert {call.convention for call in changed.calls} == {9}
    assert wrapper.flag(0, "use_shardy_partitioner") and b"use_shardy" in wrapper.pack()
    assert not changed.flag(0, "use_shardy_partitioner") and changed.facts() == wrapper.facts()


def test_one_program_of_a_saved_model(tmp_path):
    with pytest.warns(portable.PortableWarning, match="assets.*gradient"):
        portable.convert(DATA / "dense", tmp_path / "m.shlo")
    assert portable.diff(DATA / "dense", tmp_path / "m.shlo").same
    message = refusal("unrepresentable", portable.convert, DATA / "signatures", tmp_path / "m.bc")
    assert "serving_default, cosine" in message and "--program" in message
    with pytest.warns(portable.PortableWarning):
        portable.convert(DATA / "signatures", tmp_path / "m.bc", program="cosine")
    assert "stablehlo.cosine" in portable.inspect(tmp_path / "m.bc").op_counts


def test_tensorflows_own_ops_are_compared_but_not_run(tmp_path):
    graph = copy("signatures", tmp_path) / "saved_model.pb"
    graph.write_bytes(graph.read_bytes().replace(b"AddV2", b"Atan2"))
    found = portable.diff(DATA / "signatures", graph, run=True)
    assert "TensorFlow's ops" in found.differences[0] and not found.same_results


@pytest.mark.parametrize(
    ("name", "weights"), [("dense", "variables/*.data*"), ("linear", "data/linear.bias")]
)
def test_diff_says_how_far_a_weight_moved(tmp_path, name, weights):
    (path,) = (changed := copy(name, tmp_path)).glob(weights)
    data = bytearray(path.read_bytes())
    np.frombuffer(data, "f4", 1, 128 * (name == "linear"))[0] += 0.5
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


@pytest.mark.parametrize("part", ["saved_model.pb", "variables/variables.index"])
def test_a_damaged_saved_model_ends_in_a_refusal_or_a_result(tmp_path, part):
    path, rng = copy("signatures", tmp_path) / part, random.Random(0)
    data = path.read_bytes()
    for _ in range(40):
        bad = bytearray(data)
        bad[rng.randrange(len(bad))] ^= 1 << rng.randrange(8)
        path.write_bytes(bad)
        assert len(portable.verify(tmp_path).files) == 1
    path.write_bytes(data[: len(data) // 2])
    assert portable.verify(tmp_path).files[0].error.code == "damaged"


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


def test_a_graph_without_its_folder_is_named_so():
    graph = (DATA / "dense" / "saved_model.pb").read_bytes()
    assert "SavedModel" in refusal("wrong-format", portable.load, graph)


def test_only_a_model_of_the_same_kind_is_replaced(tmp_path):
    other = copy("linear", tmp_path)
    with pytest.raises(portable.PortableError):
        portable.convert(DATA / "dense", other)
    assert files(other) == files(DATA / "linear")
    refusal("bad-option", portable.convert, NESTED, tmp_path / "new", format="savedmodel")


@pytest.mark.parametrize("name", ["model", "model.pb"])
def test_converting_in_place_keeps_the_format(tmp_path, name):
    for source in (NESTED, DATA / "linear/functions/forward.bytecode", ROOT / "examples/mlp.mlir"):
        (path := tmp_path / name).write_bytes(source.read_bytes())
        portable.convert(path, path, "1.11")
        portable.save(portable.load(path), path, "1.12")
        assert portable.inspect(path).format == portable.inspect(source).format

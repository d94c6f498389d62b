import random
import tracemalloc

import numpy as np
import pytest

import portable
from portable import models
from portable.formats.flatbuffer import Blob
from portable.models import changes, messages, narrowing
from portable.models.saved_model import building, graphs, own_files
from tests.models.saved_model.support import edit, graph_of
from tests.models.support import DATA, assert_close, copy, files, recorded
from tests.samples import refusal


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
    assert files(DATA / "dense").keys() - files(tmp_path / "same").keys() == {"fingerprint.pb"}
    assert [path.name for path in tmp_path.iterdir()] == ["same"]


def test_the_nodes_take_another_convention_and_other_flags():
    wrapper = models.read(DATA / "dense").wrapper
    changed = wrapper.with_convention(9).with_flag("use_shardy_partitioner", None)
    assert {call.convention for call in changed.calls} == {9}
    assert wrapper.sites[0].value("use_shardy_partitioner").boolean
    assert not changed.sites[0].value("use_shardy_partitioner").boolean
    assert changed.facts() == wrapper.facts()


def test_tensorflows_own_ops_are_compared_but_not_run(tmp_path):
    graph = copy("signatures", tmp_path) / "saved_model.pb"
    graph.write_bytes(graph.read_bytes().replace(b"AddV2", b"Atan2"))
    found = portable.diff(DATA / "signatures", graph, run=True)
    assert "TensorFlow's ops" in found.differences[0] and not found.same_results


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


def test_a_graph_without_its_folder_is_named_so():
    graph = (DATA / "dense" / "saved_model.pb").read_bytes()
    assert "SavedModel" in refusal("wrong-format", portable.load, graph)


def test_sizes_as_arguments_and_disabled_checks_are_read(tmp_path):
    def change(site):
        graphs.set_value(site.node, "dim_args_spec", building.strings(["0.0"]))
        graphs.set_value(site.node, "disabled_checks", building.strings(["platform"]))

    plain = models.read(DATA / "dense").wrapper
    assert not plain.obstacles(0) and plain.calls[0].checks_platform
    changed = models.read(edit(copy("dense", tmp_path), change)).wrapper
    assert "dim_args_spec" in changed.obstacles(0)[0]
    assert not changed.calls[0].checks_platform


def test_the_nodes_take_other_platforms():
    wrapper = models.read(DATA / "dense").wrapper
    assert wrapper.with_platforms(["cuda", "tpu"]).sites[1].strings("platforms") == ["CUDA", "TPU"]
    anywhere = wrapper.with_platforms([]).calls[0]
    assert anywhere.platforms == ("cpu",) and not anywhere.checks_platform


def test_a_module_may_be_text(tmp_path):
    texts = iter(portable.Module(p).to_text() for p in models.read(DATA / "dense").programs)
    folder = edit(
        copy("dense", tmp_path),
        lambda site: graphs.set_value(site.node, "module", {"string": next(texts).encode()}),
    )
    inputs, outputs = recorded("dense")
    assert_close(portable.interpret(portable.load(folder), inputs), outputs)
    portable.convert(folder, tmp_path / "out", "1.12")
    assert str(models.read(tmp_path / "out").target) == "1.12.0"


def test_a_large_module_is_never_copied():
    wrapper = models.read(DATA / "dense").wrapper
    large = memoryview(np.random.default_rng(0).bytes(1 << 22))
    modules = [Blob(len(large), [large]), Blob(5, [b"small"])]
    data = memoryview(b"".join(wrapper.write(modules, [])["saved_model.pb"]))

    tracemalloc.start()
    read = models.KINDS["savedmodel"].module.unpack(data, wrapper.folder).with_convention(9)
    blobs = [Blob(len(module), [module]) for module in read.modules]
    pieces = list(read.write(blobs, [])["saved_model.pb"])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert read.modules == [large, b"small"] and peak < len(large) / 2
    expected = wrapper.with_convention(9).write(modules, [])["saved_model.pb"]
    assert b"".join(pieces) == b"".join(expected)


def test_a_missing_asset_is_named(tmp_path):
    folder = copy("dense", tmp_path)
    (folder / "assets/notes.txt").write_text("the user's")
    owned = own_files(models.read(folder).wrapper.folder)
    assert "assets/words.txt" in owned and "assets/notes.txt" not in owned
    (folder / "assets/words.txt").unlink()
    assert models.read(folder).missing() == ["assets/words.txt"]
    assert "words.txt" in portable.verify(folder).files[0].error.message


def test_debug_info_is_stripped_from_the_graph_and_beside_it(tmp_path):
    def change(site):
        site.node.debug_info = site.graph.meta.graph.debug_info = b"\n\x07someone"

    folder = edit(copy("dense", tmp_path), change)
    (folder / "debug").mkdir()
    (folder / "debug/saved_model_debug_info.pb").write_bytes(b"\n\x07someone")
    model = models.read(folder)
    for wrapper, count in ((model.wrapper, 2), (model.wrapper.without_debug_info(), 0)):
        written = wrapper.write([Blob(0, [])] * 2, model.programs)
        assert sum(b"someone" in b"".join(pieces) for pieces in written.values()) == count


def test_refining_narrows_every_shape_and_keeps_the_rest(tmp_path):
    static = portable.Module(narrowing.refined(models.read(DATA / "dense"), {"b": 2}))
    portable.save(static, tmp_path / "static", "1.12")
    unlike = files(tmp_path / "static").items() ^ files(DATA / "dense").items()
    assert {name for name, _ in unlike} == {"saved_model.pb", "fingerprint.pb"}
    model = models.read(tmp_path / "static")
    assert [leaf.shape for leaf in model.interface.outputs] == [(), (2, 4)]
    assert model.chain(0) == [0, 1]
    inputs, outputs = recorded("dense")
    assert_close(portable.interpret(portable.Module(model), inputs), outputs)

    graph = graph_of(tmp_path / "static")
    dynamic = building.Type(1, (None, 3)).shape.SerializeToString()
    forward = [graph.functions[name].function for name in graph.forward()]
    objects = messages.parse("ObjectGraph", graph.meta.objects, "")
    forward += [entry for entry in objects.functions if entry.name in graph.forward()]
    assert not any(dynamic in part.SerializeToString() for part in forward)
    assert not any(dynamic in node.SerializeToString() for node in graph.outer.nodes.values())


def test_the_gradients_can_be_left_out(tmp_path):
    model = changes.without_gradients(models.read(DATA / "dense"))
    portable.save(portable.Module(model), tmp_path / "forward", "1.12")
    assert models.read(tmp_path / "forward").names == ["serving_default"]
    graph = (tmp_path / "forward/saved_model.pb").read_bytes()
    assert b"grad_fn" not in graph and b"CustomGradient" not in graph

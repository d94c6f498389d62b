"""What is written holds the input's name, and only messages hold its folder."""

import pickle

import pytest

import portable
from portable.formats import text
from portable.ir.locations import describe

# The second line comes from the line cache.
SOURCE = """func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.tan %x : tensor<f32>
  %1 = stablehlo.tan %0 : tensor<f32>
  return %1 : tensor<f32> loc("/stated/model.py":1:2)
}
"""


@pytest.fixture
def source(tmp_path):
    (tmp_path / "someone").mkdir()
    path = tmp_path / "someone" / "p.mlir"
    path.write_text(SOURCE)
    return path


@pytest.mark.parametrize("suffix", [".shlo", ".mlirbc", ".mlir"])
def test_an_output_does_not_gain_the_folder(source, tmp_path, suffix):
    output = tmp_path / f"out{suffix}"
    portable.convert(source, output)
    artifact = portable.serialize_portable_artifact(portable.load(output), "current")
    printed = portable.deserialize_portable_artifact(artifact, debug_info=True)
    assert "someone" not in printed
    assert '"p.mlir":3:8' in printed and '"/stated/model.py":1:2' in printed


def test_nor_does_a_pickle(source):
    module = pickle.loads(pickle.dumps(portable.load(source)))
    assert module.functions["main"].ops[0].location == 'loc("p.mlir":2:8)'


def test_a_refusal_points_at_the_file_as_it_was_named(source, tmp_path):
    with pytest.raises(portable.PortableError) as refusal:
        portable.convert(source, tmp_path / "out.shlo", "1.0")
    assert f"{source}:2:8" in str(refusal.value)
    assert f"{source}:2:8" in str(portable.check(source, "1.0"))


@pytest.mark.parametrize(
    "name", ["a?b/p.mlir", "https://host/a/p.mlir?path=/b/c", "zip://a/p.mlir::s3://b/c.zip"]
)
def test_no_part_of_a_url_is_kept_but_the_name(name):
    location = text.parse(SOURCE, name).location(2)
    assert (location.file, describe(location)) == ("p.mlir", f"{name}:2:8")

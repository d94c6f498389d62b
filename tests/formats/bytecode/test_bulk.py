"""The shortcuts for large programs change nothing."""

import gc

import numpy as np
import pytest

import portable
from portable import ir, versions
from portable.formats import bytecode
from portable.formats.bytecode import read_ops, tensors
from tests.formats.bytecode.support import ENCODINGS, SHARDED, spelled, write
from tests.samples import MLP, TAN


class Forgetful(read_ops._Heads):
    known = property(lambda self: {}, lambda self, _: None)


@pytest.mark.parametrize("target", ["0.9.0", "current"])
def test_a_head_that_is_looked_up_is_the_one_that_is_read(monkeypatch, target):
    artifact = write(ENCODINGS, target)
    expected = spelled(artifact), set(bytecode.read(memoryview(artifact)).content.forms)
    monkeypatch.setattr(read_ops, "_Heads", Forgetful)
    assert (spelled(artifact), set(bytecode.read(memoryview(artifact)).content.forms)) == expected


def test_slots_and_locations_of_three_bytes():
    lines = [f'%{n + 1} = stablehlo.abs %{n} : tensor<f32> loc("op {n}")' for n in range(17_000)]
    source = "func.func @main(%0: tensor<f32>) {\n" + "\n".join(lines) + "\nreturn\n}"
    module = portable.parse_module(source)
    assert portable.load(write(module)).to_text(True, True) == module.to_text(True, True)


@pytest.mark.parametrize("size", [9, 64, 1001])
def test_booleans_are_packed_as_numpy_packs_them(size):
    flags, type = np.arange(size) % 7 < 3, ir.TensorType((size,), ir.I1)
    packed = b"".join(tensors.encode(ir.DenseAttr(type, flags.tobytes())))
    assert packed == np.packbits(flags, bitorder="little").tobytes()
    assert tensors.unpack(type, memoryview(packed)) == flags.tobytes()


@pytest.mark.parametrize("source", [ENCODINGS, SHARDED], ids=["encodings", "sharded"])
def test_reading_and_writing_leave_nothing_for_the_collector(source):
    module = portable.parse_module(source)
    portable.load(write(module, "current", mixed=True))  # Imports leave cycles of their own.
    gc.collect()
    gc.disable()
    try:
        portable.load(write(module, "current", mixed=True))
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_bytecode_and_text_give_the_same_artifact():
    """libStablehlo leaves out an argument's unknown location, and spells that of an op."""
    stablehlo = pytest.importorskip("jaxlib.mlir.dialects.stablehlo")
    source = """module { func.func @main(%x: tensor<f32> loc(unknown)) {
      %y = stablehlo.abs %x : tensor<f32> loc(callsite("f" at "a.py":1:2))
      return loc("end")
    } loc(unknown) } loc(unknown)"""
    loaded = portable.load(stablehlo.serialize_portable_artifact_str(source, "1.0.0"))
    written = [portable.serialize_portable_artifact(module, "1.0.0") for module in (loaded, source)]
    assert written[0] == written[1]


@pytest.mark.parametrize("source", [ENCODINGS, MLP, TAN], ids=["encodings", "mlp", "tan"])
@pytest.mark.parametrize("written_for", ["1.4.0", "current"])
def test_a_new_header_gives_what_writing_again_does(source, written_for):
    data, restamped = write(source, written_for), 0
    for target in map(str, [*versions.VERSIONS[:-2:4], *versions.VERSIONS[-2:]]):
        outcomes = []
        for module in (portable.load(data), portable.Module(portable.load(data)._program)):
            try:
                outcomes.append(write(module, target))
            except portable.PortableError as error:
                outcomes.append(error.code)
        first, again = outcomes
        assert first == again or spelled(first) == spelled(again)
        if isinstance(first, bytes):
            stored = [bytecode.read(memoryview(outcome)) for outcome in outcomes]
            assert {form[0] for form in stored[0].content.forms} == {
                form[0] for form in stored[1].content.forms
            }
            assert stored[0].oldest_reader <= stored[0].target == stored[1].target
            restamped += first[-64:] == data[-64:]
    assert restamped > 1


def test_regions_that_are_looked_up_are_those_that_are_read(monkeypatch):
    stablehlo = pytest.importorskip("jaxlib.mlir.dialects.stablehlo")
    lines = [
        f"%{n + 1} = stablehlo.reduce(%x init: %{n}) applies stablehlo.{op} across dimensions = [0]"
        f' : (tensor<2xf32>, tensor<f32>) -> tensor<f32> loc("{op}")'
        for n, op in enumerate(["add", "maximum", "add", "add", "maximum"])
    ]
    head = "func.func @main(%x: tensor<2xf32>, %0: tensor<f32>) {"
    artifact = stablehlo.serialize_portable_artifact_str(
        "\n".join([head, *lines, "return }"]), "1.0.0"
    )
    expected = spelled(artifact)
    monkeypatch.setattr(read_ops, "_SMALL", 0)
    assert spelled(artifact) == expected and expected.count("stablehlo.maximum") == 2

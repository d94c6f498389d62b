import hashlib
import struct

import pytest

from portable.formats import shlo, text
from tests.formats.shlo.support import noise, with_weights

PROGRAM = """module @model {
  func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
    %c = stablehlo.constant dense<0.0> : tensor<2x2xf32>
    %l = stablehlo.cholesky %x, lower = false : tensor<2x2xf32>
    %y = call @inner(%l, %c) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
    return %y : tensor<2x2xf32>
  }
  func.func private @inner(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) -> tensor<2x2xf32> {
    %d = stablehlo.subtract %a, %b : tensor<2x2xf32>
    return %d : tensor<2x2xf32>
  }
}"""


def fingerprint(source):
    return shlo.fingerprint(text.parse(source))


def test_the_fingerprint_is_pinned():
    assert fingerprint(PROGRAM) == (
        "shlo1:50c27a786323816545ebf83e0bce9f7ad0a221acf5682948094fa29794e80fe8"
    )


def test_the_encoding_is_the_documented_one():
    def string(value):
        return hashlib.sha256(value.encode()).digest()

    def node(kind, children=(), numbers=()):
        counts = struct.pack("<3q", len(kind), len(children), len(numbers))
        tail = b"".join(children) + struct.pack(f"<{len(numbers)}q", *numbers)
        return hashlib.sha256(counts + kind.encode() + tail).digest()

    seven = node("vhlo.integer_v1", [node("vhlo.i32_v1")], [7])
    attributes = node("vhlo.dict_v1", [string("a.b"), seven])
    module = node("form", [string("builtin.module"), attributes], [0, 1])
    lists = [node("ops", [module]), node("regions", [], [0]), node("arguments", [], [0])]
    expected = f"shlo1:{node('program', lists).hex()}"
    assert fingerprint("module attributes {a.b = 7 : i32} {}") == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("@inner", "@other"),
        ("%y", "%result"),
        (", lower = false", ""),
        ("return %d : tensor<2x2xf32>", 'stablehlo.return %d : tensor<2x2xf32> loc("a":1:1)'),
    ],
)
def test_it_leaves_out_what_has_no_meaning(old, new):
    assert fingerprint(PROGRAM.replace(old, new)) == fingerprint(PROGRAM)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("@main", "@entry"),
        ("private", "public"),
        ("lower = false", "lower = true"),
        ("dense<0.0>", "dense<-0.0>"),
        ("subtract %a, %b", "subtract %b, %a"),
        ("f32", "f64"),
    ],
)
def test_it_changes_with_the_program(old, new):
    assert fingerprint(PROGRAM.replace(old, new)) != fingerprint(PROGRAM)


def test_it_covers_every_byte_of_a_weight():
    weight = noise(3000)
    assert fingerprint(with_weights(weight + b"a")) != fingerprint(with_weights(weight + b"b"))

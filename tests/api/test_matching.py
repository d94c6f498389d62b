"""Arrays go to the right argument, with their values, in `run`, `diff`, `bind` and `interpret`."""

import collections
import zipfile

import ml_dtypes
import numpy as np
import pytest

import portable
from portable.cli.main import main
from tests.samples import refusal


def digits(*names):
    """A program whose result spells its arguments as digits, so that any swap shows."""
    arguments = [f'%a{n}: tensor<i32> loc("{name}")' for n, name in enumerate(names)]
    lines = ["%ten = stablehlo.constant dense<10> : tensor<i32>"]
    total = "%a0"
    for n in range(1, len(names)):
        lines.append(f"%m{n} = stablehlo.multiply {total}, %ten : tensor<i32>")
        total = f"%s{n}"
        lines.append(f"{total} = stablehlo.add %m{n}, %a{n} : tensor<i32>")
    body = "\n".join([*lines, f"return {total} : tensor<i32>"])
    signature = ", ".join(arguments).replace(' loc("")', "")
    return f"func.func @main({signature}) -> tensor<i32> {{\n{body}\n}}"


ONE, TWO, THREE = np.int32([1, 2, 3])
Layer = collections.namedtuple("Layer", "w b")


@pytest.mark.parametrize(
    ("names", "arrays"),
    [
        (["", ""], {"1": TWO, "0": ONE}),
        (["", ""], {"arr_1": TWO, "arg0": ONE}),
        (["p['a']['w']", "p['b']['w']"], {"b.w": TWO, "p/a/w": ONE}),
        (["p['scale']", "scale"], {"scale": TWO, "p.scale": ONE}),
        (["p['w']", "p['a']['w']"], {"a.w": TWO, "w": ONE}),
        (["p['a']", "args[0]['unused']"], {"p.unused": TWO, "p.a": ONE}),
    ],
)
def test_all_four_read_a_file_alike(command, names, arrays):
    source = digits(*names)
    np.savez("x.npz", **arrays)
    assert "{12}" in command(main, "run", "-", "--inputs", "x.npz", stdin=source.encode()).out
    assert portable.interpret(source, arrays) == [12]
    assert portable.interpret(portable.bind(source, "x.npz")) == [12]
    other = source.replace("dense<10>", "dense<20>").encode()
    assert "12 and 22" in portable.diff(source.encode(), other, inputs=arrays).results[0]


@pytest.mark.parametrize("keys", [["in10", "in9"], ["x_2", "x_1"], [1, 0]])
def test_names_that_count_go_by_number(keys):
    assert portable.interpret(digits("", ""), dict(zip(keys, [TWO, ONE]))) == [12]


@pytest.mark.parametrize(
    ("names", "keys", "words"),
    [
        (["", ""], ["mask", "ids"], "'mask' and 'ids' name no argument, and could change places"),
        (["x", "y"], ["b", "a"], "could change places"),
        (["p['a']['w']", "p['b']['w']"], ["w", "arr_1"], "'w' could be the argument 0 (p['a']"),
        (["", ""], ["arr_0", "0"], "name the same argument"),
        (["p['w']", "x"], ["w", "p.w"], "name the same argument"),
    ],
)
def test_nothing_is_guessed(names, keys, words):
    arrays = dict(zip(keys, [ONE, TWO]))
    assert words in refusal("bad-arguments", portable.interpret, digits(*names), arrays)
    refusal("bad-arguments", portable.bind, digits(*names), arrays)


def test_unknown_names_of_different_types_go_in_order():
    source = digits("").replace("%a0: tensor<i32>", "%a0: tensor<i32>, %b: tensor<f32>")
    assert portable.interpret(source, {"ids": ONE, "scale": np.float32(2)}) == [1]


def test_a_weight_never_takes_an_input():
    source = digits("params['scale']", "scale")
    message = refusal("bad-arguments", portable.bind, source, {"scale": ONE})
    assert "0 (params['scale']) or 1 (scale)" in message and "params.w" in message
    assert portable.interpret(portable.bind(source, {"params": {"scale": ONE}}), [TWO]) == [12]


@pytest.mark.parametrize(
    ("names", "nested"),
    [
        (["p['l'][0]['w']", "p['l'][1]['w']"], {"p": {"l": [{"w": ONE}, {"w": TWO}], "no": None}}),
        (["p[0]", "p[1]"], {"p": (ONE, TWO)}),
        (["p.w", "p.b"], {"p": Layer(ONE, TWO)}),
        (["args[0]['a']", "args[0]['b']"], {"params": {"b": TWO, "a": ONE}}),
        (["args[0]['a']", "args[0]['b']"], {0: {"b": TWO, "a": ONE}}),
    ],
)
def test_bind_takes_nested_weights(names, nested):
    assert portable.interpret(portable.bind(digits(*names, "x"), nested), [THREE]) == [123]


def test_a_dictionary_that_holds_itself_is_refused():
    endless = {}
    endless["p"] = endless
    refusal("bad-arguments", portable.bind, digits("x"), endless)


@pytest.mark.parametrize(
    ("element", "stored"),
    [
        ("f8E4M3FN", "i1"),
        ("f8E4M3FN", ml_dtypes.float8_e4m3fn),
        ("f8E5M2", ml_dtypes.float8_e5m2),
        ("f8E8M0FNU", "f4"),
        ("bf16", ml_dtypes.bfloat16),
        ("bf16", ">f4"),
        ("i4", "i1"),
        ("i1", "?"),
        ("f32", ">f4"),
        ("f32", "<f4"),
        ("complex<f32>", ">c8"),
    ],
)
@pytest.mark.parametrize("order", "CF")
def test_a_compressed_file_gives_the_same_values(tmp_path, element, stored, order):
    type = f"tensor<40x50x{element}>"
    source = f"func.func @main(%w: {type}) -> {type} {{ return %w : {type} }}"
    w = np.resize([1, 2, 4] if element != "i1" else [1, 0, 0], (40, 50)).astype(stored, order)
    for save in (np.savez, np.savez_compressed):
        save(tmp_path / "w.npz", w)
        (found,) = portable.interpret(portable.bind(source, tmp_path / "w.npz"))
        assert found.tolist() == w.tolist()


def test_two_arrays_of_one_name_are_refused(tmp_path):
    np.save(tmp_path / "x.npy", ONE)
    with zipfile.ZipFile(tmp_path / "w.npz", "w") as archive:
        archive.write(tmp_path / "x.npy", "x.npy")
        archive.write(tmp_path / "x.npy", "x")
    assert "two arrays" in refusal("wrong-format", portable.bind, digits("x"), tmp_path / "w.npz")


def test_positions_stay_as_they_were_in_a_saved_model(tmp_path):
    portable.convert(digits("b", "a").encode(), tmp_path / "served", format="savedmodel")
    module = portable.load(tmp_path / "served")
    inputs = portable.inspect(tmp_path / "served").interface.inputs
    assert [leaf.name for leaf in inputs] == ["b", "a"]
    assert portable.interpret(module, [ONE, TWO]) == [12]
    assert portable.interpret(portable.bind(module, {0: ONE}), [TWO]) == [12]

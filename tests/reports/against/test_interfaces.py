"""What breaks a model's callers, and what only offers them more."""

import pytest

import portable
from portable import models
from portable.models import Interface, Leaf, sizes, trees
from portable.models.trees import Structure, Tree
from portable.reports.against.changes import Change
from portable.reports.against.interfaces import compare, compare_interfaces
from tests.samples import ROOT

DATA = ROOT / "tests/models/data"


def leaves(names, shapes):
    def size(text):
        return None if text == "?" else sizes.parse(text).plain

    parts = [tuple(map(size, shape.split())) for shape in shapes.split("|")]
    return [Leaf(name, shape, "float32") for name, shape in zip(names, parts)]


def interface(spelled="b 3 -> b", **fields):
    """`b 3 | t -> b ; b<=4` has the inputs x and y, one output and a constraint."""
    signature, *constraints = spelled.split(";")
    inputs, outputs = map(leaves, ("xyz", "pq"), signature.split("->"))
    structure = Structure.named(*([leaf.name for leaf in side] for side in (inputs, outputs)))
    return Interface(inputs, outputs, None, (), structure, constraints)._replace(**fields)


def broken(old, new):
    return [change.part for change in compare_interfaces(old, new) if change.breaks]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("b 3 -> b", "batch 3 -> batch"),
        ("a b -> a ; a>=b", "b a -> b ; a<=b"),
        ("? 3 -> ?", "b 3 -> b"),
        ("2*b -> b", "n -> floordiv(n,2) ; mod(n,2)==0"),
        ("b+4 -> b", "n -> n-4 ; n>=5"),
        ("b | b -> b", "m | n -> n ; m==n"),
        ("b -> b ; 2*b<=33", "b -> b ; b<=16"),
    ],
)
def test_sizes_that_mean_the_same(one, other):
    assert compare_interfaces(interface(one), interface(other)) == []
    assert compare_interfaces(interface(other), interface(one)) == []


@pytest.mark.parametrize(
    ("wide", "narrow", "part"),
    [
        ("b 3 -> b", "4 3 -> 4", "input"),
        ("? -> ?", "1 -> 1", "input"),
        ("b -> b", "2*b -> 2*b", "input"),
        ("64*b -> 1", "128*b -> 1", "input"),
        ("a | b -> a", "a | a -> a", "input"),
        ("b -> b", "b+1 -> b+1", "input"),
        ("b -> b", "b -> b ; b<=16", "constraint"),
        ("b -> b", "b -> b ; b<=5000000000", "constraint"),
        ("b -> b ; b<=4096", "b -> b ; b<=4095", "constraint"),
        ("b -> b ; b>=700", "b -> b ; b>=701", "constraint"),
        ("a b -> a ; a+b<=100", "a b -> a ; a+b<=99", "constraint"),
        ("a b -> a ; a*b<=1000", "a b -> a ; a*b<=999", "constraint"),
        ("a b -> a ; a>=b", "a b -> a ; a>=b+1", "constraint"),
        ("b -> b ; mod(b,128)==0", "b -> b ; mod(b,256)==0", "constraint"),
    ],
)
def test_sizes_that_take_less(wide, narrow, part):
    assert broken(interface(wide), interface(narrow)) == [part]
    widening = compare_interfaces(interface(narrow), interface(wide))
    assert [(change.part, change.breaks) for change in widening] == [(part, False)]


def test_a_change_has_both_sides_and_a_call_that_shows_it():
    assert compare_interfaces(interface("b 3 -> 1"), interface("b 3 -> 1 ;b <= 16")) == [
        Change("constraint", None, "b <= 16", example="x of shape [17, 3]")
    ]
    (change,) = compare_interfaces(interface("b 3 -> b"), interface("b 3 -> 2*b"))
    assert (change.old, change.new) == ("p: float32[b]", "p: float32[2*b]")


def test_inputs_and_outputs():
    old = interface()
    assert broken(old, interface("b 3 | 1 -> b")) == ["input"]
    assert broken(interface("b 3 | 1 -> b"), old) == ["input"]
    assert broken(old, interface("b 3 1 -> b")) == ["input"]
    assert broken(old, interface("b 3 -> b | 1")) == []
    assert broken(interface("b 3 -> b | 1"), old) == ["output"]
    assert broken(old, interface(outputs=[Leaf("p", ("b",), "bfloat16")])) == ["output"]
    any_rank = interface(inputs=[Leaf("x", None, "float32")])
    assert (broken(old, any_rank), broken(any_rank, old)) == ([], ["input"])
    renamed = interface(outputs=leaves("q", "b"), structure=Structure.named(["x"], ["q"]))
    assert compare_interfaces(old, renamed) == [Change("output", "p: float32[b]", "q: float32[b]")]


def test_positions_and_nesting():
    old = interface("b | b -> b | b", structure=Structure.positional(2, 2))
    assert broken(old, old._replace(inputs=leaves("yx", "b | b"))) == ["input", "input"]
    assert broken(old, old._replace(inputs=leaves(["args[0]", "args[1]"], "b | b"))) == []
    longer = old._replace(outputs=leaves("pqr", "b | b | b"), structure=Structure.positional(2, 3))
    assert broken(old, longer) == ["results"]
    custom = [Tree(trees.CUSTOM, [Tree()] * 2, None, "Pair", data) for data in (b"1", b"2")]
    one, other = (old._replace(structure=Structure(old.structure.arguments, c)) for c in custom)
    assert broken(old, one) == broken(one, other) == ["results"]


@pytest.mark.parametrize(
    ("more", "less"),
    [
        ({"platforms": ("cpu", "tpu")}, {"platforms": ("tpu",)}),
        ({"platforms": ()}, {"platforms": ("cpu",)}),
        ({"devices": 1}, {"devices": 8}),
    ],
)
def test_platforms_and_devices(more, less):
    assert broken(interface(**more), interface(**less)) == list(more)
    assert broken(interface(**less), interface(**more)) == []


def test_whole_models(tmp_path):
    for name in ("dense", "signatures", "linear", "symbolic-0.12.1.jaxexport"):
        portable.convert(DATA / name, tmp_path / name, "1.11")
        assert compare(models.read(DATA / name), models.read(tmp_path / name)) == []
    old, new = (models.read(DATA / f"nested-{jax}.jaxexport") for jax in ("0.4.30", "0.12.1"))
    assert compare(old, new) == []
    assert [change.part for change in compare(old, models.read(DATA / "dense"))] == ["format"]
    changes = compare(models.read(DATA / "signatures"), models.read(DATA / "dense"))
    assert any(change.part == "signature" and change.new is None for change in changes)

import re

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from portable import ir, pallas
from portable.pallas.terms import BINARY, Terms
from tests.pallas.support import Builder, expanded, findings, ref


def needs(builder, release="0.12.1"):
    """Such as `1:8`, for dimension 1 and a multiple of 8; with `?` if it is only a note."""
    return " ".join(
        ":".join(re.search(r"dimension (\d+) .*?multiple of (\d+)", f.name).groups())
        + "?" * (f.kind == "note")
        for f in findings(builder.program(), release)
    )


def loading_at(index):
    b = Builder(ref("8x1024xf32"))
    names = {"n": b.n, "j": b.j, "op": b.arith, "multiple_of": b.multiple_of}
    names["where"] = lambda x, y: b.arith("select", b.is_large(b.j), x, y)
    b.load(b.refs[0], [0, eval(index, names)], (8, 128))
    return b


# Each index, and the first of these releases that proves it.
RELEASES = ("0.6.2", "0.8.3", "0.10.2", "0.12.1")
PROOFS = {
    "n * 128": "0.6.2",
    "n * 2 * 64": "0.6.2",
    "j * (n * 256)": "0.6.2",
    "multiple_of(j, 384)": "0.6.2",
    "n * 128 + 64 - 64": "0.6.2",
    "(j + n * 128) - j": "0.6.2",
    "j * 64 - j * 64 + 3": "0.6.2",
    "n * 128 + j * 256": "0.8.3",
    "op('remsi', j * 128, 768)": "0.8.3",
    "where(op('minsi', j * 128, 256), n * 128)": "0.8.3",
    "multiple_of(j, 32) * 4": "0.10.2",
    "multiple_of(j * 128, 64)": "0.10.2",
    "op('divsi', j * 256, 2)": "0.10.2",
    "j & -128": "0.12.1",
    "op('maxsi', j * 128, 128)": "0.12.1",
    "(n * 128 + 64) + (j * 128 + 64)": "0.12.1",
    "j << 7": None,
    "j * 256 >> 1": None,
    "j * 128 | n * 128": None,
    "op('divsi', j * 128, 2)": None,
    "op('maxsi', j * 128, 32)": None,
    "op('remsi', j * 128, 192)": None,
    "j * 64 + j * 64": None,
    "j & -64": None,
}


@pytest.mark.parametrize("index", PROOFS)
def test_what_each_compiler_proves(index):
    proving = [release for release in RELEASES if not needs(loading_at(index), release)]
    assert proving == list(RELEASES[RELEASES.index(PROOFS[index]) :] if PROOFS[index] else [])


def test_a_rule_that_a_release_may_have_gives_a_note():
    assert needs(loading_at("j & -128"), "0.11.2") == "1:128?"


def test_a_long_sum_exhausts_the_compilers_budget_and_not_our_stack():
    b = Builder(ref("8x1024xf32"))
    index = b.n * 128
    for _ in range(2000):
        index = index + b.j * 128
    b.load(b.refs[0], [0, index], (8, 128))
    [found] = findings(b.program())
    assert "it always is one" in found.name and len(found.name) < 600


@pytest.mark.parametrize(
    ("index", "verdict", "advice"),
    [
        (
            "n * 128 + 32",
            "`program_id(0) * 128 + 32` is never aligned: it is always 32 modulo 128",
            "load an aligned window, and rotate",
        ),
        (
            "j * 96",
            "`scalars[1] * 96` is not proven: it is only known to be divisible by 32",
            "if it always is aligned, write `pl.multiple_of(index, 128)`",
        ),
        (
            "(j << 7) - 128",
            "`(scalars[1] << 7) - 128` is not proven: it always is one",
            "write `pl.multiple_of(index, 128)`, or have --expand",
        ),
    ],
)
def test_a_finding_says_what_is_known_and_what_to_do(index, verdict, advice):
    [found] = findings(loading_at(index).program())
    assert f"load's index in dimension 1 must be a multiple of 128, and {verdict}" in found.name
    assert found.way_out.startswith(advice) and found.location == "/home/me/mine.py:7:3"


@pytest.mark.parametrize(
    ("type", "shape", "needed"),
    [
        ("4x256x512xf32", (1, 8, 128), "1:8 2:128"),
        ("256x512xf32", (1, 128), "1:128"),
        ("256x128xf32", (8, 128), "1:128"),
        ("4x512xf32", (2, 128), "0:4 1:128"),
        ("256x128xbf16", (1, 128), "0:8 1:128"),
        ("256x128xi8", (8, 128), "0:32 1:128"),
        ("264x128xi8", (8, 128), "0:8 1:128"),
        ("4096xf32", (128,), "0:128"),
    ],
)
@pytest.mark.parametrize("access", ["load", "store"])
def test_tiles(type, shape, needed, access):
    b = Builder(ref(type))
    getattr(b, access)(b.refs[0], [b.j] * len(shape), shape)
    assert needs(b) == needed


@pytest.mark.parametrize(
    ("access", "name", "needed"),
    [
        ("store", "vector.store", "0:8 1:128"),
        ("load", "tpu.vector_load", "0:8 1:128"),
        ("load", "tpu.strided_load", "1:128"),
        ("store", "tpu.strided_store", "1:128"),
        ("load", "tpu.load", "1:128?"),
        ("store", "tpu.store", "1:128?"),
        ("load", "vector.maskedload", "0:8? 1:128?"),
    ],
)
def test_forms_of_access(access, name, needed):
    b = Builder(ref("64x512xf32"))
    getattr(b, access)(b.refs[0], [b.j, b.j], (8, 128), name)
    assert needs(b) == needed


@pytest.mark.parametrize(
    ("type", "start", "shape", "needed"),
    [
        ("64x256xf32", (8, 128), (8, 128), ""),
        ("64x256xf32", (3, 0), (8, 256), "0:8"),
        ("64x256xf32", (8, 0), (9, 256), "0:8"),
        ("64x128xf32", (3, 0), (9, 128), ""),
        ("4x256x512xf32", (0, 8, 0), (1, 1, 512), ""),
        ("4x256x512xbf16", (0, 8, 0), (1, 1, 512), "1:8"),
        ("4x256x128xbf16", (0, 4, 0), (1, 8, 128), "1:8?"),
        ("60x200xf32", (0, 0), (60, 200), ""),
        ("64x256xi8", (32, 0), (8, 256), ""),
        ("64x256xi8", (8, 0), (8, 256), "0:32"),
    ],
)
def test_a_copy_is_of_whole_tiles_even_at_a_static_index(type, start, shape, needed):
    b = Builder(ref(type, "any"))
    b.copy(b.refs[0], start, shape)
    assert needs(b) == needed


def test_a_copys_dynamic_size():
    b = Builder(ref("64x256xf32", "any"))
    b.copy(b.refs[0], (0, 0), (ir.DYNAMIC, ir.DYNAMIC), b.j * 4, b.j * 128)
    [found] = findings(b.program())
    assert "size in dimension 0 must be a multiple of 8" in found.name and "pad" in found.way_out


def test_a_view_keeps_the_tiles_of_its_whole():
    b = Builder(ref("2x64x256xi8", "any"))
    rows = b.slice(b.refs[0], (b.j, 0, 0), (1, 40, 256))
    b.copy(b.op("tpu.memref_squeeze", [rows], ref("40x256xi8", "any")), (b.j * 8, 0), (8, 256))
    assert needs(b) == "0:32"


@pytest.mark.parametrize(("rows", "needed"), [(8, "0:8"), (1, "0:8?")])
def test_a_view_is_judged_by_what_is_loaded_from_it(rows, needed):
    b = Builder(ref("64x256xf32"))
    b.load(b.slice(b.refs[0], (b.j, 0), (rows, 256)), (0, 0), (rows, 256))
    assert needs(b) == needed


@pytest.mark.parametrize(
    ("bounds", "needed"),
    [((0, 512, 128), ""), ((64, 512, 128), "1:128"), ((3, 4, 1), ""), ((3, 3, 1), "")],
)
def test_a_loops_counter(bounds, needed):
    b = Builder(ref("8x1024xf32"))
    with b.inside(1) as ([i], end):
        b.load(b.refs[0], [0, i], (8, 128))
        body = end()
    b.op("scf.for", bounds, regions=[body])
    assert needs(b) == needed


@pytest.mark.parametrize(("step", "needed"), [(None, ""), (128, "1:128")])
@pytest.mark.parametrize("loop", ["for", "while"])
def test_a_carried_value_is_seen_through_only_if_it_never_changes(loop, step, needed):
    b = Builder(ref("8x1024xf32"))
    with b.inside(1 + (loop == "for")) as ([*_, carried], end):
        b.load(b.refs[0], [0, carried], (8, 128))
        regions = [end(carried + step if step else carried)]
    if loop == "while":
        with b.inside(1) as ([tested], end):
            regions.insert(0, end(b.is_large(b.j), tested, name="scf.condition"))
    b.op(f"scf.{loop}", [*[0, b.j, 1] * (loop == "for"), b.j * 128], ir.I32, regions=regions)
    assert needs(b) == needed


@pytest.mark.parametrize(("grid", "needed"), [(1, ""), (4, "1:128")])
def test_a_branch_that_is_never_taken(grid, needed):
    b = Builder(ref("8x1024xf32"), grid=grid)
    with b.inside() as (_, end):
        b.load(b.refs[0], [0, b.j], (8, 128))
        then = end()
    b.op("scf.if", [b.is_large(b.n)], regions=[then, ir.Region()])
    assert needs(b) == needed


def test_a_load_that_nothing_uses_is_no_fault():
    b = Builder(ref("8x1024xf32"))
    b.load(b.refs[0], [0, b.j], (8, 128))
    b.block.pop()
    assert needs(b) == ""


def test_the_sparse_core_gets_a_note():
    [found] = findings(loading_at("j").program(core="sc_vector_subcore"))
    assert found.kind == "note" and "SparseCore" in found.name


@pytest.mark.parametrize(
    ("index", "promise"),
    [("j & -128", 128), ("j << 9", 512), ("j * 256 >> 1", 128), ("j << 6", None)],
)
def test_expand_promises_what_is_true_and_no_more(index, promise):
    program = expanded(loading_at(index).program(), "0.8.3")
    [kernel] = pallas.find(program)
    told = [op.form.integer("multiple") for op in kernel.module.ops if "assume" in op.name]
    assert told == [promise] * bool(promise)
    assert bool(findings(program, "0.8.3")) == (promise is None)


TREES = st.recursive(
    st.sampled_from(["x", "y", 0, 1, 2, 3, 4, 6, 8, 12, 32, -1, -8]),
    lambda inner: st.tuples(st.sampled_from(sorted(BINARY)), inner, inner),
    max_leaves=7,
)


@seed(0)
@settings(max_examples=400, deadline=None, database=None)
@given(TREES, st.integers(-99, 99), st.integers(0, 99))
def test_what_we_know_of_a_term_is_true(tree, x, y):
    terms = Terms()

    def both(tree):
        """The term, and its value; None once that is undefined or could overflow."""
        if not isinstance(tree, tuple):
            if isinstance(tree, int):
                return terms.constant(tree), tree
            return terms.make("unknown", label=tree), {"x": x, "y": y}[tree]
        kind, (left, a), (right, b) = tree[0], both(tree[1]), both(tree[2])
        term = terms.binary(kind, left, right, 64)
        if a is None or b is None or max(abs(a), abs(b)) > 1 << 20:
            return term, None
        is_undefined = (kind.endswith("ui") and min(a, b) < 0) or (
            kind[:2] == "sh" and b not in range(20)
        )
        if is_undefined or (not b and re.search("div|rem", kind)):
            return term, None
        value, (step, remainder) = BINARY[kind](a, b), term.known
        assert (value - remainder) % step == 0 if step else value == remainder
        return term, value

    both(tree)


def test_an_op_that_jax_made_has_the_line_of_the_op_around_it(monkeypatch):
    """As the copies of `pltpu.emit_pipeline` do."""
    b = Builder(ref("64x256xf32", "any"))
    with b.inside() as (_, end), monkeypatch.context() as patch:
        patch.setattr("tests.pallas.support.LINE", ir.NameLoc("dma_start:"))
        b.copy(b.refs[0], (b.j, 0), (8, 256))
        body = end()
    b.op("tpu.region", regions=[body])
    assert [found.location for found in findings(b.program())] == ["/home/me/mine.py:7:3"]

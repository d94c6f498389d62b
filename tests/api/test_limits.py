"""Below the limits everything works; past them the refusal names the limit."""

import pytest

import portable
from portable import limits
from tests.samples import refusal, unary, write

F32 = "tensor<f32>"


def nested_regions(depth):
    opening = "".join(f'%r{n} = "stablehlo.case"(%i) ({{\n' for n in range(depth))
    yields = ["%x", *(f"%r{n}" for n in range(depth - 1, 0, -1))]
    closing = "".join(
        f"stablehlo.return {v} : {F32}\n}}) : (tensor<i32>) -> {F32}\n" for v in yields
    )
    head = f"func.func @main(%i: tensor<i32>, %x: {F32}) -> {F32}"
    return f"{head} {{\n{opening}{closing}return %r0 : {F32}\n}}"


def nested_arrays(depth):
    return unary(f"stablehlo.abs %x {{my.list = {'[' * depth}{']' * depth}}} : {F32}", F32)


def nested_tuples(depth):
    return f"func.func private @f({'tuple<' * depth}{F32}{'>' * depth})"


def call_sites(count):
    frames = [f'#f{n + 1} = loc(callsite("f.py":{n}:1 at #f{n}))' for n in range(count)]
    program = unary(f"stablehlo.abs %x : {F32} loc(#f{count})", F32)
    return "\n".join(['#f0 = loc("main")', *frames, program])


def chain(count):
    ops = "".join(f"%v{n + 1} = stablehlo.sine %v{n} : {F32}\n" for n in range(count))
    return f"func.func @main(%v0: {F32}) -> {F32} {{\n{ops}return %v{count} : {F32}\n}}"


TERABYTE = "tensor<262144x1048576xf32>"
SPLAT = unary(f"stablehlo.constant dense<1.5> : {TERABYTE}", TERABYTE)
LARGE = {
    "regions": lambda: nested_regions(120),
    "arrays": lambda: nested_arrays(120),
    "tuples": lambda: nested_tuples(120),
    "call sites": lambda: call_sites(2000),
    "splat": lambda: SPLAT,
}


@pytest.mark.parametrize("format", ["flatbuffer", "bytecode"])
@pytest.mark.parametrize("name", LARGE)
def test_below_the_limits(name, format):
    module = portable.parse_module(LARGE[name]())
    artifact = write(module, format=format)
    printed = portable.deserialize_portable_artifact(artifact, debug_info=True)
    assert printed == module.to_text(debug_info=True)
    assert len(artifact) < 100_000 and portable.diff(artifact, printed.encode()).same
    portable.run_passes(module, "stablehlo-aggressive-simplification,stablehlo-aggressive-folder")


def test_a_long_chain_of_ops():
    module = portable.load(write(chain(300_000), strip_debuginfo=True))
    assert str(module).count("stablehlo.sine") == 300_000


@pytest.mark.parametrize(
    ("program", "limit"),
    [
        (lambda: nested_regions(100_000), limits.REGION_DEPTH),
        (lambda: nested_arrays(100_000), limits.NESTING),
        (lambda: nested_tuples(100_000), limits.NESTING),
        (lambda: f"func.func private @f(tensor<{'1x' * 100_000}f32>)", limits.RANK),
        (lambda: f"module attributes {{a.b = {'9' * 100_000}}} {{}}", limits.INTEGER_DIGITS),
    ],
)
def test_past_a_limit(program, limit):
    assert limit.what in refusal("limit", portable.parse_module, program())


def test_a_terabyte_is_not_allocated():
    refusal("limit", portable.interpret, SPLAT.replace(f"%x: {TERABYTE}", ""))

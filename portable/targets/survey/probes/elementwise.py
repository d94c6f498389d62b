"""Probes of the ops that work element by element, and of the calls and composites like them."""

from collections.abc import Iterator
from dataclasses import replace

from portable import passes
from portable.formats import text
from portable.targets.features import Feature
from portable.targets.survey.probe import Probe
from portable.targets.survey.probes.snippets import Snippet, together

# The operands, their type, and the ops that get them. `%u` lies between 0 and 1.
_GROUPS = {
    "arithmetic": [
        ("%x", "!V", "abs ceil floor negate round_nearest_afz round_nearest_even sign"),
        ("%x, %y", "!V", "add divide maximum minimum multiply remainder subtract"),
    ],
    "bits": [
        ("%i", "!I", "count_leading_zeros not popcnt"),
        ("%i, %j", "!I", "and or xor shift_left shift_right_arithmetic shift_right_logical"),
    ],
    "functions": [
        ("%x", "!V", "cbrt cosine exponential exponential_minus_one logistic sine tanh"),
        ("%u", "!V", "log log_plus_one rsqrt sqrt"),
        ("%u, %y", "!V", "atan2 power"),
    ],
    "tan": [("%x", "!V", "tan")],
    "newer functions": [("%u", "!V", "exp2 log2"), ("%x, %y, %u", "!V", "fma")],
}
_HIGH_LEVEL = ("acos", "acosh", "asin", "asinh", "atanh", "cosh", "erf", "sinh", "tan")
_ACCURACY = "#stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>"


def probes() -> Iterator[Probe]:
    for name, rows in _GROUPS.items():
        group = [_op(op, given, type) for given, type, ops in rows for op in ops.split()]
        yield from together(name, group)
    for name in ("exponential", "log", "sqrt", "tanh"):
        accurate = _op(name, f"%u {{result_accuracy = {_ACCURACY}}}", "!V")
        yield accurate._replace(about=accurate.about.having("result_accuracy")).probe()
    for name in _HIGH_LEVEL:
        yield from _high_level(name)


def _op(name: str, operands: str, type: str) -> Snippet:
    body = f"%0 = stablehlo.{name} {operands} : {type}\nreturn %0 : {type}\n"
    return Snippet(Feature("op", f"stablehlo.{name}"), body, ["symbolic"])


def _high_level(name: str) -> Iterator[Probe]:
    """JAX has written these as custom calls, and later as composites."""
    operand = "stablehlo.exponential" if name == "acosh" else "stablehlo.negate"

    def applied(about: Feature, op: str, rest: str = "") -> Snippet:
        body = f"%0 = {operand} %u : !V\n%1 = {op}\nreturn %1 : !V\n{rest}"
        return Snippet(about, body, ["symbolic"])

    call = f"stablehlo.custom_call @mhlo.{name}(%0) {{mhlo.attributes = {{}}, mhlo.version = 1}}"
    snippet = applied(Feature("call", f"mhlo.{name}"), f"{call} : (!V) -> !V")
    yield snippet.probe()
    yield snippet._replace(is_dynamic=True).probe()
    if name == "tan":
        return
    composite = f'stablehlo.composite "chlo.{name}" %0 {{decomposition = @impl, version = 1 : i32}}'
    decomposition = (
        f"func.func private @impl(%a: !V) -> !V {{\n%b = chlo.{name} %a : !V -> !V\n"
        "return %b : !V\n}"
    )
    snippet = applied(
        Feature("composite", f"chlo.{name}"), f"{composite} : (!V) -> !V", decomposition
    )
    for probe in (snippet.probe(), snippet._replace(is_dynamic=True).probe()):
        yield replace(probe, source=text.print_program(passes.for_running(probe.program)))

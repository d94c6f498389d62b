"""Names for what an op asks of a compiler. The survey and the gate share them.

The survey runs one small program for each name on each release, and the table lists those that
failed. So a new kind of failure needs a trait here and a probe in `tools/survey/`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from portable import ir, opset
from portable.opset.attributes import DEFAULT_ACCURACY
from portable.opset.library_calls import LIBRARY_CALLS
from portable.vhlo import relaxations

CALL = "custom call "
SYMBOLIC = "symbolic shapes"
SHARDY = "the dialect sdy"
SHARED_CHANNEL = "different collectives on one channel"
FOREIGN = "a dialect that is not XLA's"

_XLA_DIALECTS = ("arith", "chlo", "mhlo", "shape", "tensor")
_EVERYWHERE = re.compile(r"i1|u?i(8|16|32|64)|b?f16|f32|f64|index|complex<f(32|64)>")


def family(target: str) -> str:
    """LAPACK's name for a routine in all four precisions: `lapack_?syevd_ffi`."""
    if not (call := LIBRARY_CALLS.get(target)) or not call.element:
        return target
    return f"{target.partition('_')[0]}_?{call.routine}{'_ffi' * call.is_ffi}"


def call_target(form: ir.Form) -> str | None:
    return form.string("call_target_name") if form.name == "stablehlo.custom_call" else None


def channel(form: ir.Form) -> int:
    """A collective's, or else 0. That of a `send` must stay that of its `recv`."""
    handle = form.get("channel_handle", ir.StructAttr)
    is_paired = form.name in ("stablehlo.send", "stablehlo.recv")
    return max(handle.integer("handle"), 0) if handle and not is_paired else 0


def of(forms: Iterable[ir.Form]) -> dict[str, list[ir.Form]]:
    """With the forms that have each. `X with Y` is a special case of `X`, and comes after it."""
    found: dict[str, list[ir.Form]] = {}
    channels: dict[int, list[ir.Form]] = {}
    for form in forms:
        for name in _of_form(form):
            found.setdefault(name, []).append(form)
        if number := channel(form):
            channels.setdefault(number, []).append(form)
    for sharing in channels.values():
        if len({form.name for form in sharing}) > 1:
            found.setdefault(SHARED_CHANNEL, []).extend(sharing)
    return found


def _of_form(form: ir.Form) -> list[str]:
    found = [form.name]
    if (target := call_target(form)) is not None:
        found = [CALL + family(target)]
    elif form.name == "stablehlo.composite" and form.string("name").startswith("chlo."):
        found.append(f"composite {form.string('name')}")  # XLA has its own code for these.
    elif form.dialect not in ("stablehlo", "func", "builtin", "sdy"):
        found = [f"the dialect {form.dialect}" if form.dialect in _XLA_DIALECTS else FOREIGN]
    subject = found[-1]
    found += [f"{subject} with {name}" for name, holds in _TRAITS.get(form.name, ()) if holds(form)]
    tensors = [t for t in form.operand_types + form.result_types if isinstance(t, ir.TensorType)]
    if any(not type.is_static and not type.bounds for type in tensors):
        found.append(f"{subject} with {SYMBOLIC}")
    for element in dict.fromkeys([type.element for type in tensors]):
        if isinstance(element, ir.QuantizedType):
            found.append("quantized types")
            found += ["per-axis quantized types"] * (element.dimension is not None)
        elif not _EVERYWHERE.fullmatch(str(element)):
            kind = "floats" if isinstance(element, ir.FloatType) else "integers"
            found += [f"the type {element}", f"{subject} with {ir.bit_width(element)}-bit {kind}"]
    return list(dict.fromkeys([*_of_shardy(form), *found]))


def _of_shardy(form: ir.Form) -> Iterator[str]:
    if opset.uses_shardy(form):
        yield SHARDY
        spelled = " ".join(_texts(form.attributes))
        yield from (f"{SHARDY} with {w}" for w in ("op_sharding_rule", "unreduced") if w in spelled)


def _texts(tree: ir.Tree) -> Iterator[str]:
    if isinstance(tree, ir.DialectAttr):
        yield str(tree)
    elif isinstance(tree, ir.DictAttr | ir.ArrayAttr):
        for child in tree.children():
            yield from _texts(child)


def _sharding(form: ir.Form) -> str:
    sharding = form.get("mhlo.sharding", ir.StringAttr)
    return sharding.value if sharding else ""


def _has_batches(form: ir.Form) -> bool:
    if form.name == "stablehlo.scatter":
        return bool(form.struct("scatter_dimension_numbers").integers("input_batching_dims"))
    return bool(form.struct("dimension_numbers").integers("operand_batching_dims"))


def _algorithm(*, precision: str = "", passes: bool = False) -> Callable[[ir.Form], bool]:
    def holds(form: ir.Form) -> bool:
        if not (algorithm := form.get("algorithm", ir.StructAttr)):
            return False
        if passes:
            return algorithm.integer("num_primitive_operations") > 1
        return str(algorithm.fields["lhs_precision_type"]).startswith(precision)

    return holds


def _solves(operands: int) -> Callable[[ir.Form], bool]:
    def holds(form: ir.Form) -> bool:
        shapes = form.get("indices_of_shape_operands", ir.DenseAttr)
        given = len(form.operand_types) - (shapes.type.size if shapes else 0)
        return given == operands and form.string("call_target_name").endswith("trsm_ffi")

    return holds


_ACCURATE = (
    "cbrt cosine exp2 exponential exponential_minus_one log log2 log_plus_one logistic rsqrt sine "
    "sqrt tan tanh"
)
_COLLECTIVES = "all_gather all_reduce all_to_all collective_broadcast collective_reduce"
_REDUCTIONS = "all_reduce reduce reduce_scatter reduce_window scatter select_and_scatter"
_Trait = tuple[str, Callable[[ir.Form], bool]]
_DECLARED: list[tuple[str, str, Callable[[ir.Form], bool]]] = [
    ("gather dynamic_gather scatter", "batching dimensions", _has_batches),
    (
        _ACCURATE,
        "result_accuracy",
        lambda f: f.attributes.get("result_accuracy") not in (None, DEFAULT_ACCURACY),
    ),
    (_COLLECTIVES, "several operands", lambda f: len(f.result_types) > 1),
    (_COLLECTIVES, "a dynamic root", lambda f: f.flag("has_dynamic_root")),
    (
        f"{_COLLECTIVES} reduce_scatter",
        "mesh axes",
        lambda f: bool(f.get("replica_groups", ir.StructAttr)),
    ),
    (_REDUCTIONS, "a wider result", lambda f: relaxations.RULES["widening"][1](f, {})),
    ("dot_general", "an algorithm", _algorithm()),
    *[
        ("dot_general", f"an algorithm in {p}", _algorithm(precision=p))
        for p in ("f8", "f16", "bf16", "tf32")
    ],
    ("dot_general", "an algorithm of several passes", _algorithm(passes=True)),
    ("convolution", "window_reversal", lambda f: any(f.integers("window_reversal", ()))),
    ("composite", "regions", lambda f: f.region_count > 0),
    ("custom_call", "some axes manual", lambda f: "last_tile_dims={manual" in _sharding(f)),
    ("custom_call", "no alpha", _solves(2)),
    ("custom_call", "alpha", _solves(3)),
]
_TRAITS: dict[str, list[_Trait]] = {}
for _ops, _name, _holds in _DECLARED:
    for _op in _ops.split():
        _TRAITS.setdefault(f"stablehlo.{_op}", []).append((_name, _holds))

"""How a pass is declared, and which module declares each."""

import importlib
from collections import UserDict
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeAlias, TypeVar

from portable import ir

# Importing one of these modules registers its passes. A test holds the table to them.
_HOMES = {
    "chlo": "chlo-legalize-to-stablehlo chlo-pre-serialization-pipeline",
    "expansion": "stablehlo-compatibility-expander",
    "general.canonical": "canonicalize",
    "general.inlining": "inline",
    "general.stripping": "strip-debuginfo symbol-dce",
    "general.subexpressions": "cse",
    "legalize.complex_math": "stablehlo-complex-math-expander",
    "legalize.composites": "stablehlo-legalize-composite-to-call",
    "legalize.deprecated": "stablehlo-legalize-deprecated-ops",
    "legalize.producers": "shape-legalize-to-stablehlo",
    "legalize.signless": "stablehlo-convert-to-signless",
    "legalize.wrapping": "stablehlo-wrap-in-composite",
    "optimization.passes": "stablehlo-aggressive-folder stablehlo-aggressive-simplification "
    "stablehlo-target-independent-optimization",
    "probes": "interpreter-instrument-with-probe",
    "quantization.qdq": "stablehlo-legalize-qdq-to-quantized-op "
    "stablehlo-legalize-quantized-op-to-qdq",
    "quantization.to_math": "stablehlo-legalize-quant-to-math",
    "refinement.passes": "stablehlo-canonicalize-dynamism stablehlo-check-shape-assertions "
    "stablehlo-refine-arguments stablehlo-refine-shapes",
    "versioning": "stablehlo-deserialize stablehlo-legalize-to-vhlo vhlo-legalize-to-stablehlo "
    "vhlo-to-version",
}

Run = TypeVar("Run", bound=Callable[..., ir.Op | ir.Program])
OptionValue: TypeAlias = bool | int | str


class Option(NamedTuple):
    name: str
    """It is spelled as users type it: `fail-on-unused` reaches the pass as `fail_on_unused`."""
    default: OptionValue
    """Its class is the option's type."""
    help: str
    alias: str = ""


class Pass(NamedTuple):
    name: str
    summary: str
    options: tuple[Option, ...]
    run: Callable[..., Any]
    is_whole: bool = False
    """Whether it maps a Program to a Program. Most map a module op to a new one."""


class _Registry(UserDict[str, Any]):
    """Has every pass's name from the start. Until one is asked for, its module's name stands in."""

    def __getitem__(self, name: str) -> Pass:
        if isinstance(home := self.data[name], str):
            importlib.import_module(f"portable.passes.{home}")
        declared: Pass = self.data[name]
        return declared


PASSES = _Registry({name: home for home, names in _HOMES.items() for name in names.split()})


def register(name: str, *options: Option, is_whole: bool = False) -> Callable[[Run], Run]:
    """Declare a function from module to new module. Its docstring's first line is the summary."""

    def add(run: Run) -> Run:
        PASSES[name] = Pass(name, (run.__doc__ or "").partition("\n")[0], options, run, is_whole)
        return run

    return add


register_whole = partial(register, is_whole=True)

"""What a jaxlib's StableHLO has that ours lacks. Each check takes what `worker.py` printed."""

import runpy
from pathlib import Path

from portable import ir, opset, versions
from portable.ir.floats import FORMATS
from portable.opset import type_kinds
from portable.versions import Version

HISTORY = Path(versions.__file__).with_name("vhlo") / "history.py"
# The history has no lines for these, since the formats know them by themselves.
_BUILT_IN = ("array", "dict", "float", "integer", "string", "type", "type_extensions")


def later_versions(facts):
    theirs, ours = Version.parse(facts["stablehlo"]), versions.CURRENT
    first = ours.minor + 1 if theirs.major == ours.major else 0
    for minor in range(first, theirs.minor + 1) if theirs.opset > ours else ():
        yield f"StableHLO {Version(theirs.major, minor)}"


def windows(facts):
    """Ours follow the dates that we know, so they may be older than theirs, but never newer."""
    for name, spelled in facts["windows"].items():
        theirs, ours = Version.parse(spelled), versions.WINDOWS[name]
        if theirs.opset > versions.CURRENT:
            yield f"its window {name} is {theirs}, which is beyond our {versions.CURRENT}"
        elif ours > theirs:
            yield f"its window {name} is {theirs}, and ours is the newer {ours}"


def versioned_names(facts, path=HISTORY):
    # The file is run by itself, since its package cannot be imported while a line is missing.
    history = runpy.run_path(str(path))
    ours = {name for table in ("OPS", "TYPES", "ENUMS", "STRUCTS") for name in history[table]}
    theirs = set(facts["versioned"])
    for name in sorted(theirs - ours - {f"vhlo.{name}_v1" for name in _BUILT_IN}):
        yield f"{name} has no line in the history"
    if unseen := ours - theirs:
        yield f"{min(unseen)} was not found in its library, so new names may go unseen too"


def ops(facts):
    for name, attributes in facts["ops"].items():
        if name not in opset.OPS:
            yield f"the op {name}"
            continue
        for attribute in attributes:
            if attribute not in opset.OPS[name].attributes:
                yield f"the attribute {attribute} of {name}"


def element_types(facts):
    reals = [ir.IntegerType(width, sign) for width in range(1, 129) for sign in ("", "u")]
    reals += map(ir.FloatType, FORMATS)
    candidates = [*reals, *map(ir.ComplexType, reals)]
    ours = {
        str(element) for element in candidates if not type_kinds.fault(ir.TensorType((), element))
    }
    for element in facts["elements"]:
        if element not in ours:
            yield f"the type {element}"


CHECKS = (later_versions, windows, versioned_names, ops, element_types)

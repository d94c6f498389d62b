"""Prints, as JSON, what one jaxlib has. It runs in that release's own Python."""

import inspect
import json
import re
from pathlib import Path

import jaxlib
from jax._src.export import _export, serialization_generated
from jax._src.interpreters.mlir import make_ir_context
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo


def versioned_names():
    """No binding lists VHLO's ops, types and attributes, but the library holds their names."""
    names = set()
    for path in Path(jaxlib.__file__).parent.rglob("*"):
        if path.suffix in (".so", ".dylib", ".dll", ".pyd"):
            names.update(re.findall(rb"(vhlo\.[\w-]+_v\d+)\0", path.read_bytes()))
    return sorted(name.decode() for name in names)


def ops():
    """Each op, with the names of its attributes."""
    classes = [item for item in vars(stablehlo).values() if inspect.isclass(item)]
    return {
        op.OPERATION_NAME: re.findall(r'attributes\["(\w+)"\] =', inspect.getsource(op.__init__))
        for op in classes
        if issubclass(op, ir.OpView) and hasattr(op, "OPERATION_NAME")
    }


def element_types():
    """Those that an op takes. A version may admit one without giving it a name of its own."""
    with make_ir_context():
        reals = [f"{sign}i{width}" for sign in ("", "u") for width in range(1, 129)]
        classes = [item for item in vars(ir).values() if inspect.isclass(item)]
        floats = [cls for cls in classes if issubclass(cls, ir.FloatType) and hasattr(cls, "get")]
        reals += [str(cls.get()) for cls in floats]
        return list(filter(_is_element, reals + [f"complex<{real}>" for real in reals]))


def _is_element(element):
    tensor = f"tensor<{element}>"
    try:
        ir.Module.parse(f"func.func @f(%a: {tensor}) {{ stablehlo.add %a, %a : {tensor} return }}")
    except ir.MLIRError:
        return False
    return True


def wrapper():
    """The tables and the enums of a `jax.export` file, each with its members in order."""
    source = inspect.getsource(serialization_generated)
    tables = {}
    for table, field in re.findall(r"^def (\w+?)Add(\w+)\(builder", source, re.M):
        tables.setdefault(table, []).append(field)
    enums = {}
    for name, cls in vars(serialization_generated).items():
        if inspect.isclass(cls) and name not in tables:
            enums[name] = {key: code for key, code in vars(cls).items() if isinstance(code, int)}
    return {"tables": tables, "enums": enums}


def main():
    requirement = stablehlo.StablehloCompatibilityRequirement
    windows = {"4-weeks": requirement.WEEK_4, "12-weeks": requirement.WEEK_12}
    facts = {
        "stablehlo": stablehlo.get_current_version(),
        "windows": {
            name: stablehlo.get_version_from_compatibility_requirement(window)
            for name, window in windows.items()
        },
        "versioned": versioned_names(),
        "ops": ops(),
        "elements": element_types(),
        "stable_calls": sorted(_export._CUSTOM_CALL_TARGETS_GUARANTEED_STABLE),
        **wrapper(),
    }
    print(json.dumps(facts))


if __name__ == "__main__":
    main()

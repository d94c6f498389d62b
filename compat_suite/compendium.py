"""The compendium: the small programs in `cases/`, from which every golden is written.

A case stands between `// -----` lines and is named by its first function. Its other symbols start
with that name and a dot. Where it can run, it has an `// in:` line for each argument and an
`// out:` line for each result, which hold what `dense<…>` would.
"""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

import portable
from compat_suite import HOME
from compat_suite.results import SuiteError
from portable import ir
from portable.formats import text
from portable.interpreter.comparison import compare
from portable.ir.arrays import to_array
from portable.versions import Version

_SEPARATOR = "\n// -----\n"
_MODULE = ir.Form(
    "builtin.module",
    ir.DictAttr(
        {"sym_name": ir.StringAttr("compendium"), "mhlo.num_replicas": ir.IntegerAttr(1, ir.I32)}
    ),
    region_count=1,
)


class Case(NamedTuple):
    name: str
    module: portable.Module
    """With only the locations that the case spells out, so that it may move in its file."""
    since: Version
    inputs: list[np.ndarray]
    outputs: list[np.ndarray]
    """Empty where it cannot run."""
    source: str

    @property
    def has_weights(self):
        values = (v for op in root(self.module).walk() for _, v in op.form.attributes.items())
        return any(isinstance(value, ir.DenseAttr) and value.is_weight for value in values)


def load(home=HOME) -> dict[str, Case]:
    cases = {}
    for path in sorted((home / "cases").glob("*.mlir")):
        line = 0
        for source in path.read_text(encoding="utf-8").split(_SEPARATOR):
            case = _case("\n" * line + source, str(path))
            if cases.setdefault(case.name, case) is not case:
                raise SuiteError(f"{path}: there are two cases named {case.name}")
            line += (source + _SEPARATOR).count("\n")
    return cases


def root(module) -> ir.Op:
    return module._program.root


def join(cases) -> portable.Module:
    """One module of several cases."""
    return _module_of(op for case in cases for op in _symbols(case.module))


def split(module) -> dict[str, portable.Module]:
    """The module of each case that `join` put together."""
    owned = {}
    for op in _symbols(module):
        owned.setdefault(_owner(op), []).append(op)
    return {name: _module_of(ops, root(module).form) for name, ops in owned.items()}


def mismatch(case, results) -> str:
    """How results differ from the case's outputs; empty if they are close enough."""
    if len(results) != len(case.outputs):
        return f"{len(results)} results, not {len(case.outputs)}"
    for index, (found, expected) in enumerate(zip(results, case.outputs)):
        if (found.dtype, found.shape) != (expected.dtype, expected.shape):
            return f"result {index} is {found.dtype}{list(found.shape)}"
        if not _is_close(found, expected):
            return f"result {index} is {found.tolist()}, not {expected.tolist()}"
    return ""


def _is_close(found, expected):
    if found.tobytes() == expected.tobytes():
        return True
    if expected.dtype.kind not in "fc":
        return False
    zeros = (found == 0) & (expected == 0)
    if found[zeros].tobytes() != expected[zeros].tobytes():  # The comparator ignores their signs.
        return False
    tolerance = 32 * np.finfo(expected.dtype).eps
    return compare(found, expected, tolerance, allowance=tolerance).agrees


def _symbols(module):
    return root(module).regions[0].ops


def _owner(op):
    return op.form.string("sym_name").partition(".")[0]


def _module_of(ops, form=_MODULE):
    return portable.Module(ir.Program(ir.flatten(ir.Op(form, (), (ir.Region((), ops),))), True))


def _case(source, filename):
    program = text.parse(source, filename)
    own_name = Path(filename).name  # Locations leave out the folder.
    spelled_out = [
        ir.UNKNOWN if isinstance(place, ir.FileLoc) and place.file == own_name else place
        for place in program.columns.locations
    ]
    tables = ir.assemble(program.forms, program.columns._replace(locations=spelled_out))
    ops = tables.root.regions[0].ops
    names = sorted({_owner(op) for op in ops})
    if len(names) != 1 or ops[0].name != "func.func":
        raise SuiteError(f"{filename}: a case is one function and its own symbols, not {names}")
    signature = ops[0].form.need("function_type", ir.TypeAttr).value
    inputs, outputs = (re.findall(rf"^// {key}:(.*)", source, re.M) for key in ("in", "out"))
    counts = len(signature.inputs), len(signature.results)
    if (inputs or outputs) and (len(inputs), len(outputs)) != counts:
        needs = "{} `// in:` and {} `// out:` lines".format(*counts)
        raise SuiteError(f"{filename}: to run, {names[0]} needs {needs}")
    module = _module_of(ops)
    since = Version.parse(portable.required_version(module))
    try:
        values = _arrays(inputs, signature.inputs), _arrays(outputs, signature.results)
    except portable.PortableError as error:
        raise SuiteError(f"{filename}: the values of {names[0]}: {error.reason}") from None
    return Case(names[0], module, since, *values, source.lstrip("\n"))


def _arrays(literals, types):
    return [
        to_array(text.parse_attribute(f"dense<{literal}> : {type}"))
        for literal, type in zip(literals, types)
    ]

"""Which of a module's functions is the one that is called from outside."""

from collections.abc import Sequence

from portable.errors import Code, PortableError, did_you_mean
from portable.ir.attributes import TypeAttr
from portable.ir.forms import Form
from portable.ir.locations import describe
from portable.ir.ops import Op, functions
from portable.ir.program import Tables
from portable.ir.types import FunctionType


def _chosen(candidates: Sequence[Form]) -> Form | None:
    """Choose `main`, or else the only function, or else the only public one."""
    for form in candidates:
        if form.string("sym_name") == "main":
            return form
    if len(candidates) > 1:
        candidates = [f for f in candidates if f.string("sym_visibility", "public") == "public"]
    return candidates[0] if len(candidates) == 1 else None


def entry_of(program: Tables) -> Form | None:
    """Find the entry function's form, without making any op."""
    return _chosen([form for form in program.forms if form.name == "func.func"])


def signature_of(program: Tables) -> FunctionType | None:
    """Return the entry function's type, or None if the program has no entry function."""
    entry = entry_of(program)
    found = entry and entry.need("function_type", TypeAttr).value
    return found if isinstance(found, FunctionType) else None


def entry_function(module: Op, name: str | None = None, code: Code = "bad-arguments") -> Op:
    """Return the function of this name, or else the entry function. `code` is the refusal's."""
    found = functions(module)
    if name is None:
        entry = _chosen([function.form for function in found.values()])
        name = entry.string("sym_name") if entry else "main"
    if str(name) in found:
        return found[str(name)]
    known = ", ".join(f"@{other}" for other in list(found)[:10]) or "none"
    hint = did_you_mean(str(name), found) or f"Name the entry function. The module has: {known}."
    reason = f"the module has no function @{name}"
    raise PortableError(code, reason, describe(module.location), hint)

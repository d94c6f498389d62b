"""Passes and the interpreter, on any kind of module."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from portable import ir, progress
from portable.api.module import Module
from portable.api.reading import ModuleLike, root_of
from portable.api.runtime import building, working
from portable.errors import PortableError

if TYPE_CHECKING:
    from numpy.typing import NDArray


def run_passes(module: ModuleLike, pipeline: str) -> Module:
    """A new module, rewritten by a pipeline such as `"pass-a,pass-b{option=value}"`."""
    from portable import passes

    if not isinstance(pipeline, str):
        raise PortableError("bad-option", f"a pipeline is a string, not {type(pipeline).__name__}")
    with building():
        return Module(passes.run(root_of(module), pipeline))


def interpret(
    module: ModuleLike,
    args: Sequence[Any] = (),
    *,
    entry: str | None = None,
    max_steps: int | None = None,
    max_memory: int | None = None,
) -> list[NDArray[Any]]:
    """Run `entry` on NumPy: by default `main`, or the only function.

    `max_steps` bounds the ops that are run, and `max_memory` the bytes of tensors held at once.
    """
    from portable import interpreter

    with building():
        root = _without_chlo(root_of(module))
    progress.report("running")
    with working():
        return interpreter.run(root, args, entry, max_steps, max_memory)


def _without_chlo(root: ir.Op) -> ir.Op:
    if not any(op.name.startswith("chlo.") for op in root.walk()):
        return root
    from portable import passes

    try:
        return passes.run(root, "chlo-legalize-to-stablehlo")
    except PortableError as error:
        if error.code != "pass-failed":
            raise
        raise PortableError("cannot-run", error.reason, error.where, error.hint) from None

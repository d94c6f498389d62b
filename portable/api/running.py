"""The interpreter, on any kind of module."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from portable import host, ir, models, progress
from portable.api.reading import ModuleLike, model_of
from portable.errors import PortableError, naming
from portable.opset.verifier import PRODUCER_DIALECTS

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from portable.api.calling import Way
    from portable.api.views import Op


def interpret(
    module: ModuleLike,
    args: Sequence[Any] | Mapping[Any, Any] = (),
    *,
    entry: str | None = None,
    max_steps: int | None = None,
    max_memory: int | None = None,
    platform: str = "cpu",
    on_result: Callable[[Op, list[NDArray[Any]]], object] | None = None,
) -> list[NDArray[Any]]:
    """Run `entry` on NumPy: by default `main`, or the only function.

    `args` are in order or by name. For a model they are its caller's, and `platform` picks one.
    `max_steps` bounds the ops that are run, and `max_memory` the bytes of tensors held at once.
    `on_result(op, arrays)` gets each op that has just run, and its results as read-only arrays.
    """
    from portable.api import calling

    if on_result is not None and not callable(on_result):
        raise PortableError(
            "bad-option", f"on_result is a function, not {type(on_result).__name__}"
        )
    with naming():
        model, options = model_of(module), (entry, max_steps, max_memory)
        if model.wrapper is models.BARE and not isinstance(args, Mapping):
            return execute(model.program, args, *options, watcher=on_result)
        way, values = calling.choose(calling.ways_of(model, entry), args)
        return call(way, values, platform, *options, watcher=on_result)


def call(
    way: Way, values: Sequence[Any], platform: str, *arguments: Any, **options: Any
) -> list[NDArray[Any]]:
    """`execute`, on values for the parameters of that way."""
    return way.results(execute(way.program, way.arguments(values, platform), *arguments, **options))


def execute(
    program: ir.Program,
    *arguments: Any,
    watcher: Callable[[Op, list[NDArray[Any]]], object] | None = None,
    **options: Any,
) -> list[NDArray[Any]]:
    """`interpreter.run`, with its options, on a program that may hold other dialects.

    `watcher` is a user's `on_result`, which gets views of this program's own ops.
    """
    if watcher is not None:
        from portable.api.watching import watched

        program, options["on_result"] = watched(program, watcher, _needs_legalizing)
    return run_legalized(legalized(program), *arguments, **options)


def run_legalized(program: ir.Program, *arguments: Any, **options: Any) -> list[NDArray[Any]]:
    """`interpreter.run`, with its options, on the very ops of this program."""
    from portable import interpreter

    progress.report("running")
    return host.nesting(interpreter.run)(program.root, *arguments, **options)


def _needs_legalizing(form: ir.Form) -> bool:
    if form.name == "stablehlo.custom_call":
        return form.string("call_target_name").startswith("mhlo.")
    return form.dialect in ("chlo", *PRODUCER_DIALECTS)


def legalized(program: ir.Program) -> ir.Program:
    """The program in the ops for which the interpreter has kernels."""
    if not any(map(_needs_legalizing, program.forms)):
        return program
    from portable import passes

    try:
        return passes.for_running(program)
    except PortableError as error:
        if error.code != "pass-failed":
            raise
        raise PortableError("cannot-run", error.reason, error.where, error.hint) from None

"""Getting a model to a runtime: its wrapper and calling convention, and on request its programs."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple, cast

from portable import host, ir, pallas
from portable.errors import Lines, PortableError, warn
from portable.models import BARE, Model
from portable.runtimes import conventions, wrappers
from portable.runtimes.gate import NO_LOADER, Gate, compiler_of, has_loader
from portable.runtimes.obstacles import Obstacle
from portable.runtimes.table import Release
from portable.runtimes.targets import Runtimes, spans

if TYPE_CHECKING:
    from portable.models.jax_export import JaxExport


class Fit(NamedTuple):
    model: Model
    gate: Gate
    obstacles: dict[Obstacle, list[Release]]
    """Those that are left, with the releases that each stops."""
    rewrites: list[str]


@host.step
def fit(model: Model, runtimes: Runtimes, expand: bool) -> Fit:
    rewrites: list[str] = []
    faults: dict[Obstacle, list[Release]] = {}
    if expand:
        pairs = zip(model.programs, model.wrapper.calls)
        results = [_expanded(program, call.platforms, runtimes) for program, call in pairs]
        model = model.with_programs([program for program, _ in results])
        rewrites += dict.fromkeys(line for _, lines in results for line in lines)
    if model.wrapper is not BARE and can_load(runtimes, model):
        try:
            model = _rewrapped(conventions.fitted(model, runtimes.releases), runtimes.releases)
        except PortableError as error:
            faults[Obstacle("wrapper", "the wrapper", f"needs another, but {error.reason}")] = [
                *runtimes.releases
            ]
    gate = Gate(model)
    return Fit(model, gate, gate.against(runtimes) | faults, rewrites)


def deliver(model: Model, runtimes: Runtimes, expand: bool, is_artifact: bool) -> Model:
    """The model as these releases run it, or a refusal with every blocker.

    A `.shlo` artifact may hold a wrapper that they have no loader for: it is converted again.
    """

    def left(found: Fit) -> dict[Obstacle, list[Release]]:
        return {
            o: r for o, r in found.obstacles.items() if not (is_artifact and o.problem == NO_LOADER)
        }

    fitted = fit(model, runtimes, expand)
    if obstacles := left(fitted):
        hints = [o.advice for o in obstacles if o.advice and "--expand" not in o.advice]
        if not can_load(runtimes, model) and not is_artifact:
            hints.append("Write its program alone, as bytecode: name the output OUT.mlirbc.")
        if not expand:
            with suppress(PortableError):
                hints.append(_hint(obstacles, left(fit(model, runtimes, True))))
        raise _refusal(obstacles, runtimes, Lines(dict.fromkeys(filter(None, hints))))
    if fitted.rewrites:
        warn(Lines(["expand rewrote:", *fitted.rewrites], "  "))
    for caveat in fitted.gate.caveats(runtimes):
        warn(caveat)
    return fitted.model


def _hint(before: Iterable[Obstacle], after: Collection[Obstacle]) -> str:
    if not after:
        return "With --expand (expand=True) the model is rewritten to fit."
    solved = sorted({o.name for o in before} - {o.name for o in after})
    return f"--expand (expand=True) rewrites {', '.join(solved)}, but not the rest." * bool(solved)


def can_load(runtimes: Runtimes, model: Model) -> bool:
    return all(has_loader(release, model.wrapper.format) for release in runtimes.releases)


def _expanded(
    program: ir.Program, platforms: Sequence[str], runtimes: Runtimes
) -> tuple[ir.Program, list[str]]:
    from portable.runtimes import rewrites

    program, lines = rewrites.expand(program, platforms, runtimes)
    if found := pallas.find(program):
        from portable.pallas import operations

        if compiler := compiler_of(runtimes.releases[0]):
            program, done = operations.expand(program, found, compiler)
            lines += done
    return program, lines


def _rewrapped(model: Model, releases: Sequence[Release]) -> Model:
    if model.wrapper.format != "jaxexport":
        return model
    wrapper = wrappers.fitted(cast("JaxExport", model.wrapper), releases, model.programs)
    return model._replace(wrapper=wrapper)


def described(obstacle: Obstacle, releases: Sequence[Release]) -> str:
    """What these releases do about it."""
    return f"{spans(releases)} {obstacle.problem or 'is too old for it'}"


def _refusal(
    obstacles: Mapping[Obstacle, Sequence[Release]], runtimes: Runtimes, hint: str
) -> PortableError:
    lines = [f"the model cannot run on {runtimes.spelled}"]
    for obstacle, releases in obstacles.items():
        needs = f" needs StableHLO {obstacle.needs}" if obstacle.needs else ""
        place = f" at {obstacle.where}" if obstacle.where else ""
        uses = f" ({obstacle.times:,} uses)" if obstacle.times > 1 else ""
        is_nowhere = obstacle.kind == "unrepresentable"
        why = "no version holds it" if is_nowhere else described(obstacle, releases)
        lines.append(f"{obstacle.name}{needs}{place}{uses}: {why}")
    is_old = any(obstacle.needs for obstacle in obstacles)
    return PortableError("too-new" if is_old else "unrepresentable", Lines(lines, "  "), hint=hint)

"""Getting a model to a target: on request its programs, and always its wrapper."""

from __future__ import annotations

from typing import NamedTuple

from portable import host, ir, progress, vhlo
from portable.errors import PortableError
from portable.models import Model
from portable.targets.demands import Findings
from portable.targets.features import Feature
from portable.targets.gate import Gate, Lacks, Part
from portable.targets.lacks import Lack
from portable.targets.target import Target


class Adapted(NamedTuple):
    model: Model
    rewrites: list[str]
    """A line for each kind of rewrite that `expand` made."""
    faults: Lacks
    """Why a wrapper could not be fitted. The gate finds all else that is left."""


_FINISHED = ("stablehlo", "func", "builtin", "sdy")
"""The dialects that `expand` leaves to a target that takes them."""


@host.step
def adapt(model: Model, target: Target, findings: Findings, expand: bool) -> Adapted:
    rewrites: list[str] = []
    if expand:
        gate = Gate(model, target, findings)
        results = [_expanded(part, gate, findings) for part in gate.parts]
        model = model.with_programs([program for program, _ in results])
        rewrites = list(dict.fromkeys(line for _, lines in results for line in lines))
    faults: Lacks = {}
    for family, releases in target.by_family().items():
        loaders = [r for r in releases if family.loads(model.wrapper.format, r)]
        try:
            model = family.fitted(model, loaders) if loaders else model
        except PortableError as error:
            faults[Lack(Feature("wrapper", "fit"), "refused", detail=error.reason)] = loaders
    return Adapted(model, rewrites, faults)


def _expanded(part: Part, gate: Gate, findings: Findings) -> tuple[ir.Program, list[str]]:
    if _fits_already(part, gate):
        return part.demands.program, []
    from portable.targets import expansion

    progress.report("expanding")
    return expansion.expanded(part, gate.target, findings)


def _fits_already(part: Part, gate: Gate) -> bool:
    """Most programs do, and then no rewrite is imported and no op is made."""
    target, demands = gate.target, part.demands
    if demands.kernels or any(call.startswith("mhlo.") for call in demands.calls):
        return False
    if any(form.dialect not in _FINISHED for form in demands.program.forms):
        return False
    version = target.oldest_version(part.member)
    if vhlo.refusals.unmet(demands.lowering.requirements, version, target.other_dialects):
        return False
    return not any(any(gate.of_features(part, release)) for release in target.releases)

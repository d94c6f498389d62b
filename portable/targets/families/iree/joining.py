"""Many probes as one, since most of what a small compilation takes is the same for all."""

from __future__ import annotations

import re
from collections.abc import Sequence

from portable.models import signature_of
from portable.targets.survey.probe import Probe

_FEW = 3
"""After a failure, so many are tried one by one, and more are tried in halves."""


def can_join(probe: Probe) -> bool:
    """What is a property of a whole program may not be one of a larger program."""
    if probe.about and probe.about.kind == "program":
        return False
    is_ordinary = not (probe.judge or probe.options or probe.written or probe.is_fresh)
    is_functions = probe.source.lstrip().startswith("func.func")
    return is_ordinary and is_functions and probe.tolerance == Probe.tolerance


def joined(probes: Sequence[Probe]) -> Probe:
    """Each gets arguments of its own, so that the compiler does not fuse one with another."""
    if len(probes) == 1:
        return probes[0]
    parameters: list[str] = []
    results: list[str] = []
    types: list[str] = []
    calls, functions = [], []
    for number, probe in enumerate(probes):
        signature = signature_of(probe.program)
        assert signature
        arguments = [f"%a{number}_{index}" for index in range(len(signature.inputs))]
        parameters += [f"{name}: {type}" for name, type in zip(arguments, signature.inputs)]
        results += [f"%r{number}#{index}" for index in range(len(signature.results))]
        types += map(str, signature.results)
        call = f"call @main_{number}({', '.join(arguments)}) : {signature}"
        calls.append(f"%r{number}:{len(signature.results)} = {call}")
        functions.append(_renamed(probe.source, number))
    lines = [
        f"func.func @main({', '.join(parameters)}) -> ({', '.join(types)}) {{",
        *calls,
        f"return {', '.join(results)} : {', '.join(types)}\n}}",
        *functions,
    ]
    middle = len(probes) // 2
    return Probe(
        f"{probes[0].name} and {len(probes) - 1} more",
        None,
        "\n".join(lines),
        [array for probe in probes for array in probe.inputs],
        [array for probe in probes for array in probe.expected],
        parts=probes if len(probes) <= _FEW else [joined(probes[:middle]), joined(probes[middle:])],
    )


def _renamed(source: str, number: int) -> str:
    """Make the functions private, with a number after each name."""
    names = re.findall(r"func\.func (?:\w+ )?@(\w+)", source)
    source = re.sub(rf"@({'|'.join(names)})\b", rf"@\1_{number}", source)
    return re.sub(r"func\.func (?:public )?@", "func.func private @", source)

"""Reads a pipeline in MLIR's syntax, such as `a,b{flag name='x,y'}`, and runs it."""

from __future__ import annotations

import re
import weakref
from collections.abc import Collection, Iterable
from itertools import groupby
from typing import NamedTuple

from portable import host, ir, limits, opset
from portable.errors import PortableError, did_you_mean
from portable.passes.registry import PASSES, Option, OptionValue, Pass

# Every pass here takes a whole module, so the op that a group is nested under changes nothing.
_ANCHORS = ("builtin.module", "func.func", "any")
_CLOSERS = {"(": ")", "{": "}", "<": ">", "[": "]", "'": "'", '"': '"'}
_BOOLEANS = {"": True, "true": True, "1": True, "false": False, "0": False}
_STEP = re.compile(r"([^\s(){}]+)\s*(?:\{(.*)\}|\((.*)\))?", re.DOTALL)
_UPSTREAM_ONLY = re.compile("linalg|tosa|^hlo-test-|^verify-diagnostics$")
_SYNTAX = "A pipeline looks like 'pass-a,pass-b{option=value other-option}'."


class Step(NamedTuple):
    declared: Pass
    options: dict[str, OptionValue]


def run(program: ir.Program, pipeline: str) -> ir.Program:
    """The whole pipeline is read before any pass runs."""
    return apply(program, parse(pipeline))


@host.step
def apply(program: ir.Program, steps: Iterable[Step]) -> ir.Program:
    for is_whole, group in groupby(steps, lambda step: step.declared.is_whole):
        if is_whole:
            for declared, options in group:
                program = declared.run(program, **options)
        else:
            program = _apply_to_ops(program, group)
    return program


def _apply_to_ops(program: ir.Program, steps: Iterable[Step]) -> ir.Program:
    """Nothing here holds the input's ops, so they are freed once the first pass is done."""
    module = program.borrow_root()
    original = weakref.ref(module)
    for declared, options in steps:
        module = declared.run(module, **options)
    return program if module is original() else finish(module).in_vhlo(program.vhlo_version)


def finish(module: ir.Op) -> ir.Program:
    """Gives the program that passes have built, which must be as valid as their input."""
    try:
        return opset.verify(ir.flatten(module), trust_other_dialects=True)
    except ir.OpError as error:
        reason = f"the rewritten program is not valid: {error.reason}"
        raise PortableError("pass-failed", reason, error.where, error.hint) from None


def split(text: str, separators: str = ",") -> list[str]:
    """The parts of `text` between the separators that lie outside brackets and quotes."""
    parts, start = [], 0
    awaited: list[str] = []
    for position, character in enumerate(text):
        if awaited and character == awaited[-1]:
            awaited.pop()
        elif awaited and awaited[-1] in "'\"":
            continue
        elif character in _CLOSERS:
            awaited.append(_CLOSERS[character])
        elif character in separators and not awaited:
            parts.append(text[start:position])
            start = position + 1
    if awaited:
        raise PortableError("bad-option", f"{text[:200]!r} lacks a closing {awaited[-1]}")
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def unquoted(value: str) -> str:
    """Without the quotes or braces that enclose all of it."""
    if len(value) > 1 and value[0] in "'\"{" and value[-1] == _CLOSERS[value[0]]:
        return value[1:-1].strip() if len(split(value)) == 1 else value
    return value


def parse(pipeline: str, depth: int = 0) -> list[Step]:
    """The passes of a pipeline, each with its options filled in."""
    limits.NESTING.check(depth)
    steps = []
    for part in split(pipeline):
        if not (match := _STEP.fullmatch(part)):
            raise PortableError("bad-option", f"cannot read {part[:200]!r} as a pass", hint=_SYNTAX)
        name, options, nested = match.groups()
        if nested is not None:
            if name not in _ANCHORS:
                hint = did_you_mean(name, _ANCHORS) or _SYNTAX
                raise PortableError("bad-option", f"passes cannot run on '{name}'", hint=hint)
            steps += parse(nested, depth + 1)
        elif name in PASSES:
            steps.append(Step(PASSES[name], _keywords(PASSES[name], options or "")))
        else:
            raise unknown(name)
    return steps


def unknown(name: str, flags: Collection[str] = ()) -> PortableError:
    if _UPSTREAM_ONLY.search(name):
        hint = "Upstream's stablehlo-opt has it: build that from github.com/openxla/stablehlo."
        return PortableError("unknown-pass", f"'{name}' is not part of this toolkit", hint=hint)
    hint = did_you_mean(name, {*PASSES, *flags}) or "`stablehlo-opt --help` lists the passes."
    what = "pass or flag" if flags else "pass"
    return PortableError("unknown-pass", f"there is no {what} '{name}'", hint=hint)


def _keywords(declared: Pass, text: str) -> dict[str, OptionValue]:
    known = {name: o for o in declared.options for name in (o.name, o.alias) if name}
    given: dict[str, OptionValue] = {}
    for word in split(text, " \t\r\n"):
        name, equals, value = word.partition("=")
        if (option := known.get(name)) is None:
            listed = f"It takes {', '.join(known) or 'no options'}."
            reason = f"{declared.name} has no option '{name}'"
            raise PortableError("bad-option", reason, hint=did_you_mean(name, known) or listed)
        if option.name in given:
            raise PortableError("bad-option", f"{declared.name}: '{option.name}' is given twice")
        if not equals and not isinstance(option.default, bool):
            raise PortableError("bad-option", f"{declared.name}: '{name}' needs a value")
        given[option.name] = _value(declared, option, unquoted(value))
    return {o.name.replace("-", "_"): given.get(o.name, o.default) for o in declared.options}


def _value(declared: Pass, option: Option, text: str) -> OptionValue:
    if isinstance(option.default, str):
        return text
    if isinstance(option.default, bool):
        if text.lower() in _BOOLEANS:
            return _BOOLEANS[text.lower()]
        expected = "true or false"
    elif re.fullmatch(r"[0-9]{1,19}", text) or text == str(option.default):
        return int(text)
    else:
        expected = "a whole number"
    reason = f"{declared.name}: '{option.name}' takes {expected}, not {text[:200]!r}"
    raise PortableError("bad-option", reason)

"""All that may only grow, as facts: for each rule, `{owner: {aspect: value}}` in JSON's types.

The aspect `requires` lists what a caller or a file must supply, so that one may only shrink.
"""

import argparse
import dataclasses
import enum
import importlib
import inspect
import re
import typing
from itertools import starmap

import portable
import portable.stablehlo
from portable import errors, passes, versions
from portable.api import rewriting, views
from portable.vhlo import history

_COMMANDS = ("translate", "opt", "main")


def facts():
    return {
        "op history": dict(_history()),
        "version table": {
            str(row.version): {"date": row.date, "bytecode format": row.bytecode_format}
            for row in versions.ROWS.values()
        },
        "error codes": {code: {} for code in typing.get_args(errors.Code)},
        "public API": dict(_api()),
        "commands": dict(_commands()),
        "passes": dict(_passes()),
    }


def _history():
    """A line is one fact: once released, an op or an enum cannot gain anything either."""

    def line(since, *words):
        return {"since": str(since), "line": " ".join(words)}

    for name, op in history.OPS.items():
        counts = map(_count, (op.operands, op.results, op.regions))
        yield name, line(op.since, *counts, *starmap(_attribute, op.attributes.items()))
    for rule, (since, ops) in history.RELAXATIONS.items():
        yield rule, line(since, *ops)
    for name, since in (history.TYPES | history.LATE_TYPES).items():
        yield f"!{name}", line(since)
    for name, (since, members, code) in {**history.ENUMS, **history.STRUCTS}.items():
        words = (f"{key}={value}" for key, value in members.items())
        yield f"#{name}", {**line(since, *words), "code": code}
    for name, (since, fields) in history.DICTIONARIES.items():
        yield f"#{name}", line(since, *(f"{key}={kind}" for key, kind in fields.items()))


def _count(allowed):
    return f"{allowed.start}+" if len(allowed) > 1 else str(allowed.start)


def _attribute(name, held):
    spelled = f"{name}:{held.kind}" if held.kind else name
    return f"{spelled}={held.default}" if held.default else spelled


def _api():
    seen = set()
    for module in (portable, portable.stablehlo):
        for name in module.__all__:
            yield from _public(f"{module.__name__}.{name}", getattr(module, name), seen)
    for handed_out in (views.Region, rewriting.Build):
        yield from _public(handed_out.__name__, handed_out, seen)


def _public(name, value, seen):
    if inspect.isfunction(value):
        yield name, _signature(value)
        yield from _dataclasses(value.__annotations__.get("return"), value.__globals__, seen)
    elif isinstance(value, enum.EnumType):
        yield name, {member.name: member.value for member in value}
    elif inspect.isclass(value):
        yield (
            name,
            {f"base {b.__name__}": True for b in value.__mro__[1:-1] if b.__name__[0] != "_"},
        )
        for member, item in vars(value).items():
            if not member.startswith("_") or member in ("__call__", "__iter__"):
                yield from _public(f"{name}.{member}", item, seen)
    else:
        yield name, {}


def _signature(function):
    own = {"requires": []}
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        name, by_keyword = parameter.name, parameter.kind is parameter.KEYWORD_ONLY
        own[f"argument {name}"] = "keyword" if by_keyword else position
        if parameter.default is not parameter.empty:
            own[f"default of {name}"] = repr(parameter.default)
        elif parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            own["requires"].append(name)
    return own


def _dataclasses(annotation, scope, seen):
    """Those that a return type reaches."""
    if isinstance(annotation, str):
        # By their names, since an annotation may use others that only a type checker imports.
        parts = [scope.get(word) for word in re.findall(r"\w+", annotation)]
    else:
        parts = [annotation]
    for part in parts:
        for argument in typing.get_args(part):
            yield from _dataclasses(argument, scope, seen)
        if dataclasses.is_dataclass(part) and part not in seen:
            seen.add(part)
            fields = dataclasses.fields(part)
            properties = [name for name, item in vars(part).items() if isinstance(item, property)]
            names = [field.name for field in fields] + properties
            yield part.__name__, {f"field {n}": True for n in names if not n.startswith("_")}
            for field in fields:
                yield from _dataclasses(field.type, vars(inspect.getmodule(part)), seen)


def _commands():
    parsers = [importlib.import_module(f"portable.cli.{name}").make_parser() for name in _COMMANDS]
    while parsers:
        parser = parsers.pop(0)
        own, position = {"requires": []}, 0
        for action in parser._actions:
            if isinstance(action, argparse._SubParsersAction):
                parsers += action.choices.values()
                continue
            position += not action.option_strings
            names = action.option_strings or [f"operand {position}"]
            takes = {None: "a value", 0: "nothing"}.get(action.nargs, f"{action.nargs} values")
            own |= dict.fromkeys(names, f"takes {takes}")
            own |= {f"{names[-1]}={choice}": True for choice in action.choices or ()}
            if action.required and action.nargs != "*":
                own["requires"].append(names[-1])
        yield parser.prog, own


def _passes():
    for name, declared in sorted(passes.PASSES.items()):
        options = [(spelling, o) for o in declared.options for spelling in (o.name, o.alias)]
        yield name, {f"option {spelling}": o.default for spelling, o in options if spelling}

"""Probes that are written as the body of a function. A file of them looks like this:

    // op:stablehlo.reverse symbolic
    %0 = stablehlo.reverse %x, dims = [0] : !V
    return %0 : !V

A snippet starts with the key of the feature that it is about, and takes those of `_ARGUMENTS` that
it uses. Any functions that it needs follow its `return`. These words may follow the key:

| Word | Meaning |
|---|---|
| `symbolic` | It is tried again with the size of 4 rows unknown |
| `dynamic` | It is tried only in that way |
| `alone` | It is not joined with the others of its file, since some release fails it |
| `devices=N` | It is for that many devices, and so is alone too |
| `gives=%x` | The result is this argument, and the interpreter is not asked |
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from portable.ir.arrays import Array
from portable.targets.features import SYMBOLIC, Feature
from portable.targets.survey.probe import Probe

_TYPES = {
    "!S": "tensor<f32>",
    "!V": "tensor<4xf32>",
    "!M": "tensor<4x3xf32>",
    "!Q": "tensor<4x4xf32>",
    "!Z": "tensor<4x1xf32>",
    "!T": "tensor<4x3x1xf32>",
    "!N": "tensor<i32>",
    "!I": "tensor<4xi32>",
    "!P": "tensor<4xi1>",
    "!C": "tensor<4xcomplex<f32>>",
}
_MATRIX = [[-2, 5, 1], [-3, 4, 0.5], [1.5, -1, 2], [6, 0.25, -4]]
_POSITIVE_DEFINITE = [[9, -3, 1, 2], [-3, 6, 2, -1], [1, 2, 7, 0.5], [2, -1, 0.5, 5]]
_ARGUMENTS: Mapping[str, tuple[str, Array]] = {
    "%x": ("!V", np.array([-2.5, 0.75, 0.5, 3.5], "f4")),
    "%y": ("!V", np.array([1.5, -4, 0.25, 2], "f4")),
    "%u": ("!V", np.array([0.5, 0.25, 0.875, 0.125], "f4")),
    "%s": ("!S", np.array(1.5, "f4")),
    "%m": ("!M", np.array(_MATRIX, "f4")),
    "%q": ("!Q", np.array(_POSITIVE_DEFINITE, "f4")),
    "%z": ("!Z", np.array([[2], [-1], [0.5], [3]], "f4")),
    "%t": ("!T", np.array(_MATRIX, "f4")[..., None]),
    "%n": ("!N", np.array(1, "i4")),
    "%i": ("!I", np.array([-7, 12, 5, 100], "i4")),
    "%j": ("!I", np.array([2, 0, 3, 1], "i4")),
}
_RETURN = re.compile(r"^return .*? : (.*)\n?", re.MULTILINE)


class Snippet(NamedTuple):
    about: Feature
    body: str
    words: Sequence[str] = ()
    is_dynamic: bool = False

    def word(self, name: str) -> str:
        """Return what follows `name=`, if anything does."""
        settings = dict(word.split("=") for word in self.words if "=" in word)
        return settings.get(name, "")

    @property
    def is_alone(self) -> bool:
        return "alone" in self.words or bool(self.word("devices") or self.word("gives"))

    @property
    def arguments(self) -> list[str]:
        return [name for name in _ARGUMENTS if re.search(rf"{name}\b", self.body)]

    @property
    def result_types(self) -> str:
        return self._split()[1]

    def function(self, head: str) -> str:
        """Spell it as a function, and the functions that it needs."""
        body, types, rest = self._split()
        return f"{_header(head, self.arguments, types)}\n{body}}}\n{rest}"

    def _split(self) -> tuple[str, str, str]:
        end = _RETURN.search(self.body)
        assert end, f"the probe of {self.about.key} has no return"
        return self.body[: end.end()], end[1], self.body[end.end() :]

    def probe(self) -> Probe:
        about = self.about
        if self.is_dynamic and "symbolic" in self.words:
            about = about.having(SYMBOLIC)
        return Probe(
            " ".join([about.key, *self.words]),
            about,
            _spelled(self.function("@main"), self.is_dynamic),
            _values(self.arguments),
            _values([self.word("gives")]) if self.word("gives") else None,
            options={"devices": int(self.word("devices"))} if self.word("devices") else {},
        )


def of_folder(beside: str) -> Iterator[Probe]:
    """Give the probes of the .mlir files beside a module."""
    for path in sorted(Path(beside).parent.glob("*.mlir")):
        yield from together(path.stem, read(path.read_text(encoding="utf-8")))


def read(source: str) -> list[Snippet]:
    _, *pieces = re.split(r"^// (\w+):(\S+)(.*)\n", source, flags=re.MULTILINE)
    found = []
    for start in range(0, len(pieces), 4):
        kind, name, words, body = pieces[start : start + 4]
        found.append(Snippet(Feature(kind, *name.split("+")), body, words.split()))
    return found


def together(name: str, snippets: Sequence[Snippet]) -> Iterator[Probe]:
    """Give their probes, joined where they can be, since each compilation takes its time."""
    static = [each for each in snippets if "dynamic" not in each.words]
    dynamic = [
        each._replace(is_dynamic=True)
        for each in snippets
        if "symbolic" in each.words or "dynamic" in each.words
    ]
    for group in (static, dynamic):
        joinable = [each for each in group if not each.is_alone]
        if joinable:
            yield _joined(name, joinable)
        yield from (each.probe() for each in group if each.is_alone)


def _joined(name: str, snippets: Sequence[Snippet]) -> Probe:
    arguments = [name for name in _ARGUMENTS if any(name in s.arguments for s in snippets)]
    calls, results = [], []
    for number, snippet in enumerate(snippets):
        count = snippet.result_types.count(",") + 1
        takes = ", ".join(_ARGUMENTS[name][0] for name in snippet.arguments)
        call = f"call @part{number}({', '.join(snippet.arguments)})"
        calls.append(f"%r{number}:{count} = {call} : ({takes}) -> ({snippet.result_types})")
        results += [f"%r{number}#{index}" for index in range(count)]
    types = ", ".join(snippet.result_types for snippet in snippets)
    lines = [
        _header("@main", arguments, types),
        *calls,
        f"return {', '.join(results)} : {types}\n}}",
        *[each.function(f"private @part{number}") for number, each in enumerate(snippets)],
    ]
    source = _spelled("\n".join(lines), snippets[0].is_dynamic)
    return Probe(name, None, source, _values(arguments), parts=[s.probe() for s in snippets])


def _header(head: str, arguments: Sequence[str], results: str) -> str:
    parameters = ", ".join(f"{name}: {_ARGUMENTS[name][0]}" for name in arguments)
    return f"func.func {head}({parameters}) -> ({results}) {{"


def _values(arguments: Sequence[str]) -> list[Array]:
    return [_ARGUMENTS[name][1] for name in arguments]


def _spelled(source: str, is_dynamic: bool) -> str:
    source = re.sub(r"![A-Z]\b", lambda alias: _TYPES[alias[0]], source)
    if not is_dynamic:
        return source
    return re.sub(r"(tensor<(?:3x)?)4x", r"\1?x", source)

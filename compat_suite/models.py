"""Whole models: a real `jax.export` file, JAX's inputs and outputs, and the `.shlo` made of it."""

import io

import numpy as np

import portable
from compat_suite.manifest import ModelPin, digest
from compat_suite.results import Result
from portable import PortableError, models
from portable.formats import shlo
from portable.interpreter.comparison import compare_all
from portable.models import facts
from portable.models.jax_export.file import records

SUFFIXES = (".jaxexport", ".npz", ".shlo")


def converted(data: bytes, format="flatbuffer") -> bytes:
    portable.convert(data, written := io.BytesIO(), format=format)
    return written.getvalue()


def pin(name, files: dict[str, bytes]) -> ModelPin:
    """`files` are by suffix."""
    digests = {f"models/{name}{suffix}": digest(files[suffix]) for suffix in SUFFIXES}
    return ModelPin(name, digests, identity(files[".jaxexport"]))


def identity(data) -> dict[str, str]:
    found = portable.inspect(data)
    if found.error:
        raise PortableError(found.error.code, found.error.message)
    programs = {f"program {program.name}": program.fingerprint for program in found.programs}
    stated = models.read(data).wrapper.facts()
    hashed = {facts.hashed(fact): value for fact, value in stated.items()}
    return {**hashed, **programs, "model_fingerprint": found.model_fingerprint}


def read(folder, frozen: ModelPin) -> dict[str, bytes]:
    """The files that are intact, by suffix."""
    paths = {folder / name: sha256 for name, sha256 in frozen.files.items()}
    found = {path: path.read_bytes() for path in paths if path.is_file()}
    return {path.suffix: data for path, data in found.items() if digest(data) == paths[path]}


def check(folder, pins) -> list[Result]:
    failures = {name: [] for name in ("intact", *_CHECKS)}
    for frozen in pins:
        if len(files := read(folder, frozen)) < len(SUFFIXES):
            failures["intact"].append(f"{frozen.model}: a file is gone or has changed")
        else:
            for name, problem in problems(frozen, files):
                failures[name].append(f"{frozen.model}: {problem}")
    return [Result(f"models: {name}", None, len(pins), found) for name, found in failures.items()]


def problems(frozen, files):
    for name, check in _CHECKS.items():
        try:
            yield from ((name, problem) for problem in check(frozen, files))
        except PortableError as error:
            yield name, str(error)


def _changes(then, now):
    return [
        f"{k} is {now.get(k)}, not {then.get(k)}" for k in then | now if now.get(k) != then.get(k)
    ]


def _read(frozen, files):
    for way, data in (
        ("the .shlo", files[".shlo"]),
        ("JAX's file", files[".jaxexport"]),
        ("turned back", converted(files[".shlo"], "jaxexport")),
    ):
        yield from (f"{way}: {change}" for change in _changes(frozen.identity, identity(data)))


def _run(frozen, files):
    arrays = np.load(io.BytesIO(files[".npz"]))
    inputs, outputs = ([arrays[n] for n in arrays if n.startswith(side)] for side in ("in", "out"))
    results = portable.interpret(portable.load(files[".shlo"]), inputs)
    verdict = compare_all(results, outputs)
    if not verdict:
        yield f"the results differ from JAX's: {verdict.text}"


def _write(frozen, files):
    """What the release that wrote the golden depends on."""

    def content(data):
        wrapping = shlo.read(view := memoryview(data)).wrapping
        wrapper = wrapping and (wrapping.kind, records(memoryview(wrapping.wrapper)))
        return {"features": shlo.read_envelope(view).features, "wrapper": wrapper, **identity(data)}

    return _changes(content(files[".shlo"]), content(converted(files[".jaxexport"])))


_CHECKS = {"read": _read, "run": _run, "write": _write}

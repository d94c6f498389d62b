"""A probe: a small program or model, with inputs and the right outputs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from portable import interpreter, ir, passes, vhlo
from portable.formats import bytecode, text
from portable.interpreter import comparison
from portable.interpreter.values import type_of
from portable.ir.arrays import Array, dtype_of
from portable.lazy import cached
from portable.models import Model, signature_of
from portable.models.interface import SYMBOLIC, needs_refining
from portable.targets.features import Feature
from portable.targets.release import Release
from portable.targets.survey.session import Files, Job
from portable.versions import Version


@dataclass(eq=False)
class Probe:
    name: str
    about: Feature | None
    """It runs if the probe passes, and is at fault if no other feature explains a failure. The
    program need not show it. None is for a probe that has `parts`."""
    source: str = ""
    """A program's text. All the features of that program run if the probe passes,
    provided that `about` is one of them."""
    inputs: Sequence[Array] = ()
    outputs: Sequence[Array] | None = None
    """By default they are the interpreter's."""
    judge: Callable[[Sequence[Array]], bool] | None = None
    """It says whether results are right, where more than one answer is."""
    tolerance: float = comparison.ACROSS_RUNTIMES
    options: Mapping[str, Any] = field(default_factory=dict)
    """More keywords for the driver."""
    written: Callable[[Release], bytes | Mapping[str, bytes] | None] | None = None
    """It gives the file or folder to try instead of the program's artifact, or None to try none."""
    action: str = "run"
    """`run` takes a bare program, and `call` a model of the family's own kind."""
    is_fresh: bool = False
    """Whether it needs a process in which no program has run yet."""
    parts: Sequence[Probe] = ()
    """The probes that it joins to save time. They are tried only unless it passes."""

    @cached
    def program(self) -> ir.Program:
        program = text.parse(self.source, "probe")
        if "loc(" not in self.source:
            program = program.without_locations()
        if not _is_symbolic(program):
            return program
        root = program.root  # TensorFlow refines shapes only where the module asks for it.
        marked = ir.Op(root.form.updated({SYMBOLIC: ir.TRUE}), (), root.regions)
        return passes.pipeline.finish(marked)

    @property
    def is_symbolic(self) -> bool:
        return bool(self.source) and self.program.form(0).flag(SYMBOLIC)

    @cached
    def expected(self) -> Sequence[Array]:
        if self.outputs is not None:
            return self.outputs
        return interpreter.run(passes.for_running(self.program).root, list(self.inputs))

    def passes_with(self, results: Sequence[Array]) -> bool:
        if self.judge:
            with np.errstate(all="ignore"):
                return _types_of(results) == self._result_types() and self.judge(results)
        return comparison.compare_all(results, self.expected, self.tolerance).agrees

    def job(self, release: Release) -> Job | None:
        """Return what tries it, unless the release is too old to be asked."""
        content = self.written(release) if self.written else self._artifact(release.reads)
        if content is None:
            return None
        keywords: dict[str, Any] = {"path": Files(content), "inputs": self.inputs}
        keywords["results"] = self._result_types()
        if self.action == "run":
            keywords["is_symbolic"] = self.is_symbolic
        return Job(self.action, {**keywords, **self.options}, self.is_fresh)

    def with_static_signature(self) -> Probe:
        """Put a `main` of the inputs' own types around a symbolic one, as a framework does."""
        inner = signature_of(self.program)
        assert inner
        takes, gives = (list(map(type_of, arrays)) for arrays in (self.inputs, self.expected))
        arguments = [f"%a{number}" for number in range(len(takes))]
        results = [f"%y{number}" for number in range(len(gives))]
        parameters = ", ".join(f"%x{number}: {type}" for number, type in enumerate(takes))
        returned = ", ".join(map(str, gives))
        lines = [f"func.func @main({parameters}) -> ({returned}) {{"]
        for number, (old, new) in enumerate(zip(takes, inner.inputs)):
            lines.append(f"%a{number} = stablehlo.convert %x{number} : ({old}) -> {new}")
        lines.append(f"%r:{len(gives)} = call @symbolic({', '.join(arguments)}) : {inner}")
        for number, (own, static) in enumerate(zip(inner.results, gives)):
            lines.append(f"%y{number} = stablehlo.convert %r#{number} : ({own}) -> {static}")
        lines += [f"return {', '.join(results)} : {returned}", "}", "func.func private @symbolic("]
        source = self.source.replace("func.func @main(", "\n".join(lines))
        return replace(self, source=source, outputs=self.expected)

    def _artifact(self, version: Version) -> bytes | None:
        if vhlo.lowest(self._lowering.requirements) > version:
            return None
        return b"".join(bytecode.write(self._lowering.to(version), version))

    @cached
    def _lowering(self) -> vhlo.Lowering:
        return vhlo.Lowering(self.program)

    def _result_types(self) -> list[tuple[Any, tuple[int, ...]]]:
        if not self.judge or self.outputs is not None:
            return _types_of(self.expected)
        signature = signature_of(self.program)
        assert signature
        tensors = map(ir.ranked, signature.results)
        return [(dtype_of(type.element), type.shape) for type in tensors]


def artifact(program: ir.Program, version: Version) -> bytes:
    return b"".join(bytecode.write(*vhlo.lower(program, version, True)))


def model_files(model: Model, release: Release) -> bytes | Mapping[str, bytes] | None:
    """Write a model for `Probe.written`, with its wrapper as it is and past the gate."""
    if any(vhlo.required_version(program) > release.reads for program in model.programs):
        return None
    modules = [bytecode.write_sized(*vhlo.lower(p, release.reads, True)) for p in model.programs]
    written = model.wrapper.write(modules, model.programs)
    if isinstance(written, Mapping):
        return {name: b"".join(pieces) for name, pieces in written.items()}
    return b"".join(written)


def _is_symbolic(program: ir.Program) -> bool:
    """A size with a bound is the compiler's business, and is not refined."""
    types = [type for form in program.forms for type in form.result_types]
    is_bounded = any(isinstance(type, ir.TensorType) and type.bounds for type in types)
    return needs_refining(program) and not is_bounded


def _types_of(arrays: Sequence[Array]) -> list[tuple[Any, tuple[int, ...]]]:
    return [(array.dtype, array.shape) for array in arrays]

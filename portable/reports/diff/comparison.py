"""`diff`: are two files the same model, and if not, where do they part?"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from portable import host, ir, models, pallas, storage
from portable.errors import Lines, PortableError, naming
from portable.models import Model, Wrapper, conversion, facts, identity
from portable.reports.diff import listing
from portable.storage import Source

if TYPE_CHECKING:
    from portable.pallas.embedding import Kernel


@dataclass(frozen=True)
class Difference:
    same: bool
    """Whatever the format, target, wrapper's version, locations and private names."""
    differences: list[str] = field(default_factory=list)
    """The first few, in readable form: `-` is the first program and `+` the second."""
    same_results: bool | None = None
    """None unless the programs were run."""
    results: list[str] = field(default_factory=list)
    """How far apart each result is."""
    notes: list[str] = field(default_factory=list)
    """What was not compared."""


def diff(
    a: Source,
    b: Source,
    *,
    run: bool = False,
    seed: int = 0,
    inputs: Sequence[Any] | Mapping[str, Any] | None = None,
) -> Difference:
    """Compare two models: their interfaces, programs and weights.

    `run` also compares their results, on inputs made from `seed`. `inputs` runs them on those
    arrays instead, in order or by name.
    """
    first, second = _load(a), _load(b)
    notes = []
    with naming():
        if (first.wrapper is models.BARE) != (second.wrapper is models.BARE):
            notes.append("one is a bare program, so only the other's main program is compared")
            differences = _of_programs(_main(first, second), _main(second, first))
        else:
            differences = _of_models(first, second)
        found = list(map(str, islice(differences, listing.MOST)))
        if not run and inputs is None:
            return Difference(not found, found, notes=notes)
        from portable.reports.diff import outcomes

        agree, results = outcomes.compare(first, second, not found, seed, inputs)
        return Difference(not found, found, agree, results, notes)


def _load(source: Source) -> Model:
    with naming(name := storage.name_of(source) or "<bytes>"):
        model = models.read(source, name)
        _ = model.programs
        return model


def _main(model: Model, other: Model) -> ir.Program:
    """As it is stored or, if the other takes other arguments, as it would be written alone."""
    if models.signature_of(model.program) is models.signature_of(other.program):
        return model.program
    return conversion.standalone(model, 0)[0].program


def _of_models(a: Model, b: Model) -> Iterator[str]:
    if a.wrapper.format != b.wrapper.format:
        yield listing.pair("the kind of model", a.wrapper.format, b.wrapper.format)
        yield from _of_programs(a.program, b.program)
        return
    if len(a.members) != len(b.members):
        yield listing.pair("the programs", ", ".join(a.names), ", ".join(b.names))
    old, new = a.wrapper.facts(), b.wrapper.facts()
    # A fact of one alone follows from one of both, or from the programs, or else is shown last.
    changed = [fact for fact in old | new if old.get(fact) != new.get(fact)]
    for fact in [fact for fact in changed if fact in old and fact in new] or changed[:1]:
        sides = [listing.clipped(side.get(fact) or "none") for side in (old, new)]
        yield listing.pair(facts.worded(fact), *sides)
    yield from _of_programs(a.program, b.program)
    yield from _of_weights(a.wrapper, b.wrapper)
    for name, first, second in list(zip(a.names, a.programs, b.programs))[1:]:
        yield from _of_programs(first, second, f" of {name}")


@host.step
def _of_programs(a: ir.Program, b: ir.Program, of: str = "") -> Iterator[str]:
    inside: list[Iterator[str]] = []
    labels: tuple[dict[ir.Form, ir.Form], ...] = {}, {}
    for number, (old, new) in enumerate(_changed_kernels(a, b), 1):
        if old.module and new.module:
            for kernel, own in zip((old, new), labels):
                own[kernel.form] = kernel.labelled(f"changed kernel {number}")
            sides = [
                listing.Listing(k, f" of kernel {old.name}{of}") for k in (old.module, new.module)
            ]
            inside.append(listing.differences(*sides))
    first, second = (
        listing.Listing(identity.comparable(pallas.exchanged(program, own)), of)
        for program, own in zip((a, b), labels)
    )
    return iter(list(islice(chain(listing.differences(first, second), *inside), listing.MOST)))


def _changed_kernels(a: ir.Program, b: ir.Program) -> Iterator[tuple[Kernel, Kernel]]:
    """Those that only one of the two has, paired in order."""
    old, new = ({k.by_digest(): k for k in pallas.find(program)} for program in (a, b))
    return zip([old[k] for k in old if k not in new], [new[k] for k in new if k not in old])


def _of_weights(a: Wrapper, b: Wrapper) -> Iterator[str]:
    old, new = identity.file_digests(a), identity.file_digests(b)
    if not (changed := sorted(name for name in old | new if old.get(name) != new.get(name))):
        return
    from portable.reports.diff import distances

    explained = set()
    try:
        first, second = a.tensors(), b.tensors()
        for name in first:
            is_suspect = name in second and (name in changed or name not in old)
            if is_suspect and (line := distances.between(first[name](), second[name]())):
                explained.add(name)
                yield Lines([f"the weight {name}:", f"  {line}"])
    except PortableError as error:
        if error.code not in ("damaged", "wrong-format"):  # Then it is just a file that differs.
            raise
    for name in changed:
        if name not in explained:
            digests = (f"sha256:{side[name]}" if name in side else "none" for side in (old, new))
            yield listing.pair(f"the file {name}", *digests)

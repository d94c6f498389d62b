"""Where two models part: in their interfaces, their programs, their kernels or their weights."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

from portable import host, ir, models, pallas
from portable.errors import Lines, PortableError
from portable.models import Model, Wrapper, conversion, facts, identity
from portable.reports.diff import alignment, listing

if TYPE_CHECKING:
    from portable.pallas.embedding import Kernel


def differences(a: Model, b: Model) -> tuple[list[str], list[str]]:
    """The first few differences, and notes on what was not compared."""
    notes = []
    if (a.wrapper is models.BARE) != (b.wrapper is models.BARE):
        notes.append("one is a bare program, so only the other's main program is compared")
        found = _of_programs(_main(a, b), _main(b, a))
    else:
        found = _of_models(a, b)
    return [str(difference) for difference in islice(found, alignment.MOST)], notes


def _main(model: Model, other: Model) -> ir.Program:
    """As it is stored or, if the other takes other arguments, as it would be written alone."""
    if models.signature_of(model.program) is models.signature_of(other.program):
        return model.program
    return _alone(model)


def _alone(model: Model) -> ir.Program:
    """The main program with its weights as constants, if the model has them."""
    if model.missing() or model.interface_of().feeds is None:
        return model.program
    return conversion.standalone(model, 0)[0].program


def _of_kinds(a: Model, b: Model) -> Iterator[str]:
    """Models of different kinds are compared in the terms that all kinds share."""
    yield listing.pair("the kind of model", a.wrapper.format, b.wrapper.format)
    old, new = _neutral_facts(a), _neutral_facts(b)
    for name in old:
        if old[name] != new[name]:
            yield listing.pair(name, listing.clipped(old[name]), listing.clipped(new[name]))
    yield from _of_programs(_alone(a), _alone(b))


def _neutral_facts(model: Model) -> dict[str, str]:
    interface = model.interface_of()
    inputs, outputs = (
        ", ".join(sorted(str(leaf._replace(name=key)) for leaf, key in zip(leaves, keys)))
        for leaves, keys in zip((interface.inputs, interface.outputs), interface.keys())
    )
    return {
        "the inputs": inputs or "none",
        "the outputs": outputs or "none",
        "the platforms": ", ".join(interface.platforms) or "any",
        "the orders of gradients": str(len(model.chain(0)) - 1),
    }


def _of_models(a: Model, b: Model) -> Iterator[str]:
    if a.wrapper.format != b.wrapper.format:
        yield from _of_kinds(a, b)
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
            inside.append(alignment.differences(*sides))
    first, second = (
        listing.Listing(identity.comparable(pallas.exchanged(program, own)), of)
        for program, own in zip((a, b), labels)
    )
    return iter(list(islice(chain(alignment.differences(first, second), *inside), alignment.MOST)))


def _changed_kernels(a: ir.Program, b: ir.Program) -> Iterator[tuple[Kernel, Kernel]]:
    """Those that only one of the two has, paired in order."""
    old, new = ({k.by_digest(): k for k in pallas.find(program)} for program in (a, b))
    return zip([old[k] for k in old if k not in new], [new[k] for k in new if k not in old])


def _of_weights(a: Wrapper, b: Wrapper) -> Iterator[str]:
    old, new = identity.file_digests(a), identity.file_digests(b)
    changed = sorted(name for name in old | new if old.get(name) != new.get(name))
    if not changed:
        return
    from portable.reports.diff import distances

    explained = set()
    try:
        first, second = a.tensors(), b.tensors()
        for name in first:
            is_suspect = name in second and (name in changed or name not in old)
            line = distances.between(first[name](), second[name]()) if is_suspect else ""
            if line:
                explained.add(name)
                yield Lines([f"the weight {name}:", f"  {line}"])
    except PortableError as error:
        if error.code not in ("damaged", "wrong-format"):  # Then it is just a file that differs.
            raise
    for name in changed:
        if name not in explained:
            digests = (f"sha256:{side[name]}" if name in side else "none" for side in (old, new))
            yield listing.pair(f"the file {name}", *digests)

"""The one way from a model to a destination.

    model ─▶ the format's kind ─▶ adapt ─▶ gate ─▶ encode ─▶ store

`prepare` is all that comes before the first byte, so `check` is `convert` that stops there.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from portable import ir, models
from portable.api import encoding, formats, storing
from portable.api.options import Options
from portable.errors import Lines, PortableError, warn
from portable.models import Model
from portable.models.interface import index_position
from portable.storage import Destination, Pieces
from portable.targets import families, parsing, table
from portable.targets.adapt import adapt
from portable.targets.demands import Findings
from portable.targets.features import Feature, call_target
from portable.targets.gate import Gate, Lacks
from portable.targets.target import Target

Change = Callable[[Model], Model]


class Held(NamedTuple):
    """A model as the output's format holds it, which is the same for all releases."""

    model: Model
    left: list[str]


class Prepared(NamedTuple):
    gate: Gate
    """It has the model as it would be written."""
    lacks: Lacks
    rewrites: list[str]
    left: list[str]
    """What of the model the format leaves behind."""


def write(
    model: Model,
    destination: Destination,
    options: Options,
    change: Change | None = None,
    also_read: object = None,
) -> None:
    """`change` gives the model, or the one program that is to be written, another signature.

    `also_read` is the file that it reads, if any: the output is no more public than that.
    """
    output, target = options.output, options.target
    format = output.format or formats.stated(model, destination)
    if format is None and output.needs_artifact:
        format = "flatbuffer"
    format = format or formats.chosen(model, destination, target, output.program is not None)
    pieces = encode(model, options.writing(format), change)
    storing.store(pieces, destination, format, model, [also_read])


def artifact(model: Model, options: Options) -> Pieces:
    """Encode the model in a format that is one file."""
    pieces = encode(model, options)
    assert not isinstance(pieces, Mapping)
    return pieces


def encode(
    model: Model, options: Options, change: Change | None = None
) -> Pieces | Mapping[str, Pieces]:
    """Every refusal comes from this call, before any piece."""
    output, left = options.output, list[str]()
    if change and output.program is not None:
        model, left = models.converted(model, str(output.format), output.program)
        options = options._replace(output=output._replace(program=None))
    if change:
        model = change(model)
    findings = Findings()
    prepared = prepare(model, options, findings)
    prepared.left.extend(left)
    if prepared.lacks:
        raise _refusal(model, options, prepared, findings)
    pieces = encoding.encoded(prepared.gate, options)
    for message in _remarks(prepared, options):
        warn(message, stacklevel=4)
    return pieces


def prepare(
    model: Model, options: Options, findings: Findings, held: Held | None = None
) -> Prepared:
    """Make the model what its format holds and its target needs, and find what is still lacking.

    One who tries several targets may give the result of `as_held` again.
    """
    _, output, changes = options
    target = _target_for(model, options)
    model, left = held or as_held(model, options)
    model, rewrites, faults = adapt(model, target, findings, changes.expand)
    gate = Gate(model, target, findings, is_archived=output.format == "flatbuffer")
    lacks = {} if encoding.is_plain_text(options) else gate.lacks() | faults
    return Prepared(gate, lacks, rewrites, left)


def as_held(model: Model, options: Options) -> Held:
    """Of the target, this reads only the platforms, and whether it has a runtime."""
    if options.changes.strip_shardings:
        model = _for_one_device(model)
    model, left = _in_format(model, options)
    if options.changes.strip_debuginfo:  # Only now, since JAX keeps inputs' names in locations.
        model = models.without_debug_info(model)
    return Held(model, left)


def _target_for(model: Model, options: Options) -> Target:
    target, format = options.target, options.output.format
    # A framework's own dialects are a part of its model.
    keeps = options.output.keeps_dialects or format == model.wrapper.format
    keeps = keeps or (format == "flatbuffer" and bool(model.wrapper.format))
    if keeps and model.members[0].stored.versioned:
        target = target._replace(other_dialects=True)
    if target.version_rule != "own" or format == model.wrapper.format:
        return target.for_model(model)
    for family in families.every() if format in models.KINDS else ():
        if family.wrapper == format:
            # The model's own version may be one that no release of this runtime reads yet.
            newest = table.releases(family.name)[-1]
            return parsing.of_releases([newest], f"{family.name}=={newest.version}")._replace(
                version_rule="lowest",
                platforms=target.platforms,
                allowed_calls=target.allowed_calls,
            )
    return target.for_model(model)


def _in_format(model: Model, options: Options) -> tuple[Model, list[str]]:
    """Make the model what its format holds, for the target's platforms."""
    target, output, _ = options
    platforms = target.platforms
    format, names = str(output.format), (output.input_names, output.output_names)
    if target.runtimes and format == "bytecode":
        return _for_one_platform(model, platforms, output.program, *names)
    if not platforms:
        return models.converted(model, format, output.program, *names)
    model = models.with_platforms(model, platforms, owners=_owners)
    model, left = models.converted(model, format, output.program, *names)
    # A model that was for no platform in particular may have a wrapper now, which lists some.
    return models.with_platforms(model, platforms, owners=_owners), left


def _for_one_platform(
    model: Model, platforms: Sequence[str], program: str | None, *names: Sequence[str] | None
) -> tuple[Model, list[str]]:
    """A runtime compiles all of a bare program, and passes it only the caller's arguments."""
    if len(platforms) > 1:
        reason = "bytecode for a runtime holds the code of one platform"
        hint = "Give one --platform, or write a jax.export file or a SavedModel."
        raise PortableError("bad-option", reason, hint=hint)
    own = model.wrapper.calls[0].platforms
    (platform,) = platforms or (own[:1] if own and "cpu" not in own else ["cpu"])
    if model.wrapper is models.BARE and index_position(model.program) is not None:
        from portable.models.platforms import without_index

        model = model.with_programs([without_index(model.program, platform, _owners)])
    return models.converted(model, "bytecode", program, *names, platform=platform)


def _owners(form: ir.Form) -> frozenset[str]:
    """Return the platforms that have an op, if it is a custom call."""
    call = call_target(form)
    return frozenset() if call is None else families.platforms_of_call(Feature("call", call).key)


def _for_one_device(model: Model) -> Model:
    from portable import passes

    model = model.with_programs(list(map(passes.strip_shardings, model.programs)))
    return model._replace(wrapper=model.wrapper.without_shardings())


def _remarks(prepared: Prepared, options: Options) -> list[str]:
    remarks: list[str] = []
    if prepared.rewrites:
        remarks.append(Lines(["expand rewrote:", *prepared.rewrites], "  "))
    if prepared.left:
        remarks.append(formats.dropping(str(options.output.format), prepared.left))
    gate = prepared.gate
    doubts = gate.doubts() if gate.target.runtimes else {}
    if doubts or gate.target.assumed:
        from portable.targets import wording

        remarks += wording.caveats(gate.target, doubts)
    return remarks


def _refusal(
    model: Model, options: Options, prepared: Prepared, findings: Findings
) -> PortableError:
    from portable.targets import refusals

    if options.changes.strip_debuginfo:  # The refusal should still say where each blocker is.
        options = options._replace(changes=options.changes._replace(strip_debuginfo=False))
        prepared = prepare(model, options, findings)
    expanded = None
    if not options.changes.expand:
        try:
            expanding = options._replace(changes=options.changes._replace(expand=True))
            expanded = prepare(model, expanding, findings).lacks
        except PortableError:
            expanded = prepared.lacks
    return refusals.refusal(prepared.gate, prepared.lacks, expanded)

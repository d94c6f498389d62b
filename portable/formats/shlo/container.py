"""Whole artifacts: the envelope, its digest and the segments."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from portable import limits, vhlo
from portable.errors import PortableError
from portable.formats.shlo import compression, program, program_in, weights_in
from portable.formats.shlo import metadata as user_data
from portable.formats.shlo.envelope import (
    CONTAINER_VERSION,
    UNCOMPRESSED,
    ZSTD,
    Envelope,
    head_size,
    is_intact,
    read_envelope,
    write_envelope,
)
from portable.formats.shlo.program_out import Encoder
from portable.formats.shlo.schemas import damaged, is_artifact
from portable.formats.shlo.weights_out import Weights
from portable.versions import RELEASE, Version

PRODUCER = f"stablehlo-portable {RELEASE}"
OTHER_DIALECTS, COMPRESSED_WEIGHTS = FEATURES = "other-dialects", "compressed-weights"
_COPIES = 3
"""While a section loads, its bytes are held so many times."""

Lowered = tuple[vhlo.Versioned, Version]


class Wrapping(NamedTuple):
    """What a framework's file holds beside its main program."""

    kind: str
    wrapper: bytes | memoryview
    programs: Sequence[Callable[[], Lowered]]


class Stored(NamedTuple):
    versioned: vhlo.Versioned
    target: Version
    producer: str
    metadata: dict[str, Any] | None
    wrapping: Wrapping | None


def write(
    versioned: vhlo.Versioned,
    target: Version,
    metadata: Mapping[str, Any] | None = None,
    compress_weights: bool = False,
    wrapping: Wrapping | None = None,
) -> Iterator[bytes | memoryview]:
    """The file, in pieces. A refusal comes from this call, before any piece."""
    pieces = _pieces(versioned, target, user_data.pack(metadata), compress_weights, wrapping)
    return chain([next(pieces)], pieces)


def _pieces(
    versioned: vhlo.Versioned,
    target: Version,
    metadata: bytes,
    compress_weights: bool,
    wrapping: Wrapping | None,
) -> Iterator[bytes | memoryview]:
    encoder = Encoder()
    packed = program.pack(encoder.tables(versioned))
    model, has_other_dialects = _model(wrapping, encoder.weights) if wrapping else (None, False)
    with ExitStack() as cleanup:
        if compress_weights and encoder.weights.segments:
            encoder.weights.compress(cleanup)
        segments = encoder.weights.table()
        used = {
            COMPRESSED_WEIGHTS: any(segment.compression for segment in segments),
            OTHER_DIALECTS: encoder.has_other_dialects or has_other_dialects,
        }
        envelope = Envelope(
            CONTAINER_VERSION,
            str(target),
            PRODUCER,
            {feature: True for feature, is_used in used.items() if is_used},
            compression.compress(packed, compression.PROGRAM_LEVEL),
            ZSTD,
            len(packed),
            segments,
            metadata,
            model,
        )
        yield (head := write_envelope(envelope))
        yield from encoder.weights.pieces(len(head))


def _model(wrapping: Wrapping, weights: Weights) -> tuple[dict[str, Any], bool]:
    """The table, and whether one of its programs has other dialects."""
    programs, has_other_dialects = [], False
    for lowered in wrapping.programs:
        (versioned, target), encoder = lowered(), Encoder(weights)
        programs.append(_section(program.pack(encoder.tables(versioned))) | {"target": str(target)})
        has_other_dialects |= encoder.has_other_dialects
    model = {"kind": wrapping.kind, "wrapper": _section(wrapping.wrapper), "programs": programs}
    _checked_size(model)
    return model, has_other_dialects


def _section(data: bytes | memoryview) -> dict[str, Any]:
    return {"data": compression.compress(data, compression.PROGRAM_LEVEL), "size": len(data)}


def _checked_size(model: Mapping[str, Any]) -> int:
    size: int = sum(part["size"] for part in (model["wrapper"], *model["programs"]))
    limits.PROGRAM_BYTES.check(size)
    return size


def read(data: memoryview) -> Stored:
    """Weights stay views of `data`, and each is checked when it is first used."""
    envelope, segments = _open(data)
    target, packed = _target(envelope.target), envelope.program
    limits.PROGRAM_BYTES.check(max(envelope.program_size, len(packed)))
    (memory := limits.Tally(limits.LOAD_BYTES)).add(_COPIES * envelope.program_size)
    if envelope.program_compression == ZSTD:
        packed = compression.decompress(packed, envelope.program_size)
    versioned = program_in.decode(program.unpack(packed), segments, envelope.producer, memory)
    metadata = user_data.read_metadata(envelope.metadata)
    model = envelope.model
    wrapping = None if model is None else _wrapping(model, envelope, segments, memory)
    return Stored(versioned, target, envelope.producer, metadata, wrapping)


def _wrapping(
    model: Mapping[str, Any],
    envelope: Envelope,
    segments: list[weights_in.StoredSegment],
    memory: limits.Tally,
) -> Wrapping:
    def decode(section: Mapping[str, Any]) -> Lowered:
        tables = program.unpack(compression.decompress(section["data"], section["size"]))
        versioned = program_in.decode(tables, segments, envelope.producer, memory)
        return versioned, _target(section["target"])

    if (wrapper := model["wrapper"]) is None:
        raise damaged("its model has no wrapper")
    memory.add(_COPIES * _checked_size(model))
    data = compression.decompress(wrapper["data"], wrapper["size"])
    return Wrapping(model["kind"], data, [partial(decode, part) for part in model["programs"]])


def _target(spelled: str) -> Version:
    try:
        return Version.parse(spelled)
    except PortableError:
        raise damaged(f"its target, {spelled[:256]!r}, is not a version") from None


def check_segments(data: memoryview) -> None:
    """Check every byte of the file now, rather than each weight at its first use."""
    weights_in.check_all(_open(data)[1])


def _open(data: memoryview) -> tuple[Envelope, list[weights_in.StoredSegment]]:
    size = head_size(data)
    if is_artifact(data) and not is_intact(data):
        if size > len(data):
            raise damaged(f"it is cut short, at {len(data):,} of at least {size:,} bytes")
        raise damaged("its envelope does not match its digest")
    envelope = read_envelope(data)
    if envelope.container_version < CONTAINER_VERSION:
        raise damaged("it has no container version")
    if lacking := _lacking(envelope):
        raise vhlo.newer_artifact(lacking, envelope.producer)
    return envelope, weights_in.locate(data, size, envelope.segments)


def _lacking(envelope: Envelope) -> list[str]:
    if envelope.container_version > CONTAINER_VERSION:
        return [f"container format {envelope.container_version}"]
    required = [name for name, is_required in envelope.features.items() if is_required]
    methods = {envelope.program_compression, *(s.compression for s in envelope.segments)}
    return [
        *(f"the feature '{name}'" for name in required if name not in FEATURES),
        *(f"compression method {method}" for method in sorted(methods - {UNCOMPRESSED, ZSTD})),
    ]

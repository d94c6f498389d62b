"""The head of an artifact: everything but its weights. See artifact.fbs."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import xxhash

from portable import limits
from portable.errors import PortableError
from portable.formats import flatbuffer
from portable.formats.shlo.schemas import ARTIFACT, damaged, is_artifact

CONTAINER_VERSION = 1
DIGEST_SIZE = 16
ALIGNMENT = 64
UNCOMPRESSED, ZSTD = 0, 1


class Segment(NamedTuple):
    offset: int
    """It is counted from the start of the first segment."""
    stored_size: int
    digest: bytes
    size: int
    compression: int = UNCOMPRESSED
    frame_size: int = 0
    frames: Sequence[int] = ()
    planes: int = 1


class Envelope(NamedTuple):
    container_version: int
    target: str
    producer: str
    features: dict[str, bool]
    """It says of each feature whether a reader has to know it."""
    program: bytes | memoryview
    """These are its stored bytes, which may be compressed."""
    program_compression: int
    program_size: int
    segments: Sequence[Segment]
    metadata: bytes | memoryview
    model: Mapping[str, Any] | None = None


def aligned(offset: int) -> int:
    return -(-offset // ALIGNMENT) * ALIGNMENT


def head_size(start: bytes | memoryview) -> int:
    """How many bytes the envelope and its digest take, from the first four of them."""
    return 4 + int.from_bytes(start[:4], "little") + DIGEST_SIZE


def file_size(envelope: Envelope, head_size: int) -> int:
    """How long the whole file must be."""
    if not envelope.segments:
        return head_size
    last = envelope.segments[-1]
    return aligned(head_size) + last.offset + last.stored_size


def is_intact(head: bytes | memoryview) -> bool:
    """Whether the envelope is all there, and matches its digest."""
    end, view = head_size(head) - DIGEST_SIZE, memoryview(head)
    return xxhash.xxh3_128_digest(view[:end]) == view[end : end + DIGEST_SIZE]


def write_envelope(envelope: Envelope) -> bytes:
    """Gives the envelope, followed by its digest."""
    fields = envelope._asdict() | {
        "features": [{"name": n, "required": r} for n, r in envelope.features.items()],
        "segments": [segment._asdict() for segment in envelope.segments],
    }
    data = b"".join(flatbuffer.write(ARTIFACT, fields, sized=True).pieces)
    return data + xxhash.xxh3_128_digest(data)


def read_envelope(head: bytes | memoryview) -> Envelope:
    """What the first `head_size` bytes of a file say.

    It is safe on any bytes, and it checks neither the digest nor that this release can read the
    rest, so that it can describe a file that is damaged or too new.
    """
    if not is_artifact(head):
        raise PortableError("wrong-format", "this is not a .shlo artifact")
    data = memoryview(head)[4 : head_size(head) - DIGEST_SIZE]
    root = flatbuffer.read(ARTIFACT, data, damaged)
    limits.FEATURES.check(len(root["features"]))
    features: dict[str, bool] = {}
    for feature in root["features"]:
        name = _shown(feature["name"])
        features[name] = features.get(name, False) or bool(feature["required"])
    return Envelope._make(map(root.__getitem__, Envelope._fields))._replace(
        target=_shown(root["target"]),
        producer=_shown(root["producer"]),
        features=features,
        segments=list(map(_segment, root["segments"])),
    )


def _shown(name: str) -> str:
    """It is only compared or shown, so a very long one may be cut."""
    return name[:256].encode(errors="replace").decode()


def _segment(record: flatbuffer.Record) -> Segment:
    if len(record["digest"]) != DIGEST_SIZE:
        raise damaged("a segment has no digest")
    return Segment._make(map(record.__getitem__, Segment._fields))._replace(
        digest=bytes(record["digest"])
    )

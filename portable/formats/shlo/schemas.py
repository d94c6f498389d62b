"""The two schemas of an artifact, and the refusal of bytes that do not follow them."""

from portable.errors import PortableError
from portable.formats.flatbuffer import Schema

ARTIFACT = Schema.beside(__file__, "artifact.fbs")
PROGRAM = Schema.beside(__file__, "program.fbs")


def is_artifact(head: bytes | memoryview) -> bool:
    return bytes(head[8:12]) == ARTIFACT.identifier


def damaged(reason: str) -> PortableError:
    hint = "Copy or download the file again, or write it again from its source."
    return PortableError("damaged", f"the artifact is damaged: {reason}", hint=hint)

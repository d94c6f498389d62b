"""The messages of frameworks.proto, as classes of the protobuf library.

They are built when first used, because generated code fits only some releases of that library.
"""

from __future__ import annotations

import os
import re
from typing import Any

from portable import lazy
from portable.errors import PortableError

_SCHEMA = os.path.join(os.path.dirname(__file__), "frameworks.proto")
_MESSAGE = r"\nmessage (\w+) \{(.*?)\n\}"
_FIELD = r"\n  (optional|repeated) (\w+) (\w+) = (\d+);"


def parse(name: str, data: bytes | memoryview, what: str) -> Any:
    """Decode a message. `what` names the data in a refusal."""
    from google.protobuf.message import DecodeError

    try:
        return message(name).FromString(bytes(data))
    except DecodeError:
        raise PortableError("damaged", f"{what} is cut short or damaged") from None


def encode(message_name: str, /, **fields: Any) -> bytes:
    """Encode a message. One that is nested in it may be given as a dictionary."""
    return bytes(message(message_name)(**fields).SerializeToString())


def text(name: bytes) -> str:
    return name.decode(errors="replace")


def message(name: str) -> Any:
    return _classes()[name]


@lazy.shared
def _classes() -> dict[str, Any]:
    """Build them in a pool of our own, so that no name meets TensorFlow's."""
    from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

    with open(_SCHEMA, encoding="utf-8") as schema:
        bodies = dict(re.findall(_MESSAGE, schema.read(), re.DOTALL))
    file = descriptor_pb2.FileDescriptorProto(name="frameworks.proto", package="portable")
    for name, body in bodies.items():
        declared = file.message_type.add(name=name)
        for label, kind, field_name, number in re.findall(_FIELD, body):
            field = declared.field.add(name=field_name, number=int(number))
            field.label = getattr(field, f"LABEL_{label.upper()}")
            if kind in bodies:
                field.type = field.TYPE_MESSAGE
                field.type_name = f".portable.{kind}"
            else:
                field.type = getattr(field, f"TYPE_{kind.upper()}")
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(file.SerializeToString())
    factory = vars(message_factory)
    # Releases before 4.22 have only the second, and those from 6 on only the first.
    build = factory.get("GetMessageClass") or factory["MessageFactory"](pool).GetPrototype
    return {name: build(pool.FindMessageTypeByName(f"portable.{name}")) for name in bodies}

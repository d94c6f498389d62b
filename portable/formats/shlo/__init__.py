"""The `.shlo` artifact. Its two `.fbs` files and docs/format.md specify it."""

# ruff: noqa: F401
from typing import TYPE_CHECKING

from portable import lazy

if TYPE_CHECKING:
    from portable.formats.shlo.container import (
        Lowered,
        Stored,
        Wrapping,
        check_segments,
        read,
        write,
    )
    from portable.formats.shlo.envelope import (
        Envelope,
        Segment,
        file_size,
        head_size,
        is_intact,
        read_envelope,
    )
    from portable.formats.shlo.fingerprints import fingerprint, without_private_names
    from portable.formats.shlo.metadata import read_metadata
    from portable.formats.shlo.schemas import is_artifact
else:
    __getattr__ = lazy.exports(
        __name__,
        {
            "container": "Lowered Stored Wrapping check_segments read write",
            "envelope": "Envelope Segment file_size head_size is_intact read_envelope",
            "fingerprints": "fingerprint without_private_names",
            "metadata": "read_metadata",
            "schemas": "is_artifact",
        },
    )

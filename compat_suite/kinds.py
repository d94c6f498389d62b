"""The kinds of golden, and how today's code writes each."""

import warnings
from typing import NamedTuple

import portable
from compat_suite import compendium
from portable import versions

# Like the options below, it is part of goldens that exist, so it never changes.
_METADATA = {
    "name": "compendium €",
    "values": [None, True, -1, 2**63, 0.5, b"\0\xff", {"z": [], "a": {}}],
}
_RANGES_IN_BYTECODE = versions.Version(1, 9)


class Kind(NamedTuple):
    suffix: str
    format: str
    metadata: dict | None = None
    compress_weights: bool = False

    def missing(self, cases, version, goldens):
        """The cases that belong in a golden of this kind and version, and are in none."""
        held = {name for golden in goldens for name in golden.cases}
        return [
            case
            for case in cases
            if case.name not in held
            and case.since <= version
            and (not self.compress_weights or case.has_weights)
        ]

    def write(self, cases, target) -> bytes:
        with warnings.catch_warnings(action="ignore", category=portable.PortableWarning):
            return portable.serialize_portable_artifact(
                compendium.join(cases),
                str(target),
                allow_other_dialects=True,
                format=self.format,
                metadata=self.metadata,
                compress_weights=self.compress_weights,
            )

    def keeps_ranges(self, version):
        """Whether a location keeps where it ends."""
        return self.format != "bytecode" or version >= _RANGES_IN_BYTECODE


OURS = {
    "flatbuffer": Kind(".shlo", "flatbuffer"),
    "compressed": Kind(".shlo", "flatbuffer", _METADATA, compress_weights=True),
    "bytecode": Kind(".mlirbc", "bytecode"),
}
KINDS = {**OURS, "jaxlib": OURS["bytecode"]}

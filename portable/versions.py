"""StableHLO's versions, and what a target may be."""

import re
from typing import NamedTuple, Self

from portable.errors import PortableError

RELEASE = "2.0.0"
"""This package's own version, which is independent of the op set's."""


class Version(NamedTuple):
    major: int
    minor: int
    patch: int = 0

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}.{self.patch}"

    @property
    def opset(self) -> Self:
        """A patch number never changes the op set."""
        return self._replace(patch=0)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse `X.Y.Z` or `X.Y`, in or out of the supported range."""
        match = re.fullmatch(r"([0-9]{1,9})\.([0-9]{1,9})(?:\.([0-9]{1,9}))?", text)
        if not match:
            raise _bad_target(f"{text!r} is not a version")
        return cls(*map(int, match.groups("0")))


class Row(NamedTuple):
    version: Version
    date: str
    exact_date: bool
    """It is False where the date is only an upper bound."""
    bytecode_format: int
    adds: str


# Append only. "<=" marks a date that is an upper bound, found by trying jaxlib builds.
_ROWS = """
0.9   2023-02-27    0  first stable op set
0.10  2023-04-19    1  f8E4M3FNUZ, f8E5M2FNUZ
0.11  2023-05-01    1  f8E4M3B11FNUZ
0.12  2023-05-24    3
0.13  2023-05-31    3
0.14  2023-06-16    4
0.15  2023-11-08    6  op properties in bytecode
0.16  2023-11-30    6  collective_broadcast
0.17  2023-12-20    6  reductions that widen their element type
0.18  2024-02-10    6  per-axis quantized types
0.19  2024-03-06    6  composite
0.20  2024-05-10    6  dynamic_conv without a padding attribute
1.0   2024-05-13    6
1.1   2024-05-15    6  batching dimensions in gather and scatter
1.2   2024-07-03    6  i2, ui2
1.3   2024-07-10    6  a dictionary as custom_call's backend_config
1.4   2024-07-16    6  tan
1.5   2024-07-29    6  several operands in all_reduce, all_gather, all_to_all
1.6   2024-08-14    6  algorithm in dot_general
1.7   2024-09-04    6  f8E4M3, f8E3M4
1.8   2024-10-24    6  f4E2M1FN, f6E2M3FN, f6E3M2FN, f8E8M0FNU
1.9   2025-01-28    6  result_accuracy in exponential
1.10  2025-03-19    6  result_accuracy in the other transcendental ops
1.11  2025-06-12    6  other dialects may ride along
1.12  2025-06-24    6  source_target_pairs in send and recv
1.13  2025-08-18    6  buffer types in custom_call
1.14  2026-03-02    6  regions in composite
1.15  2026-03-27    6  async_start, async_done, future types
1.16  2026-04-09    6  replica groups given by mesh axes
1.17  <=2026-06-26  6  future types in custom_call
1.18  2026-06-26    6  result_tilings in custom_call
1.19  2026-08-04    6  collective_reduce
1.20  2026-08-13    6  has_dynamic_root and several operands in collective_broadcast
1.21  <=2026-10-31  6  f8E4M3FN algorithms in dot_general with 3 or 4 primitive operations
1.22  <=2026-10-31  6
1.23  <=2026-12-25  6  exp2, log2
1.24  <=2026-12-25  6  fma
1.25  <=2026-12-25  6  f8E5M3FNU
1.26  <=2026-12-26  6  block scaling and structured sparsity in dot_general
1.27  <=2026-12-26  6  complex<f16>, complex<bf16>
"""


def _row(version: str, date: str, bytecode_format: str, adds: str = "") -> Row:
    exact = not date.startswith("<=")
    return Row(
        Version(*map(int, version.split("."))),
        date.removeprefix("<="),
        exact,
        int(bytecode_format),
        adds,
    )


ROWS = {r.version: r for r in (_row(*line.split(None, 3)) for line in _ROWS.strip().splitlines())}
VERSIONS = tuple(ROWS)
MINIMUM, CURRENT = VERSIONS[0], VERSIONS[-1]
OTHER_DIALECTS = Version(1, 11)

# Constants of this release, not read from the clock, so that a build is repeatable.
RELEASE_DATE = "2027-01-01"
WINDOWS = {"1-month": Version(1, 22), "4-weeks": Version(1, 22), "12-weeks": Version(1, 20)}

_NAMED = {"current": CURRENT, "minimum": MINIMUM, **WINDOWS}


def parse_target(target: object) -> Version | None:
    """Give the version that a target names, or None for `lowest`, which depends on the program."""
    if not isinstance(target, str):
        raise _bad_target(f"a target is a string, not {target!r}")
    if target == "lowest":
        return None
    version = _NAMED.get(target) or Version.parse(target)
    if version.opset not in ROWS:
        side = "older than the minimum" if version < MINIMUM else "newer than the current version"
        problem = "not a StableHLO version" if MINIMUM < version < CURRENT else side
        raise _bad_target(f"target {target} is {problem}")
    return version


def _bad_target(reason: str) -> PortableError:
    last_zero = max(v for v in VERSIONS if v.major == 0)
    hint = (
        f"A target is X.Y.Z or X.Y, from {MINIMUM} to {last_zero} or from 1.0.0 to {CURRENT}, "
        f"or one of: {', '.join(_NAMED)}, lowest; or real releases, as in jaxlib==0.6.2."
    )
    return PortableError("bad-target", reason, hint=hint)

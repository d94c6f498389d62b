"""What a check found."""

from collections.abc import Sequence
from typing import NamedTuple

from portable.versions import Version


class Result(NamedTuple):
    check: str
    version: Version | None
    """None for a check that is not about one version."""
    count: int = 0
    """How many things were checked. With none, the check was skipped and has not passed."""
    failures: Sequence[str] = ()
    """Each starts with the name of what failed."""
    note: str = ""

    @property
    def verdict(self):
        return "fail" if self.failures else "pass" if self.count else "skip"


class SuiteError(Exception):
    """The suite cannot run as asked."""

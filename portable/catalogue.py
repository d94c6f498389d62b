"""The error catalogue, which `portable explain` prints and docs/errors.md is made from."""

from __future__ import annotations

import tomllib
from importlib import resources
from typing import NamedTuple


class Entry(NamedTuple):
    code: str
    summary: str
    cause: str
    example: str
    """Python that ends in this refusal, given `import portable`."""
    ways_out: list[str]

    def as_markdown(self) -> str:
        ways = "".join(f"- {way}\n" for way in self.ways_out)
        return (
            f"## {self.code}\n\n{self.summary} {self.cause}\n"
            f"```python\n{self.example}```\n\nWays out:\n\n{ways}"
        )


def entries() -> dict[str, Entry]:
    source = resources.files("portable").joinpath("catalogue.toml").read_text("utf-8")
    return {code: Entry(code, **fields) for code, fields in tomllib.loads(source).items()}

"""Writes docs/errors.md from portable/catalogue.toml."""

from pathlib import Path

from portable import catalogue

PAGE = Path(__file__).parents[1] / "docs" / "errors.md"
_HEAD = """\
<!-- Made by tools/generate_errors_page.py from portable/catalogue.toml. -->
# Errors

Every refusal is a `portable.PortableError`, a `ValueError`. Its `code` is stable, and
`portable explain CODE` prints the entry below. The wording of a message may change.

    model.mlir:2:8: error[unknown-op]: the reason
    the line, and a caret
    the way out
"""


def render():
    return "\n".join([_HEAD, *(entry.as_markdown() for entry in catalogue.entries().values())])


if __name__ == "__main__":
    PAGE.write_text(render(), "utf-8")

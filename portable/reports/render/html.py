"""A self-contained HTML page around one matrix of verdicts. It has no scripts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from typing import Literal, NamedTuple

from portable.errors import printable

Verdict = Literal["pass", "fail", "skip"]
_MARKS = {"pass": "✓", "fail": "✗", "skip": "·"}

_STYLE = """
body { font: 14px/1.5 system-ui, sans-serif; margin: 2rem; color: #1f2328; background: #fff }
h1 { font-size: 1.4rem; margin: 0 0 .5rem } h2 { font-size: 1rem; margin: 1.5rem 0 .3rem }
p { margin: .2rem 0 } table { border-collapse: collapse; margin-top: 1rem }
td, th { border: 1px solid #d1d9e0; padding: .1rem .3rem; font-weight: normal }
td { text-align: center; white-space: nowrap } tbody th { text-align: left; padding: .1rem .6rem }
thead th { position: sticky; top: 0; background: #f6f8fa; vertical-align: bottom }
.narrow thead span { writing-mode: vertical-rl; transform: rotate(180deg) }
thead th.marked { background: #0969da; color: #fff }
.pass { background: #dafbe1; color: #116329 } .fail { background: #ffebe9; color: #a40e26 }
.skip { color: #59636e } pre { background: #f6f8fa; padding: .6rem; margin: 0; overflow-x: auto }
"""


class Cell(NamedTuple):
    verdict: Verdict
    label: str = ""
    """It is shown after the mark."""


class Matrix(NamedTuple):
    corner: str
    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Cell]]]
    marked: Sequence[str] = ()
    """These columns are highlighted."""


def render(
    title: str, summary: Iterable[str], matrix: Matrix, details: Iterable[tuple[str, str]] = ()
) -> str:
    """`summary` is paragraphs above the matrix; `details` is headed plain text below it."""
    heads = "".join(_head(name, name in matrix.marked) for name in matrix.columns)
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width">',
            f"<title>{_text(title)}</title>\n<style>{_STYLE}</style>\n<h1>{_text(title)}</h1>",
            *(f"<p>{_text(line)}</p>" for line in summary),
            "<table class=narrow>" if len(matrix.columns) > 12 else "<table>",
            f"<thead><tr><th>{_text(matrix.corner)}</th>{heads}</tr></thead>\n<tbody>",
            *(_row(name, cells) for name, cells in matrix.rows),
            "</tbody></table>",
            *(f"<h2>{_text(head)}</h2>\n<pre>{_text(body)}</pre>" for head, body in details),
            "</html>\n",
        ]
    )


def _head(name: str, is_marked: bool) -> str:
    tag = "<th class=marked>" if is_marked else "<th>"
    return f"{tag}<span>{_text(name)}</span></th>"


def _row(name: str, cells: Iterable[Cell]) -> str:
    marks = "".join(
        f"<td class={verdict}>{_MARKS[verdict]}{label and ' ' + _text(label)}</td>"
        for verdict, label in cells
    )
    return f"<tr><th>{_text(name)}</th>{marks}</tr>"


def _text(text: str) -> str:
    return escape(printable(text))

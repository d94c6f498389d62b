"""Prints a program as pieces of a file, so that the digits of its weights are never all held."""

from __future__ import annotations

import binascii
import os
from collections.abc import Callable, Iterator

from portable import ir, progress
from portable.formats.text import spelling

_PIECE = 1 << 17


def printed_pieces(print: Callable[[], str]) -> Iterator[bytes]:
    """Gives the bytes of what `print` spells. A refusal comes from this call, before any piece."""
    weights: list[ir.DenseAttr] = []
    mark = os.urandom(16).hex()

    def marked(value: ir.DenseAttr) -> str:
        if not value.is_weight:
            return spelling.hex_digits(value)
        weights.append(value)
        return f"{mark}{len(weights) - 1}{mark}"

    token = spelling.digits_of.set(marked)
    try:
        parts = ir.to_bytes(print()).split(mark.encode())
    finally:
        spelling.digits_of.reset(token)
    return _filled(parts[::2], [weights[int(number)] for number in parts[1::2]])


def _filled(texts: list[bytes], weights: list[ir.DenseAttr]) -> Iterator[bytes]:
    done, total = 0, sum(weight.nbytes for weight in weights)
    for text, weight in zip(texts, weights):
        yield text
        for chunk in weight.chunks():
            for start in range(0, len(chunk), _PIECE):
                yield binascii.b2a_hex(chunk[start : start + _PIECE]).upper()
            done += len(chunk)
            progress.report("writing weights", done, total)
    yield texts[-1]

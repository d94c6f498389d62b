"""The message of the custom call `shape_assertion`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from portable import ir

# LLVM's `formatv`: `{{` is a brace, and `{0}`, `{0,8}` or `{0:d}` is the first value.
MESSAGE_FIELD = re.compile(r"\{\{|\{(-?\d{1,9})(?:[,:][^{}]*)?\}")


def assertion_message(form: ir.Form, values: Sequence[str]) -> str:
    def filled(field: re.Match[str]) -> str:
        if field[1] is None:
            return "{"
        return values[int(field[1])] if 0 <= int(field[1]) < len(values) else field[0]

    return MESSAGE_FIELD.sub(
        filled, form.string("error_message", "a shape assertion does not hold")
    )

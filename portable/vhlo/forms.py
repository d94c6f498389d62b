"""Versioned forms usually live only from one stage to the next, so they are not interned early."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import starmap
from operator import attrgetter
from typing import Any, TypeAlias

from portable import ir

Fields: TypeAlias = tuple[str, ir.DictAttr, tuple[ir.Type, ...], tuple[ir.Type, ...], int]
"""The arguments of `ir.Form`."""


class LazyForms(Sequence[ir.Form]):
    """Makes its forms only if someone looks at them, rather than at `fields_of` them."""

    def __init__(self, fields: list[Fields]) -> None:
        self.fields = fields

    @cached_property
    def _forms(self) -> list[ir.Form]:
        return list(starmap(ir.Form, self.fields))

    def __getitem__(self, index: Any) -> Any:
        return self._forms[index]

    def __iter__(self) -> Iterator[ir.Form]:
        return iter(self._forms)

    def __len__(self) -> int:
        return len(self.fields)


def fields_of(forms: Sequence[ir.Form]) -> list[Fields]:
    if isinstance(forms, LazyForms):
        return forms.fields
    return list(map(attrgetter(*ir.Form.__match_args__), forms))


def with_forms(columns: ir.Columns, fields: list[Fields]) -> ir.Columns:
    """Unbuilt columns with each form replaced. Forms that have become equal are listed once."""
    position: dict[Fields, int] = {}
    moved = [position.setdefault(form, len(position)) for form in fields]
    op_forms = columns.op_forms
    if len(position) < len(fields):
        op_forms = [moved[index] for index in op_forms]
    return columns.replace(forms=LazyForms(list(position)), op_forms=op_forms, ops=())

"""Where a value passes between VHLO and another dialect, libStablehlo wants a cast.

In bytecode a VHLO op's operands, results and region arguments have VHLO types, and those of any
other op have builtin types. Columns have only one kind of type.
"""

from __future__ import annotations

from itertools import islice

from portable import ir

CAST = "builtin.unrealized_conversion_cast"
# What `insert` calls CAST, to say which of its sides has the VHLO type.
TO_VHLO, FROM_VHLO = f"{CAST} to VHLO", f"{CAST} from VHLO"


def takes_vhlo(name: str) -> bool:
    return name.startswith("vhlo.") or name == FROM_VHLO


def gives_vhlo(name: str) -> bool:
    return name.startswith("vhlo.") or name == TO_VHLO


def insert(columns: ir.Columns) -> ir.Columns:
    """Each cast comes right before the op that needs it, and has that op's location."""
    is_vhlo = [takes_vhlo(form.name) for form in columns.forms]
    if all(takes_vhlo(form.name) or form.name == "builtin.module" for form in columns.forms):
        return columns

    forms = list(columns.forms)
    cast_forms: dict[tuple[ir.Type, bool], int] = {}
    op_forms: list[int] = []
    op_locations: list[int] = []
    operands: list[int] = []
    region_sizes: list[int] = []
    rows = zip(columns.op_forms, columns.op_locations)
    shapes = zip(columns.region_sizes, columns.region_arguments)
    distances = iter(columns.operands)
    # For each visible value: its height once the casts are in, and whether its type is VHLO's.
    stack: list[tuple[int, bool]] = []

    def cast_form(type: ir.Type, to_vhlo: bool) -> int:
        if (type, to_vhlo) not in cast_forms:
            cast_forms[type, to_vhlo] = len(forms)
            name = TO_VHLO if to_vhlo else FROM_VHLO
            forms.append(ir.Form(name, ir.NO_ATTRIBUTES, [type], [type]))
        return cast_forms[type, to_vhlo]

    def visit(size: int, top: int) -> int:
        casts = 0
        for index, location in islice(rows, size):
            form, versioned = forms[index], is_vhlo[index]
            heights = []
            for type in form.operand_types:
                height, has_vhlo_type = stack[~next(distances)]
                if has_vhlo_type is not versioned and not _is_foreign(type):
                    op_forms.append(cast_form(type, versioned))
                    op_locations.append(location)
                    operands.append(top - height)
                    height = top = top + 1
                    casts += 1
                heights.append(height)
            op_forms.append(index)
            op_locations.append(location)
            for height in heights:
                operands.append(top - height)
            for _ in range(form.region_count):
                visit_region(top, versioned)
            for _ in form.result_types:
                top += 1
                stack.append((top, versioned))
        return size + casts

    def visit_region(top: int, versioned: bool) -> None:
        (size, arguments), position, visible = next(shapes), len(region_sizes), len(stack)
        region_sizes.append(0)
        stack.extend((top + 1 + argument, versioned) for argument in range(arguments))
        region_sizes[position] = visit(size, top + arguments)
        del stack[visible:]

    visit(1, 0)
    return columns.replace(
        forms=forms,
        op_forms=op_forms,
        op_locations=op_locations,
        operands=operands,
        region_sizes=region_sizes,
    )


def remove(columns: ir.Columns) -> ir.Columns:
    """Without the casts from a type to itself, which all of those between dialects now are."""
    forms = [form for form in columns.forms if not _changes_nothing(form)]
    if len(forms) == len(columns.forms):
        return columns

    indices = {form: index for index, form in enumerate(forms)}
    op_forms: list[int] = []
    op_locations: list[int] = []
    operands: list[int] = []
    region_sizes: list[int] = []
    rows = zip(map(columns.forms.__getitem__, columns.op_forms), columns.op_locations)
    shapes = zip(columns.region_sizes, columns.region_arguments)
    distances = iter(columns.operands)
    heights: list[int] = []  # Of each visible value, once the casts are gone.

    def visit(size: int, top: int) -> int:
        kept = size
        for form, location in islice(rows, size):
            if form not in indices:
                heights.append(heights[~next(distances)])
                kept -= 1
                continue
            op_forms.append(indices[form])
            op_locations.append(location)
            for _ in form.operand_types:
                operands.append(top - heights[~next(distances)])
            for _ in range(form.region_count):
                visit_region(top)
            for _ in form.result_types:
                heights.append(top := top + 1)
        return kept

    def visit_region(top: int) -> None:
        (size, arguments), position, visible = next(shapes), len(region_sizes), len(heights)
        region_sizes.append(0)
        heights.extend(range(top + 1, top + 1 + arguments))
        region_sizes[position] = visit(size, top + arguments)
        del heights[visible:]

    visit(1, 0)
    return columns.replace(
        forms=forms,
        op_forms=op_forms,
        op_locations=op_locations,
        operands=operands,
        region_sizes=region_sizes,
    )


def _changes_nothing(form: ir.Form) -> bool:
    return form.name == CAST and form.is_plain and form.operand_types == form.result_types


def _is_foreign(type: ir.Type) -> bool:
    """Such a type is the same on both sides."""
    return isinstance(type, ir.OpaqueType)

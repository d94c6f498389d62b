"""The `#loc` aliases of a module, numbered and placed as MLIR's printer does."""

from __future__ import annotations

from portable import ir
from portable.ir.locations import distinct
from portable.text import locations
from portable.text.syntax import control_flow


class LocationAliases:
    """Aliases are ordered by depth, then by first use. Those that an argument needs are defined
    before the module, since only an op's location may refer ahead."""

    def __init__(self, module: ir.Op, generic: bool) -> None:
        used, of_arguments = _uses(module, generic)
        table, self._position = distinct(used)
        index = self._position.__getitem__
        self._children = [tuple(map(index, locations.printed_children(entry))) for entry in table]
        depths: list[int] = []
        for children in self._children:
            depths.append(max(map(depths.__getitem__, children)) + 1 if children else 0)
        order = sorted(self._reached(list(map(index, used))), key=depths.__getitem__)
        self._names = names = {entry: f"#loc{number or ''}" for number, entry in enumerate(order)}
        self._spelled = {
            entry: locations.spell(table[entry], [names[child] for child in self._children[entry]])
            for entry in order
        }
        early = self._reached(list(map(index, of_arguments)))
        lines = [(entry, f"{names[entry]} = loc({self._spelled[entry]})\n") for entry in order]
        self.before = [line for entry, line in lines if entry in early]
        self.after = [line for entry, line in lines if entry not in early]
        self.line_ends = {location: f" loc({names[index(location)]})\n" for location in used}

    def _reached(self, roots: list[int]) -> dict[int, None]:
        """In the order of a walk that meets parents first."""
        seen: dict[int, None] = {}
        stack = roots[::-1]
        while stack:
            if (entry := stack.pop()) not in seen:
                seen[entry] = None
                stack += self._children[entry][::-1]
        return seen

    def of_argument(self, argument: ir.Argument) -> str:
        return f" loc({self._spelled[self._position[argument.location]]})"


def _uses(module: ir.Op, generic: bool) -> tuple[list[ir.Location], list[ir.Location]]:
    """The locations that get printed, once each, and those of arguments."""
    used = [module.location]
    of_arguments: list[ir.Location] = []

    def visit(owner: ir.Op) -> None:
        if not generic and control_flow.applied_op(owner):
            return
        for region in owner.regions:
            shown = region.arguments if generic else control_flow.shown_arguments(owner, region)
            places = [argument.location for argument in shown]
            used.extend(places)
            of_arguments.extend(places)
            for op in region.ops:
                used.append(op.location)
                if op.regions:
                    visit(op)

    visit(module)
    return list(dict.fromkeys(used)), of_arguments

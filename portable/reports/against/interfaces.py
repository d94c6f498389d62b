"""How a model has changed for its callers, as values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from portable.models import KINDS, Interface, Leaf, Model, trees
from portable.models.trees import Tree
from portable.reports.against import shapes
from portable.reports.against.changes import Change, Part


def compare(old: Model, new: Model) -> list[Change]:
    if old.wrapper.format != new.wrapper.format:  # Another loader reads it, so all else is moot.
        return [Change("format", _kind(old), _kind(new))]
    before, after = old.signatures(), new.signatures()
    is_several = len(before.keys() | after.keys()) > 1
    changes = [Change("signature", name, None) for name in before if name not in after]
    changes += [Change("signature", None, name, False) for name in after if name not in before]
    for name in filter(after.__contains__, before):
        found = compare_interfaces(before[name], after[name])
        changes += [replace(change, signature=name) if is_several else change for change in found]
    orders = _order_of_gradients(old), _order_of_gradients(new)
    if orders[0] != orders[1]:
        changes.append(Change("gradients", str(orders[0]), str(orders[1]), orders[1] < orders[0]))
    return changes


def _kind(model: Model) -> str:
    return f"a {KINDS[model.wrapper.format].noun}" if model.wrapper.format else "a bare program"


def _order_of_gradients(model: Model) -> int:
    """Count how many times the model can be differentiated."""
    calls = model.wrapper.calls
    if not any(call.is_gradient for call in calls):
        return 0
    return max(1, *(len(model.chain(index)) - 1 for index in range(len(calls))))


def compare_interfaces(old: Interface, new: Interface) -> list[Change]:
    inputs = _Leaves(
        "input", old.inputs, new.inputs, *(i.structure.input_paths for i in (old, new))
    )
    outputs = _Leaves(
        "output", old.outputs, new.outputs, *(i.structure.output_paths for i in (old, new))
    )
    was, now = old.structure, new.structure
    # Where leaves have come or gone, they say more than the two structures would.
    changes = list(inputs.changes())
    if inputs.are_matched and not _is_nested_alike(was.arguments, now.arguments, False):
        changes.append(Change("arguments", *_spelled(was.arguments, now.arguments)))
    has_lost_keys = bool(outputs.gone) and was.results.kind == now.results.kind
    if has_lost_keys or _is_nested_alike(was.results, now.results, True):
        changes += outputs.changes()
    else:
        changes.append(Change("results", *_spelled(was.results, now.results)))
    changes += _sizes(inputs.pairs(), outputs.pairs(), old.constraints, new.constraints)
    if set(old.platforms) != set(new.platforms):
        is_kept = not new.platforms or (old.platforms and set(old.platforms) < set(new.platforms))
        listed = [", ".join(side.platforms) or "any" for side in (old, new)]
        changes.append(Change("platforms", listed[0], listed[1], not is_kept))
    if old.devices != new.devices:
        needs_more = new.devices > old.devices
        changes.append(Change("devices", str(old.devices), str(new.devices), needs_more))
    return changes


class _Leaves:
    """The inputs or the outputs of both, matched by where a caller puts or finds them."""

    def __init__(
        self,
        part: Part,
        old: Sequence[Leaf],
        new: Sequence[Leaf],
        old_paths: Sequence[str],
        new_paths: Sequence[str],
    ) -> None:
        self._part = part
        before, after = dict(zip(old_paths, old)), dict(zip(new_paths, new))
        self._kept = [(leaf, after[path]) for path, leaf in before.items() if path in after]
        self.gone = [leaf for path, leaf in before.items() if path not in after]
        self._added = [leaf for path, leaf in after.items() if path not in before]
        self.are_matched = not self.gone and not self._added

    def changes(self) -> Iterator[Change]:
        """Yield all but the differences in sizes."""
        for old, new in self._kept:
            if old.dtype != new.dtype or self._is_renamed(old, new) or self._loses_rank(old, new):
                yield Change(self._part, str(old), str(new))
        if len(self.gone) == len(self._added) == 1 and self.gone[0] != self._added[0]:
            yield Change(self._part, str(self.gone[0]), str(self._added[0]))
            return
        yield from (Change(self._part, str(leaf), None) for leaf in self.gone)
        for leaf in self._added:
            yield Change(self._part, None, str(leaf), breaks=self._part == "input")

    def _is_renamed(self, old: Leaf, new: Leaf) -> bool:
        """A positional input goes by its name too: in `run`, and once it is in a SavedModel."""
        # Without locations, an input's name is only its position.
        is_unnamed = any(leaf.name.startswith(("args[", "kwargs[")) for leaf in (old, new))
        return self._part == "input" and old.name != new.name and not is_unnamed

    def _loses_rank(self, old: Leaf, new: Leaf) -> bool:
        if old.shape is None or new.shape is None:
            return self._part == "input" and new.shape is not None
        return len(old.shape) != len(new.shape)

    def pairs(self) -> list[tuple[Leaf, Leaf]]:
        """Return those whose sizes can be compared."""
        return [
            (old, new)
            for old, new in self._kept
            if old.shape is not None and new.shape is not None and not self._loses_rank(old, new)
        ]


def _is_nested_alike(old: Tree, new: Tree, may_gain_keys: bool) -> bool:
    """A caller can ignore a new key among the results, but not a longer tuple."""
    facts = [(tree.kind, tree.custom_name, tree.custom_auxdata or b"") for tree in (old, new)]
    if facts[0] != facts[1]:
        return False
    before, after = _children(old), _children(new)
    if before.keys() - after.keys():
        return False
    if len(after) > len(before) and not (may_gain_keys and old.kind == trees.DICT):
        return False
    return all(_is_nested_alike(child, after[key], may_gain_keys) for key, child in before.items())


def _children(tree: Tree) -> dict[object, Tree]:
    keys = tree.children_names if tree.kind == trees.DICT else None
    return dict(zip(keys or range(len(tree.children)), tree.children))


def _spelled(old: Tree, new: Tree) -> tuple[str, str]:
    if str(old) == str(new):
        return str(old), f"{new}, with other data in a registered type"
    return str(old), str(new)


def _sizes(
    inputs: Sequence[tuple[Leaf, Leaf]],
    outputs: Sequence[tuple[Leaf, Leaf]],
    old_constraints: Sequence[str],
    new_constraints: Sequence[str],
) -> Iterator[Change]:
    """What the old one refuses of the new one's calls is what the new one takes in addition."""
    old = shapes.Sizes([a for a, _ in inputs], [a for a, _ in outputs], old_constraints)
    new = shapes.Sizes([b for _, b in inputs], [b for _, b in outputs], new_constraints)
    lost = shapes.mismatches(old, new)
    for (part, position), call in (lost or shapes.mismatches(new, old)).items():
        example = ", ".join(
            f"{leaf.name} of shape {list(shape)}"
            for leaf, shape in zip(old.inputs, call)
            if not leaf.is_static
        )
        if part != "constraint":
            was, now = (inputs if part == "input" else outputs)[position]
            yield Change(part, str(was), str(now), bool(lost), example=example)
        elif lost:
            stated = " and ".join(old_constraints) or None
            yield Change(part, stated, new_constraints[position], example=example)
        else:
            stated = " and ".join(new_constraints) or None
            yield Change(part, old_constraints[position], stated, False, example=example)

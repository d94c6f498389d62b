"""Rewrites a TPU kernel for an older libtpu, and lists what has no older form."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

from portable import ir
from portable.ir.rewriter import Rewriter
from portable.pallas import embedding, history
from portable.versions import Version

_GROUPS = "operandSegmentSizes"
_RENAMED = {
    "tpu.reshape": "vector.shape_cast",
    "tpu.transpose": "vector.transpose",
    "tpu.vector_load": "vector.load",
    "tpu.vector_store": "vector.store",
}
# Those that the flag `transpose_rhs` can express, and its value.
_PLAIN_PRODUCTS = {
    "#tpu.dot_dimension_numbers<[1], [0], [0], [1], [0, 0, 1, 1], [], []>": ir.FALSE,
    "#tpu.dot_dimension_numbers<[1], [1], [0], [0], [0, 0, 1, 0], [], []>": ir.TRUE,
}

Promises = Mapping[ir.Op, Mapping[int, int]]
"""For an op and the position of an operand, the multiple to tell the compiler of."""


class Lacking(Exception):
    """With what the op has that the older form cannot hold."""


class Downgrade(Rewriter):
    _op: ir.Op
    """The one that is being rewritten."""

    def __init__(self, start: int, version: int, release: Version, promises: Promises) -> None:
        super().__init__()
        self._version, self._release, self._promises = min(start, version), release, promises
        self._changes = [
            (c, c.ops.split()) for c in reversed(history.CHANGES) if version < c.version <= start
        ]
        self._entries: set[ir.Op] = set()
        self._taken: set[ir.Attribute | None] = set()
        self.replaced: dict[str, ir.Op] = {}
        """What the release lacks whatever the version, but has an older form; with an op."""
        self.lacking: dict[str, ir.Op] = {}

    def run(self, op: ir.Op) -> ir.Op:
        self._find_entries(op)
        return super().run(op)

    def survey(self, module: ir.Op, samples: Sequence[ir.Op]) -> None:
        """Finds what `run` would, from one op of each form."""
        self._find_entries(module)
        for op in samples:
            self._older(op, op)

    def _find_entries(self, module: ir.Op) -> None:
        self._entries = set(embedding.entries(module))
        self._taken = {op.form.attributes.get("sym_name") for op in module.regions[0].ops}

    def visit(self, op: ir.Op) -> Sequence[ir.Value]:
        return self.keep(self._older(op, self.copy(op, map(self.region, op.regions))))

    def _older(self, op: ir.Op, new: ir.Op) -> ir.Op:
        self._op, self.location = op, op.location
        try:
            if op in self._entries:
                new = self._entry(new)
            new = self._for_release(self._promised(new, self._promises.get(op, {})))
            for change, names in self._changes:
                if new.name in names:
                    new = self._before(change, new)
        except Lacking as lacking:
            what = f"{op.name} with {lacking}" if lacking.args else op.name
            self.lacking[what] = self._op
        for spelled, since in _spellings_of(new.form).items():
            if self._release < since:
                self.lacking[spelled] = op
        return new

    def _make(
        self, name: str, operands: Sequence[ir.Value], type: ir.Type, **attributes: ir.Attribute
    ) -> ir.Op:
        return ir.make_op(name, ir.DictAttr(attributes), operands, [type], (), self.location)

    def _promised(self, op: ir.Op, multiples: Mapping[int, int]) -> ir.Op:
        operands = list(op.operands)
        for at, multiple in multiples.items():
            index, number = operands[at], ir.IntegerAttr(multiple, ir.I32)
            (operands[at],) = self.keep(
                self._make("tpu.assume_multiple", [index], index.type, multiple=number)
            )
        return _changed(op, operands=operands) if multiples else op

    def _entry(self, op: ir.Op) -> ir.Op:
        main = ir.StringAttr("main")
        is_refused = self._release < history.ANY_ENTRY_NAME
        if len(self._entries) == 1 and main not in self._taken:
            op = _changed(op, {"sym_name": main})
            if is_refused:
                self.replaced["an entry name other than main"] = self._op
        elif is_refused and op.form.attributes.get("sym_name") is not main:
            raise Lacking("a core of its own, beside another function's")
        marker = "tpu.core_type"
        if embedding.runs_on_tensor_core(op) and self._is_unknown(op.form.attributes.get(marker)):
            self.replaced[f"#{marker}"] = self._op
            op = _changed(op, {marker: None})
        if windows := op.form.get("window_params", ir.ArrayAttr):
            op = _changed(op, {"window_params": ir.ArrayAttr(map(self._window, windows.items))})
        return op

    def _window(self, window: ir.Attribute) -> ir.Attribute:
        """How a block is buffered changes no result."""
        if isinstance(window, ir.DictAttr) and self._is_unknown(window.get("pipeline_mode")):
            self.replaced["#tpu.pipeline_mode"] = self._op
            return window.updated({"pipeline_mode": None})
        return window

    def _for_release(self, op: ir.Op) -> ir.Op:
        name, attributes, release = op.name, op.form.attributes, self._release
        if name == "builtin.module" and "stable_mosaic.version" in attributes:
            return _changed(op, {"stable_mosaic.version": ir.IntegerAttr(self._version)})
        if name == "tpu.wait_dma" and _GROUPS not in attributes:
            if release >= history.OLD_WAIT_GONE:
                raise Lacking(f"the operands that it had before jaxlib {history.OLD_WAIT_GONE}")
            return op
        if name == "tpu.vector_store" and release < history.STORE_ADDS:
            op = _without_default(op, "add")
        if name == "tpu.matmul" and self._is_unknown(
            numbers := attributes.get("dimension_numbers")
        ):
            if str(numbers) not in _PLAIN_PRODUCTS:
                raise Lacking("batches or a transposed left side")
            self.replaced["#tpu.dot_dimension_numbers"] = self._op
            flag = _PLAIN_PRODUCTS[str(numbers)]
            return _changed(op, {"dimension_numbers": None, "transpose_rhs": flag})
        if not name.startswith("tpu.") or (name in history.OPS and history.OPS[name] <= release):
            return op
        older = _older_op(op)
        self.replaced[name] = self._op
        return older if older.name != "tpu.wait_dma2" else self._for_release(older)

    def _is_unknown(self, value: ir.Attribute | None) -> bool:
        found = _spellings(value.text) if isinstance(value, ir.OpaqueAttr) else {}
        return any(self._release < since for since in found.values())

    def _before(self, change: history.Change, op: ir.Op) -> ir.Op:
        what, number, value = change.what, change.number, op.form.attributes.get(change.what)
        groups = _group_sizes(op)
        match change.how, value:
            case "default", _:
                return _without_default(op, what)
            case "group" | "groups", _ if not any(groups[number:]):
                kept = ir.DenseArrayAttr(groups[:number], ir.I32)
                return _changed(op, {_GROUPS: kept if groups and change.how == "group" else None})
            case "operands", _ if len(op.operands) == number:
                return op
            case "required", _ if any(groups[number : number + 1]):
                return op
            case "list", ir.DenseArrayAttr(values):
                return _changed(op, {what: ir.ArrayAttr(map(ir.IntegerAttr, values))})
            case "one-dimension", ir.DenseArrayAttr([only]):
                return _changed(op, {what: None, "dimension": ir.IntegerAttr(only, ir.I32)})
            case "one-dimension", _:
                raise Lacking("several dimensions")
            case "last-axis", ir.IntegerAttr(axis) if axis == len(_input_shape(op)) - 1:
                return _changed(op, {what: None})
            case "last-axis", _:
                raise Lacking("an axis other than the last")
            case "kinds", _:
                kind = re.sub(f"(max|min)(f|{what})>", r"\1>", str(op.form.attributes.get("kind")))
                if not kind.startswith("#tpu.") or re.search("(max|min)[su]i>", kind):
                    raise Lacking(kind)
                return _changed(op, {"kind": ir.OpaqueAttr(kind)})
            case "kept-axis", ir.IntegerAttr(axis) if 0 <= axis < len(_input_shape(op)):
                return self._dropping_axis(op, axis)
        raise Lacking(what)

    def _dropping_axis(self, op: ir.Op, axis: int) -> ir.Op:
        shape, source = _input_shape(op), op.operands[0]
        if not isinstance(op.type, ir.VectorType) or not isinstance(source.type, ir.VectorType):
            raise Lacking("a result that is no vector")
        if len(shape) == 1:
            row = ir.VectorType((1, *shape), source.type.element)
            rows = self.keep(self._make("tpu.reshape", [source], row))
            return _changed(op, {"axis": ir.IntegerAttr(1, ir.I32)}, rows)
        dropped = ir.VectorType(shape[:axis] + shape[axis + 1 :], op.type.element)
        reduced = self.keep(self._make(op.name, [source], dropped, **op.form.attributes.entries))
        return self._make("tpu.reshape", reduced, op.type)


def _spellings(text: str) -> dict[str, Version]:
    """Its parts that not every release knows, and the first that does."""
    return {found[0]: v for s, v in history.SPELLINGS.items() if (found := re.search(s, text))}


_searched: WeakKeyDictionary[ir.Form, dict[str, Version]] = WeakKeyDictionary()


def _spellings_of(form: ir.Form) -> dict[str, Version]:
    if (found := _searched.get(form)) is None:
        found, seen = {}, set[ir.Tree]()
        stack: list[ir.Tree] = [form.attributes, *form.result_types]
        while stack:
            if (tree := stack.pop()) not in seen:
                seen.add(tree)
                stack += tree.children()
                if isinstance(tree, ir.OpaqueAttr | ir.OpaqueType | ir.BufferType):
                    found |= _spellings(str(tree))
        _searched[form] = found
    return found


def _older_op(op: ir.Op) -> ir.Op:
    groups, name = _group_sizes(op), op.name
    if name == "tpu.wait_dma":
        return _wait_for_one_side(op, groups)
    if name == "tpu.wait_dma2" and len(op.operands) == 3:
        semaphore, _, ref = op.operands
        return ir.make_op("tpu.wait_dma", ir.NO_ATTRIBUTES, [semaphore, ref], [], (), op.location)
    if name not in _RENAMED:
        raise Lacking
    strides = op.form.get("strides", ir.DenseArrayAttr)
    if any(groups[-1:]) or (strides and set(strides.values) - {1}):
        raise Lacking("a mask or strides")
    return _changed(op, {_GROUPS: None, "strides": None}, name=_RENAMED[name])


def _wait_for_one_side(op: ir.Op, groups: Sequence[int]) -> ir.Op:
    """`wait_dma2` takes a semaphore, the other side's ref, and the ref whose size it waits for."""
    operands = iter(op.operands)
    parts = [[next(operands, op)] if size == 1 else [] for size in (*groups, *[0] * 7)[:7]]
    source, sent, target, received, device, core, subcore = parts
    is_receiver = op.form.flag("wait_target")
    first = received + source + target if is_receiver else sent + target + source
    if subcore or len(first) != 3 or sum(map(len, parts)) != len(op.operands):
        raise Lacking("a subcore, or without its semaphore")
    sizes = ir.DenseArrayAttr([1, 1, 1, len(device), len(core)], ir.I32)
    changes = {_GROUPS: sizes, "wait_target": None, "priority": None}
    return _changed(op, changes, first + device + core, "tpu.wait_dma2")


def _changed(
    op: ir.Op,
    attributes: Mapping[str, ir.Attribute | None] | None = None,
    operands: Sequence[ir.Value] | None = None,
    name: str = "",
) -> ir.Op:
    updated = op.form.attributes.updated(attributes or {})
    operands = op.operands if operands is None else operands
    results = op.form.result_types
    return ir.make_op(name or op.name, updated, operands, results, op.regions, op.location)


def _without_default(op: ir.Op, name: str) -> ir.Op:
    if op.form.flag(name):
        raise Lacking(name)
    return _changed(op, {name: None})


def _group_sizes(op: ir.Op) -> tuple[int, ...]:
    sizes = op.form.get(_GROUPS, ir.DenseArrayAttr)
    return sizes.values if sizes else ()


def _input_shape(op: ir.Op) -> tuple[int, ...]:
    return next((t.shape for t in op.form.operand_types[:1] if isinstance(t, ir.VectorType)), ())

"""From format 5 on, an op's own attributes are stored without names, in alphabetical order."""

from __future__ import annotations

from portable import ir, opset
from portable.errors import PortableError
from portable.formats.bytecode import wire
from portable.formats.bytecode.decoders import expect
from portable.formats.bytecode.read_entries import Entry
from portable.versions import Version
from portable.vhlo import history

# Outside VHLO, ops gain attributes in place. Most sort last, and an older file just ends early.
# These do not: a file with too few properties is from before them. The latest to come are first.
_INSERTED = {
    "chlo.top_k": [{"is_stable"}],
    "func.call": [{"arg_attrs", "no_inline", "res_attrs"}],
    "func.func": [{"no_inline"}],
    "mhlo.topk": [{"is_stable"}],
    "stablehlo.collective_broadcast": [{"has_dynamic_root"}],
    "stablehlo.dot_general": [{"block_scaling_config", "sparsity_config"}, {"algorithm"}],
}
_SEGMENT_SIZES = ("operandSegmentSizes", "resultSegmentSizes")
# StableHLO's own, and those that XLA or jaxlib has.
_COMMON_DIALECTS = {
    *("builtin", "check", "chlo", "func", "interpreter", "quant", "sdy", "stablehlo", "vhlo"),
    *("affine", "arith", "bufferization", "cf", "complex", "gpu", "linalg", "llvm", "math"),
    *("memref", "ml_program", "nvgpu", "nvvm", "scf", "shape", "sparse_tensor", "tensor", "ub"),
    *("vector", "ifrt", "mhlo", "mosaic_gpu", "mpmd", "tpu", "tt", "vifrt"),
}

# Readers from before this version would take these for attributes of the user's.
_GAINED_BY = Version(1, 20)
_GAINED = {
    "chlo.top_k": "is_stable",
    "sdy.all_reduce": "reduction_op",
    "sdy.reduce_scatter": "reduction_op",
}


def is_registered(op: str) -> bool:
    """Tell whether a reader may well know the op, and so expect the op's own layout."""
    return op.partition(".")[0] in _COMMON_DIALECTS


def separated(op: str, attributes: ir.DictAttr) -> tuple[ir.DictAttr | None, ir.DictAttr]:
    """Give the `<{…}>` to store as an undeclared op's properties, and the other attributes.

    For a reader that knows the op they go by name instead, and it separates them again.
    """
    own = attributes.get(ir.PROPERTIES)
    if not isinstance(own, ir.DictAttr):
        return None, attributes
    if both := [name for name in own if name in attributes]:
        reason = f"{op}: bytecode cannot hold '{both[0]}' as both a property and an attribute"
        raise PortableError("unrepresentable", reason, hint="Rename one, or write a .shlo file.")
    others = attributes.updated({ir.PROPERTIES: None})
    return (None, others.updated(own.entries)) if is_registered(op) else (own, others)


def for_target(op: str, attributes: ir.DictAttr, target: Version) -> ir.DictAttr:
    """Drop the default value of an attribute that the op did not have in the target's day."""
    if op in _GAINED and target < _GAINED_BY and (declared := opset.lookup(op)):
        name = _GAINED[op]
        if attributes.get(name) is declared.attributes[name].default:
            return attributes.updated({name: None})
    return attributes


def layout(op: str) -> dict[str, bool] | None:
    """Give each property in order, with whether it is optional, or None for an unknown op."""
    if op in history.OPS:
        return dict.fromkeys(sorted(history.OPS[op].attributes), False)
    if (declared := opset.lookup(op)) is None:
        return None
    return {name: spec.optional for name, spec in sorted(declared.attributes.items())}


def read(op: str, optional: dict[str, bool], entry: Entry) -> dict[str, ir.Attribute]:
    names = list(optional)
    for inserted in _INSERTED.get(op, ()):
        if len(wire.Cursor(entry.data).varints()) < len(names):
            names = [name for name in names if name not in inserted]
    is_native = entry.entries.container.format >= wire.NATIVE_SEGMENT_SIZES
    segments = [name for name in _SEGMENT_SIZES if is_native and name in optional]
    values: dict[str, ir.Attribute] = {}
    for name in names:
        if name in segments:
            continue
        if not optional[name]:
            values[name] = entry.attribute()
        elif entry.left and (value := entry.optional()) is not None:
            values[name] = value
    for name in segments:
        values[name] = _segment_sizes(entry)
    while entry.left:  # A newer writer's optional properties do no harm where they are absent.
        if entry.varint():
            raise wire.Unknown(f"a property of {op}")
    return values


def read_unregistered(entry: Entry) -> dict[str, ir.Attribute]:
    return {ir.PROPERTIES: expect(entry.attribute(), ir.DictAttr)}


def _segment_sizes(entry: Entry) -> ir.DenseArrayAttr:
    count, is_sparse = entry.flagged()
    if is_sparse:
        raise wire.Unknown("an op with many groups of operands")
    return ir.DenseArrayAttr(entry.varints(count), ir.I32)

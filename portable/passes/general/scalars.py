"""What the canonicalizer does to the shapes and scalars of the dialects that producers mix in."""

from __future__ import annotations

from portable import ir
from portable.passes import matching
from portable.passes.legalize import casts
from portable.passes.legalize.producers import SIZES
from portable.passes.optimization import folding
from portable.passes.rules import Builder, Replacement, Rules

_CONSTANT = "arith.constant"
_SCALARS = (ir.IntegerType, type(ir.INDEX), ir.FloatType)
_COMPUTING = Rules(SIZES, folding.RULES)
RULES = Rules()
RULES(casts.CAST, "tensor.cast")(casts.cast_and_back)


@RULES("shape.shape_of")
def static_shape(b: Builder, op: ir.Op) -> Replacement:
    given = op.operands[0].type
    if not (isinstance(given, ir.TensorType) and given.is_static):
        return None
    sizes = ir.DenseAttr.of_integers(given.shape, (given.rank,), ir.INDEX)
    return b.op("shape.const_shape", shape=sizes, type=op.type) if sizes.type is op.type else None


@RULES(*SIZES.by_name.keys() - {_CONSTANT, casts.CAST})
def known_scalar(b: folding.Folder, op: ir.Op) -> Replacement:
    """It is computed as the StableHLO that it stands for."""
    if op.regions or not op.form.is_plain or type(op.type) not in _SCALARS:
        return None
    folder = folding.Folder(_COMPUTING, b.effects, fold_float=True)
    if (known := matching.constant(casts.cast_in(folder, op, folder.emit(op)[0]))) is None:
        return None
    (bits,), scalar = known.integers(), op.type
    if isinstance(scalar, ir.FloatType):
        return b.op(_CONSTANT, value=ir.FloatAttr(bits, scalar), type=scalar)
    return b.op(_CONSTANT, value=ir.IntegerAttr(bits, scalar), type=scalar)

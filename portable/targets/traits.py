"""The special cases of ops that some runtime fails on, although it has the op."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from portable import ir
from portable.opset import dot
from portable.opset.attributes import DEFAULT_ACCURACY
from portable.vhlo import relaxations


class Trait(NamedTuple):
    name: str
    """It is stored in surveys. With spaces for its underscores, it follows "with" in messages."""
    ops: str
    """The StableHLO ops that can have it."""
    holds: Callable[[ir.Form], bool]


class Traits:
    """Finds the traits of an op: the common ones, and those that a family adds."""

    def __init__(self, more: Iterable[Trait] = ()) -> None:
        self._by_op: dict[str, list[Trait]] = {}
        for trait in (*_COMMON, *more):
            for op in trait.ops.split():
                self._by_op.setdefault(f"stablehlo.{op}", []).append(trait)

    def of(self, form: ir.Form) -> list[str]:
        return [trait.name for trait in self._by_op.get(form.name, ()) if trait.holds(form)]


def _has_batches(form: ir.Form) -> bool:
    if form.name == "stablehlo.scatter":
        return bool(form.struct("scatter_dimension_numbers").integers("input_batching_dims"))
    return bool(form.struct("dimension_numbers").integers("operand_batching_dims"))


def _has_accuracy(form: ir.Form) -> bool:
    return form.attributes.get("result_accuracy") not in (None, DEFAULT_ACCURACY)


def _has_mesh_axes(form: ir.Form) -> bool:
    return form.get("replica_groups", ir.StructAttr) is not None


def _widens(form: ir.Form) -> bool:
    _, holds = relaxations.RULES["widening"]
    return holds(form, {})


def _has_algorithm(precision: str, form: ir.Form) -> bool:
    algorithm = form.get("algorithm", ir.StructAttr)
    if algorithm is None:
        return False
    return str(algorithm.fields["lhs_precision_type"]).startswith(precision)


def _has_passes(form: ir.Form) -> bool:
    algorithm = form.get("algorithm", ir.StructAttr)
    return algorithm is not None and algorithm.integer("num_primitive_operations") > 1


def _is_partly_manual(form: ir.Form) -> bool:
    sharding = form.get("mhlo.sharding", ir.StringAttr)
    return sharding is not None and "last_tile_dims={manual" in sharding.value


def _widens_small_4_bit(form: ir.Form) -> bool:
    """Some CPU back ends miscompile a loop over such a matrix that they can unroll whole."""
    operand, result = form.operand_types[0], form.result_types[0]
    if not (isinstance(operand, ir.TensorType) and isinstance(result, ir.TensorType)):
        return False
    is_4_bit = isinstance(operand.element, ir.IntegerType) and operand.element.width == 4
    sizes = operand.shape[-2:]
    is_small = len(sizes) == 2 and all(size <= 8 for size in sizes)  # A symbolic one may be.
    return is_4_bit and is_small and isinstance(result.element, ir.FloatType)


def _regroups_symbolic(form: ir.Form) -> bool:
    """Older releases cannot refine the shape of a bitcast that adds or drops an axis."""
    operand, result = form.operand(), form.result()
    return operand.rank != result.rank and not (operand.is_static and result.is_static)


def _solves_with(operands: int, form: ir.Form) -> bool:
    """The FFI call of `trsm` lost its third operand, alpha, and kept its name."""
    shapes = form.get("indices_of_shape_operands", ir.DenseAttr)
    given = len(form.operand_types) - (shapes.type.size if shapes else 0)
    return given == operands and form.string("call_target_name").endswith("trsm_ffi")


_TRANSCENDENTAL = (
    "cbrt cosine exp2 exponential exponential_minus_one log log2 log_plus_one logistic rsqrt sine "
    "sqrt tan tanh"
)
_COLLECTIVES = "all_gather all_reduce all_to_all collective_broadcast collective_reduce"
_REDUCTIONS = "all_reduce reduce reduce_scatter reduce_window scatter select_and_scatter"
_COMMON = (
    Trait("batching_dimensions", "gather dynamic_gather scatter", _has_batches),
    Trait("result_accuracy", _TRANSCENDENTAL, _has_accuracy),
    Trait("several_operands", _COLLECTIVES, lambda form: len(form.result_types) > 1),
    Trait("dynamic_root", _COLLECTIVES, lambda form: form.flag("has_dynamic_root")),
    Trait("mesh_axes", f"{_COLLECTIVES} reduce_scatter", _has_mesh_axes),
    Trait("wider_result", _REDUCTIONS, _widens),
    Trait("algorithm", "dot_general", partial(_has_algorithm, "")),
    Trait("algorithm_in_f8", "dot_general", partial(_has_algorithm, "f8")),
    Trait("algorithm_in_f16", "dot_general", partial(_has_algorithm, "f16")),
    Trait("algorithm_in_bf16", "dot_general", partial(_has_algorithm, "bf16")),
    Trait("algorithm_in_tf32", "dot_general", partial(_has_algorithm, "tf32")),
    Trait("algorithm_of_several_passes", "dot_general", _has_passes),
    Trait("block_scaling", "dot_general", dot.is_block_scaled),
    Trait("sparsity", "dot_general", dot.is_sparse),
    Trait("window_reversal", "convolution", lambda form: any(form.integers("window_reversal", ()))),
    Trait("small_4_bit_matrix", "convert", _widens_small_4_bit),
    Trait("another_width_and_symbolic_shapes", "bitcast_convert", _regroups_symbolic),
    Trait("no_operands", "after_all", lambda form: not form.operand_types),
    Trait("regions", "composite", lambda form: form.region_count > 0),
    Trait("some_axes_manual", "custom_call", _is_partly_manual),
    Trait("no_alpha", "custom_call", partial(_solves_with, 2)),
    Trait("alpha", "custom_call", partial(_solves_with, 3)),
)

"""The frozen history of the versioned op set, under upstream's VHLO names.

Append only: a line that has been released never changes. Nothing here is read from `opset`.
"""

from itertools import count
from typing import NamedTuple

from portable.versions import Version

# One line for each version of an op (an indented line continues the one before it):
#
#     first version, name, number of operands, of results and of regions, attributes
#
# `2+` is two or more. An op's later line lists only the attributes that it adds, or with a minus
# those that it drops. An attribute is `name`, `name:kind`, and either with `=default`. A default is
# a number, an enum's value (`precision_v1.HIGH` where two enums have it) or a word of
# `defaults.py`. Without a kind, a value is held as it is. The kinds are:
#
#     ints, bools      a list, held as a tensor of i64 or i1
#     symbol, symbols  a symbol held as a string, and a list of them
#     unit             an attribute that is either there or not, held as a boolean
#     api_version      a number, held as that enum
#     a name in `_DICTIONARIES`, for that struct
_OPS = """
0.9   abs_v1                       1  1  0
0.9   add_v1                       2  1  0
0.9   after_all_v1                 0+ 1  0
0.9   all_gather_v1                1  1  0  all_gather_dim replica_groups channel_id=0
        use_global_device_ids:unit=false
0.9   all_reduce_v1                1  1  1  replica_groups channel_id=0
        use_global_device_ids:unit=false
0.9   all_to_all_v1                1  1  0  split_dimension concat_dimension split_count
        replica_groups channel_id=0
0.9   and_v1                       2  1  0
0.9   atan2_v1                     2  1  0
0.9   batch_norm_grad_v1           5  3  0  epsilon feature_index
0.9   batch_norm_inference_v1      5  1  0  epsilon feature_index
0.9   batch_norm_training_v1       3  3  0  epsilon feature_index
0.9   bitcast_convert_v1           1  1  0
0.9   broadcast_in_dim_v1          1  1  0  broadcast_dimensions:ints
0.9   broadcast_v1                 1  1  0  broadcast_sizes:ints
0.9   call_v1                      0+ 0+ 0  callee:symbol
0.9   case_v1                      1  0+ 0+
0.9   cbrt_v1                      1  1  0
0.9   ceil_v1                      1  1  0
0.9   cholesky_v1                  1  1  0  lower=false
0.9   clamp_v1                     3  1  0
0.9   collective_permute_v1        1  1  0  source_target_pairs channel_id=0
0.9   compare_v1                   2  1  0  comparison_direction compare_type=NOTYPE
0.9   complex_v1                   2  1  0
0.9   concatenate_v1               0+ 1  0  dimension
0.9   constant_v1                  0  1  0  value
0.9   convert_v1                   1  1  0
0.9   convolution_v1               2  1  0  input_batch_dimension input_feature_dimension
        input_spatial_dimensions:ints kernel_input_feature_dimension kernel_output_feature_dimension
        kernel_spatial_dimensions:ints output_batch_dimension output_feature_dimension
        output_spatial_dimensions:ints window_strides:ints=ones padding=unpadded
        lhs_dilation:ints=ones rhs_dilation:ints=ones window_reversal:bools=falses
        feature_group_count batch_group_count precision_config=precision
0.9   cosine_v1                    1  1  0
0.9   count_leading_zeros_v1       1  1  0
0.9   create_token_v1              0  1  0
0.9   cross-replica-sum_v1         1  1  0  replica_groups
0.9   custom_call_v1               0+ 0+ 0  call_target_name has_side_effect=false
        api_version:api_version=ORIGINAL backend_config=config called_computations:symbols=[]
        operand_layouts=layouts result_layouts=layouts output_operand_aliases=[]
0.9   divide_v1                    2  1  0
0.9   dot_general_v1               2  1  0  lhs_batching_dimensions:ints
        rhs_batching_dimensions:ints lhs_contracting_dimensions:ints rhs_contracting_dimensions:ints
        precision_config=precision
0.9   dot_v1                       2  1  0  precision_config=precision
0.9   dynamic_broadcast_in_dim_v1  2  1  0  broadcast_dimensions:ints
        known_expanding_dimensions:ints=empty known_nonexpanding_dimensions:ints=empty
0.9   dynamic_conv_v1              3  1  0  input_batch_dimension input_feature_dimension
        input_spatial_dimensions:ints kernel_input_feature_dimension kernel_output_feature_dimension
        kernel_spatial_dimensions:ints output_batch_dimension output_feature_dimension
        output_spatial_dimensions:ints window_strides:ints=ones padding=unpadded
        lhs_dilation:ints=ones rhs_dilation:ints=ones window_reversal:bools=falses
        feature_group_count batch_group_count precision_config=precision
0.9   dynamic_gather_v1            3  1  0  offset_dims:ints collapsed_slice_dims:ints
        start_index_map:ints index_vector_dim indices_are_sorted=false
0.9   dynamic_iota_v1              1  1  0  iota_dimension
0.9   dynamic_pad_v1               5  1  0
0.9   dynamic_reshape_v1           2  1  0
0.9   dynamic_slice_v1             1+ 1  0  slice_sizes:ints
0.9   dynamic_update_slice_v1      2+ 1  0
0.9   einsum_v1                    2  1  0  einsum_config
0.9   exponential_minus_one_v1     1  1  0
0.9   exponential_v1               1  1  0
0.9   fft_v1                       1  1  0  fft_type fft_length:ints
0.9   floor_v1                     1  1  0
0.9   func_v1                      0  0  1  sym_name function_type sym_visibility="" arg_attrs=[]
        res_attrs=[]
0.9   gather_v1                    2  1  0  offset_dims:ints collapsed_slice_dims:ints
        start_index_map:ints index_vector_dim slice_sizes:ints indices_are_sorted=false
0.9   get_dimension_size_v1        1  1  0  dimension
0.9   get_tuple_element_v1         1  1  0  index
0.9   if_v1                        1  0+ 2
0.9   imag_v1                      1  1  0
0.9   infeed_v1                    1  0+ 0  infeed_config="" layout=[]
0.9   iota_v1                      0  1  0  iota_dimension
0.9   is_finite_v1                 1  1  0
0.9   log_plus_one_v1              1  1  0
0.9   log_v1                       1  1  0
0.9   logistic_v1                  1  1  0
0.9   map_v1                       0+ 1  1  dimensions:ints
0.9   maximum_v1                   2  1  0
0.9   minimum_v1                   2  1  0
0.9   multiply_v1                  2  1  0
0.9   negate_v1                    1  1  0
0.9   not_v1                       1  1  0
0.9   optimization_barrier_v1      0+ 0+ 0
0.9   or_v1                        2  1  0
0.9   outfeed_v1                   1+ 1  0  outfeed_config=""
0.9   pad_v1                       2  1  0  edge_padding_low:ints edge_padding_high:ints
        interior_padding:ints
0.9   partition_id_v1              0  1  0
0.9   popcnt_v1                    1  1  0
0.9   power_v1                     2  1  0
0.9   real_dynamic_slice_v1        4  1  0
0.9   real_v1                      1  1  0
0.9   recv_v1                      1  0+ 0  channel_id channel_type is_host_transfer=false
0.9   reduce_precision_v1          1  1  0  exponent_bits mantissa_bits
0.9   reduce_scatter_v1            1  1  1  scatter_dimension replica_groups channel_id=0
        use_global_device_ids:unit=false
0.9   reduce_v1                    0+ 0+ 1  dimensions:ints
0.9   reduce_window_v1             0+ 0+ 1  window_dimensions:ints window_strides:ints=ones
        base_dilations:ints=ones window_dilations:ints=ones padding=unpadded
0.9   remainder_v1                 2  1  0
0.9   replica_id_v1                0  1  0
0.9   reshape_v1                   1  1  0
0.9   return_v1                    0+ 0  0
0.9   reverse_v1                   1  1  0  dimensions:ints
0.9   rng_bit_generator_v1         1  2  0  rng_algorithm
0.9   rng_v1                       3  1  0  rng_distribution
0.9   round_nearest_afz_v1         1  1  0
0.9   round_nearest_even_v1        1  1  0
0.9   rsqrt_v1                     1  1  0
0.9   scatter_v1                   1+ 0+ 1  update_window_dims:ints inserted_window_dims:ints
        scatter_dims_to_operand_dims:ints index_vector_dim indices_are_sorted=false
        unique_indices=false
0.9   select_and_scatter_v1        3  1  2  window_dimensions:ints window_strides:ints=ones
        padding=unpadded
0.9   select_v1                    3  1  0
0.9   send_v1                      1+ 1  0  channel_id channel_type is_host_transfer=false
0.9   set_dimension_size_v1        2  1  0  dimension
0.9   shift_left_v1                2  1  0
0.9   shift_right_arithmetic_v1    2  1  0
0.9   shift_right_logical_v1       2  1  0
0.9   sign_v1                      1  1  0
0.9   sine_v1                      1  1  0
0.9   slice_v1                     1  1  0  start_indices:ints limit_indices:ints strides:ints
0.9   sort_v1                      0+ 0+ 1  dimension=-1 is_stable=false
0.9   sqrt_v1                      1  1  0
0.9   subtract_v1                  2  1  0
0.9   tanh_v1                      1  1  0
0.9   torch_index_select_v1        2  1  0  dim batch_dims
0.9   transpose_v1                 1  1  0  permutation:ints
0.9   triangular_solve_v1          2  1  0  left_side lower unit_diagonal transpose_a
0.9   tuple_v1                     0+ 1  0
0.9   unary_einsum_v1              1  1  0  einsum_config
0.9   uniform_dequantize_v1        1  1  0
0.9   uniform_quantize_v1          1  1  0
0.9   while_v1                     0+ 0+ 2
0.9   xor_v1                       2  1  0
0.16  collective_broadcast_v1      1  1  0  replica_groups channel_id=0
0.19  composite_v1                 0+ 0+ 0  name decomposition:symbol composite_attributes={}
        version=0
0.20  dynamic_conv_v2              3  1  0  -padding
1.1   dynamic_gather_v2            3  1  0  operand_batching_dims:ints=empty
        start_indices_batching_dims:ints=empty
1.1   gather_v2                    2  1  0  operand_batching_dims:ints=empty
        start_indices_batching_dims:ints=empty
1.1   scatter_v2                   1+ 0+ 1  input_batching_dims:ints=empty
        scatter_indices_batching_dims:ints=empty
1.4   tan_v1                       1  1  0
1.5   all_gather_v2                0+ 0+ 0
1.5   all_reduce_v2                0+ 0+ 1
1.5   all_to_all_v2                0+ 0+ 0
1.6   dot_general_v2               2  1  0  lhs_precision_type=none rhs_precision_type=none
        accumulation_type=none lhs_component_count=none rhs_component_count=none
        num_primitive_operations=none allow_imprecise_accumulation=none
1.9   exponential_v2               1  1  0  result_accuracy=accuracy
1.10  cbrt_v2                      1  1  0  result_accuracy=accuracy
1.10  cosine_v2                    1  1  0  result_accuracy=accuracy
1.10  exponential_minus_one_v2     1  1  0  result_accuracy=accuracy
1.10  log_plus_one_v2              1  1  0  result_accuracy=accuracy
1.10  log_v2                       1  1  0  result_accuracy=accuracy
1.10  logistic_v2                  1  1  0  result_accuracy=accuracy
1.10  rsqrt_v2                     1  1  0  result_accuracy=accuracy
1.10  sine_v2                      1  1  0  result_accuracy=accuracy
1.10  sqrt_v2                      1  1  0  result_accuracy=accuracy
1.10  tan_v2                       1  1  0  result_accuracy=accuracy
1.10  tanh_v2                      1  1  0  result_accuracy=accuracy
1.12  recv_v2                      1  0+ 0  source_target_pairs=empty
1.12  send_v2                      1+ 1  0  source_target_pairs=empty
1.14  composite_v2                 0+ 0+ 0+
1.15  async_done_v1                1  1  0
1.15  async_start_v1               0+ 1  1
1.18  custom_call_v2               0+ 0+ 0  result_tilings=[]
1.19  collective_reduce_v1         0+ 0+ 1  replica_groups channel_id=0
        use_global_device_ids:unit=false has_dynamic_root:unit=false
1.20  collective_broadcast_v2      0+ 0+ 0  has_dynamic_root:unit=false
1.23  exp2_v1                      1  1  0  result_accuracy=accuracy
1.23  log2_v1                      1  1  0  result_accuracy=accuracy
1.24  fma_v1                       3  1  0
1.26  dot_general_v3               2+ 1  0  block_scaling_config:block_scaling_config=none
        sparsity_config:sparsity_config=none
"""

# Versions that changed no op's form, but let it do more: the rule in `relaxations.py`, and its ops.
_RELAXATIONS = """
0.17  widening       all_reduce reduce reduce_scatter reduce_window scatter select_and_scatter
1.3   typed_ffi      custom_call
1.17  futures        custom_call
1.21  fp8_algorithm  dot_general
"""

_TYPES = """
0.9   bool_v1 i4_v1 i8_v1 i16_v1 i32_v1 i64_v1 ui4_v1 ui8_v1 ui16_v1 ui32_v1 ui64_v1 index_v1
0.9   f8E4M3FN_v1 f8E5M2_v1 bf16_v1 f16_v1 f32_v1 f64_v1 complex_v1 quant_v1
0.9   tensor_v1 unranked_tensor_v1 tuple_v1 token_v1 func_v1 witness_v1
0.10  f8E4M3FNUZ_v1 f8E5M2FNUZ_v1
0.11  f8E4M3B11FNUZ_v1
0.18  quant_per_axis_v1
1.2   i2_v1 ui2_v1
1.6   none_v1 tf31_v1
1.7   f8E3M4_v1 f8E4M3_v1
1.8   f4E2M1FN_v1 f6E2M3FN_v1 f6E3M2FN_v1 f8E8M0FNU_v1
1.13  buffer_v1
1.15  future_v1
1.25  f8E5M3FNU_v1
"""

# Types that an older name came to hold, as today's text spells them.
_LATE_TYPES = """
1.27  complex<f16> complex<bf16>
"""

# After the name come the attribute's code in bytecode, and the code of the first value; the others
# count on from it.
_ENUMS = """
0.9  api_version_v1            5  0  API_VERSION_UNSPECIFIED API_VERSION_ORIGINAL
       API_VERSION_STATUS_RETURNING API_VERSION_STATUS_RETURNING_UNIFIED API_VERSION_TYPED_FFI
0.9  comparison_direction_v1   3  0  EQ NE GE GT LE LT
0.9  comparison_type_v1        4  0  NOTYPE FLOAT TOTALORDER SIGNED UNSIGNED
0.9  fft_type_v1               7  0  FFT IFFT RFFT IRFFT
0.9  precision_v1             11  0  DEFAULT HIGH HIGHEST
0.9  rng_algorithm_v1         12  0  DEFAULT THREE_FRY PHILOX
0.9  rng_distribution_v1      13  1  UNIFORM NORMAL
0.9  transpose_v1             16  0  TRANSPOSE_INVALID NO_TRANSPOSE TRANSPOSE ADJOINT
1.9  result_accuracy_mode_v1  19  0  DEFAULT HIGHEST TOLERANCE
"""

# After the name comes the attribute's code in bytecode. An `int` or `ints` field is a plain number
# or tuple. Any other is an attribute: an `f64`, a `string`, a `tensor`, an `array`, a `symbol` (a
# string, or the thing itself), the enum or struct named, or an array of `[those]`. With `?` it may
# be None.
_STRUCTS = """
0.9   output_operand_alias_v1     10  output_tuple_indices:ints operand_index:int
        operand_tuple_indices:ints
1.9   result_accuracy_v1          20  atol:f64 rtol:f64 ulps:int mode:result_accuracy_mode_v1
1.16  sub_axis_info_v1            21  pre_size:int size:int
1.16  axis_ref_v1                 22  name:string sub_axis_info:sub_axis_info_v1?
1.16  mesh_axis_v1                24  name:string size:int
1.16  mesh_v1                     25  axes:[mesh_axis_v1] device_ids:tensor?
1.16  replica_group_mesh_axes_v1  23  mesh:symbol axes:array
"""

# Structs that have no versioned attribute, and are held as dictionaries. A field is an `int`, an
# array of `ints`, or the dictionary named. With `?` it may be left out.
_DICTIONARIES = """
1.26  tensor_block_scaling_config  scale_idx:int zero_idx:int? strides:ints? steps:ints?
        block_sizes:ints?
1.26  block_scaling_config  lhs:tensor_block_scaling_config? rhs:tensor_block_scaling_config?
1.26  tensor_sparsity_config  num_non_zero:int block_size:int dimension:int stride:int idx:int
1.26  sparsity_config  lhs:tensor_sparsity_config? rhs:tensor_sparsity_config?
"""


class Attribute(NamedTuple):
    kind: str
    default: str
    """It is empty where the attribute has none."""
    since: Version


class OpVersion(NamedTuple):
    name: str
    """An example is `vhlo.gather_v2`."""
    op: str
    """Today's name, such as `stablehlo.gather`."""
    since: Version
    until: Version | None
    """The first version that has the op's next form instead."""
    operands: range
    results: range
    regions: range
    attributes: dict[str, Attribute]


class Enum(NamedTuple):
    since: Version
    codes: dict[str, int]
    code: int


class Struct(NamedTuple):
    since: Version
    fields: dict[str, str]
    code: int


class Dictionary(NamedTuple):
    since: Version
    fields: dict[str, str]


def _rows(table: str) -> list[tuple[Version, list[str]]]:
    lines = map(str.split, table.replace("\n ", " ").strip().splitlines())
    return [(Version(*map(int, version.split("."))), words) for version, *words in lines]


def _fields(words: list[str]) -> dict[str, str]:
    return dict(word.partition(":")[::2] for word in words)


def _counts(word: str) -> range:
    least = int(word.rstrip("+"))
    return range(least, 1 << 32 if word.endswith("+") else least + 1)


def unversioned(name: str) -> str:
    """Give today's name for a versioned op, enum or struct."""
    stem = name.removeprefix("vhlo.").rpartition("_v")[0]
    return f"func.{stem}" if stem in ("func", "call") else f"stablehlo.{stem}"


def _lineages() -> dict[str, list[OpVersion]]:
    lineages: dict[str, list[OpVersion]] = {}
    for since, (name, operands, results, regions, *changes) in _rows(_OPS):
        op = unversioned(name)
        attributes = {}
        if lineage := lineages.setdefault(op, []):
            lineage[-1] = lineage[-1]._replace(until=since)
            attributes = dict(lineage[-1].attributes)
        for change in changes:
            spelled, _, default = change.partition("=")
            attribute, _, kind = spelled.partition(":")
            if attribute.startswith("-"):
                del attributes[attribute[1:]]
            else:
                attributes[attribute] = Attribute(kind, default, since)
        counts = _counts(operands), _counts(results), _counts(regions)
        lineage.append(OpVersion(f"vhlo.{name}", op, since, None, *counts, attributes))
    return lineages


LINEAGES = _lineages()
"""Each op's versions, oldest first, by today's name."""
OPS = {version.name: version for lineage in LINEAGES.values() for version in lineage}
RELAXATIONS = {
    rule: (since, tuple(f"stablehlo.{op}" for op in ops))
    for since, (rule, *ops) in _rows(_RELAXATIONS)
}
TYPES = {f"vhlo.{name}": since for since, names in _rows(_TYPES) for name in names}
LATE_TYPES = {name: since for since, names in _rows(_LATE_TYPES) for name in names}
ENUMS = {
    f"vhlo.{name}": Enum(since, dict(zip(values, count(int(first)))), int(code))
    for since, (name, code, first, *values) in _rows(_ENUMS)
}
STRUCTS = {
    f"vhlo.{name}": Struct(since, _fields(fields), int(code))
    for since, (name, code, *fields) in _rows(_STRUCTS)
}
DICTIONARIES = {
    name: Dictionary(since, _fields(fields)) for since, (name, *fields) in _rows(_DICTIONARIES)
}

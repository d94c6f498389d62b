"""Ops in which a group of processes takes part."""

from portable.opset.declaration import declare

_CHANNEL = "channel_handle:#channel_handle?"
_GROUPS = f"replica_groups:dense_i64|#replica_group_mesh_axes {_CHANNEL}"
_GLOBAL_GROUPS = f"{_GROUPS} use_global_device_ids:unit"

ALL_GATHER = declare(
    "all_gather",
    "operands*",
    "results*",
    f"all_gather_dim:i64>=0 {_GLOBAL_GROUPS}",
    traits="effects",
)
ALL_REDUCE = declare(
    "all_reduce", "operands*", "results*", _GLOBAL_GROUPS, regions="computation", traits="effects"
)
ALL_TO_ALL = declare(
    "all_to_all",
    "operands*",
    "results*",
    f"split_dimension:i64>=0 concat_dimension:i64>=0 split_count:i64>0 {_GROUPS}",
    traits="effects",
)
REDUCE_SCATTER = declare(
    "reduce_scatter",
    "operand",
    "result",
    f"scatter_dimension:i64>=0 {_GLOBAL_GROUPS}",
    regions="computation",
    traits="effects",
)
COLLECTIVE_BROADCAST = declare(
    "collective_broadcast",
    "operands*",
    "results*",
    f"{_GROUPS} has_dynamic_root:unit",
    traits="effects",
)
COLLECTIVE_REDUCE = declare(
    "collective_reduce",
    "operands*",
    "results*",
    f"{_GLOBAL_GROUPS} has_dynamic_root:unit",
    regions="computation",
    traits="effects",
)
COLLECTIVE_PERMUTE = declare(
    "collective_permute",
    "operand",
    "result",
    f"source_target_pairs:dense_i64 {_CHANNEL}",
    traits="effects",
)
CROSS_REPLICA_SUM = declare(
    "cross-replica-sum",
    "operand",
    "result",
    "replica_groups:dense_i64",
    traits="effects deprecated",
)
REPLICA_ID = declare("replica_id", "", "result:ui32", syntax="{} : results")
PARTITION_ID = declare("partition_id", "", "result:ui32", syntax="{} : results")

"""What a JAX writes into its exports that we would not understand."""

from portable.models import dtypes
from portable.models.jax_export.file import SCHEMA

# Our name for each of JAX's tables that has another.
_TABLES = {
    "PyTreeDef": "Tree",
    "AbstractValue": "Aval",
    "AbstractDevice": "Device",
    "AbstractMesh": "Mesh",
    "PartitionSpecOneAxis": "Axes",
    "PartitionSpec": "Spec",
    "DisabledSafetyCheck": "Check",
}
# How many codes of each of JAX's enums `exported.fbs` describes.
_CODES = {
    "PyTreeDefKind": 6,
    "AbstractValueKind": 2,
    "DType": len(dtypes.BY_JAX),
    "MemorySpace": 4,
    "AxisType": 4,
    "ShardingKind": 3,
    "DisabledSafetyCheckKind": 3,
}


def lacking(facts):
    for table, fields in facts["tables"].items():
        known = SCHEMA.kinds.get(_TABLES.get(table, table), {})
        for field in fields[len(known) :]:
            yield f"the field {table}.{field} of a jax.export file"
    for enum, codes in facts["enums"].items():
        for name, code in codes.items():
            if code >= _CODES.get(enum, 0):
                yield f"the value {enum}.{name} of a jax.export file"

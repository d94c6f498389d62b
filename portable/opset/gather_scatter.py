"""Reading and writing slices at computed indices."""

from portable.opset.declaration import declare

GATHER = declare(
    "gather",
    "operand start_indices:int",
    "result",
    "dimension_numbers:#gather slice_sizes:ints indices_are_sorted:bool=false",
)
DYNAMIC_GATHER = declare(
    "dynamic_gather",
    "operand start_indices:int slice_sizes:int",
    "result",
    "dimension_numbers:#gather indices_are_sorted:bool=false",
)
SCATTER = declare(
    "scatter",
    "inputs* scatter_indices:bool+int+index updates*",
    "results*",
    "scatter_dimension_numbers:#scatter indices_are_sorted:bool=false unique_indices:bool=false",
    regions="update_computation",
)
TORCH_INDEX_SELECT = declare(
    "torch_index_select", "operand index", "result", "dim:i64 batch_dims:i64", traits="deprecated"
)

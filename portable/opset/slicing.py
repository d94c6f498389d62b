"""Reading and writing a box within a tensor."""

from portable.opset.declaration import declare

SLICE = declare(
    "slice",
    "operand",
    "result",
    "start_indices:ints limit_indices:ints strides:ints",
    syntax="%operand <slice_ranges> {} : function",
)
DYNAMIC_SLICE = declare(
    "dynamic_slice",
    "operand start_indices:int*",
    "result",
    "slice_sizes:ints",
    syntax="%*, sizes = $slice_sizes {} : function",
)
DYNAMIC_UPDATE_SLICE = declare(
    "dynamic_update_slice", "operand update start_indices:int*", "result", syntax="%* {} : function"
)
REAL_DYNAMIC_SLICE = declare(
    "real_dynamic_slice",
    "operand start_indices:int+index limit_indices:int+index strides:int+index",
    "result",
    syntax="%* {} : function",
)

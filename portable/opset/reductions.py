"""Ops that apply a scalar computation along dimensions or over windows."""

from portable.opset.declaration import declare

REDUCE = declare(
    "reduce",
    "inputs* init_values*",
    "results*",
    "dimensions:ints",
    regions="body",
    syntax="<reduce>",
)
REDUCE_WINDOW = declare(
    "reduce_window",
    "inputs* init_values*",
    "results*",
    "window_dimensions:ints window_strides:ints? base_dilations:ints? window_dilations:ints? padding:dense_i64?",
    regions="body",
)
SELECT_AND_SCATTER = declare(
    "select_and_scatter",
    "operand source init_value",
    "result",
    "window_dimensions:ints? window_strides:ints? padding:dense_i64?",
    regions="select scatter",
)
SORT = declare(
    "sort", "inputs*", "results*", "dimension:i64=-1 is_stable:bool=false", regions="comparator"
)
MAP = declare(
    "map", "inputs*", "result", "dimensions:ints", regions="computation", traits="deprecated"
)

"""Ops whose shapes are operands."""

from portable.opset.declaration import declare

DYNAMIC_IOTA = declare(
    "dynamic_iota",
    "output_shape:int+index",
    "result",
    "iota_dimension:i64>=0",
    syntax="%*, dim = $iota_dimension {} : function",
)
DYNAMIC_BROADCAST_IN_DIM = declare(
    "dynamic_broadcast_in_dim",
    "operand:tensor+axis output_dimensions:int+index",
    "result:tensor+axis",
    "broadcast_dimensions:ints known_expanding_dimensions:ints? known_nonexpanding_dimensions:ints?",
    syntax="%*, dims = $broadcast_dimensions {} : function",
)
DYNAMIC_RESHAPE = declare(
    "dynamic_reshape",
    "operand:tensor+axis output_shape:int+index",
    "result:tensor+axis",
    syntax="%* {} : function",
)
DYNAMIC_PAD = declare(
    "dynamic_pad",
    "operand padding_value edge_padding_low:int+index edge_padding_high:int+index interior_padding:int+index",
    "result",
    syntax="%* {} : function",
)
GET_DIMENSION_SIZE = declare(
    "get_dimension_size",
    "operand:tensor+axis",
    "result:i32",
    "dimension:i64>=0",
    syntax="%*, dim = $dimension {} : function",
)
SET_DIMENSION_SIZE = declare(
    "set_dimension_size",
    "operand size:i32",
    "result",
    "dimension:i64>=0",
    syntax="%*, dim = $dimension {} : function",
)

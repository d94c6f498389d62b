"""Ops that make tensors or move their elements, with static shapes."""

from portable.opset.declaration import declare

CONSTANT = declare("constant", "", "output:tensor+axis", "value:dense", syntax="<constant>")
IOTA = declare(
    "iota",
    "",
    "output:int+float+complex+quantized",
    "iota_dimension:i64>=0",
    syntax="dim = $iota_dimension {} : results",
)
BROADCAST = declare(
    "broadcast",
    "operand",
    "result:tensor+axis",
    "broadcast_sizes:ints",
    syntax="%*, sizes = $broadcast_sizes {} : function",
    traits="deprecated",
)
BROADCAST_IN_DIM = declare(
    "broadcast_in_dim",
    "operand:tensor+axis",
    "result:tensor+axis",
    "broadcast_dimensions:ints",
    syntax="%*, dims = $broadcast_dimensions {} : function",
)
RESHAPE = declare("reshape", "operand:tensor+axis", "result:tensor+axis", syntax="%* {} : function")
TRANSPOSE = declare(
    "transpose",
    "operand:tensor+axis",
    "result:tensor+axis",
    "permutation:ints",
    syntax="%*, dims = $permutation {} : function",
)
REVERSE = declare(
    "reverse", "operand", "result", "dimensions:ints", syntax="%*, dims = $dimensions {} : same"
)
CONCATENATE = declare(
    "concatenate",
    "inputs*",
    "result",
    "dimension:i64>=0",
    syntax="%*, dim = $dimension {} : function",
)
PAD = declare(
    "pad",
    "operand padding_value",
    "result",
    "edge_padding_low:ints edge_padding_high:ints interior_padding:ints",
    syntax="%*, low = $edge_padding_low, high = $edge_padding_high, interior = $interior_padding {} : function",
)

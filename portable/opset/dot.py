"""Matrix products."""

from portable.opset.declaration import declare

DOT_GENERAL = declare(
    "dot_general",
    "lhs rhs:tensor+axis",
    "result:tensor+axis",
    "dot_dimension_numbers:#dot precision_config:[#precision]? algorithm:#dot_algorithm?",
    syntax="%*, <dot_dimensions>[, precision = $precision_config]?[, algorithm = $algorithm]? {} : function",
)
DOT = declare(
    "dot",
    "lhs rhs:tensor+axis",
    "result:tensor+axis",
    "precision_config:[#precision]?",
    syntax="%*[, precision = $precision_config]? {} : function",
    traits="deprecated",
)
EINSUM = declare(
    "einsum",
    "lhs rhs",
    "result",
    "einsum_config:string",
    syntax="%*, config = $einsum_config {} : function",
    traits="deprecated",
)
UNARY_EINSUM = declare(
    "unary_einsum",
    "operand",
    "result",
    "einsum_config:string",
    syntax="%*, config = $einsum_config {} : function",
    traits="deprecated",
)

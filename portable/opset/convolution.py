"""Convolutions."""

from portable.opset.declaration import declare

_ATTRIBUTES = (
    "window_strides:ints? lhs_dilation:ints? rhs_dilation:ints? window_reversal:bools? "
    "dimension_numbers:#conv feature_group_count:i64>0 batch_group_count:i64>0 "
    "precision_config:[#precision]?"
)
CONVOLUTION = declare(
    "convolution",
    "lhs rhs:tensor+axis",
    "result:tensor+axis",
    f"{_ATTRIBUTES} padding:dense_i64?",
    syntax="(%*) dim_numbers = <conv_dimensions>, window = <window> {} : function",
)
DYNAMIC_CONV = declare("dynamic_conv", "lhs rhs padding:int", "result", _ATTRIBUTES)

"""Modules and functions, from MLIR's `builtin` and `func` dialects."""

from portable.opset.declaration import declare

MODULE = declare(
    "builtin.module",
    "",
    "",
    "sym_name:string? sym_visibility:string?",
    regions="body",
    syntax="<module>",
    traits="isolated",
)
UNREALIZED_CONVERSION_CAST = declare(
    "builtin.unrealized_conversion_cast", "inputs:any*", "outputs:any*", syntax="<cast>"
)
FUNC = declare(
    "func.func",
    "",
    "",
    "sym_name:string function_type:type sym_visibility:string? arg_attrs:[dict]? res_attrs:[dict]? no_inline:unit",
    regions="body",
    syntax="<function>",
    traits="isolated",
)
CALL = declare(
    "func.call",
    "operands:any*",
    "results:any*",
    "callee:symbol arg_attrs:[dict]? res_attrs:[dict]? no_inline:unit",
    syntax="$callee(%*) {} : function",
)
RETURN = declare("func.return", "operands:any*", syntax="{} %* : operands", traits="terminator")

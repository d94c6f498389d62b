"""Ops whose meaning is given elsewhere: by a runtime, or by a function."""

from portable.opset.declaration import declare

CUSTOM_CALL = declare(
    "custom_call",
    "inputs:any*",
    "results:any*",
    "call_target_name:string has_side_effect:bool=false backend_config:string|dict? "
    "api_version:i32=1 called_computations:[symbol]=[] operand_layouts:[layout]? "
    "result_layouts:[layout]? output_operand_aliases:[#output_operand_alias]=[] "
    "result_tilings:[[layout]]?",
    syntax="<call_target>(%*) {} : function",
)
COMPOSITE = declare(
    "composite",
    "inputs:tensor+axis+token+tuple*",
    "results:tensor+axis+token+tuple*",
    "name:string composite_attributes:dict={} decomposition:symbol version:i32=0",
    regions="composite_regions*",
    syntax="$name %* <composite_regions> {} : function",
)

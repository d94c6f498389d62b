"""Branches, loops and tuples."""

from portable.opset.declaration import declare

IF = declare("if", "pred:bool", "results:tensor+axis+token*", regions="true_branch false_branch")
CASE = declare("case", "index:i32", "results:tensor+axis+token*", regions="branches*")
WHILE = declare(
    "while",
    "operand:tensor+axis+token+buffer*",
    "results:tensor+axis+token+buffer*",
    regions="cond body",
    syntax="<while>",
)
RETURN = declare(
    "return", "results:tensor+axis+token+buffer*", syntax="%* {} : operands", traits="terminator"
)
OPTIMIZATION_BARRIER = declare(
    "optimization_barrier", "operand:tensor+token*", "result:tensor+token*", syntax="<barrier>"
)
TUPLE = declare(
    "tuple", "val:tensor+axis+token+tuple+buffer*", "result:tuple", syntax="%* {} : tuple"
)
GET_TUPLE_ELEMENT = declare(
    "get_tuple_element",
    "operand:tuple",
    "result:tensor+axis+token+tuple+buffer",
    "index:i32>=0",
    syntax="%operand<tuple_index> {} : function",
)

"""Tokens, transfers and asynchronous ops."""

from portable.opset.declaration import declare

CREATE_TOKEN = declare(
    "create_token", "", "output:token", syntax="{} : results", traits="deprecated"
)
AFTER_ALL = declare("after_all", "inputs:token*", "result:token", syntax="%* {} : same")
INFEED = declare(
    "infeed",
    "token:token",
    "results:tensor+axis+token*",
    'infeed_config:string="" layout:array?',
    traits="effects",
)
OUTFEED = declare(
    "outfeed",
    "inputs:tensor+axis* token:token",
    "result:token",
    'outfeed_config:string=""',
    traits="effects",
)
SEND = declare(
    "send",
    "inputs:tensor+axis* token:token",
    "result:token",
    "channel_handle:#channel_handle is_host_transfer:bool=false source_target_pairs:dense_i64?",
    traits="effects",
)
RECV = declare(
    "recv",
    "token:token",
    "results:tensor+axis+token*",
    "channel_handle:#channel_handle is_host_transfer:bool=false source_target_pairs:dense_i64?",
    traits="effects",
)
ASYNC_START = declare(
    "async_start", "operands*", "result:future", regions="body", traits="effects isolated"
)
ASYNC_DONE = declare("async_done", "operand:future", "result", traits="effects")

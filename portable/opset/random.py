"""Random numbers."""

from portable.opset.declaration import declare

RNG = declare(
    "rng",
    "a:bool+int+float b:bool+int+float shape:int+index",
    "result:bool+int+float",
    "rng_distribution:#rng_distribution",
    syntax="%*, distribution = $rng_distribution {} : function",
    traits="effects",
)
RNG_BIT_GENERATOR = declare(
    "rng_bit_generator",
    "initial_state:int+float",
    "output_state:int+float output:int+float",
    "rng_algorithm:#rng_algorithm",
    syntax="%*, algorithm = $rng_algorithm {} : function",
)

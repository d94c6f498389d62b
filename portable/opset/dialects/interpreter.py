"""Ops that only an interpreter runs: process grids, printing and probes."""

from portable.opset.declaration import declare

RUN_PARALLEL = declare(
    "interpreter.run_parallel",
    "inputs:tensor+token*",
    "results:tensor+token*",
    "infeed:[symbol]? programs:[[symbol]]",
    traits="effects",
)
PRINT = declare("interpreter.print", "operand", syntax="%* {} : uniform", traits="effects")
PROBE = declare(
    "interpreter.probe",
    "operand",
    "result",
    "probe_id:string",
    syntax="%*, probe_id = $probe_id {} : uniform",
    traits="effects",
)
PROBE.infers(lambda form: form.operand_types)

"""Reductions whose body has a wider element type than their inputs."""

from portable.passes import widening
from portable.passes.expansion.step import Steps

steps = Steps()
steps(widening.NAMES, "0.17", "the same op on converted inputs")(widening.widen_inputs)

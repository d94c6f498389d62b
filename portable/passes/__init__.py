"""Rewrites of a module. No pass changes its input."""

from portable.passes import optimization  # noqa: F401 - importing a family registers its passes
from portable.passes import chlo, legalize, quantization  # noqa: F401 - importing registers
from portable.passes.expansion import Rewrite, expand
from portable.passes.pipeline import run
from portable.passes.refinement import refine
from portable.passes.registry import PASSES

__all__ = ["PASSES", "Rewrite", "expand", "refine", "run"]

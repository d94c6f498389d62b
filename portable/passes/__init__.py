"""Rewrites of a module. No pass changes its input."""

from portable.passes.pipeline import run
from portable.passes.registry import PASSES

__all__ = ["PASSES", "run"]

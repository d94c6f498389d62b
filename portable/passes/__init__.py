"""Rewrites of a module. No pass changes its input, and none is imported until it is used."""

from typing import TYPE_CHECKING

from portable import lazy
from portable.passes.pipeline import run
from portable.passes.registry import PASSES

if TYPE_CHECKING:
    from portable.passes.expansion import Rewrite, expand
    from portable.passes.legalize.producers import for_running
    from portable.passes.partitioning import strip_shardings
    from portable.passes.refinement.static import refine
else:
    __getattr__ = lazy.exports(
        __name__,
        {
            "expansion": "Rewrite expand",
            "legalize.producers": "for_running",
            "partitioning": "strip_shardings",
            "refinement.static": "refine",
        },
    )

__all__ = ["PASSES", "Rewrite", "expand", "for_running", "refine", "run", "strip_shardings"]

"""Passes that replace ops and types with plainer StableHLO. Importing one registers it."""

from portable.passes.legalize import composites, deprecated, shape_dialect, signless  # noqa: F401

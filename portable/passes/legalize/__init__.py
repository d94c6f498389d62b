"""Passes that replace ops and types with plainer StableHLO."""

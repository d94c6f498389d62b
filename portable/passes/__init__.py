"""Rewrites of a module. No pass changes its input."""

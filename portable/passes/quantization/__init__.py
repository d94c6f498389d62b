"""Passes on quantized types."""

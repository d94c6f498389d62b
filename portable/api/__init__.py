"""Format detection, and the pipelines behind the public functions."""

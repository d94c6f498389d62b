"""Ops said with plainer ones, for a compiler that has only the common cases of each."""

"""Dialects that travel with StableHLO. Each is imported when a program first uses it."""

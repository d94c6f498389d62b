"""Write StableHLO programs to versioned portable artifacts, and read them back."""

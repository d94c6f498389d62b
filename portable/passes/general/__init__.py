"""The general passes of MLIR."""

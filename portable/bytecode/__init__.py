"""VHLO in MLIR bytecode: the artifacts that libStablehlo and XLA read and write."""

from portable.bytecode.container import read_header
from portable.bytecode.reader import Stored, read
from portable.bytecode.writer import write

__all__ = ["Stored", "read", "read_header", "write"]

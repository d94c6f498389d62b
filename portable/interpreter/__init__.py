"""Runs programs on NumPy, as the specification defines them."""

from portable.interpreter import kernels  # noqa: F401 - importing a family registers its kernels
from portable.interpreter.entry import can_evaluate, evaluate, run
from portable.interpreter.registry import CUSTOM_CALLS, KERNELS, NO_KERNEL
from portable.ir.entry import entry_function

__all__ = [
    "CUSTOM_CALLS",
    "KERNELS",
    "NO_KERNEL",
    "can_evaluate",
    "entry_function",
    "evaluate",
    "run",
]

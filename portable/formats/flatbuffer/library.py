"""The flatbuffers library, imported when something is first written.

It imports NumPy if that is installed, for methods that we never call. That takes longer than a
small conversion does.
"""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_keeps_numpy_out = False


def keep_numpy_out() -> None:
    """Only a command may ask for this, since other users of the library may need its NumPy."""
    global _keeps_numpy_out
    _keeps_numpy_out = True


def load() -> Any:
    if _keeps_numpy_out and not sys.modules.keys() & {"flatbuffers", "numpy"}:
        stand_in = sys.modules["numpy"] = ModuleType("numpy")
        stand_in.__spec__ = ModuleSpec("numpy", None)
        try:
            import flatbuffers
        finally:
            del sys.modules["numpy"]
    import flatbuffers

    return flatbuffers

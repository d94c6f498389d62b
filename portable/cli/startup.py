"""Imports the readers and writers quickly, since a small job is mostly start-up.

For the same reason, their modules that define a NamedTuple do without postponed annotations, which
`typing` would compile one by one.
"""

from __future__ import annotations

import gc
import importlib
import sys
from types import ModuleType
from typing import Any


def import_pipelines(own_process: bool) -> None:
    if own_process:
        gc.disable()
    if "numpy" not in sys.modules:
        _import_flatbuffers_without_numpy()
    importlib.import_module("portable.api.writing")
    if own_process:  # What was imported lives until exit, so the collector need never scan it.
        gc.freeze()
        gc.enable()


def _import_flatbuffers_without_numpy() -> None:
    """flatbuffers imports NumPy for calls that we don't make, which doubles a small job's time.

    It gets a stand-in that imports the real one on first use.
    """
    stand_in = ModuleType("numpy")

    def withdraw() -> None:
        if sys.modules.get("numpy") is stand_in:
            del sys.modules["numpy"]

    def forward(name: str) -> Any:
        withdraw()
        return getattr(importlib.import_module("numpy"), name)

    vars(stand_in)["__getattr__"] = forward
    sys.modules["numpy"] = stand_in
    try:
        importlib.import_module("flatbuffers")
    finally:
        withdraw()

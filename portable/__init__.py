"""Write StableHLO programs to versioned portable artifacts, and read them back.

The names below and `portable.stablehlo` are the public API. Every other module is internal.
"""

from typing import TYPE_CHECKING

from portable import lazy
from portable.errors import PortableError, PortableWarning
from portable.versions import RELEASE as __version__

if TYPE_CHECKING:
    from portable.api.extracting import extract
    from portable.api.module import Module
    from portable.api.passing import run_passes
    from portable.api.reading import (
        deserialize_portable_artifact,
        get_current_version,
        get_minimum_version,
        load,
        parse_module,
        required_version,
    )
    from portable.api.refining import refine
    from portable.api.rewriting import rewrite
    from portable.api.running import interpret
    from portable.api.surveying import survey
    from portable.api.views import Function, Op, Value
    from portable.api.weights import bind
    from portable.api.writing import convert, save, serialize_portable_artifact
    from portable.reports.check.checking import check
    from portable.reports.check.report import CheckReport
    from portable.reports.convert_all import ConvertReport, convert_all
    from portable.reports.diff.comparison import Difference, diff
    from portable.reports.inspect import Inspection, inspect
    from portable.reports.verify import VerifyReport, verify

__all__ = [
    "CheckReport",
    "ConvertReport",
    "Difference",
    "Function",
    "Inspection",
    "Module",
    "Op",
    "PortableError",
    "PortableWarning",
    "Value",
    "VerifyReport",
    "__version__",
    "bind",
    "check",
    "convert",
    "convert_all",
    "deserialize_portable_artifact",
    "diff",
    "extract",
    "get_current_version",
    "get_minimum_version",
    "inspect",
    "interpret",
    "load",
    "parse_module",
    "refine",
    "required_version",
    "rewrite",
    "run_passes",
    "save",
    "serialize_portable_artifact",
    "survey",
    "verify",
]


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:
    __getattr__ = lazy.exports(
        __name__,
        {
            "api.extracting": "extract",
            "api.module": "Module",
            "api.passing": "run_passes",
            "api.reading": "deserialize_portable_artifact get_current_version get_minimum_version "
            "load parse_module required_version",
            "api.refining": "refine",
            "api.rewriting": "rewrite",
            "api.running": "interpret",
            "api.surveying": "survey",
            "api.views": "Function Op Value",
            "api.weights": "bind",
            "api.writing": "convert save serialize_portable_artifact",
            "reports.check.checking": "check",
            "reports.check.report": "CheckReport",
            "reports.diff.comparison": "Difference diff",
            "reports.inspect": "Inspection inspect",
            "reports.convert_all": "ConvertReport convert_all",
            "reports.verify": "VerifyReport verify",
        },
    )

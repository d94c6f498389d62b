"""VHLO as text, which only the versioning passes understand. Its types and attributes are opaque.

The function is declared because it alone has a pretty form.
"""

from __future__ import annotations

from portable.errors import PortableError
from portable.opset.declaration import declare

FUNC = declare(
    "vhlo.func_v1",
    "",
    "",
    "sym_name:any function_type:any sym_visibility:any arg_attrs:any res_attrs:any",
    regions="body",
    syntax="<vhlo_function> {}",
    traits="isolated optional_body effects",
)


def refusal() -> PortableError:
    """For whatever needs today's ops."""
    hint = "Run the pass vhlo-legalize-to-stablehlo on it first."
    return PortableError("wrong-format", "this program is VHLO text, not StableHLO", hint=hint)

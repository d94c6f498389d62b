"""As much of the two sharding notations as it takes to follow a result from op to op."""

from __future__ import annotations

import re
from collections.abc import Sequence

from portable import ir

HLO, SDY = "mhlo.sharding", "sdy.sharding"

_HLO_PART = re.compile(r"\{(?:[^{}]|\{[^{}]*\})*\}")
_HLO_TILES = re.compile(r"\{devices=\[([\d, ]*)\]")
_HLO_SUBGROUPS = re.compile(r"last_tile_dims=\{([^{}]*)\}")
_SDY_LIST = re.compile(r"#sdy\.sharding_per_value<\[(.*)\]>", re.DOTALL)
_SDY_PART = re.compile(r'<(?:[^<>"]|"[^"]*"|<[^<>]*>)*>')
_SDY_DIMENSIONS = re.compile(r", \[(\{[^\]]*)\]")


def split(attribute: ir.Attribute, count: int) -> list[str] | None:
    """The sharding of each of an op's `count` results, or None if it cannot be told."""
    if isinstance(attribute, ir.StringAttr):
        if count == 1 or not attribute.value.startswith("{{"):
            return [attribute.value] * count
        parts = _HLO_PART.findall(attribute.value[1:-1])
    elif isinstance(attribute, ir.OpaqueAttr) and (listed := _SDY_LIST.fullmatch(attribute.text)):
        parts = _SDY_PART.findall(listed[1])
    else:
        return None
    return parts if len(parts) == count else None


def join(name: str, parts: Sequence[str]) -> ir.Attribute:
    if name == SDY:
        return ir.OpaqueAttr(f"#sdy.sharding_per_value<[{', '.join(parts)}]>")
    return ir.StringAttr(parts[0] if len(parts) == 1 else f"{{{', '.join(parts)}}}")


def fits(sharding: str, type: ir.Type) -> bool:
    """Whether one value's sharding has the rank of its type. Some, like `{manual}`, fit any."""
    if not isinstance(type, ir.TensorType):
        return True
    if tiles := _HLO_TILES.match(sharding):
        extra = "last_tile_dim_replicate" in sharding
        subgroups = _HLO_SUBGROUPS.search(sharding)
        return tiles[1].count(",") + 1 == type.rank + extra + (
            subgroups[1].count(",") + 1 if subgroups else 0
        )
    dimensions = _SDY_DIMENSIONS.search(sharding)
    return dimensions is None or dimensions[1].count("{") == type.rank

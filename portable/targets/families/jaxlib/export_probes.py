"""Small `jax.export` files, each of which relies on one part of the wrapper.

They are built here, slot by slot, so that the table does not rest on the writer that it guides.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import flatbuffers

from portable.models import dtypes
from portable.targets.families.jaxlib import exports
from portable.targets.release import Verdict
from portable.targets.survey.session import Files, Job, Session

_VERSIONS = range(1, 20)
_HALVED = bytes([8, 3, 26, 1, 2, 34, 2, 0, 1])  # This is the OpSharding {devices=[2]0,1}.
_HOST_MEMORY = 2


class _Number(NamedTuple):
    type: str
    value: int


class _Export(NamedTuple):
    version: int
    has_short_count: bool = True
    has_long_count: bool = True
    sharding: str = ""
    has_custom_node: bool = False
    memory_space: int = 0
    dtype: int = 10

    @property
    def devices(self) -> int:
        return 2 if self.sharding else 1

    def is_read(self, session: Session) -> bool:
        """Whether the release loads it, and keeps all that is in it."""
        builder = flatbuffers.Builder()
        builder.Finish(_write(builder, self._root()))
        answer = session.ask(Job("keeps", {"path": Files(bytes(builder.Output()))}))
        whole = {
            "devices": self.devices,
            "is_sharded": bool(self.sharding),
            "is_on_host": self.memory_space == _HOST_MEMORY,
        }
        return bool(answer.value == whole)

    def _root(self) -> dict[int, Any]:
        """A table is a dictionary by the slots of exported.fbs."""
        aval = {1: ["4"], 2: _Number("Int8", self.dtype), 3: _Number("Int8", self.memory_space)}
        custom = {0: _Number("Int8", 5), 1: [{}], 3: "collections.OrderedDict", 4: b'["x"]'}
        mesh = {0: [_Number("Uint32", 2)], 1: ["x"], 2: [_Number("Int8", 1)]}
        named = {0: mesh, 1: {0: [{0: ["x"]}], 1: [], 2: []}}
        shardings = {"hlo": {0: _Number("Int8", 1), 1: _HALVED}, "named": {2: named}}
        root = {
            0: _Number("Uint16", self.version),
            1: "f",
            2: custom if self.has_custom_node else {},
            3: [aval],
            4: {},
            5: [aval],
            6: _Number("Int16", self.devices if self.has_short_count else 0),
            7: [shardings.get(self.sharding, {})],
            8: [{}],
            9: ["cpu"],
            13: b"ML\xefR",
            14: _Number("Uint16", 9),
            15: [_Number("Uint16", 0)],
            18: _Number("Uint32", self.devices if self.has_long_count else 0),
        }
        if self.sharding == "tables":
            root |= {19: [aval], 20: [mesh], 21: [named]}
            for slot, index in {22: 0, 23: 0, 24: 1, 25: 0}.items():
                root[slot] = [_Number("Uint32", index)]
        return root


def parts_read(session: Session) -> dict[str, Verdict]:
    """Return the parts of the wrapper that a release reads. One that it does not is left out."""
    versions = [number for number in _VERSIONS if _Export(number).is_read(session)]
    if not versions:
        return {}
    found = [exports.VERSION]
    if len(versions) < len(_VERSIONS):
        found = [exports.VERSION.having(str(number)) for number in versions]
    plain = _Export(versions[-1])
    trials = {
        exports.SHORT_COUNT: plain._replace(has_long_count=False),
        exports.LONG_COUNT: plain._replace(has_short_count=False),
        exports.HLO_SHARDINGS: plain._replace(sharding="hlo"),
        exports.NAMED_SHARDINGS: plain._replace(sharding="named"),
        exports.TABLES: plain._replace(sharding="tables"),
        exports.CUSTOM_NODES: plain._replace(has_custom_node=True),
        exports.MEMORY_SPACES: plain._replace(memory_space=_HOST_MEMORY),
    }
    for code, dtype in dtypes.BY_JAX.items():
        trials[exports.DTYPE.having(dtype.name)] = plain._replace(dtype=code)
    found += [feature for feature, export in trials.items() if export.is_read(session)]
    return dict.fromkeys(["wrapper:loader", *[feature.key for feature in found]], "runs")


def _write(builder: Any, value: Any) -> int:
    """Write a string, a table or a vector, and return its offset."""
    if isinstance(value, str | bytes):
        return int(builder.CreateString(value))
    items = value.values() if isinstance(value, Mapping) else value
    fields = [
        item if isinstance(item, _Number) else _Number("UOffsetTRelative", _write(builder, item))
        for item in items
    ]
    if isinstance(value, Mapping):
        builder.StartObject(max(value, default=-1) + 1)
        for slot, field in zip(value, fields):
            getattr(builder, f"Prepend{field.type}Slot")(slot, field.value, 0)
        return int(builder.EndObject())
    width = {"Int8": 1, "Uint16": 2}.get(fields[0].type, 4) if fields else 4
    builder.StartVector(width, len(fields), width)
    for field in reversed(fields):
        getattr(builder, f"Prepend{field.type}")(field.value)
    return int(builder.EndVector())

"""Small `jax.export` files, each of which relies on one part of the wrapper.

They are built here, slot by slot, so that the table does not rest on the writer that it guides.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import flatbuffers
import numpy as np

from portable import vhlo
from portable.formats import text
from portable.models import dtypes
from portable.targets.families.jaxlib import contents, layouts
from portable.targets.features import Feature
from portable.targets.release import Release, Verdict
from portable.targets.survey.probe import Probe, artifact
from portable.targets.survey.session import Files, Job, Session

_VERSIONS = range(1, 20)
_HALVED = bytes([8, 3, 26, 1, 2, 34, 2, 0, 1])  # This is the OpSharding {devices=[2]0,1}.
_HOST_MEMORY, _AUTO, _EXPLICIT = 2, 1, 2
_SIZES = {
    "non_negative": ["non_negative(b + -2)"],
    "max_and_min": ["max(0, b - 2)", "min(b, 4)"],
    "negation": ["- b + 8", "- floordiv(- b, 2)"],
}
_TAKES_KEYS = """func.func @main(%keys: tensor<4x2xui32>) -> tensor<4x2xui32> {
  return %keys : tensor<4x2xui32>
}"""
_PARTIAL_SUMS = {
    "without_axis": """sdy.mesh @mesh = <["x"=2]>
    func.func @main(%x: tensor<4xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x"}]>})
        -> (tensor<f32> {sdy.sharding = #sdy.sharding<@mesh, [], unreduced={"x"}>}) {
      %0 = stablehlo.dot_general %x, %x, contracting_dims = [0] x [0]
          : (tensor<4xf32>, tensor<4xf32>) -> tensor<f32>
      %1 = sdy.sharding_constraint %0 <@mesh, [], unreduced={"x"}> : tensor<f32>
      return %1 : tensor<f32>
    }""",
    "with_axis": """sdy.mesh @mesh = <["x"=2]>
    func.func @main(%x: tensor<4xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x"}]>})
        -> (tensor<2xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x"}]>}) {
      %0 = stablehlo.reshape %x : (tensor<4xf32>) -> tensor<2x2xf32>
      %1 = stablehlo.dot_general %0, %0, batching_dims = [0] x [0], contracting_dims = [1] x [1]
          : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2xf32>
      return %1 : tensor<2xf32>
    }""",
}


class _Number(NamedTuple):
    type: str
    value: int


_byte, _short, _word = (partial(_Number, type) for type in ("Int8", "Uint16", "Uint32"))


class _Export(NamedTuple):
    """It has one input, which two devices may share, and one output."""

    version: int = 0
    has_short_count: bool = True
    has_long_count: bool = True
    shardings: Sequence[str] = ()
    """The encodings of the input's sharding: hlo, named or tables."""
    is_unreduced: bool = False
    has_custom_node: bool = False
    memory_space: int = 0
    dtypes: Sequence[str] = ("float32", "float32")
    shapes: Sequence[Sequence[str]] = (["4"], ["4"])
    checks: Sequence[int] = ()
    effects: Sequence[str] = ()
    module: bytes = b"ML\xefR"
    convention: int = 9
    platform: str = "cpu"

    @property
    def devices(self) -> int:
        return 2 if self.shardings else 1

    def is_read(self, session: Session) -> bool:
        """Whether the release loads it, and keeps all that is in it."""
        answer = session.ask(Job("keeps", {"path": Files(self.written())}))
        whole = {
            "devices": self.devices,
            "is_sharded": bool(self.shardings),
            "is_on_host": self.memory_space == _HOST_MEMORY,
        }
        return bool(answer.value == whole)

    def written(self) -> bytes:
        builder = flatbuffers.Builder()
        builder.Finish(_write(builder, self._root()))
        return bytes(builder.Output())

    def _root(self) -> dict[int, Any]:
        """A table is a dictionary by the slots of exported.fbs."""
        avals = [
            {1: shape, 2: _byte(dtypes.BY_NAME[name].jax or 0), 3: _byte(self.memory_space)}
            for shape, name in zip(self.shapes, self.dtypes)
        ]
        leaf: dict[int, Any] = {}
        custom = {0: _byte(5), 1: [leaf], 3: "collections.OrderedDict", 4: b'["x"]'}
        arguments = {0: _byte(2), 1: [{0: _byte(2), 1: [{}]}, {0: _byte(4), 1: [], 2: []}]}
        return {
            0: _short(self.version),
            1: "f",
            2: custom if self.has_custom_node else arguments,
            3: avals[:1],
            4: {},
            5: avals[1:],
            6: _Number("Int16", self.devices if self.has_short_count else 0),
            9: [self.platform],
            11: [{0: f"<class '{name}'>"} for name in self.effects],
            12: [{0: _byte(kind), 1: "house"} for kind in self.checks],
            13: self.module,
            14: _short(self.convention),
            15: [_short(0)],
            18: _word(self.devices if self.has_long_count else 0),
            **self._shardings(avals),
        }

    def _shardings(self, avals: Sequence[Any]) -> dict[int, Any]:
        mesh = {0: [_word(2)], 1: ["x"], 2: [_byte(_EXPLICIT if self.is_unreduced else _AUTO)]}
        halved = {0: mesh, 1: {0: [{0: ["x"]}], 1: [], 2: []}}
        unreduced = {0: mesh, 1: {0: [], 1: [], 2: ["x"]}}
        of_input: dict[int, Any] = {0: _byte(1), 1: _HALVED} if "hlo" in self.shardings else {}
        if "named" in self.shardings:
            of_input[2] = halved
        slots: dict[int, Any] = {7: [of_input], 8: [{2: unreduced} if self.is_unreduced else {}]}
        if "tables" in self.shardings:
            slots |= {
                19: avals,
                20: [mesh],
                21: [halved, unreduced] if self.is_unreduced else [halved],
            }
            indices = {22: 0, 23: 1, 24: 1, 25: 2 if self.is_unreduced else 0}
            slots |= {slot: [_word(index)] for slot, index in indices.items()}
        return slots


_ENCODINGS = {
    "hlo": layouts.HLO_SHARDINGS,
    "named": layouts.NAMED_SHARDINGS,
    "tables": layouts.TABLES,
}


def parts_read(session: Session) -> dict[str, Verdict]:
    """Return the parts of the wrapper that a release reads. One that it does not is left out."""
    versions = [number for number in _VERSIONS if _Export(number).is_read(session)]
    if not versions:
        return {}
    found = [Feature("wrapper", "loader"), layouts.VERSION]
    if len(versions) < len(_VERSIONS):
        found[1:] = [layouts.VERSION.having(str(number)) for number in versions]
    failed = set()
    for feature, export in _variants(_Export(versions[-1]), session.need("effects")):
        found.append(feature)
        if not export.is_read(session):
            failed.add(feature)
    return {feature.key: "runs" for feature in found if feature not in failed}


def _variants(plain: _Export, effects: Sequence[str]) -> Iterator[tuple[Feature, _Export]]:
    yield layouts.SHORT_COUNT, plain._replace(has_long_count=False)
    yield layouts.LONG_COUNT, plain._replace(has_short_count=False)
    yield contents.CUSTOM_NODES, plain._replace(has_custom_node=True)
    yield contents.MEMORY_SPACES, plain._replace(memory_space=_HOST_MEMORY)
    for name, feature in _ENCODINGS.items():
        yield feature, plain._replace(shardings=[name])
    for dtype in dtypes.BY_JAX.values():
        yield contents.DTYPE.having(dtype.name), plain._replace(dtypes=[dtype.name] * 2)
    for trait, sizes in _SIZES.items():
        for size in sizes:
            yield contents.SIZES.having(trait), plain._replace(shapes=(["b"], [size]))
    for kind, name in enumerate(contents.CHECKS):
        yield contents.DISABLED_CHECK.having(name), plain._replace(checks=[kind])
    for name in effects:
        yield contents.EFFECT.having(name), plain._replace(effects=[name])


def probes() -> Iterator[Probe]:
    """Give those that have to be called, since they load everywhere."""
    keys = np.arange(8, dtype="u4").reshape(4, 2)
    export = _Export(dtypes=("key<fry>", "uint32"), shapes=(["4"], ["4", "2"]))
    yield _calling(contents.SHARDED_KEYS, export, _TAKES_KEYS, keys, keys)
    for trait, source in _PARTIAL_SUMS.items():
        export = _Export(is_unreduced=True, shapes=(["4"], []))
        x, squares = np.array([1, -2, 3, 4], "f4"), np.array(30, "f4")
        yield _calling(contents.UNREDUCED.having(trait), export, source, x, squares)


def _calling(about: Feature, export: _Export, source: str, given: Any, wanted: Any) -> Probe:
    def written(release: Release) -> bytes | None:
        program = text.parse(source, "probe").without_locations()
        if "conventions" not in release.facts or vhlo.required_version(program) > release.reads:
            return None
        return export._replace(
            version=release.facts["wrapper_version"],
            shardings=[name for name, feature in _ENCODINGS.items() if release.runs(feature.key)],
            module=artifact(program, release.reads),
            convention=release.facts["conventions"][1],
            platform=release.platform,
        ).written()

    options = {"devices": 2}
    return Probe(
        about.key, about, "", [given], [wanted], options=options, written=written, action="call"
    )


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

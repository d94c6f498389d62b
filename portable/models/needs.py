"""What only a model's caller can supply. No conversion puts it into the file."""

from __future__ import annotations

from dataclasses import dataclass

from portable import ir
from portable.ir.entry import signature_of
from portable.models.interface import index_position
from portable.models.model import Model
from portable.models.wrapper import BARE

_WORDS = {
    "pytree-type": "the type {} registered for serialization, before the model is loaded",
    "x64": "jax_enable_x64, for {}",
    "axis-names": "a mesh with the made-up axis names {}",
    "devices": "{} devices",
    "static-shapes": "static shapes for {}, which `portable refine` gives",
    "platform-index": "the platform's index, as its first argument",
}


@dataclass(frozen=True)
class Need:
    kind: str
    """pytree-type, x64, axis-names, devices, static-shapes or platform-index."""
    detail: str = ""
    """The type, the inputs, the axes or the number that it is about."""

    def __str__(self) -> str:
        return _WORDS[self.kind].format(self.detail)


def of(model: Model) -> list[Need]:
    found = [Need(*need) for need in model.wrapper.needs()]
    devices = model.wrapper.devices(0, model.program)
    if devices > 1:
        found.append(Need("devices", str(devices)))
    return found + _of_bare_program(model) if model.wrapper is BARE else found


def _of_bare_program(model: Model) -> list[Need]:
    signature = signature_of(model.program)
    if signature is None:
        return []
    found = [] if index_position(model.program) is None else [Need("platform-index")]
    arrays = [n for n, type in enumerate(signature.inputs) if isinstance(type, ir.TensorType)]
    dynamic = [f"argument {n}" for n in arrays if not ir.ranked(signature.inputs[n]).is_static]
    if dynamic:
        found.append(Need("static-shapes", ", ".join(dynamic)))
    return found

"""A change to a model's interface, as a value and in words."""

from dataclasses import dataclass
from typing import Literal

Part = Literal[
    "model",
    "format",
    "signature",
    "input",
    "output",
    "arguments",
    "results",
    "constraint",
    "platforms",
    "gradients",
    "devices",
]

_GONE = {"model": "the model is gone", "constraint": "the constraint {old} is gone"}
_CHANGED = {
    "format": "it was {old}, and is now {new}",
    "arguments": "the arguments were nested as {old}, and are now {new}",
    "results": "the results were nested as {old}, and are now {new}",
    "constraint": "the sizes had to meet {old}, and now {new}",
    "platforms": "the platforms were {old}, and are now {new}",
    "gradients": "the number of gradients (VJPs) was {old}, and is now {new}",
    "devices": "the number of devices was {old}, and is now {new}",
}


@dataclass(frozen=True)
class Change:
    """One difference between a model's interface and its baseline's."""

    part: Part
    old: str | None
    """It is None if the part is new."""
    new: str | None
    """It is None if the part is gone."""
    breaks: bool = True
    """Whether a caller of the old model would fail. Otherwise the new one offers more."""
    signature: str = ""
    """It is named only if the model has several."""
    example: str = ""
    """These shapes of the inputs show a difference in sizes."""


def sentence(change: Change) -> str:
    """Put the old and the new side by side."""
    if change.old is None:
        template = "the {part} {new} is new"
    elif change.new is None:
        template = _GONE.get(change.part, "the {part} {old} is gone")
    else:
        template = _CHANGED.get(change.part, "the {part} {old} is now {new}")
    words = template.format(part=change.part, old=change.old, new=change.new)
    if change.signature:
        words = f"in {change.signature}, {words}"
    if change.breaks and change.example:
        words += f", which breaks a call with {change.example}"
    return words

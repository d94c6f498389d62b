"""The probes that every family gets."""

from collections.abc import Iterator

from portable.targets.survey.probe import Probe
from portable.targets.survey.probes import (
    element_types,
    elementwise,
    encodings,
    partly_manual,
    snippets,
)


def common() -> Iterator[Probe]:
    yield from elementwise.probes()
    yield from element_types.probes()
    yield from snippets.of_folder(__file__)
    yield from encodings.probes()
    yield from partly_manual.probes()

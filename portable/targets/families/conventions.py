"""The calling conventions that JAX and TensorFlow share.

| From | A program may | On the way back |
|---|---|---|
| 7 | assert on its shapes | no measured release is that old |
| 8 | say whether it needs refining; if it does not say, it is not refined | |
| 9 | take a token for each effect, after the platform's index | TensorFlow 2.15 threads just one |
| 10 | ask TensorFlow for Shardy | nothing, once `sdy` is lowered |
"""

from collections.abc import Sequence

from portable.models import Model
from portable.targets.release import Release

REFINING, TOKENS = 8, 9


def of_model(model: Model) -> list[int]:
    """Return the conventions of a model's programs, each once and in order."""
    return sorted({call.convention for call in model.wrapper.calls if call.convention is not None})


def common(releases: Sequence[Release]) -> range:
    """Return the conventions that all of these releases list."""
    ranges = [release.facts["conventions"] for release in releases]
    return range(max(least for least, _ in ranges), min(greatest for _, greatest in ranges) + 1)


def nearest(model: Model, releases: Sequence[Release]) -> int:
    listed = common(releases)
    return min(max(*of_model(model), listed.start), listed.stop - 1)

"""From the fate of each probe to a verdict for each feature."""

from collections.abc import Sequence
from typing import NamedTuple

from portable.targets.features import Feature
from portable.targets.release import Verdict


class Fate(NamedTuple):
    """What became of one probe."""

    name: str
    about: Feature | None
    features: Sequence[Feature]
    """They include the one that it is about."""
    verdict: Verdict
    reason: str = ""


def verdicts(fates: Sequence[Fate]) -> dict[str, Verdict]:
    """Every failure leaves some feature of its probe failed, so that no such model is passed."""
    good = {feature.key for fate in fates if fate.verdict == "runs" for feature in fate.features}

    def suspects(fate: Fate) -> list[Feature]:
        return [feature for feature in fate.features if feature.key not in good]

    blamed: dict[str, Verdict] = {}
    # The probes with the fewest suspects go first, since they may explain the others.
    failures = [fate for fate in fates if fate.verdict != "runs"]
    for fate in sorted(failures, key=lambda fate: len(suspects(fate))):
        left = [feature for feature in suspects(fate) if feature.key not in blamed]
        known = [blamed[feature.key] for feature in suspects(fate) if feature.key in blamed]
        if not known:
            for feature in _culprits(fate, left):
                blamed.setdefault(feature.key, fate.verdict)
        elif fate.verdict == "unreadable" and "unreadable" not in known and fate.about in left:
            blamed[fate.about.key] = "unreadable"  # It fails even sooner, and on every platform.
    passed: dict[str, Verdict] = dict.fromkeys(good, "runs")
    return passed | blamed


def _culprits(fate: Fate, suspects: Sequence[Feature]) -> Sequence[Feature]:
    assert fate.about
    if not suspects or fate.about in suspects:
        return [fate.about]
    general = [f for f in suspects if not f.trait or f.general not in suspects]
    own = [feature for feature in general if feature.general == fate.about.general]
    return own or general

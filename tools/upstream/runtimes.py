"""The releases and the custom calls that the table of runtimes lacks."""

import re

from portable.targets import families, table
from portable.targets.features import Feature
from tools.upstream import index

# Only TensorFlow calls TensorFlow, and oneAPI is no platform of ours.
_NOT_JUDGED = re.compile(r"tf\.|oneapi")


def stable_calls(facts):
    newest = table.releases("jaxlib")[-1]
    known = set(newest.features).union(*newest.devices.values())
    for target in facts["stable_calls"]:
        if Feature("call", target).key not in known and not _NOT_JUDGED.match(target):
            yield f"the stable custom call {target}"


def releases(published=index.releases):
    """What is older than a family's first surveyed release does not count."""
    for family in families.every():
        digits = family.significant_digits
        surveyed = {release.number[:digits] for release in table.releases(family.name)}
        for version in published(family.name):
            number = version.release[:digits]
            if number > min(surveyed) and number not in surveyed:
                yield f"the release {family.name} {version}"

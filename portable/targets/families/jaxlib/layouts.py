"""The fields of a `jax.export` file: which layouts a release reads, and one that several do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from portable import ir
from portable.errors import PortableError
from portable.targets.features import Feature
from portable.targets.lacks import Lack
from portable.targets.release import Release

if TYPE_CHECKING:
    from portable.models.jax_export import JaxExport

VERSION = Feature("wrapper", "version")
"""A release that has it without a trait takes any number."""
SHORT_COUNT = Feature("wrapper", "short_device_count")
LONG_COUNT = Feature("wrapper", "long_device_count")
HLO_SHARDINGS = Feature("wrapper", "hlo_shardings")
NAMED_SHARDINGS = Feature("wrapper", "named_shardings")
TABLES = Feature("wrapper", "shared_tables")

PHRASES = {
    VERSION: "wrapper version {trait}",
    LONG_COUNT: "the wrapper's count of devices",
    HLO_SHARDINGS: "the wrapper's HLO shardings",
    NAMED_SHARDINGS: "its shardings",
}


def lacks(wrapper: JaxExport, release: Release) -> Iterator[Lack]:
    layout, version = wrapper.layout, VERSION.having(str(wrapper.layout.number))
    if not (release.runs(VERSION.key) or release.runs(version.key)):
        is_newer = layout.number > release.facts["wrapper_version"]
        yield Lack(version, "newer-format" if is_newer else "expired")
    elif not (layout.short_devices and release.runs(SHORT_COUNT.key)):
        if not layout.long_devices:
            yield Lack(version, "expired")
        elif not release.runs(LONG_COUNT.key):
            yield Lack(LONG_COUNT, "newer-format")
    sharded = [aval for aval in wrapper.avals if aval.is_sharded]
    if not release.runs(HLO_SHARDINGS.key) and any(not aval.named for aval in sharded):
        yield Lack(HLO_SHARDINGS, "expired")
    only_named = any(aval.hlo is None for aval in sharded) and wrapper.exports[0].devices > 1
    if only_named and not release.runs(NAMED_SHARDINGS.key):
        yield Lack(NAMED_SHARDINGS, "lost")


def fitted(
    wrapper: JaxExport, releases: Sequence[Release], programs: Sequence[ir.Program]
) -> JaxExport:
    """Return it in the oldest release's own version, with the fields that the others need too.

    An older release skips a later one's fields, so those stay, and the file does not expire.
    """

    def all_read(feature: Feature) -> bool:
        return all(release.runs(feature.key) for release in releases)

    def some_read(feature: Feature) -> bool:
        return any(release.runs(feature.key) for release in releases)

    old = wrapper.layout
    is_read = not any(any(lacks(wrapper, release)) for release in releases)
    # A release that has named shardings reads HLO's only if they fit the caller's own mesh.
    gains_names = some_read(NAMED_SHARDINGS) and old.hlo_shardings and not old.named_shardings
    if is_read and not gains_names:
        return wrapper
    layout = old._replace(
        number=releases[0].facts["wrapper_version"],
        short_devices=not all_read(LONG_COUNT),
        long_devices=True,
        hlo_shardings=not all_read(NAMED_SHARDINGS),
        named_shardings=old.named_shardings or some_read(NAMED_SHARDINGS),
        tables=all_read(TABLES),
    )
    try:
        return wrapper.with_layout(layout, programs)
    except PortableError:
        if not all_read(HLO_SHARDINGS):
            raise
    if is_read:
        return wrapper
    only_hlo = layout._replace(hlo_shardings=True, named_shardings=False, tables=False)
    return wrapper.with_layout(only_hlo, programs)

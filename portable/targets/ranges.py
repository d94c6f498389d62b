"""Ranges in pip's syntax, over StableHLO's versions and over a family's releases."""

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import Version as Number

from portable import versions
from portable.errors import PortableError
from portable.targets import table
from portable.targets.families.family import Family
from portable.targets.release import Release
from portable.versions import Version

_AHEAD = 3
"""How many steps past the newest measured release another may have come out."""


def of_versions(spelled: str) -> tuple[Version, ...]:
    """Return the versions of StableHLO in a range, oldest first."""
    wanted, numbers = _parse(spelled, spelled)
    # The patch versions at the bounds count too: `>=1.8.7` still means 1.8.
    bounds = [Version(*(*number.release, 0)[:3]) for number in numbers]
    later = [bound._replace(patch=bound.patch + 1) for bound in bounds]
    inside = {v.opset for v in (*versions.VERSIONS, *bounds, *later) if str(v) in wanted}
    found = sorted(inside.intersection(versions.ROWS))
    if not found:
        reason = f"no supported StableHLO version is in the range {spelled}"
        hint = f"The versions go from {versions.MINIMUM} to {versions.CURRENT}."
        raise PortableError("bad-target", reason, hint=hint)
    return tuple(found)


def of_releases(
    family: Family, spelled: str, specifiers: str
) -> tuple[list[Release], list[tuple[str, Release]]]:
    """Return the releases in a range, and the stand-in for each bound that was not measured."""
    wanted, bounds = _parse(spelled, specifiers)
    measured = {Number(release.version): release for release in table.releases(family.name)}
    series = [_series(family, number) for number in measured]
    if any(bound in wanted and bound < series[0] for bound in bounds if _is_lower(wanted, bound)):
        reason = f"{spelled} reaches back before {series[0]}, the oldest release that was measured"
        raise PortableError("bad-target", reason, hint="`portable versions` lists the releases.")
    possible = [bound for bound in bounds if _may_exist(family, bound, list(measured))]
    numbers = [number for number in (*measured, *series, *possible) if number in wanted]
    if not numbers:  # `>0.12.2` names releases too, although neither the table nor its bound does.
        later = [Number(f"{n.major}.{n.minor}.{n.micro + 1}") for n in possible]
        numbers = [number for number in later if number in wanted and number > max(measured)]
    if not numbers:
        reason = f"there is no release {spelled}"
        hint = _nearest(family, bounds, list(measured))
        raise PortableError("bad-target", reason, hint=hint)
    releases, assumed = {}, []
    for number in sorted(set(numbers)):
        older = [known for known in measured if _series(family, known) <= _series(family, number)]
        nearest = number if number in measured else max(older)
        stand_in = releases[nearest] = measured[nearest]
        if _series(family, number) not in series:
            assumed.append((f"{family.name} {number}", stand_in))
    return list(releases.values()), assumed


def _parse(spelled: str, specifiers: str) -> tuple[SpecifierSet, list[Number]]:
    """Return a range, and the versions that it mentions."""
    try:
        wanted = SpecifierSet(specifiers, prereleases=True)
        return wanted, [Number(specifier.version.removesuffix(".*")) for specifier in wanted]
    except (InvalidSpecifier, ValueError):
        hint = "Ranges have pip's syntax, as in jaxlib==0.6.2, 'jaxlib>=0.6,<0.9' or '>=1.8,<1.14'."
        raise PortableError("bad-target", f"{spelled!r} is not a range", hint=hint) from None


def _is_lower(wanted: SpecifierSet, bound: Number) -> bool:
    """`==0.4.*` starts at 0.4, but means the releases of that series."""
    return not any(each.version == f"{bound}.*" for each in wanted)


def _series(family: Family, number: Number) -> Number:
    """Return the part of a number in which the family's releases differ."""
    return Number(".".join(map(str, number.release[: family.significant_digits])))


def _may_exist(family: Family, number: Number, measured: list[Number]) -> bool:
    """A number that was not measured may fill a gap, or be one of the next few."""
    if _series(family, number) < _series(family, min(measured)):
        return False
    newest, minor = max(measured), number.release[:2]
    patches = [known.micro for known in measured if known.release[:2] == minor]
    if patches:
        is_open = minor == newest.release[:2] or family.significant_digits == 2
        return number.micro <= max(patches) + (_AHEAD if is_open else 0)
    if number.micro > _AHEAD:
        return False
    if number.major == newest.major:
        return number.minor <= newest.minor + _AHEAD
    return (number.major, number.minor) == (newest.major + 1, 0)


def _nearest(family: Family, bounds: list[Number], measured: list[Number]) -> str:
    """A number is most often mistyped by a dot or a leading zero."""
    typed = {str(bound).replace(".", "").lstrip("0") for bound in bounds}
    for number in measured:
        if str(_series(family, number)).replace(".", "").lstrip("0") in typed:
            return f"Did you mean {family.name}=={number}?"
    return (
        f"The measured releases go from {min(measured)} to {max(measured)}: `portable versions` "
        "lists them. For a newer one, `portable survey` measures it."
    )

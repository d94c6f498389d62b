"""The versions that the promise covers, by the version table's dates and the release's date."""

import calendar
from datetime import date, timedelta

from compat_suite.results import Result
from portable import versions


def _current_on(day):
    """A date that is only an upper bound errs towards an older version, so a wider window."""
    dated = [row.version for row in versions.ROWS.values() if row.date <= day.isoformat()]
    return max(dated, default=versions.MINIMUM)


def months_ago(count) -> versions.Version:
    """The version that was current so many months before the release."""
    release = date.fromisoformat(versions.RELEASE_DATE)
    year, month = divmod(release.year * 12 + release.month - 1 - count, 12)
    last_day = calendar.monthrange(year, month + 1)[1]
    return _current_on(date(year, month + 1, min(release.day, last_day)))


def weeks_ago(count) -> versions.Version:
    return _current_on(date.fromisoformat(versions.RELEASE_DATE) - timedelta(weeks=count))


def check() -> Result:
    """A window that users name as a target is no newer than the dates allow."""
    failures = [
        f"version {row.version}: dated {row.date}, after RELEASE_DATE ({versions.RELEASE_DATE})"
        for row in versions.ROWS.values()
        if row.date > versions.RELEASE_DATE
    ]
    for name, version in versions.WINDOWS.items():
        count, _, unit = name.partition("-")
        latest = (months_ago if unit.startswith("month") else weeks_ago)(int(count))
        if version > latest:
            failures.append(f"window {name}: it is {version}, but {latest} was current then")
    return Result("windows", None, len(versions.WINDOWS), failures)

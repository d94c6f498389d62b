"""The evolution rules: what the snapshots and a git baseline had is still there, unchanged."""

import json

from compat_suite import expected, git, manifest, releases, schemas, surface
from compat_suite.goldens import ADD
from compat_suite.results import Result, SuiteError
from portable.versions import Version

SCHEMAS = "portable/formats/shlo"
SNAPSHOTS = "snapshots"
SURFACE = f"{SNAPSHOTS}/surface.jsonl"


def today(home):
    found = surface.facts()
    found["schemas"] = _schemas((path.name, _text(path)) for path in schema_files(home))
    found["goldens"] = _goldens(lambda path: _text(home / path))
    return found


def schema_files(home):
    return sorted((home.parent / SCHEMAS).glob("*.fbs"))


def snapshots(home):
    return _recorded(home, lambda path: _text(home / path))


def render(facts) -> str:
    """The text of SURFACE. Goldens and schemas are recorded in files of their own."""
    rules = (rule for rule in facts if rule not in ("goldens", "schemas"))
    rows = ([rule, owner, own] for rule in rules for owner, own in facts[rule].items())
    return "".join(json.dumps(row) + "\n" for row in rows)


def check(home, revision=None) -> list[Result]:
    now, recorded = today(home), snapshots(home)
    baseline, verdict = _baseline(home, revision, recorded)
    results = []
    for rule, facts in now.items():
        failures = breaks(rule, recorded, now)
        if baseline:
            failures += breaks(rule, baseline, now)
        if not failures:
            known = recorded.get(rule, {})
            fresh = [owner for owner in facts if facts[owner] != known.get(owner)]
            failures = [f"{owner}: not yet in the snapshots; {ADD}" for owner in fresh]
        results.append(Result(f"rule: {rule}", None, len(facts), list(dict.fromkeys(failures))))
    return [*results, verdict]


def breaks(rule, before, after) -> list[str]:
    old, new = before.get(rule, {}), after[rule]
    found = []
    for owner, aspects in old.items():
        if owner not in new:
            found.append(f"{owner}: it is gone")
            continue
        for aspect, then in aspects.items():
            now = new[owner].get(aspect)
            if aspect == "requires" and now is not None:
                found += [f"{owner}: it now requires {name}" for name in now if name not in then]
            elif now is None:
                found.append(f"{owner}: {aspect} is gone")
            elif now != then:
                found.append(f"{owner}: {aspect} was {then}, and is now {now}")
    if rule == "op history" and old:
        newest = max(map(Version.parse, before["version table"]))
        found += [
            f"{owner}: added to {line['since']}, which is frozen; it needs a new version"
            for owner, line in new.items()
            if owner not in old and Version.parse(line["since"]) <= newest
        ]
    return found


def _baseline(home, revision, recorded):
    """Its facts, which catch an edit to the snapshots themselves, and a result that names it."""
    root, name = home.parent, "git baseline"
    chosen = revision or next((r.revision for r in reversed(releases.listed(home))), None)
    commit = git.commit(root, chosen or "HEAD")
    facts = commit and _recorded(home, lambda path: git.read(root, commit, f"{home.name}/{path}"))
    if not facts or not facts["goldens"]:
        problem = "has no goldens" if commit else "is not a revision of a git repository here"
        if revision:
            raise SuiteError(f"the baseline {revision} {problem}")
        if chosen and git.is_checkout(root):
            return None, Result(name, None, failures=[f"{chosen}: the last release {problem}"])
        note = f"{chosen or 'HEAD'} {problem}, so only the snapshots were compared"
        return None, Result(name, None, note=note)
    if not chosen and facts == recorded:
        note = "no release is listed and HEAD has the same snapshots; --baseline REV looks back"
        return None, Result(name, None, note=note)
    count = sum(map(len, facts.values()))
    return facts, Result(name, None, count, note=f"{chosen or 'HEAD'} ({commit[:10]})")


def _recorded(home, read):
    found = {}
    for rule, owner, own in map(json.loads, (read(SURFACE) or "").splitlines()):
        found.setdefault(rule, {})[owner] = own
    names = {path.name for path in (*schema_files(home), *(home / SNAPSHOTS).glob("*.fbs"))}
    found["schemas"] = _schemas((name, read(f"{SNAPSHOTS}/{name}")) for name in sorted(names))
    found["goldens"] = _goldens(read)
    return found


def _text(path):
    return path.read_text(encoding="utf-8") if path.exists() else None


def _schemas(files):
    found = {}
    for name, source in files:
        if source is not None:
            found |= schemas.facts(name, source)
    return found


def _goldens(read):
    listed = manifest.Manifest(read(manifest.PATH) or "")
    found = {name: entry._asdict() for name, entry in {**listed.pins, **listed.goldens}.items()}
    found |= {f"model {name}": pin._asdict() for name, pin in listed.models.items()}
    for name, frozen in expected.parse(read(expected.PATH)).items():
        found.setdefault(name, {})["its expected text"] = manifest.digest(frozen.text.encode())
    return found

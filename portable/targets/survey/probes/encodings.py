"""Probes of the ways to store a program that a release's version of StableHLO does not promise."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from portable import versions, vhlo
from portable.formats import bytecode
from portable.targets.features import Feature
from portable.targets.release import Release
from portable.targets.survey.probe import Probe, artifact
from portable.targets.survey.probes import snippets
from portable.versions import Version

_NEWER_CONTAINER = Version(1, 9, 0)


def probes() -> Iterator[Probe]:
    # These ops have attributes of many kinds, which is where encodings differ.
    source = Path(__file__).with_name("indexing.mlir").read_text(encoding="utf-8")
    rich = replace(next(snippets.together("", snippets.read(source))), parts=())

    def unversioned(release: Release) -> bytes:
        plain = vhlo.Versioned.of(rich.program)
        return b"".join(bytecode.write(plain, versions.CURRENT, "stablehlo-portable"))

    about = Feature("encoding", "unversioned")
    yield _stored(rich, about, written=unversioned, options={"is_bare": True})

    body = "%0 = stablehlo.add %x, %y : !V\nreturn %0 : !V\n"
    about = Feature("encoding", "bytecode", str(_NEWER_CONTAINER))
    plain = snippets.Snippet(about, body).probe()
    yield _stored(plain, about, written=lambda _: artifact(plain.program, _NEWER_CONTAINER))


def _stored(probe: Probe, about: Feature, **changes: object) -> Probe:
    """Without a source, its fate says nothing about the program's ops."""
    fields = {"name": about.key, "about": about, "source": "", "outputs": probe.expected}
    return replace(probe, **fields, **changes)  # type: ignore[arg-type]

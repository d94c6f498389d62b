"""How a release of JAX is installed and tried."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from packaging.version import Version

from portable.targets.families.jaxlib import export_probes, lapack_probes
from portable.targets.features import BARE, SHARDY, Feature
from portable.targets.release import Release, Verdict
from portable.targets.survey.probe import Probe
from portable.targets.survey.probes import snippets
from portable.targets.survey.session import Job, Session
from portable.targets.survey.trial import Description, Found, Packages, Trial

# JAX lists its stable custom calls without their platforms. One that fits no pattern is for all.
_OWNERS = {
    "cpu": "lapack_.*|blas_.*|cpu_.*|.*ducc_.*|tridiagonal_solve_perturbed_ffi",
    "cuda": "cu[a-z]*_.*|mosaic_gpu.*",
    "rocm": "hip.*",
    "tpu": "tpu_custom_call|Eigh|Qr|ProductOf.*|LuDecomposition",
}
# JAX promises nothing for Triton, whatever the list says; only TensorFlow calls TensorFlow; and
# oneAPI is no platform of the table's.
_UNPROMISED = re.compile(r"__gpu|tf\.|oneapi")
_TRITON = Feature("call", "__gpu$xla.gpu.triton")
_SHARDING_RULE = """
%0 = stablehlo.abs %u {sdy.sharding_rule = #sdy.op_sharding_rule<([i])->([i]) {i=4}, custom>} : !V
return %0 : !V
"""


class JaxTrial(Trial):
    module = "jax"
    driver = Path(__file__).with_name("driver.py")

    def packages(self, version: str) -> Packages:
        wanted = [f"jaxlib=={version}", f"jax=={version}", "flatbuffers", "absl-py"]
        if Version(version) < Version("0.4.26"):
            wanted += ["numpy<2", "scipy<1.13"]
        return Packages(wanted, "3.12" if Version(version) >= Version("0.11") else "3.11")

    def probes(self) -> Iterator[Probe]:
        yield from lapack_probes.probes()
        yield from export_probes.probes()
        bare = snippets.Snippet(SHARDY.having(BARE), _SHARDING_RULE, ["gives=%u"]).probe()
        yield replace(bare, options={"is_bare": True})

    def takes(self, probe: Probe, description: Description) -> bool:
        """Without an export around it, a program gets one device and no refinement."""
        devices = probe.options.get("devices", 1)
        if description["has_loader"]:
            return bool(devices <= description["devices"])
        return probe.action == "run" and devices == 1 and not probe.is_symbolic

    def job(self, probe: Probe, release: Release) -> Job | None:
        is_refined = probe.is_symbolic and probe.action == "run"
        return super().job(_static(probe) if is_refined else probe, release)

    def examine(self, session: Session, description: Description, release: Release) -> Found:
        stable = [name for name in session.need("stable_calls") if not _UNPROMISED.match(name)]
        devices = {platform: _promised(stable, platform, release) for platform in _OWNERS}
        features = devices.pop(release.platform, {})
        devices.pop("cpu", None)  # What a CPU has is tried there, and not taken from a list.
        if description["has_loader"]:
            features |= export_probes.parts_read(session)
        return Found(session.need("facts"), features, devices)


_static = cache(Probe.with_static_signature)


def _promised(stable: Sequence[str], platform: str, release: Release) -> dict[str, Verdict]:
    found: dict[str, Verdict] = {}
    for name in stable:
        owners = [owner for owner, pattern in _OWNERS.items() if re.fullmatch(pattern, name)]
        key = Feature("call", name).key
        is_neutral = not owners and not release.runs(key)
        if is_neutral or (owners == [platform] and platform != "cpu"):
            found[key] = "promised"
    if platform in ("cuda", "rocm"):
        found[_TRITON.key] = "registered"  # XLA's compiler for GPUs handles it itself.
    return found

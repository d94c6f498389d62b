"""Real releases of the runtimes, in the environments that `portable check --run` makes."""

from portable import versions
from portable.targets import families
from portable.targets.survey import installing
from portable.targets.survey.trial import Packages

CACHE = installing.cache()
ENVIRONMENT = {
    **installing.environment(),
    "JAX_PLATFORMS": "cpu",
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "NO_GCE_CHECK": "true",
}
"""It keeps their processes on the CPU, and off the network."""
JAXLIB = {
    "0.4.13": versions.Version(0, 13, 4),
    "0.4.23": versions.Version(0, 16, 1),
    "0.4.30": versions.Version(1, 1, 3),
    "0.4.38": versions.Version(1, 8, 7),
    "0.6.2": versions.Version(1, 11, 0),
    "0.8.3": versions.Version(1, 13, 5),
    "0.10.2": versions.Version(1, 17, 0),
    "0.11.2": versions.Version(1, 20, 0),
    "0.12.0": versions.Version(1, 22, 0),
    "0.12.1": versions.Version(1, 25, 3),
    "0.12.2": versions.Version(1, 27, 4),
}
"""The builds that write goldens and read our bytecode, with the libStablehlo inside each."""


def home_of(*releases):
    return CACHE / "+".join(releases).replace("==", "-")


def python_with(*releases):
    """Return the Python of an environment with, say, `jaxlib==0.6.2`, installed on demand.

    A name without a version is any other package.
    """
    wanted = [name for name in releases if "==" not in name]
    pythons = ["3.11"]
    for family, version in (release.split("==") for release in releases if "==" in release):
        packages = families.named(family).trial().packages(version)
        wanted += packages.requirements
        pythons.append(packages.python)
    return installing.python_with(home_of(*releases).name, Packages(wanted, max(pythons)))

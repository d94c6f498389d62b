import shutil

import pytest

from compat_suite import HOME, compendium
from tests.compat.support import CASES
from tools import add_goldens


@pytest.fixture(scope="session")
def cases():
    return compendium.load()


@pytest.fixture(scope="session")
def _project(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    shutil.copytree(HOME.parent / "schemas", root / "schemas")
    home = root / "compat_suite"
    (home / "cases").mkdir(parents=True)
    (home / "cases" / "few.mlir").write_text(CASES)
    (home / "releases.txt").write_text("# None yet.\n")
    list(add_goldens.add(home, use_jaxlib=False))
    return root


@pytest.fixture
def home(_project, tmp_path):
    """The suite's folder in a scratch project that has two cases, with their goldens."""
    return shutil.copytree(_project, tmp_path / "project") / "compat_suite"

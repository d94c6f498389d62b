"""We accept and refuse what libStablehlo does."""

import pytest

from portable import versions
from portable.vhlo import history
from tests.opset.support import CASES
from tools import mutants

pytest.importorskip("jaxlib")


@pytest.fixture(scope="module")
def reference():
    reference = mutants.Reference()
    yield reference
    reference.close()


def is_known(name, reference):
    """Whether the installed libStablehlo has today's version of an op."""
    lineage = history.LINEAGES.get(name)
    release = tuple(map(int, reference.version.split(".")))
    return lineage[-1].since <= release if lineage else release >= versions.CURRENT


def test_valid_cases(reference):
    cases = [case for case in CASES if case.expected == "ok" and is_known(case.op, reference)]
    assert len(cases) > 100
    assert [case for case in cases if reference.refusal(case.program)] == []


def test_mutants(reference):
    valid = [case for case in CASES if case.expected == "ok" and is_known(case.op, reference)]
    seeds = mutants.specimens(case.program for case in valid)
    outcomes, disagreements = mutants.compare(reference, seeds, count=1000, seed=0)
    assert disagreements == []
    assert min(outcomes["both accept"], outcomes["both refuse"]) > 100

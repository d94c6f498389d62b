"""What release 1.1.0 computed and stored for each kind of model. These files never change."""

import json
import pickle
from pathlib import Path

import pytest

import portable
from portable.models import identity
from tests.models.support import DATA, assert_close, recorded
from tests.samples import ROOT

RELEASED = Path(__file__).with_name("released") / "1.1.0"
FINGERPRINTS = json.loads((RELEASED / "fingerprints.json").read_text())
PICKLED = {
    "dense": "dense",
    "linear": "linear",
    "symbolic-0.12.1": "symbolic-0.12.1.jaxexport",
    "forward": "linear/functions/forward.bytecode",
}


@pytest.mark.parametrize("path", FINGERPRINTS)
def test_both_fingerprints_keep_their_values(path):
    found = portable.inspect(ROOT / path)
    assert {p.name: p.fingerprint for p in found.programs} == FINGERPRINTS[path]["fingerprints"]
    assert found.model_fingerprint == FINGERPRINTS[path]["model_fingerprint"]


@pytest.mark.parametrize("name", PICKLED)
def test_a_pickle_opens_whole(name, monkeypatch):
    monkeypatch.chdir(DATA)  # These pickles name their folders by relative paths.
    module = pickle.loads((RELEASED / f"{name}.pickle").read_bytes())
    expected = FINGERPRINTS[f"tests/models/data/{PICKLED[name]}"]["model_fingerprint"]
    assert identity.model_fingerprint(module._model, {}) == expected
    if name != "forward":
        inputs, outputs = recorded(name)
        assert_close(portable.interpret(module, inputs), outputs)

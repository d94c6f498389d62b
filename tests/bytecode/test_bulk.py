"""Reading in bulk gives what stepping through each op gives."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from portable import bytecode
from portable.bytecode import read_ops, stream, wire
from tests.bytecode.support import ENCODINGS, spelled, write

indices = st.integers(0, 28).flatmap(lambda width: st.integers(0, (1 << width) - 1))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.lists(indices, max_size=6), min_size=1, max_size=12), st.integers(1, 8))
def test_lists_are_read_alike_together_and_one_by_one(lists, repeats):
    lists = lists * repeats
    encoded = [wire.varints(*items) for items in lists]
    stops = np.cumsum([len(data) for data in encoded], dtype=np.int32)
    starts = np.append(np.int32(0), stops[:-1])
    counts = np.array([len(items) for items in lists], np.int32)
    items, ends = stream.Stream(memoryview(b"".join(encoded))).lists(starts, counts)
    assert items.tolist() == [item for items in lists for item in items]
    assert ends.tolist() == stops.tolist()


@pytest.mark.parametrize("target", ["0.9.0", "current"])
@pytest.mark.parametrize(
    ("module", "name", "value"),
    [(stream, "_SHORT_LIST", -1), (stream, "_BATCH", 7), (read_ops, "_MULTIPLIER", np.uint64(0))],
    ids=["no op's end is known", "many batches", "all hashes collide"],
)
def test_the_shortcuts_change_nothing(monkeypatch, target, module, name, value):
    artifact = write(ENCODINGS, target)
    expected = spelled(artifact), bytecode.read(memoryview(artifact)).columns.forms
    monkeypatch.setattr(module, name, value)
    assert (spelled(artifact), bytecode.read(memoryview(artifact)).columns.forms) == expected

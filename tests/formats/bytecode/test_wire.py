import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import portable
from portable.formats.bytecode import wire

quick = settings(derandomize=True, max_examples=60, deadline=None)
numbers = st.integers(0, 64).flatmap(lambda width: st.integers(0, (1 << width) - 1))


@pytest.mark.parametrize(
    ("value", "encoded"),
    [(0, "01"), (127, "ff"), (128, "0202"), (1 << 14, "040002"), (1 << 56, "000000000000000001")],
)
def test_a_varint_says_its_length_in_its_first_byte(value, encoded):
    assert wire.varint(value).hex() == encoded


@quick
@given(st.lists(numbers))
def test_all_readers_of_varints_agree_with_the_writer(values):
    data = wire.varints(*values)
    cursor = wire.Cursor(memoryview(data))
    assert [cursor.varint() for _ in values] == wire.Cursor(memoryview(data)).varints() == values
    assert wire.Cursor(memoryview(data)).varints(len(values)) == values
    assert wire.Cursor(memoryview(data + b"\0")).column(len(values)) == values
    assert not cursor.left


@quick
@given(st.integers(1, 200), st.integers(-(1 << 200), 1 << 200))
def test_bits_of_any_width_read_back(width, value):
    assert wire.Cursor(memoryview(wire.bits(value, width))).bits(width) == value % (1 << width)


def test_varints_made_in_bulk_are_the_same():
    made = wire.Varints()
    for start, stop in ((0, 3), (100, 200), (0, 20_000), ((1 << 21) - 1, (1 << 21) + 2)):
        assert made.between(start, stop) == list(map(wire.varint, range(start, stop)))


@pytest.mark.parametrize("value", [128, 1 << 20, 1 << 60])
def test_a_cut_varint_is_refused(value):
    with pytest.raises(portable.PortableError, match="cut short"):
        wire.Cursor(memoryview(wire.varint(value)[:-1])).varints()

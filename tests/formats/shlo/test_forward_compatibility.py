"""Files from later releases: only what this one really lacks is a reason to refuse."""

import pytest

import portable
from portable.formats import shlo
from portable.formats.flatbuffer.writer import _Writer
from portable.formats.shlo.schemas import ARTIFACT, PROGRAM
from tests.formats.shlo.support import SMALL, serialize, with_envelope, with_strings_replaced
from tests.vhlo.support import refusal, tagged

read = portable.deserialize_portable_artifact


@pytest.mark.parametrize("changes", [{"target": "2.7.1"}, {"features": {"signature": False}}])
def test_a_newer_stamp_or_an_optional_feature_is_no_obstacle(changes):
    data = serialize(SMALL)
    assert read(with_envelope(data, **changes)) == read(data)


@pytest.mark.parametrize(("schema", "table"), [(ARTIFACT, "Artifact"), (PROGRAM, "Ops")])
def test_an_unknown_field_is_skipped(schema, table, monkeypatch):
    def with_a_new_field(writer, name, fields, write=_Writer.table):
        if name != table:
            return write(writer, name, fields)
        with monkeypatch.context() as later:
            later.setitem(schema.kinds[table], "new", "ulong")
            return write(writer, name, {**fields, "new": 12345})

    data = serialize(SMALL)
    monkeypatch.setattr(_Writer, "table", with_a_new_field)
    assert serialize(SMALL) != data
    assert read(serialize(SMALL)) == read(data)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"features": {"external-weights": True}}, "the feature 'external-weights'"),
        ({"container_version": 2}, "container format 2"),
        ({"program_compression": 7}, "compression method 7"),
    ],
)
def test_what_is_required_and_unknown_is_refused_by_name(changes, words):
    data = with_envelope(serialize(SMALL), producer="a later release", **changes)
    error = refusal(read, data)
    assert error.code == "newer-artifact"
    assert words in error.reason and "a later release" in error.reason
    assert shlo.read_envelope(data).producer == "a later release"


def test_unknown_ops_types_and_attributes_are_listed_together():
    later = {
        b"vhlo.multiply_v1": b"vhlo.multiply_v2",
        b"vhlo.f32_v1": b"vhlo.f12_v1",
        b"vhlo.array_v1": b"vhlo.set_v1",
    }
    error = refusal(read, with_strings_replaced(serialize(SMALL), later))
    assert error.code == "newer-artifact"
    assert [line.strip() for line in error.reason.splitlines()[1:]] == [
        "a later version of stablehlo.multiply",
        "the type f12",
        "the attribute set",
    ]


@pytest.mark.parametrize("later", ["#sdy.sharding<in a later syntax>", "#chlo<precision LOWEST>"])
def test_another_dialects_attribute_loads_even_if_we_would_reject_it(later):
    data = serialize(tagged("#vendor.hint<1>"), allow_other_dialects=True)
    assert later in read(with_strings_replaced(data, {b"#vendor.hint<1>": later.encode()}))

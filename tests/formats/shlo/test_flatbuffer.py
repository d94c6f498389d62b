import flatbuffers
import pytest
from flatbuffers import number_types

from portable.formats.flatbuffer import Blob, Schema
from portable.formats.shlo.schemas import damaged
from tests.samples import refusal

SCHEMA = Schema(Node="size:Q name:string planes:B=1 children:[Node] numbers:[q] data:[B]")


def read(data, schema=SCHEMA):
    return schema.read("Node", memoryview(bytes(data)), damaged)


def test_the_flatbuffers_package_reads_what_we_write():
    fields = {"size": 1 << 40, "name": "né", "numbers": [-1, 2], "data": Blob(3, [b"a", b"bc"])}
    data = b"".join(SCHEMA.write("Node", fields))
    table = flatbuffers.table.Table(data, int.from_bytes(data[:4], "little"))
    assert table.GetSlot(4, 0, number_types.Uint64Flags) == 1 << 40
    assert table.String(table.Pos + table.Offset(6)).decode() == "né"
    assert not table.Offset(8)
    assert table.GetVectorAsNumpy(number_types.Int64Flags, table.Offset(12)).tolist() == [-1, 2]
    assert table.Vector(table.Offset(12)) % 8 == (table.Pos + table.Offset(4)) % 8 == 0
    assert table.GetVectorAsNumpy(number_types.Uint8Flags, table.Offset(14)).tobytes() == b"abc"


def tree(depth, fan):
    """From the flatbuffers package: each node lists the same child several times."""
    builder, child = flatbuffers.Builder(), None
    for level in range(depth):
        builder.StartVector(4, fan if child else 0, 4)
        for _ in range(fan if child else 0):
            builder.PrependUOffsetTRelative(child)
        children = builder.EndVector()
        builder.StartObject(6)
        builder.PrependUint64Slot(0, level, 0)
        builder.PrependUOffsetTRelativeSlot(3, children, 0)
        child = builder.EndObject()
    builder.Finish(child)
    return builder.Output()


def test_we_read_what_it_writes_with_defaults_and_unknown_fields():
    root = read(tree(2, 1))
    assert root == {"size": 1, "children": [{"children": []}]}
    assert (root["planes"], root["name"], root.has_unknown_fields) == (1, "", False)
    assert read(tree(2, 1), Schema(Node="size:Q")).has_unknown_fields


@pytest.mark.parametrize("data", [tree(60, 2), tree(200, 1), tree(3, 1)[:-9], b""])
def test_a_huge_deep_or_cut_tree_is_refused(data):
    refusal("damaged", read, data)

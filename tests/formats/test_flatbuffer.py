import flatbuffers
import pytest
from flatbuffers import number_types

from portable.formats import flatbuffer
from portable.formats.flatbuffer import Blob, Schema
from portable.formats.shlo.schemas import damaged
from tests.samples import refusal

SCHEMA = Schema("""
enum Planes : ubyte { One = 1, Two }
table Node {
  size: ulong;  // A comment may hold anything: { ; }
  name: string;
  planes: Planes = 1;
  children: [Node];
  numbers: [long];
  data: [ubyte];
}
root_type Node;
""")


def read(data, schema=SCHEMA):
    return flatbuffer.read(schema, memoryview(bytes(data)), damaged)


def test_the_flatbuffers_package_reads_what_we_write():
    fields = {"size": 1 << 40, "name": "né", "numbers": [-1, 2], "data": Blob(3, [b"a", b"bc"])}
    data = b"".join(flatbuffer.write(SCHEMA, fields).pieces)
    table = flatbuffers.table.Table(data, int.from_bytes(data[:4], "little"))
    assert table.GetSlot(4, 0, number_types.Uint64Flags) == 1 << 40
    assert table.String(table.Pos + table.Offset(6)).decode() == "né"
    assert not table.Offset(8)
    assert table.GetVectorAsNumpy(number_types.Int64Flags, table.Offset(12)).tolist() == [-1, 2]
    assert table.Vector(table.Offset(12)) % 8 == (table.Pos + table.Offset(4)) % 8 == 0
    assert table.GetVectorAsNumpy(number_types.Uint8Flags, table.Offset(14)).tobytes() == b"abc"


def test_blobs_stream_after_the_buffer_in_their_own_pieces():
    weights = memoryview(bytes(range(200)))
    child = {"size": 0, "data": Blob(1, [b"x"])}
    written = flatbuffer.write(SCHEMA, {"data": Blob(200, iter([weights])), "children": [child]})
    pieces = list(written.pieces)
    assert any(piece is weights for piece in pieces)
    data = b"".join(pieces)
    assert len(data) == written.size and data.index(weights) % 16 == 0
    assert read(data) == {"data": weights, "children": [{"size": 0, "data": b"x"}]}


def test_a_buffer_of_2_gib_is_refused_before_any_piece():
    refusal("limit", flatbuffer.write, SCHEMA, {"data": Blob(1 << 31, ())})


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
    assert read(
        tree(2, 1), Schema("table Node { size: ulong; } root_type Node;")
    ).has_unknown_fields


@pytest.mark.parametrize("data", [tree(60, 2), tree(200, 1), tree(3, 1)[:-9], b""])
def test_a_huge_deep_or_cut_tree_is_refused(data):
    refusal("damaged", read, data)

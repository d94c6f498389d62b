import shutil

import pytest

import portable
from portable import models
from portable.errors import PortableError
from portable.models.saved_model import graphs, table
from portable.models.saved_model.building import Type, shape
from portable.models.saved_model.checksums import checksum
from tests.models.saved_model.support import edit
from tests.models.support import DATA, copy, recorded
from tests.samples import refusal

ARRAYS = "variables/variables.data-00000-of-00001"


def flip(path, position):
    data = bytearray(path.read_bytes())
    data[position] ^= 0x40
    path.write_bytes(data)


def test_the_checksum_is_a_masked_crc_32c():
    crc = 0xE3069283
    assert checksum([b"1234", b"56789"]) == ((crc >> 15 | crc << 17) + 0xA282EAD8) % 2**32


def test_a_flipped_bit_in_a_variable_is_found(tmp_path):
    folder = copy("dense", tmp_path)
    flip(folder / ARRAYS, 2)
    assert "kernel" in portable.verify(folder).files[0].error.message
    inputs, _ = recorded("dense")
    assert "checksum" in refusal("damaged", portable.interpret, portable.load(folder), inputs)
    refusal("damaged", portable.convert, folder, tmp_path / "out")


@pytest.mark.parametrize(("name", "position"), [(ARRAYS, -3), ("variables/variables.index", 30)])
def test_strings_and_the_index_have_checksums_too(tmp_path, name, position):
    flip(copy("dense", tmp_path) / name, position)
    assert portable.verify(tmp_path).files[0].error.code == "damaged"


def test_absent_variables_are_named(tmp_path):
    folder = copy("dense", tmp_path)
    shutil.copytree(DATA / "signatures/variables", folder / "variables", dirs_exist_ok=True)
    assert [name.split("/")[0] for name in models.read(folder).missing()] == [
        "the variable kernel",
        "the variable bias",
    ]
    (folder / ARRAYS).unlink()
    assert ARRAYS in models.read(folder).missing()
    shutil.rmtree(folder / "variables")
    assert models.read(folder).missing() == ["variables/variables.index"]


def test_variables_of_another_shape_are_refused(tmp_path):
    def change(site):
        graphs.set_value(site.graph.outer.nodes[b"Variable_1"], "shape", shape(Type(1, (5,))))

    (found,) = portable.verify(edit(copy("dense", tmp_path), change)).files
    assert "bias" in found.error.message and "another shape" in found.error.message


def test_a_table_is_read_back_or_refused():
    rows = {b"": b"header", b"b" * 200: b"", b"a": b"\xff" * 300}
    data = table.write(rows)
    assert table.read(data) == rows
    for position in range(len(data)):
        changed = data[:position] + bytes([data[position] ^ 0x81]) + data[position + 1 :]
        try:
            assert table.read(changed) == rows
        except PortableError as error:
            assert error.code == "damaged"

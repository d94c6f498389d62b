import pytest

from portable.formats import text
from tests.formats.text.support import refusal, reprint

SOURCE = '// café\nmodule attributes {x.name = "é 日本 😀"} {\n  func.func private @f()\n}\n'


def read(data):
    return reprint(text.decode(data, "f.mlir"), debug_info=True)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_encodings_and_line_ends(encoding, mark, line_end):
    saved = mark + SOURCE.replace("\n", line_end)
    assert read(saved.encode(encoding)) == read(SOURCE.encode())
    assert reprint(saved) == reprint(SOURCE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("ending", [b"\0\0\0\0", b"\x1a", b"\n", b"\0"])
def test_what_tools_append(encoding, ending):
    assert read(SOURCE.encode(encoding) + ending) == read(SOURCE.encode())


@pytest.mark.parametrize("blank", [b"\t", b"\xc2\xa0", b"\xa0", b"\xe2\x80\x8b", b"\x0c"])
def test_stray_blanks(blank):
    source = text.decode(SOURCE.encode().replace(b"  func", blank + b"func"), "f.mlir")
    assert reprint(source) == reprint(SOURCE)


def test_bytes_that_are_not_utf8_are_kept():
    assert '"caf\\E9"' in read(b'// caf\xe9\nmodule attributes {x.a = "caf\xe9"} {}')


def test_broken_characters_are_refused():
    half = SOURCE.encode("utf-16-le").replace("😀".encode("utf-16-le"), b"\x3d\xd8")
    assert refusal(half, read).code == "encoding"
    assert refusal(SOURCE.encode("utf-16") + b"}", read).code == "encoding"
    assert refusal('module attributes {x.a = "\ud800"} {}').where == "-:1:27"

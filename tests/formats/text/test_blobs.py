"""Weights stay out of the `str`, and the result is the same as with them in it."""

import tempfile

import pytest

from portable import PortableError, ir
from portable.formats import text
from portable.formats.text import blobs

DIGITS = (bytes(range(256)) * 12).hex()
TYPE = "tensor<768xi32>"
CONSTANT = f'stablehlo.constant dense<"0x{DIGITS}"> : {TYPE}'


def function(*lines, end="\n"):
    return end.join(["func.func @main() {", *lines, "return", "}", ""])


TAKEN = {
    "lines that differ only in digits": function(
        f"%0 = {CONSTANT}", f"%1 = {CONSTANT.replace('0x00', '0xFF')}", f"%2 = {CONSTANT}"
    ),
    "one line": function(f"%0 = {CONSTANT}", f'%1 = {CONSTANT} loc("é")', end=" "),
    "Windows": "\ufeff" + function(f"%0 = {CONSTANT}", end="\r\n"),
    "a resource": function(f"%0 = stablehlo.constant dense_resource<w> : {TYPE}")
    + f'{{-# dialect_resources: {{builtin: {{w: "0x04000000{DIGITS}"}}}} #-}}',
    "narrow elements": function(f'%0 = stablehlo.constant dense<"0x{DIGITS}"> : tensor<3072xi4>'),
}
LEFT = {
    "a string": function(f'%0 = {CONSTANT} loc("0x{DIGITS}")'),
    "a comment": function(f"%0 = {CONSTANT}", f"// {CONSTANT}"),
    "opaque text": f'module attributes {{a.b = #a.b<dense<"0x{DIGITS}">>}} {{}}',
    "a vector": f'module attributes {{a.b = dense<"0x{DIGITS}"> : vector<768xi32>}} {{}}',
    "the mark itself": function(f'%0 = {CONSTANT} loc("0x{blobs.MARK}0")'),
}
BROKEN = {
    "a digit": function(f"%0 = {CONSTANT}").replace('ff">', 'fg">'),
    "half a byte": function(f"%0 = {CONSTANT}").replace('ff">', 'f">'),
    "the size": function(f"%0 = {CONSTANT}").replace("768", "769"),
    "a later op": function(f"%0 = {CONSTANT}", f"%1 = stablehlo.cosine %0 : {TYPE}", end=" "),
    "the end": function(f"%0 = {CONSTANT}")[:5000],
}


@pytest.fixture(autouse=True)
def every_text_is_large(monkeypatch):
    monkeypatch.setattr(blobs, "LARGE_TEXT", 0)
    monkeypatch.setattr(blobs, "_PIECE", 1024)


def read(source):
    return text.read(memoryview(source.encode()), "a.mlir")


def printed(program):
    return text.print_program(program, debug_info=True)


@pytest.mark.parametrize("case", TAKEN)
def test_a_text_reads_the_same_without_its_weights(case, monkeypatch):
    expected = printed(text.parse(TAKEN[case], "a.mlir"))
    monkeypatch.delattr("portable.formats.text.parsing.parse")
    assert printed(read(TAKEN[case])) == expected


@pytest.mark.parametrize("case", LEFT)
def test_digits_that_are_no_weight_are_kept(case):
    assert printed(read(LEFT[case])) == printed(text.parse(LEFT[case], "a.mlir"))


@pytest.mark.parametrize("case", BROKEN)
def test_a_refusal_is_that_of_the_whole_text(case):
    with pytest.raises(PortableError) as expected:
        text.parse(BROKEN[case], "a.mlir")
    with pytest.raises(PortableError) as found:
        read(BROKEN[case])
    assert str(found.value) == str(expected.value)


def test_a_text_reads_where_no_temporary_file_can_be_made(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    assert DIGITS.upper() in printed(read(function(f"%0 = {CONSTANT}")))


@pytest.mark.parametrize("source", [*TAKEN.values(), *LEFT.values()], ids=[*TAKEN, *LEFT])
def test_the_pieces_of_a_printed_program_are_its_text(source):
    program = text.parse(source)
    pieces = list(text.printed_pieces(lambda: printed(program)))
    assert b"".join(pieces) == ir.to_bytes(printed(program))


def test_a_weight_is_a_piece_of_its_own():
    program = text.parse(function(f"%0 = {CONSTANT}"))
    assert DIGITS.upper().encode() in text.printed_pieces(lambda: printed(program))

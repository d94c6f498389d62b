"""The limits on the memory of a load and on printed text."""

import subprocess
import sys

import numpy as np
import pytest

import portable
from portable import limits
from portable.formats import text
from portable.formats.text import size
from tests.formats.text.support import case
from tests.samples import refusal

LONG = "x" * 100_000
USES = "\n".join(f"%{n} = stablehlo.abs %x {{x.y = #a}} : tensor<f32>" for n in range(10_000))
DOUBLED = "".join(f"#a{n + 1} = [#a{n}, #a{n}] " for n in range(15))
WIDE = f"!quant.uniform<i8:f32:0, {{{', '.join(['1.0'] * 10_000)}}}>"
REPEATING = {
    "ops": f'#a = "{LONG}" func.func @f(%x: tensor<f32>) {{\n{USES}\nreturn }}',
    "attribute": f'#a0 = "{LONG}" {DOUBLED} module attributes {{x.y = #a15}} {{}}',
    "type": f"!t = tensor<?x{WIDE}> func.func private @f({', '.join(['!t'] * 10_000)})",
}


@pytest.mark.parametrize("name", REPEATING)
def test_text_that_would_take_gigabytes_is_refused(name):
    artifact = portable.serialize_portable_artifact(REPEATING[name], "current")
    assert "PORTABLE_UNLIMITED=1" in refusal("limit", portable.load(artifact).to_text)
    refusal("limit", portable.deserialize_portable_artifact, artifact)


def test_such_a_value_is_not_written_out_inside_another():
    refusal(
        "limit", portable.parse_module, REPEATING["attribute"].replace("= #a15", "= #x.y<#a15>")
    )


@pytest.mark.parametrize("name", ["stablehlo", "dialects", "producers", "checks", "locations"])
def test_the_estimate_is_near_the_length(name, monkeypatch):
    program = text.parse(case(name))
    length = len(text.print_module(program.root, generic=True, debug_info=True))
    monkeypatch.setattr(limits.TEXT_BYTES, "most", 2 * length)
    size.check(program, True, True)
    monkeypatch.setattr(limits.TEXT_BYTES, "most", length // 4)
    refusal("limit", size.check, program, True, True)


def test_weights_count_as_they_are_stored(monkeypatch):
    weight = np.arange(2, dtype=np.int8).repeat(50_000)
    constant = f'stablehlo.constant dense<"0x{weight.data.hex()}"> : tensor<100000xi8>'
    source = f"func.func @f() {{ %w = {constant}\n return }}"
    monkeypatch.setattr(limits.TEXT_BYTES, "most", 1000)
    assert len(portable.parse_module(source).to_text()) > 200_000
    packed = portable.serialize_portable_artifact(source, "current", compress_weights=True)
    refusal("limit", portable.load(packed).to_text)
    monkeypatch.setenv("PORTABLE_UNLIMITED", "1")
    assert len(portable.load(packed).to_text()) > 200_000


def test_the_variable_lifts_the_limit_on_a_load(monkeypatch):
    artifact = portable.serialize_portable_artifact(REPEATING["ops"], "current")
    monkeypatch.setattr(limits.LOAD_BYTES, "most", 1_000_000)
    assert "PORTABLE_UNLIMITED=1" in refusal("limit", portable.load, artifact)
    monkeypatch.setenv("PORTABLE_UNLIMITED", "1")
    assert portable.inspect(artifact).op_counts["stablehlo.abs"] == 10_000


@pytest.mark.skipif(sys.platform != "linux", reason="it caps the address space")
def test_a_small_file_of_very_many_attributes_is_refused_under_a_memory_cap(tmp_path, monkeypatch):
    from array import array

    from portable.formats.shlo import program

    def with_more_rows(tables, pack=program.pack):
        rows, more = tables["attributes"], 3_000_000
        assert rows["reference_counts"][0] == rows["number_counts"][0] == 0
        columns = ("kinds", "reference_counts", "number_counts")
        longer = {c: array("I", rows[c]) + array("I", rows[c][:1]) * more for c in columns}
        return pack({**tables, "attributes": {**rows, **longer}})

    monkeypatch.setattr(program, "pack", with_more_rows)
    portable.save("module {}", path := tmp_path / "small.shlo", "current")
    assert path.stat().st_size < 10_000
    capped = "import resource; resource.setrlimit(resource.RLIMIT_AS, (1 << 28, 1 << 28))"
    script = f"{capped}; import portable; portable.load({str(path)!r})"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "PORTABLE_UNLIMITED" in done.stderr

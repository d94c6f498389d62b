"""The schemas are true: real flatc reads our files with them alone."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
import xxhash
import zstandard

import portable
from portable import versions
from portable.formats import shlo
from tests.formats.shlo.support import SMALL, noise, serialize, tables_of, with_weights
from tests.models.support import NESTED

SCHEMAS = Path(shlo.__file__).parent


def to_json(schema, data, folder, *options):
    (folder / "file.bin").write_bytes(data)
    command = ["flatc", "--json", "--strict-json", *options, SCHEMAS / schema, "--", "file.bin"]
    subprocess.run(command, cwd=folder, check=True)
    return json.loads((folder / "file.json").read_text("utf-8"))


@pytest.mark.skipif(not shutil.which("flatc"), reason="flatc is not installed")
def test_flatc_decodes_an_export_that_we_write(tmp_path):
    portable.convert(NESTED, tmp_path / "new.jaxexport", "1.11")
    data = (tmp_path / "new.jaxexport").read_bytes()
    export = to_json(
        SCHEMAS.parents[1] / "models/jax_export/exported.fbs", data, tmp_path, "--raw-binary"
    )
    assert export["platforms"] == ["cpu"]
    assert bytes(export["module"][:4]) == bytes(export["vjp"]["module"][:4]) == b"ML\xefR"


@pytest.mark.skipif(not shutil.which("flatc"), reason="flatc is not installed")
def test_flatc_decodes_the_envelope_and_the_program(tmp_path):
    weight = noise(2000)
    data = serialize(SMALL + with_weights(weight).replace("@main", "@weights"))
    envelope = to_json("artifact.fbs", data, tmp_path, "--size-prefixed")
    assert (envelope["container_version"], envelope["target"]) == (1, str(versions.CURRENT))
    (segment,) = envelope["segments"]
    assert segment["size"] == len(weight)
    assert bytes(segment["digest"]) == xxhash.xxh3_128_digest(weight)

    program = to_json("program.fbs", zstandard.decompress(bytes(envelope["program"])), tmp_path)
    assert b"vhlo.multiply_v1" in bytes(program["strings"]["bytes"])
    kinds = ["Unknown", "File", "Name", "CallSite", "Fused"]
    program["locations"]["kinds"] = list(map(kinds.index, program["locations"]["kinds"]))
    for name, table in tables_of(data).items():
        assert program[name] == {column: items for column, items in table.items() if items}

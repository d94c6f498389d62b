"""The schemas are true: real flatc reads our files with them alone."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import xxhash
import zstandard

from portable import versions
from portable.formats.flatbuffer import Schema
from portable.formats.shlo.schemas import ARTIFACT, PROGRAM
from tests.formats.shlo.support import SMALL, noise, serialize, tables_of, with_weights

SCHEMAS = Path(__file__).parents[3] / "schemas"


def to_json(schema, data, folder, *options):
    (folder / "file.bin").write_bytes(data)
    command = ["flatc", "--json", "--strict-json", *options, SCHEMAS / schema, "--", "file.bin"]
    subprocess.run(command, cwd=folder, check=True)
    return json.loads((folder / "file.json").read_text("utf-8"))


@pytest.mark.parametrize(("file", "schema"), [("artifact", ARTIFACT), ("program", PROGRAM)])
def test_the_package_has_the_tables_of_the_schema(file, schema):
    source = re.sub(r"//.*", "", (SCHEMAS / f"{file}.fbs").read_text("utf-8"))
    codes = dict(zip(("bool", "ubyte", "int", "uint", "long", "ulong"), "?BiIqQ"))
    codes |= {name: codes[base] for name, base in re.findall(r"enum (\w+) : (\w+)", source)}
    source = re.sub(r"(?<=: )(\[?)(\w+)", lambda m: m[1] + codes.get(m[2], m[2]), source)
    tables = re.findall(r"table (\w+) \{(.*?)\}", source, re.S)
    stated = Schema(**{name: body.replace(" ", "").replace(";", " ") for name, body in tables})
    assert repr(vars(schema)) == repr(vars(stated))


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

"""The fuzzer's target for models. An input's first byte picks the file that the rest replaces."""

import contextlib
import functools
import shutil
import tempfile
from pathlib import Path
from unittest import mock

import portable
from portable.formats import npy
from portable.models.saved_model import table

DATA = Path(__file__).parents[1] / "tests" / "models" / "data"
PARTS = [
    "sharded-0.4.30.jaxexport",
    "sharded-0.12.1.jaxexport",
    "effects-0.12.1.jaxexport",
    "dense/saved_model.pb",
    "dense/variables/variables.index",
    "linear/functions/forward.meta",
    "linear/data/linear.bias",
    "dense.npz",
]


def _unchecked(part):
    """The checksums of a checkpoint's index would keep every mutant from its decoder."""
    if part.endswith(".index"):
        return mock.patch.object(table, "checksum", lambda _: 0)
    return contextlib.nullcontext()


def _seed(part):
    data = (DATA / part).read_bytes()
    if not part.endswith(".index"):
        return data
    rows = table.read(data)
    with _unchecked(part):
        return table.write(rows)


def seeds():
    return {f"model.{n}": bytes([n]) + _seed(part) for n, part in enumerate(PARTS)}


@functools.cache
def _scratch():
    shutil.copytree(DATA, (folder := tempfile.TemporaryDirectory()).name, dirs_exist_ok=True)
    return folder


def check(data):
    """Each command must refuse or finish, and what is written must be the same model."""
    part, home = PARTS[data[0] % len(PARTS) if data else 0], Path(_scratch().name)
    name = part.partition("/")[0]
    (home / part).write_bytes(data[1:])
    try:
        with contextlib.suppress(portable.PortableError), _unchecked(part):
            if name.endswith(".npz"):
                return npy.read_all(memoryview(data[1:]), 1 << 20)
            portable.verify(model := home / name)
            before = portable.inspect(model)
            portable.convert(model, written := home / f"written-{name}")
            assert portable.inspect(written).model_fingerprint == before.model_fingerprint
            portable.convert(model, home / "written.shlo")
            assert portable.verify(home / "written.shlo").ok
            portable.diff(DATA / name, model, run=True)
            portable.convert(model, home / "crossed.jaxexport")
            assert portable.verify(home / "crossed.jaxexport").ok
    finally:
        shutil.copyfile(DATA / part, home / part)

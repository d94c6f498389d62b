"""The fuzzer's targets for what is read beside a model: surveys, and checkpoints to bind."""

import contextlib
import functools
import io
import tempfile
from pathlib import Path

import numpy as np
import safetensors.numpy

import portable
from portable.targets import families, table
from portable.targets.survey import file
from tools.fuzz_models import DATA

_TAKES_WEIGHTS = """
func.func @main(%w: tensor<2x3xf32> loc("w"), %b: tensor<3xi8> loc("b")) -> tensor<2x3xf32> {
  return %w : tensor<2x3xf32>
}"""
_SUFFIXES = (".npz", ".safetensors")


@functools.cache
def _scratch():
    return tempfile.TemporaryDirectory()


def survey_seeds():
    return {name: file.encoded(table.releases(name)[-1]) for name in families.NAMES}


def check_survey(data):
    """A survey that is read must serve as a target."""
    path = Path(_scratch().name, "survey.json")
    path.write_bytes(data)
    with contextlib.suppress(portable.PortableError):
        for name in ("sharded-0.4.30.jaxexport", "dense"):
            portable.check(DATA / name, path)


def checkpoint_seeds():
    arrays = {"w": np.ones((2, 3), "f4"), "b": np.arange(3, dtype="i1")}
    seeds = {"safetensors": b"\1" + safetensors.numpy.save(arrays)}
    for save in (np.savez, np.savez_compressed):
        save(stream := io.BytesIO(), **arrays)
        seeds[save.__name__] = b"\0" + stream.getvalue()
    return seeds


def check_checkpoint(data):
    """The first byte picks the format. What binds must also be written and run."""
    path = Path(_scratch().name, f"weights{_SUFFIXES[data[0] % 2 if data else 0]}")
    path.write_bytes(data[1:])
    with contextlib.suppress(portable.PortableError):
        bound = portable.bind(_TAKES_WEIGHTS, path)
        portable.interpret(portable.load(portable.serialize_portable_artifact(bound, "current")))

"""A SavedModel with more weights than its graph could hold."""

import shutil

import xxhash

import portable
from portable import models
from tools.benchmark import measuring, workloads
from tools.benchmark.jobs import TARGET
from tools.benchmark.rows import Row

_SIZES = [128 * workloads.MIB] * 24


def saved_model(bench):
    source = bench.files.folder / "large.shlo"
    output = bench.files.folder / "large.savedmodel"
    portable.save(workloads.weights(_SIZES), source, TARGET)
    cost = measuring.job("ours_to_saved_model", source, output, keep=False)
    made = models.read(output)
    made.verify()
    constants = [form.attributes.get("value") for form in models.read(source).program.forms]
    variables = [read() for read in made.wrapper.tensors().values()]
    is_right = _digests(variables) == _digests(filter(None, constants))
    source.unlink()
    shutil.rmtree(output)
    if not is_right:
        raise SystemExit("the variables are not the weights")
    yield Row("3 GiB of weights", "to a SavedModel", cost.seconds, None, ours_mib=cost.mib)


def _digests(arrays):
    return sorted(xxhash.xxh3_128_digest(array.data) for array in arrays)

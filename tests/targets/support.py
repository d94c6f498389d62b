import shlex
import warnings
from pathlib import Path

import portable
from portable import models
from portable.cli.main import main
from tests.samples import ROOT, unary

DATA = ROOT / "tests" / "models" / "data"


def check(source, target, **options):
    source = source.encode() if isinstance(source, str) else source
    return portable.check(source, target, **options).files[0]


def problems(source, target, **options):
    return [
        (blocker.name, blocker.problem) for blocker in check(source, target, **options).blockers
    ]


def call(target):
    return unary(f"stablehlo.custom_call @{target}(%x) : (tensor<4xf32>) -> tensor<4xf32>")


def follow(command, spelled):
    """Run a command as it is printed, and return its output's path."""
    words = shlex.split(spelled)[1:]
    outcome = command(main, *words)
    assert outcome.status == 0, outcome.err
    return Path(words[2])


def converted(source, target, format="bytecode", **options):
    """Return what `--expand` writes, which must pass `check`."""
    with warnings.catch_warnings(action="ignore"):
        data = portable.serialize_portable_artifact(
            source, target, format=format, expand=True, **options
        )
    assert problems(data, target, **options) == []
    return portable.load(data)


def edited(name, **fields):
    """Return one of the tests' exports, with these fields of its function changed."""
    model = models.read(DATA / name)
    first, *rest = model.wrapper.exports
    changes = {key: change(first) if callable(change) else change for key, change in fields.items()}
    wrapper = model.wrapper.changed([first._replace(**changes), *rest], model.wrapper.layout)
    return portable.Module(model._replace(wrapper=wrapper))

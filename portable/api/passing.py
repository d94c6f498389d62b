"""`run_passes`: a pipeline of passes, on every program of a model."""

from functools import partial

from portable import models
from portable.api.module import Module
from portable.api.reading import ModuleLike, model_of
from portable.errors import PortableError, naming
from portable.passes.pipeline import apply, parse


def run_passes(module: ModuleLike, pipeline: str) -> Module:
    """Return a new module, rewritten by a pipeline such as `"pass-a,pass-b{option=value}"`.

    A model's gradients are rewritten too. If one cannot be, the whole call is refused.
    """
    if not isinstance(pipeline, str):
        raise PortableError("bad-option", f"a pipeline is a string, not {type(pipeline).__name__}")
    with naming():
        steps = parse(pipeline)
        return Module(models.passed(model_of(module), steps, partial(apply, steps=steps)))

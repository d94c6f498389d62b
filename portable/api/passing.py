"""`run_passes`: a pipeline of passes, on every program of a model."""

from portable import models, passes
from portable.api.module import Module
from portable.api.reading import ModuleLike, model_of
from portable.errors import PortableError, naming


def run_passes(module: ModuleLike, pipeline: str) -> Module:
    """Return a new module, rewritten by a pipeline such as `"pass-a,pass-b{option=value}"`.

    A model's gradients are rewritten too. If one cannot be, the whole call is refused.
    """
    if not isinstance(pipeline, str):
        raise PortableError("bad-option", f"a pipeline is a string, not {type(pipeline).__name__}")
    with naming():
        return Module(
            models.mapped(model_of(module), lambda program: passes.run(program, pipeline))
        )

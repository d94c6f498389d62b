"""`extract`: a part of a program, as a program of its own."""

from __future__ import annotations

from collections.abc import Sequence

from portable import models
from portable.api.module import Module
from portable.api.views import Value, values_of
from portable.errors import PortableError, naming
from portable.passes import extraction


def extract(
    module: Module, outputs: Value | Sequence[Value], inputs: Value | Sequence[Value] = ()
) -> Module:
    """Return a program whose `main` computes `outputs`, with the functions that it calls.

    Its arguments are `inputs`, and then any other arguments that the outputs depend on, in their
    order. All are values of one function of `module`, perhaps inside a loop or a branch.
    """
    if not isinstance(module, Module):
        reason = f"extract takes the Module that the values are of, not {type(module).__name__}"
        raise PortableError("bad-option", reason)
    with naming():
        ends = values_of(outputs, "outputs"), values_of(inputs, "inputs")
        return Module(models.bare(module._model, extraction.extract(module._program, *ends)))

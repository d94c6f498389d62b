"""The files of `jax.export`: a FlatBuffer around a bytecode artifact, and around its VJPs'."""

from typing import TYPE_CHECKING

from portable import lazy
from portable.models.jax_export.exports import Layout
from portable.models.jax_export.file import recognise
from portable.models.jax_export.wrapper import JaxExport, read, unpack

if TYPE_CHECKING:
    from portable.models.jax_export.creation import create
else:
    __getattr__ = lazy.exports(__name__, {"creation": "create"})

__all__ = ["JaxExport", "Layout", "create", "read", "recognise", "unpack"]

"""The functions that write. Each turns its arguments into the options of one pipeline."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from portable import models, storage
from portable.api import reading
from portable.api.pipeline import ARTIFACT_FORMATS, FORMATS, Options, artifact, named_format, write
from portable.api.reading import ModuleLike
from portable.errors import naming
from portable.storage import Destination, Source


def serialize_portable_artifact(
    module: ModuleLike,
    target_version: str,
    allow_other_dialects: bool = False,
    *,
    format: str = "flatbuffer",
    strip_debuginfo: bool = False,
    expand: bool = False,
    metadata: Mapping[str, Any] | None = None,
    compress_weights: bool = False,
    strip_shardings: bool = False,
) -> bytes:
    """The artifact of a program, for a runtime of `target_version` or newer.

    XLA reads `format="bytecode"`. `metadata` and `compress_weights` are for the default format.
    """
    options = Options(
        format, None, allow_other_dialects, strip_debuginfo, expand, metadata, compress_weights
    )._replace(strip_shardings=strip_shardings)
    options = options.aimed(target_version).checked(ARTIFACT_FORMATS)
    with naming():
        return b"".join(artifact(reading.model_of(module), options))


def save(
    module: ModuleLike,
    destination: Destination,
    target_version: str,
    allow_other_dialects: bool = False,
    *,
    format: str | None = None,
    strip_debuginfo: bool = False,
    expand: bool = False,
    metadata: Mapping[str, Any] | None = None,
    compress_weights: bool = False,
    strip_shardings: bool = False,
) -> None:
    """Stream an artifact to a path or a binary file. A path is replaced whole or not at all.

    Without `format`, `.bc`, `.mlirbc` and `.bytecode` mean bytecode, and `.mlir` means text. A
    module that was read from a model is written with the rest of it, where the format holds that.
    `strip_shardings` makes it a program for one device.
    """
    format = format or named_format(destination)
    options = Options(
        format, None, allow_other_dialects, strip_debuginfo, expand, metadata, compress_weights
    )._replace(strip_shardings=strip_shardings)
    options = options.aimed(target_version).checked(FORMATS)
    with naming():
        write(reading.model_of(module), destination, options)


def convert(
    source: Source,
    destination: Destination,
    target_version: str | None = None,
    allow_other_dialects: bool = False,
    *,
    format: str | None = None,
    strip_debuginfo: bool = False,
    expand: bool = False,
    metadata: Mapping[str, Any] | None = None,
    compress_weights: bool = False,
    strip_shardings: bool = False,
    bind: Mapping[Any, Any] | str | os.PathLike[str] | None = None,
    program: str | None = None,
) -> None:
    """Change a model's format, its target or both, with the options of `save`.

    An artifact keeps its own target, metadata and other dialects unless told otherwise; text gets
    the current version. A target such as `jaxlib==0.6.2` also gets the wrapper and the calling
    convention that it reads. `program` names one program of a model, to be written alone.
    `bind` turns arguments into constants first, as the function `bind` does.
    """
    format = format or named_format(destination)
    options = Options(
        format, None, allow_other_dialects, strip_debuginfo, expand, metadata, compress_weights
    )._replace(strip_shardings=strip_shardings)
    options = options.aimed("current" if target_version is None else target_version).checked(
        FORMATS
    )
    options = options._replace(
        program=program, keeps_target=target_version is None, keeps_dialects=True
    )
    with naming(storage.name_of(source)):
        write(models.read(source), destination, options, None if bind is None else binding(bind))


def binding(weights: Any) -> Callable[[models.Model], models.Model]:
    from portable.api.weights import bound

    return lambda model: bound(model, weights)

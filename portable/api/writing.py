"""The functions that write. Each turns its arguments into the options of one pipeline."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from portable import host, models, storage
from portable.api import formats, options, pipeline, reading
from portable.api.reading import ModuleLike
from portable.errors import naming
from portable.storage import Destination, Source
from portable.targets import parsing
from portable.targets.parsing import Names, Spelled


def serialize_portable_artifact(
    module: ModuleLike,
    target_version: Spelled,
    allow_other_dialects: bool = False,
    *,
    format: str = "flatbuffer",
    strip_debuginfo: bool = False,
    expand: bool = False,
    metadata: Mapping[str, Any] | None = None,
    compress_weights: bool = False,
    strip_shardings: bool = False,
    platform: Names = None,
    allow_custom_calls: Names = None,
    input_names: Names = None,
    output_names: Names = None,
) -> bytes:
    """Return the artifact of a program or a model, for a runtime of `target_version` or newer.

    XLA and IREE read `format="bytecode"`, and `jax.export.deserialize` reads `format="jaxexport"`.
    `metadata` and `compress_weights` are for the default format.
    """
    how = options.of(
        parsing.listed(target_version),
        allow_other_dialects=allow_other_dialects,
        format=str(format),
        strip_debuginfo=strip_debuginfo,
        expand=expand,
        metadata=metadata,
        compress_weights=compress_weights,
        strip_shardings=strip_shardings,
        platform=platform,
        allow_custom_calls=allow_custom_calls,
        input_names=input_names,
        output_names=output_names,
    )
    how.output.checked(formats.BINARY_FILES)
    with naming(), host.Pause(isinstance(module, str | bytes)):
        return b"".join(pipeline.artifact(reading.model_of(module), how))


def save(
    module: ModuleLike,
    destination: Destination,
    target_version: Spelled,
    allow_other_dialects: bool = False,
    *,
    format: str | None = None,
    strip_debuginfo: bool = False,
    expand: bool = False,
    metadata: Mapping[str, Any] | None = None,
    compress_weights: bool = False,
    strip_shardings: bool = False,
    platform: Names = None,
    allow_custom_calls: Names = None,
    input_names: Names = None,
    output_names: Names = None,
) -> None:
    """Stream a program or a model to a binary file, or to a path, whole or not at all.

    Without `format`, the destination's suffix picks it, or else the runtime that is the target. A
    module that was read from a model is written with the rest of it, where the format holds that.
    `strip_shardings` makes it a program for one device.
    """
    how = options.of(
        parsing.listed(target_version),
        allow_other_dialects=allow_other_dialects,
        format=format,
        strip_debuginfo=strip_debuginfo,
        expand=expand,
        metadata=metadata,
        compress_weights=compress_weights,
        strip_shardings=strip_shardings,
        platform=platform,
        allow_custom_calls=allow_custom_calls,
        input_names=input_names,
        output_names=output_names,
    )
    with naming():
        pipeline.write(reading.model_of(module), destination, how)


def convert(
    source: Source,
    destination: Destination,
    target_version: Spelled | None = None,
    allow_other_dialects: bool = False,
    *,
    format: str | None = None,
    strip_debuginfo: bool = False,
    expand: bool = False,
    metadata: Mapping[str, Any] | None = None,
    compress_weights: bool = False,
    strip_shardings: bool = False,
    platform: Names = None,
    allow_custom_calls: Names = None,
    input_names: Names = None,
    output_names: Names = None,
    bind: Mapping[Any, Any] | str | os.PathLike[str] | None = None,
    program: str | None = None,
) -> None:
    """Change a model's format, its target or both, with the options of `save`.

    An artifact keeps its own target, metadata and other dialects unless told otherwise, and text
    is written for the one-month window. A target such as `jaxlib==0.6.2` also gets the wrapper that
    it loads. `program` names one program of a model, to be written alone. `bind` turns arguments
    into constants first, as the function `bind` does.
    """
    how = options.of(
        target_version,
        allow_other_dialects=allow_other_dialects,
        format=format,
        strip_debuginfo=strip_debuginfo,
        expand=expand,
        metadata=metadata,
        compress_weights=compress_weights,
        strip_shardings=strip_shardings,
        platform=platform,
        allow_custom_calls=allow_custom_calls,
        input_names=input_names,
        output_names=output_names,
        program=program,
        keeps_dialects=True,
    )
    with naming(storage.name_of(source)):
        change = None if bind is None else binding(bind)
        pipeline.write(models.read(source), destination, how, change, also_read=bind)


def binding(weights: Any) -> Callable[[models.Model], models.Model]:
    from portable.api.weights import bound

    return lambda model: bound(model, weights)

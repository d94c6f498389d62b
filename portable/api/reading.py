"""From any format to a verified program."""

import os
import re
from typing import Any, TypeAlias, cast, overload

from portable import host, ir, models, storage, versions, vhlo
from portable.api import exports
from portable.api.module import Module
from portable.errors import PortableError, naming
from portable.formats import detection, text
from portable.storage import Source

BindingModule: TypeAlias = Any
"""An `ir.Module` of jaxlib's or any other MLIR bindings, or a `jax.export.Exported`."""
ModuleLike: TypeAlias = Module | str | bytes | BindingModule


def read_program(source: Source, name: str | None = None) -> ir.Program:
    """Read text or plain bytecode, which is what a framework hands to the serializer."""
    stored = models.read(source, name).members[0].stored
    if stored.versioned:
        raise PortableError(
            "wrong-format",
            f"this is already an artifact, for {stored.target or 'an unknown target'}",
            hint="To retarget it, use `portable convert`. To read it, use --deserialize or load.",
        )
    return stored.program


def read_artifact(source: Source) -> models.Model:
    return _artifact_in(models.identify(models.fetch(source), source))


def _artifact_in(found: models.Found) -> models.Model:
    if found.format != "text":
        return found.read()
    data = found.content
    assert isinstance(data, memoryview)
    if len(data) < 4:  # An artifact's first bytes may pass for text.
        raise detection.cut_short(data)
    if re.search(rb"vhlo\.", data):
        model = found.read()
        if model.program.vhlo_version:
            return model
    raise _text_is_no_artifact()


def _text_is_no_artifact() -> PortableError:
    hint = "To make an artifact of it, use --serialize. To read any format, use load."
    return PortableError("wrong-format", "this is text, not an artifact", hint=hint)


def model_from(source: Source | Module, name: str | None = None) -> models.Model:
    """Read what a report is asked about. Unlike for `model_of`, a string is a file's name."""
    return model_of(source) if is_in_memory(source) else models.read(cast(Source, source), name)


def is_in_memory(source: object) -> bool:
    """Tell a module, whether ours or a framework's, from a file that holds one."""
    return isinstance(source, Module) or _is_exported(source) or _is_binding(source)


def model_of(module: ModuleLike) -> models.Model:
    """Return the whole model that a `module` argument stands for."""
    if isinstance(module, Module):
        return module._model
    if _is_exported(module):
        return exports.whole(module)
    return models.Model.of(program_of(module))


def _is_exported(value: object) -> bool:
    """Recognise a `jax.export.Exported` without importing JAX."""
    return hasattr(type(value), "mlir_module") and hasattr(value, "mlir_module_serialized")


def _is_binding(value: object) -> bool:
    return hasattr(getattr(value, "operation", None), "get_asm")


def program_of(module: ModuleLike) -> ir.Program:
    """Return the verified program that a `module` argument stands for."""
    if isinstance(module, Module):
        return module._program
    if isinstance(module, str):
        return _parse(module)
    if isinstance(module, bytes | bytearray | memoryview):
        return read_program(module)
    if _is_exported(module):
        return exports.with_vjps(module, 0).program
    if _is_binding(module):
        # Generic text is the one spelling that means the same in every release of the bindings.
        source = module.operation.get_asm(
            binary=True, print_generic_op_form=True, enable_debug_info=True
        )
        return text.parse(ir.from_bytes(source))
    reason = (
        f"expected a Module, MLIR text, an Exported or an ir.Module, not {type(module).__name__}"
    )
    hint = "To read a file, call load. From JAX, pass the Exported, or lowered.as_text()."
    raise PortableError("bad-option", reason, hint=hint)


def _parse(source: str) -> ir.Program:
    try:
        return text.parse(source)
    except PortableError as error:
        if len(source) < 4096 and os.path.isfile(source):
            error.hint = "This is a file's name, not MLIR text. To read the file, call load."
        raise


def parse_module(text: str | bytes) -> Module:
    """Parse and verify MLIR text, pretty or generic, or plain StableHLO bytecode."""
    with naming():
        return Module(program_of(text))


def load(source: Source) -> Module:
    """Read and verify a program or a model in any format, from bytes, a path, a URL or a file.

    A file of 256 MiB or more stays mapped: if it is overwritten in place, its weights are refused.
    """
    with naming(storage.name_of(source)):
        found = models.identify(models.fetch(source), source)
        found = found._replace(content=storage.detached(found.content))
        with host.Pause(found.is_file):
            model = found.read()
            _ = model.program  # The others wait until they are used.
        return Module(model)


@overload
def deserialize_portable_artifact(artifact: Source, *, debug_info: bool = False) -> str: ...
@overload
def deserialize_portable_artifact(context: Any, artifact: Source) -> BindingModule: ...


def deserialize_portable_artifact(  # type: ignore[misc]
    context: Any = None, artifact: Source | None = None, *, debug_info: bool = False
) -> Any:
    """Give an artifact's program in today's ops, as text or as an `ir.Module` of the context."""
    if artifact is None:
        context, artifact = None, context
    if isinstance(artifact, str) and storage.is_program_text(artifact):
        raise _text_is_no_artifact()
    with naming(storage.name_of(artifact)):
        if context is not None:
            from portable.api import bindings

            return bindings.to_module(context, read_artifact(artifact).program)
        found = models.identify(models.fetch(artifact), artifact)
        with host.Pause(found.is_file):
            return text.print_program(_artifact_in(found).program, debug_info=debug_info)


def get_current_version() -> str:
    """Return the newest StableHLO version that this release reads and writes."""
    return str(versions.CURRENT)


def get_minimum_version() -> str:
    """Return the oldest StableHLO version that this release reads and writes."""
    return str(versions.MINIMUM)


def required_version(module: ModuleLike) -> str:
    """Return the lowest target that holds the program, and the others of its model."""
    with naming():
        return str(max(map(vhlo.required_version, model_of(module).programs)))

"""Runs inside one jaxlib build, for `old_readers.py`: `python old_reader_worker.py FOLDER TARGET`.

For each `N.ours` in the folder it writes what its libStablehlo read, as text, to `N.text`,
and the artifact that it makes of that to `N.theirs`. `N.tried` marks a file before it is read, so
that a run that crashed can go on after it, and holds the reason if it was refused.
"""

import sys
from pathlib import Path

from jax._src.interpreters.mlir import make_ir_context
from jaxlib.mlir.dialects import stablehlo

# In the builds before the `_str` functions, the one that takes a context crashes.
IS_EARLY = not hasattr(stablehlo, "serialize_portable_artifact_str")
HAS_OTHER_DIALECTS = "allow_other_dialects" in stablehlo.serialize_portable_artifact.__doc__


def read(context, artifact):
    """The module as this build's serializer takes it, and its text."""
    if IS_EARLY:
        from jaxlib import xla_extension

        # Their text lacks some locations, but their serializer takes an artifact too.
        return artifact, xla_extension.mlir.deserialize_portable_artifact(artifact)
    module = stablehlo.deserialize_portable_artifact(context, artifact)
    return module, module.operation.get_asm(print_generic_op_form=True, enable_debug_info=True)


def write(module, target):
    return stablehlo.serialize_portable_artifact(module, target, *[True] * HAS_OTHER_DIALECTS)


def main(folder, target):
    context, diagnostics = make_ir_context(), []
    context.allow_unregistered_dialects = True
    context.attach_diagnostic_handler(lambda found: diagnostics.append(found.message) or True)
    for path in sorted(Path(folder).glob("*.ours")):
        if path.with_suffix(".tried").exists():
            continue
        path.with_suffix(".tried").touch()
        diagnostics.clear()
        try:
            module, text = read(context, path.read_bytes())
            path.with_suffix(".text").write_text(text, encoding="utf-8")
            path.with_suffix(".theirs").write_bytes(write(module, target))
        except (ValueError, RuntimeError) as error:
            path.with_suffix(".tried").write_text(
                "\n".join([str(error), *diagnostics]), encoding="utf-8"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])

"""One measurement, in a process of its own: `python -m tools.benchmark.jobs JOB INPUT OUTPUT`.

A job sets up, then returns the work to time. The work's result goes to OUTPUT, to be checked.
"""

import gc
import importlib
import io
import os
import sys
import time
from collections import Counter
from pathlib import Path

TARGET = "1.12.0"
_TINY = "func.func @main() { return }"


def _portable():
    """With its imports done, which are not what these jobs measure."""
    import portable

    for format in ("flatbuffer", "bytecode"):
        artifact = portable.serialize_portable_artifact(_TINY, TARGET, format=format)
        portable.convert(artifact, io.BytesIO(), TARGET, format=format)
    portable.interpret(portable.run_passes(str(portable.load(artifact)), "cse"))
    return portable


def _jaxlib():
    from jax._src.interpreters.mlir import make_ir_context
    from jaxlib.mlir import ir
    from jaxlib.mlir.dialects import stablehlo

    artifact = stablehlo.serialize_portable_artifact_str(_TINY, TARGET)
    stablehlo.deserialize_portable_artifact(context := make_ir_context(), artifact)
    return ir, stablehlo, context


def ours_write(path, _, format="flatbuffer"):
    portable = _portable()
    module = portable.load(path)
    return lambda: portable.serialize_portable_artifact(module, TARGET, format=format)


def ours_write_bytecode(path, output):
    return ours_write(path, output, "bytecode")


def theirs_write(path, _):
    ir, stablehlo, context = _jaxlib()
    module = ir.Module.parse(path.read_bytes(), context)
    return lambda: stablehlo.serialize_portable_artifact(module, TARGET)


def ours_read(path, _):
    portable, data = _portable(), path.read_bytes()
    return lambda: portable.load(data)


def theirs_read(path, _):
    (_, stablehlo, context), data = _jaxlib(), path.read_bytes()
    return lambda: stablehlo.deserialize_portable_artifact(context, data)


def ours_from_text(path, _):
    portable, text = _portable(), path.read_text("utf-8")
    return lambda: portable.serialize_portable_artifact(text, TARGET)


def theirs_from_text(path, _):
    (_, stablehlo, _), text = _jaxlib(), path.read_text("utf-8")
    return lambda: stablehlo.serialize_portable_artifact_str(text, TARGET)


def ours_convert_text(path, output):
    portable = _portable()
    return lambda: portable.convert(path, output, TARGET, format="bytecode")


def theirs_convert_text(path, output):
    _, stablehlo, _ = _jaxlib()

    def work():
        output.write_bytes(stablehlo.serialize_portable_artifact_str(path.read_bytes(), TARGET))

    return work


def ours_to_text(path, _):
    portable, data = _portable(), path.read_bytes()
    return lambda: portable.deserialize_portable_artifact(data, debug_info=True)


def theirs_to_text(path, output):
    read = theirs_read(path, output)
    return lambda: read().operation.get_asm(enable_debug_info=True)


def ours_retarget(path, _):
    portable, data, output = _portable(), path.read_bytes(), io.BytesIO()
    return lambda: portable.convert(data, output, "1.10.0", format="bytecode") or output.getvalue()


def theirs_retarget(path, output):
    read, (_, stablehlo, _) = theirs_read(path, output), _jaxlib()
    return lambda: stablehlo.serialize_portable_artifact(read(), "1.10.0")


def ours_save(path, output):
    portable = _portable()
    # From bytecode in memory: like jaxlib's, the module then holds its weights itself.
    module = portable.load(path.read_bytes())
    return lambda: portable.save(module, output, TARGET)


def theirs_save(path, output):
    _, stablehlo, context = _jaxlib()
    module = stablehlo.deserialize_portable_artifact(context, path.read_bytes())

    def save():
        with output.open("wb") as file:
            file.write(stablehlo.serialize_portable_artifact(module, TARGET))
            file.flush()
            os.fsync(file.fileno())

    return save


def ours_load(path, _):
    portable = _portable()
    return lambda: portable.load(path)


def theirs_load(path, _):
    _, stablehlo, context = _jaxlib()
    return lambda: stablehlo.deserialize_portable_artifact(context, path.read_bytes())


def ours_load_save_retarget(path, output):
    portable = _portable()

    def work():
        portable.save(portable.load(path), output, "current")
        portable.convert(output, output, TARGET)

    return work


def ours_there_and_back(path, output):
    portable, between = _portable(), output.with_suffix(".shlo")

    def work():
        portable.convert(path, between)
        portable.convert(between, output, format="jaxexport")
        between.unlink()

    return work


def ours_to_saved_model(path, output):
    portable = _portable()
    return lambda: portable.convert(path, output, "tensorflow==2.16", expand=True)


def ours_simplify(path, _):
    portable = _portable()
    module = portable.load(path)
    return lambda: portable.run_passes(module, "stablehlo-aggressive-simplification")


def _viewed(path):
    portable = _portable()
    portable.rewrite(_TINY, lambda op, build: None)
    return portable, portable.load(path)


def _tally(names_and_counts):
    return str(sorted(Counter(names_and_counts).items()))


def ours_walk(path, _):
    _, module = _viewed(path)
    return lambda: _tally((op.name, len(op.operands)) for op in module.walk())


def theirs_walk(path, output):
    module, seen = theirs_read(path, output)(), []
    advance = _jaxlib()[0].WalkResult.ADVANCE

    def visit(op):
        seen.append((op.name, len(op.operands)))
        return advance

    return lambda: module.operation.walk(visit) or _tally(seen[:-1])  # The last is the module.


def ours_rewrite(path, _):
    portable, module = _viewed(path)

    def rule(op, build):
        if op.name == "stablehlo.subtract":
            a, b = op.operands
            return build("stablehlo.add", a, build("stablehlo.negate", b))

    return lambda: portable.rewrite(module, rule)


def theirs_rewrite(path, output):
    """In place, so unlike ours it does not also keep the old module."""
    module, (ir, stablehlo, _) = theirs_read(path, output)(), _jaxlib()
    advance = ir.WalkResult.ADVANCE

    def visit(op):
        if op.name == "stablehlo.subtract":
            a, b = op.operands
            with ir.InsertionPoint(op), op.location:
                op.result.replace_all_uses_with(stablehlo.add(a, stablehlo.negate(b)))
            op.erase()
        return advance

    return lambda: module.operation.walk(visit) or (module.operation.verify() and module)


def _arguments(module):
    import numpy as np

    rng = np.random.default_rng(0)
    types = (
        importlib.import_module("portable.ir").functions(module._program.root)["main"].regions[0]
    )
    *parameters, tokens = types.argument_types
    values = [rng.standard_normal(t.shape, np.float32) * np.float32(0.02) for t in parameters]
    return [*values, rng.integers(0, 1000, tokens.shape, np.int32)]


def ours_run(path, _):
    portable = _portable()
    module = portable.load(path)
    arguments = _arguments(module)
    return lambda: portable.interpret(module, arguments)[0]


def theirs_run(path, _):
    import jax

    from tools import xla

    run = xla.compile(path.read_text("utf-8"))
    arguments = jax.block_until_ready(jax.device_put(_arguments(_portable().load(path))))
    run(*arguments)
    return lambda: run(*arguments)[0]


def _store(result, output):
    if hasattr(result, "operation"):
        with output.open("wb") as file:
            result.operation.write_bytecode(file)
    elif hasattr(result, "to_text"):
        _portable().save(result, output, TARGET)
    elif result is not None:
        output.write_bytes(result.encode() if isinstance(result, str) else result)


def main(job, path, output):
    work = globals()[job](Path(path), Path(output))
    gc.collect()
    print("ready", flush=True)
    sys.stdin.readline()
    start = time.perf_counter()
    result = work()
    print(time.perf_counter() - start, flush=True)
    if sys.stdin.readline().strip() == "keep":
        _store(result, Path(output))
    os._exit(0)  # Tearing a large module down is slow, and not what is measured.


if __name__ == "__main__":
    main(*sys.argv[1:])

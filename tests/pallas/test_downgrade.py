import io

import pytest

from portable import ir, pallas
from portable.formats import text
from portable.pallas import history, operations
from portable.versions import Version
from tests.pallas.support import Builder, calling, expanded, findings, load, ref

GROUPS = "operandSegmentSizes"
FLOATS = ir.VectorType((8, 128), ir.F32)


def groups(*sizes):
    return {GROUPS: f"array<i32: {', '.join(map(str, sizes))}>"}


def builder():
    """With two refs, a semaphore and a vector."""
    b = Builder(
        ref("8x128xf32", "any"), ref("8x128xf32"), ref("!tpu.dma_semaphore", "semaphore_mem")
    )
    return b, *b.refs, b.op("arith.constant", [], FLOATS, value=f"dense<1.000000e+00> : {FLOATS}")


def with_every_change():
    b, source, target, semaphore, vector = builder()
    integers = b.op("tpu.iota", [], ir.VectorType((8, 128), ir.I32), dimensions="array<i32: 1>")
    b.op("tpu.dynamic_gather", [vector, integers], FLOATS, dimensions="array<i32: 1>")
    b.op("tpu.matmul", [vector] * 3, FLOATS, transpose_lhs_hint="false", transpose_rhs="true")
    b.op("tpu.store", [vector, target], add="false", **groups(1, 1, 0, 0))
    b.op("tpu.reinterpret_cast", [target], target.type, **groups(1, 0, 0))
    b.op("tpu.sem_signal", [semaphore, 1], **groups(1, 1, 0, 0, 0))
    options = {"priority": "0 : i32", "strict_ordering": "false", **groups(1, 0, 1, 1, 0, 0, 0)}
    b.op("tpu.enqueue_dma", [source, target, semaphore], **options)
    b.op("tpu.wait_dma2", [semaphore, source, target], **groups(1, 1, 1, 0, 0))
    return b


def lowered(program, version, release="0.12.1"):
    compiler = operations.Compiler(Version.parse(release), version, None)
    return pallas.find(operations.expand(program, pallas.find(program), compiler)[0])[0]


def last_ops(kernel, count=1):
    return kernel.entries[0].regions[0].ops[-1 - count : -1]


@pytest.mark.parametrize("version", range(3, 15))
def test_each_version_is_as_mosaics_own_serializer_writes_it(version):
    pytest.importorskip("jax")
    from jax._src.interpreters import mlir
    from jax.experimental.mosaic.dialects import tpu
    from jaxlib.mlir import ir as mlir_ir
    from jaxlib.mlir.passmanager import PassManager

    body = with_every_change().body(name="main")
    with mlir.make_ir_context() as context:
        tpu.register_dialect(context)
        context.allow_unregistered_dialects = True
        module, written = mlir_ir.Module.parse(body), io.BytesIO()
        lower = f"mosaic-serde{{serialize=true target-version={version}}}"
        passes = PassManager.parse(f"builtin.module(mosaic-serde{{serialize=false}},{lower})")
        passes.enable_verifier(False)
        passes.run(module.operation)
        module.operation.write_bytecode(written, 0)

    def listed(kernel):
        """Mosaic also writes out each default that it knows."""
        return [
            (
                op.name,
                op.form.operand_types,
                {k: v for k, v in op.form.attributes.items() if k in named},
            )
            for op in kernel.module.ops
        ]

    named = {GROUPS, "stable_mosaic.version", "dimension", *(c.what for c in history.CHANGES)}
    [theirs] = pallas.find(load(calling(written.getvalue())))
    ours = lowered(load(calling(body)), version)
    assert ours.version == version
    assert listed(ours) == [
        (
            name,
            types,
            {k: v for k, v in own.items() if (name, k) != ("tpu.wait_dma2", "strict_ordering")},
        )
        for name, types, own in listed(theirs)
    ]


@pytest.mark.parametrize(
    ("name", "count", "attributes", "release", "refusal"),
    [
        ("tpu.store", 2, {"add": "true"}, "0.8.3", "tpu.store with add"),
        ("tpu.vector_store", 2, {"add": "true"}, "0.6.2", "tpu.vector_store with add"),
        ("tpu.vector_store", 3, groups(1, 1, 0, 1), "0.4.35", "with a mask or strides"),
        ("tpu.enqueue_dma", 2, groups(1, 0, 1, 0, 0, 0, 0), "0.8.3", "with no semaphore at"),
        ("tpu.sem_signal", 3, groups(1, 1, 0, 0, 1), "0.8.3", "tpu.sem_signal with a subcore"),
        ("tpu.reinterpret_cast", 2, groups(1, 1, 0), "0.8.3", "with a dynamic offset"),
        ("tpu.iota", 0, {"dimensions": "array<i32: 0, 1>"}, "0.6.2", "with several dimensions"),
        ("tpu.trace_value", 1, {}, "0.8.3", "tpu.trace_value has no form"),
        ("tpu.unheard_of", 0, {}, "0.12.1", "tpu.unheard_of has no form"),
        ("tpu.log", 0, {"a": "[#tpu.revisit_mode<any>]"}, "0.8.3", "#tpu.revisit_mode has no"),
        ("tpu.wait_dma", 2, {}, "0.10.2", "tpu.wait_dma with the operands that it had before"),
    ],
)
def test_what_has_no_older_form_is_named_and_left_alone(name, count, attributes, release, refusal):
    b, source, *_ = builder()
    b.op(name, [source] * count, **attributes)
    program = b.program()
    blockers = findings(program, release, ["kernel"])
    assert [b.location for b in blockers if refusal in b.name] == ["/home/me/mine.py:7:3"]
    assert not any("--expand" in blocker.way_out for blocker in blockers)
    assert expanded(program, release) is program


@pytest.mark.parametrize(
    ("side", "release", "name", "order"),
    [
        ("true", "0.8.3", "tpu.wait_dma2", [3, 0, 2]),
        ("false", "0.8.3", "tpu.wait_dma2", [1, 2, 0]),
        ("true", "0.4.35", "tpu.wait_dma", [3, 2]),
    ],
)
def test_a_wait_names_the_semaphore_and_the_ref_of_its_side(side, release, name, order):
    semaphore = ref("!tpu.dma_semaphore", "semaphore_mem")
    b = Builder(ref("8x128xf32"), semaphore, ref("8x128xf32"), semaphore)
    b.op("tpu.wait_dma", b.refs, wait_target=side, **groups(1, 1, 1, 1, 0, 0, 0))
    [kernel] = pallas.find(expanded(b.program(), release))
    [wait], arguments = last_ops(kernel), kernel.entries[0].regions[0].arguments[2:]
    assert (wait.name, [arguments.index(v) for v in wait.operands]) == (name, order)


def test_newer_ops_become_the_vector_dialects_and_the_entry_is_main():
    b, _, target, _, vector = builder()
    numbers = "#tpu.dot_dimension_numbers<[1], [1], [0], [0], [0, 0, 1, 0], [], []>"
    b.op("tpu.matmul", [vector] * 3, FLOATS, dimension_numbers=numbers, transpose_rhs="false")
    b.op("vector.multi_reduction", [vector], FLOATS, reduction_dims="array<i64: 1>")
    b.op("tpu.reshape", [vector], FLOATS)
    b.op("tpu.transpose", [vector], FLOATS, permutation="array<i64: 1, 0>")
    b.op("tpu.vector_store", [vector, target], add="false", **groups(1, 1, 0, 0))
    kernel = lowered(b.program(), 2, "0.4.30")
    assert [
        f"{op.name} {text.print_attribute(op.form.attributes)}" for op in last_ops(kernel, 5)
    ] == [
        "tpu.matmul {transpose_rhs = true}",
        "vector.multi_reduction {reduction_dims = [1]}",
        "vector.shape_cast {}",
        "vector.transpose {permutation = array<i64: 1, 0>}",
        "vector.store {}",
    ]
    assert kernel.entries[0].form.string("sym_name") == "main"
    assert "tpu.core_type" not in kernel.entries[0].form.attributes


@pytest.mark.parametrize(
    ("shape", "kept", "older"),
    [
        ((8, 128), (8, 1), ["tpu.reduce_index", "tpu.reshape"]),
        ((128,), (1,), ["tpu.reshape", "tpu.reduce_index"]),
    ],
)
def test_a_reduction_to_an_index_once_dropped_its_axis(shape, kept, older):
    b, *_ = builder()
    source = b.op("vector.broadcast", [0], ir.VectorType(shape, ir.F32))
    b.op("tpu.reduce_index", [source], ir.VectorType(kept, ir.I32), axis=f"{len(shape) - 1} : i32")
    ops = last_ops(lowered(b.program(version=20), 15), 2)
    assert [op.name for op in ops] == older and ops[-1].type.shape == kept
    reduction = ops[older.index("tpu.reduce_index")]
    assert (len(reduction.type.shape), reduction.form.integer("axis")) == (1, 1)


def test_a_scan_once_had_no_axis_and_fewer_kinds():
    b, *_, vector = builder()
    b.op("tpu.scan", [vector], FLOATS, dimension="1", kind="#tpu.reduction_kind<maxf>")
    [scan] = last_ops(lowered(b.program(version=18), 16))
    assert text.print_attribute(scan.form.attributes) == "{kind = #tpu.reduction_kind<max>}"


def test_a_kernel_that_fits_is_not_touched():
    program = with_every_change().program()
    assert findings(program, "0.10.2", ["kernel"]) == [] and expanded(program, "0.10.2") is program


def test_a_version_that_we_do_not_know_is_not_guessed_at():
    program = with_every_change().program(version=history.NEWEST + 1)
    blocker, note = findings(program, kinds=["kernel", "note"])
    assert "reads up to 20" in blocker.name and "--expand" not in blocker.way_out
    assert "newer than" in note.name and expanded(program, "0.12.1") is program

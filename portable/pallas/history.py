"""Mosaic's history for the TPU. It only grows.

Its version marks the changes to existing ops. New ops, attributes and encodings come without a new
version, so those are listed by the first jaxlib whose libtpu has them.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

from portable.versions import Version

NEWEST = 20
OLDEST = 2
"""The oldest version that a kernel can be rewritten for."""
NEWEST_GPU = 9

How = Literal[
    "default", "last-axis", "kinds", "group", "groups", "operands", "required",
    "one-dimension", "list", "kept-axis",
]  # fmt: skip


class Change(NamedTuple):
    version: int
    ops: str
    how: How
    what: str
    """The attribute, or the operand as a user knows it."""
    number: int = 0
    """How many groups or operands there were before; or which group was required."""


CHANGES = (
    Change(3, "vector.multi_reduction", "list", "reduction_dims"),
    Change(4, "tpu.enqueue_dma", "default", "priority"),
    Change(5, "tpu.dynamic_gather", "one-dimension", "dimensions"),
    Change(6, "tpu.iota", "one-dimension", "dimensions"),
    Change(7, "tpu.wait_dma2", "groups", "a device or a core", 3),
    Change(8, "tpu.enqueue_dma tpu.wait_dma2", "default", "strict_ordering"),
    # 9 changed how blocks are buffered, 10 how booleans are encoded, and 19 no op.
    Change(11, "tpu.store", "default", "add"),
    Change(12, "tpu.enqueue_dma", "required", "no semaphore at its target", 3),
    Change(12, "tpu.reinterpret_cast", "operands", "a dynamic offset", 1),
    Change(13, "tpu.matmul", "default", "transpose_lhs_hint"),
    Change(14, "tpu.enqueue_dma tpu.wait_dma", "group", "a subcore", 6),
    Change(14, "tpu.sem_signal", "group", "a subcore", 4),
    Change(15, "tpu.reinterpret_cast", "groups", "dynamic sizes", 2),
    Change(16, "tpu.reinterpret_cast", "group", "dynamic strides", 3),
    Change(17, "tpu.scan", "last-axis", "dimension"),
    Change(18, "tpu.scan", "kinds", "ui"),
    Change(18, "tpu.reduce", "kinds", "si"),
    Change(20, "tpu.reduce_index", "kept-axis", "axis"),
)


def _by_name(table: str, prefix: str = "") -> dict[str, Version]:
    rows = [line.split() for line in table.strip().splitlines()]
    return {prefix + name: Version.parse(row[0]) for row in rows for name in row[1:]}


OPS = _by_name(
    """
    0.4.24  all_reduce assume_layout assume_multiple bitcast bitcast_vreg broadcast_in_sublanes
    0.4.24  concatenate create_mask create_subelement_mask device_id dynamic_gather enqueue_dma
    0.4.24  erase_memref_layout gather iota load mask_cast matmul memref_slice memref_squeeze
    0.4.24  pack_subelements region reinterpret_cast repeat roll_vectors rotate sem_alloc
    0.4.24  sem_barrier sem_signal sem_wait store trace trace_start trace_stop unpack_subelements
    0.4.24  unroll_vectors yield
    0.4.26  iteration_bound strided_load strided_store
    0.4.27  sem_read
    0.4.29  delay log prng_random_bits prng_set_seed_32
    0.4.30  internal_scratch
    0.4.31  dynamic_rotate memref_reshape
    0.4.33  memref_bitcast shuffled_load shuffled_store
    0.4.36  vector_store
    0.4.38  weird
    0.5.0   log_buffer
    0.5.1   fptosi pack_vmsk relayout wait_dma2
    0.5.3   reciprocal
    0.6.1   sublane_shuffle transpose vector_load
    0.6.2   sitofp
    0.7.0   enqueue_indirect_dma extf truncf wait_indirect_dma
    0.7.1   reduce_index reshape scan_count vector_load_idx vector_store_idx
    0.7.2   barrier scan
    0.8.0   stochastic_convert stochastic_convert_elementwise
    0.8.1   pack_elementwise unpack_elementwise
    0.8.2   sort
    0.9.0   trace_value
    0.9.1   fetch_and_add_sync matmul_acc_lhs matmul_pop matmul_push_rhs
    0.9.2   fptoui uitofp
    0.10.1  wait_dma
    0.10.2  core_id subcore_id
    0.11.0  matmul_lhs_fifo matmul_pop_fifo
    0.11.1  conv logistic reduce
    0.11.2  annotate reduce_precision
    0.12.0  compress_store_vreg expand_load_vreg memref_memory_space_is shared_memref_slice
    0.12.0  tile_size vector_compress_store vector_expand_load
    0.12.1  memref_pad request_p_state
    0.12.2  alloca_union vector_load_store_idx_add
    """,
    "tpu.",
)
OLD_WAIT_GONE = Version(0, 9, 1)
"""Before it, `tpu.wait_dma` was another op, which took a semaphore and a ref."""
STORE_ADDS = Version(0, 7, 1)
"""Before it, `tpu.vector_store` would ignore `add`."""
ANY_ENTRY_NAME = Version(0, 9, 1)
"""Before it, the entry function had to be `main`."""

# Regular expressions, for the text of an attribute or a type.
SPELLINGS = _by_name(
    r"""
    0.4.36  #tpu\.core_type #tpu\.dot_dimension_numbers
    0.5.1   #tpu\.pipeline_mode
    0.7.0   #tpu\.memory_space<(vmem_shared|host)
    0.8.2   !tpu\.float8_exmy
    0.9.1   #tpu\.memory_space<\w+,\s*\w+
    0.9.2   #tpu\.revisit_mode
    0.11.1  #tpu\.contract_precision<bf16x3
    """
)

ENCODINGS = {
    "locations with a range": Version(0, 4, 36),
    "affine maps": Version(0, 10, 2),
    "narrow float types": Version(0, 10, 2),
    "strided layouts": Version(0, 11, 0),
}
"""Of MLIR's binary encodings, by their names in `bytecode.foreign`."""

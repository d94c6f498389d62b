"""The kinds of kernel, by the targets of their custom calls."""

TPU, GPU, TRITON = "mosaic-tpu", "mosaic-gpu", "triton"
KINDS = {"tpu_custom_call": TPU, "mosaic_gpu_v2": GPU, "__gpu$xla.gpu.triton": TRITON}

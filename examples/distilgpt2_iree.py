"""Pretrained DistilGPT-2, from JAX to the IREE that is installed. Files go to the current folder.

Needs: pip install jax huggingface_hub safetensors iree-base-compiler iree-base-runtime
"""

from importlib.metadata import version

import jax
import numpy as np
from distilgpt2_jax import next_token_logits, tokens
from iree import compiler, runtime

import portable

target = f"iree=={version('iree-base-compiler')}"
exported = jax.export.export(jax.jit(next_token_logits))(tokens)
portable.save(exported, "distilgpt2.mlirbc", target, expand=True)

binary = compiler.compile_file("distilgpt2.mlirbc", target_backends=["llvm-cpu"])
model = runtime.load_vm_flatbuffer(binary, driver="local-sync")
logits, expected = model["main"](tokens).to_host(), next_token_logits(tokens)
np.testing.assert_allclose(logits, expected, rtol=1e-4, atol=1e-3)
print(f"{target} differs from JAX by at most {abs(logits - expected).max():.1e}")

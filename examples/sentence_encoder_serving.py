"""Calls a model that sentence_encoder_torch.py wrote, with only its runtime installed.

uv run --with tensorflow-cpu==2.16.2 sentence_encoder_serving.py encoder.savedmodel
uv run --with jax==0.6.2 --with flatbuffers sentence_encoder_serving.py encoder.jaxexport
"""

import sys
from pathlib import Path

import numpy as np


def load(path):
    if path.is_dir():
        import tensorflow as tf

        signature = tf.saved_model.load(path).signatures["serving_default"]
        return lambda ids, mask: signature(ids=tf.constant(ids), mask=tf.constant(mask))
    from jax import export

    return export.deserialize(bytearray(path.read_bytes())).call


encode = load(Path(sys.argv[1]))
recorded = np.load("sentences.npz")
for rows in (1, 2, 5):
    found = encode(ids=recorded["ids"][:rows], mask=recorded["mask"][:rows])["embedding"]
    expected = recorded["embedding"][:rows]
    np.testing.assert_allclose(found, expected, atol=1e-5)
    print(f"a batch of {rows} differs from PyTorch by at most {np.abs(found - expected).max():.1e}")

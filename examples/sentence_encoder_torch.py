"""A pretrained PyTorch sentence encoder, for TensorFlow 2.16 and for JAX 0.6.2.

Needs: pip install torch==2.9.1 'transformers<5' torchax jax flax

It writes the two models, and PyTorch's results, to the current folder. Then, in any environment
that has the runtime, sentence_encoder_serving.py calls a model and compares.
"""

import jax
import numpy as np
import torch
from torchax.export import exported_program_to_jax
from transformers import AutoModel, AutoTokenizer

import portable

NAME, LENGTH = "sentence-transformers/all-MiniLM-L6-v2", 32
SENTENCES = [
    "The cat sleeps on the sofa.",
    "A kitten is napping on the couch.",
    "Interest rates rose again in March.",
    "How do I serve a PyTorch model without PyTorch?",
    "Rain.",
]


class Encoder(torch.nn.Module):
    """Gives the mean of a sentence's token embeddings, scaled to length 1."""

    def __init__(self):
        super().__init__()
        self.bert = AutoModel.from_pretrained(NAME, attn_implementation="eager")

    def forward(self, ids, mask):
        tokens = self.bert(input_ids=ids, attention_mask=mask).last_hidden_state
        shares = mask.unsqueeze(-1) / mask.sum(1).reshape(-1, 1, 1)
        mean = (tokens * shares).sum(1)
        return mean / (mean * mean).sum(1, keepdim=True).sqrt()


tokenizer = AutoTokenizer.from_pretrained(NAME)
batch = tokenizer(SENTENCES, padding="max_length", max_length=LENGTH, return_tensors="pt")
ids, mask = batch["input_ids"].int(), batch["attention_mask"].int()
encoder = Encoder().eval()
with torch.no_grad():
    np.savez("sentences.npz", ids=ids, mask=mask, embedding=encoder(ids, mask))

rows = {0: torch.export.Dim("batch")}
program = torch.export.export(encoder, (ids, mask), dynamic_shapes=(rows, rows))
weights, forward = exported_program_to_jax(program)


def encode(ids, mask):
    return {"embedding": forward(weights, (ids, mask))[0]}


tokens = jax.ShapeDtypeStruct(jax.export.symbolic_shape(f"batch, {LENGTH}"), np.int32)
exported = jax.export.export(jax.jit(encode))(ids=tokens, mask=tokens)
portable.save(exported, "encoder.savedmodel", "tensorflow==2.16", expand=True)
portable.save(exported, "encoder.jaxexport", "jaxlib==0.6.2", expand=True)

"""Pretrained ResNet-18, exported from PyTorch with its weights as constants.

Needs: pip install torch==2.9.1 torchvision==0.24.1 timm torchax jax flax
"""

import jax
import timm
import torch
from shipping import ship
from torchax.export import exported_program_to_jax

model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
image = torch.randn(1, 3, 224, 224, generator=torch.Generator().manual_seed(0))
with torch.no_grad():
    expected = model(image).numpy()

weights, forward = exported_program_to_jax(torch.export.export(model, (image,)))
exported = jax.export.export(jax.jit(lambda x: forward(weights, (x,))[0]))(image.numpy())
logits = ship("resnet18", exported, image.numpy(), expected=expected)
print(f"class {logits.argmax()}, as in PyTorch: {expected.argmax()}")

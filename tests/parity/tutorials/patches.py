"""Cutting pictures into patches, with einops."""

from einops import einsum, rearrange, reduce, repeat

import tensorlab as torch
from tensorlab import nn

torch.manual_seed(9)
pictures = torch.rand(2, 3, 4, 6, requires_grad=True)
patches = rearrange(pictures, "b c (h p) (w q) -> b (h w) (c p q)", p=2, q=2)
print(patches.shape, torch.equal(patches, nn.functional.unfold(pictures, 2, stride=2).transpose(1, 2)))
pooled = reduce(pictures, "b c (h 2) (w 2) -> b c h w", "max")
print(torch.allclose(pooled, nn.MaxPool2d(2)(pictures)))
tokens = torch.cat([repeat(nn.Parameter(torch.zeros(12)), "d -> b 1 d", b=2), patches], dim=1)
likeness = einsum(tokens, tokens, "b i d, b j d -> b i j")
reduce(likeness, "b i j ->", "mean").backward()
print(likeness.shape, reduce(pictures.grad, "b c h w -> c", "sum"))

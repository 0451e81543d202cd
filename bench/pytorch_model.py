"""Workload T's pre-norm Transformer in stock PyTorch operations."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from workload import DROPOUT, Shape


def attend(query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, count: int) -> Tensor:
    """Multi-head attention over [batch, time, dim]; causal where there is no mask."""
    heads = (x.unflatten(-1, (count, -1)).transpose(1, 2) for x in (query, key, value))
    mixed = functional.scaled_dot_product_attention(*heads, attn_mask=mask, is_causal=mask is None)
    return mixed.transpose(1, 2).flatten(2)


def sinusoids(length: int, dim: int) -> Tensor:
    angles = torch.outer(torch.arange(length), 10000 ** (-torch.arange(0, dim, 2) / dim))
    return torch.cat([angles.sin(), angles.cos()], dim=1)


class SelfAttention(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.norm = nn.LayerNorm(shape.dim)
        self.query_key_value = nn.Linear(shape.dim, 3 * shape.dim)
        self.out = nn.Sequential(nn.Linear(shape.dim, shape.dim), nn.Dropout(DROPOUT))

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        query, key, value = self.query_key_value(self.norm(x)).chunk(3, dim=-1)
        return x + self.out(attend(query, key, value, mask, self.heads))


class CrossAttention(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.norm = nn.LayerNorm(shape.dim)
        self.query = nn.Linear(shape.dim, shape.dim)
        self.key_value = nn.Linear(shape.dim, 2 * shape.dim)
        self.out = nn.Sequential(nn.Linear(shape.dim, shape.dim), nn.Dropout(DROPOUT))

    def forward(self, x: Tensor, memory: Tensor, mask: Tensor) -> Tensor:
        key, value = self.key_value(memory).chunk(2, dim=-1)
        return x + self.out(attend(self.query(self.norm(x)), key, value, mask, self.heads))


class FeedForward(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.block = nn.Sequential(
            nn.LayerNorm(shape.dim),
            nn.Linear(shape.dim, shape.ff_dim),
            nn.ReLU(),
            nn.Dropout(DROPOUT),
            nn.Linear(shape.ff_dim, shape.dim),
            nn.Dropout(DROPOUT),
        )

    def forward(self, x: Tensor) -> Tensor:
        return x + self.block(x)


class Transformer(nn.Module):
    def __init__(self, shape: Shape, vocab_size: int, max_length: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, shape.dim)
        nn.init.normal_(self.embedding.weight, std=shape.dim**-0.5)
        self.output_bias = nn.Parameter(torch.zeros(vocab_size))
        self.positions = nn.Buffer(sinusoids(max_length, shape.dim))
        self.scale = math.sqrt(shape.dim)
        self.dropout = nn.Dropout(DROPOUT)
        self.encoder = nn.ModuleList(
            nn.ModuleList([SelfAttention(shape), FeedForward(shape)]) for _ in range(shape.layers)
        )
        self.decoder = nn.ModuleList(
            nn.ModuleList([SelfAttention(shape), CrossAttention(shape), FeedForward(shape)])
            for _ in range(shape.layers)
        )
        self.encoder_norm = nn.LayerNorm(shape.dim)
        self.decoder_norm = nn.LayerNorm(shape.dim)

    def embed(self, ids: Tensor) -> Tensor:
        return self.dropout(self.embedding(ids) * self.scale + self.positions[: ids.size(1)])

    def forward(self, src: Tensor, src_real: Tensor, trg: Tensor, trg_real: Tensor) -> Tensor:
        """Takes [batch, time] ids and masks of the real tokens; gives [real tokens, vocab]."""
        mask = src_real[:, None, None, :]
        memory = self.embed(src)
        for self_attention, feed_forward in self.encoder:
            memory = feed_forward(self_attention(memory, mask))
        memory = self.encoder_norm(memory)

        # Padding is on the right, so the causal mask already hides it from real tokens.
        x = self.embed(trg)
        for self_attention, cross_attention, feed_forward in self.decoder:
            x = feed_forward(cross_attention(self_attention(x, None), memory, mask))
        x = self.decoder_norm(x[trg_real])
        return functional.linear(x, self.embedding.weight, self.output_bias)

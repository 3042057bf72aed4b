"""A T5 with adapters, as the generator and the text-to-graph parser both use it.

The layers are the T5's own. Attention is written out so that the key-value cache is one plain tensor, which
lets the same decoder train on whole targets and be served a few tokens at a time.
"""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForSeq2SeqLM

from argus.runtime.buckets import GRAIN
from argus.runtime.constrained import MOST_AT_ONCE
from argus.runtime.model import Part, add_adapters, padding_bias


def adapted_t5(base: Path, rank: int) -> Any:
    t5 = AutoModelForSeq2SeqLM.from_pretrained(base, dtype=torch.float32, dropout_rate=0.05)
    t5.requires_grad_(False)
    for stack in (t5.encoder, t5.decoder):
        add_adapters(stack.block, rank)
    return t5


def _heads(attention: Any, states: Tensor) -> Tensor:
    """[rows, tokens, heads * size] -> [rows, heads, tokens, size]"""
    return states.reshape(states.shape[0], -1, attention.n_heads, attention.key_value_proj_dim).transpose(
        1, 2
    )


def _keys_values(attention: Any, states: Tensor) -> list[Tensor]:
    return [_heads(attention, attention.k(states)), _heads(attention, attention.v(states))]


def _attend(attention: Any, states: Tensor, memory: list[Tensor], bias: Tensor) -> Tensor:
    queries, (keys, values) = _heads(attention, attention.q(states)), memory
    mixed = functional.scaled_dot_product_attention(queries, keys, values, bias, scale=1.0)
    output: Tensor = attention.o(mixed.transpose(1, 2).flatten(2))
    return output


def _position_bias(stack: Any, length: int) -> Tensor:
    """[1, heads, length, length]"""
    bias: Tensor = stack.block[0].layer[0].SelfAttention.compute_bias(length, length)
    return bias.detach().contiguous()


class Encoder(nn.Module):
    positions: Tensor

    def __init__(self, t5: Any, most_input: int) -> None:
        super().__init__()
        self.stack = t5.encoder
        self.cross = nn.ModuleList(block.layer[1].EncDecAttention for block in t5.decoder.block)
        self.register_buffer("positions", _position_bias(t5.encoder, most_input + GRAIN), persistent=False)

    def read(self, ids: Tensor, mask: Tensor) -> Tensor:
        states = self.stack.embed_tokens(ids).float()
        bias = self.positions[:, :, : ids.shape[1], : ids.shape[1]] + padding_bias(mask)
        for block in self.stack.block:
            own, feed_forward = block.layer
            normed = own.layer_norm(states)
            attended = _attend(own.SelfAttention, normed, _keys_values(own.SelfAttention, normed), bias)
            states = feed_forward(states + own.dropout(attended))
        final: Tensor = self.stack.final_layer_norm(states)
        return final

    def memory(self, states: Tensor) -> Tensor:
        """What the decoder attends to: [rows, 2 * layers, heads, tokens, size]."""
        return torch.stack([half for layer in self.cross for half in _keys_values(layer, states)], dim=1)


class Decoder(nn.Module):
    positions: Tensor

    def __init__(self, t5: Any, most_steps: int) -> None:
        super().__init__()
        self.stack = t5.decoder
        self.vocabulary = t5.lm_head
        self.scale = t5.config.d_model**-0.5 if t5.config.scale_decoder_outputs else 1.0  # as in T5 1.0
        future = torch.full((most_steps, most_steps), -1e4).triu(1)
        self.register_buffer("positions", _position_bias(t5.decoder, most_steps) + future, persistent=False)

    def read(
        self, ids: Tensor, bias: Tensor, past: Tensor, memory: Tensor, mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Final states, and the keys and values of `ids`, which are laid out as `past` and `memory` are."""
        states, cross_bias = self.stack.embed_tokens(ids).float(), padding_bias(mask)
        # The gradient of each slice would be as large as the whole memory.
        prompt = memory.unbind(1) if memory.requires_grad else [memory[:, i] for i in range(memory.shape[1])]
        present = []
        for index, block in enumerate(self.stack.block):
            own, cross, feed_forward = block.layer
            normed, halves = own.layer_norm(states), (2 * index, 2 * index + 1)
            present += _keys_values(own.SelfAttention, normed)
            written = [torch.cat([past[:, half], present[half]], dim=2) for half in halves]
            states = states + own.dropout(_attend(own.SelfAttention, normed, written, bias))
            asked = [prompt[half] for half in halves]
            attended = _attend(cross.EncDecAttention, cross.layer_norm(states), asked, cross_bias)
            states = feed_forward(states + cross.dropout(attended))
        return self.stack.final_layer_norm(states), torch.stack(present, dim=1)

    def score(self, states: Tensor, allowed: Tensor) -> Tensor:
        """Summed, because a product of matrices in bf16 would round close logits together."""
        choices = functional.embedding(allowed, self.vocabulary.weight)
        logits: Tensor = (choices * states.unsqueeze(-2)).sum(-1) * self.scale
        return logits

    def forward(
        self, ids: Tensor, allowed: Tensor, past: Tensor, memory: Tensor, mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Logits for the `allowed` tokens [rows, steps, choices], and the steps' keys and values."""
        done, total = past.shape[3], past.shape[3] + ids.shape[1]
        states, present = self.read(ids, self.positions[:, :, done:total, :total], past, memory, mask)
        return self.score(states, allowed), present


class Step(nn.Module):
    """The decoder as it is served: each row reads its own number of tokens, and then makes one choice."""

    def __init__(self, decoder: Decoder) -> None:
        super().__init__()
        self.decoder = decoder
        self.stride = decoder.positions.shape[-1] + 1
        self.by_place = functional.pad(decoder.positions[0], (1, 0, 1, 0), value=-1e4).flatten(1)

    def forward(
        self,
        ids: Tensor,
        places: Tensor,  # of each token in its text, from 1; 0 is padding
        allowed: Tensor,  # [rows, choices]
        past: Tensor,
        past_places: Tensor,
        memory: Tensor,
        mask: Tensor,
    ) -> tuple[Tensor, Tensor]:
        pairs = places[:, :, None] * self.stride + torch.cat([past_places, places], dim=1)[:, None]
        states, present = self.decoder.read(ids, self.by_place[:, pairs].transpose(0, 1), past, memory, mask)
        is_last = places == places.amax(1, keepdim=True)
        return self.decoder.score((states * is_last[..., None]).sum(1), allowed), present


def t5_parts(encoder: Encoder, decoder: Decoder, **widths: int) -> dict[str, Part]:
    """The encoder takes `ids`, `mask` and a vector of each of `widths`, and gives its memory and a mask."""
    device = decoder.positions.device
    ids = torch.full((2, 5), 7, device=device)
    vectors = {name: torch.zeros(2, width, device=device) for name, width in widths.items()}
    prompt = {"ids": ids, "mask": torch.ones_like(ids), **vectors}
    with torch.no_grad():
        memory, mask = encoder(**prompt)
    step = {
        "ids": ids[:, :2],
        "places": ids[:, :2].cumsum(1),
        "allowed": ids,
        "past": memory[..., :3, :],
        "past_places": ids[:, :3],
        "memory": memory,
        "mask": mask,
    }
    prompt_axes = {name: [0] if name in widths else [0, 1] for name in prompt}
    step_axes = {name: [0, 3 if example.ndim > 2 else 1] for name, example in step.items()}
    return {
        "encoder": Part(encoder, prompt, prompt_axes, quantise=True, keep_float=("wo",)),
        "decoder": Part(
            Step(decoder).train(decoder.training),
            step,
            step_axes,
            quantise=True,
            keep_float=("wo",),
            grains=dict.fromkeys(("ids", "places"), MOST_AT_ONCE),
        ),
    }

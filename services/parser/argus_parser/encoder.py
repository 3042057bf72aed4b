"""A RoBERTa with adapters, as the parser and the pair model both use it."""

from typing import Any

import torch
from pydantic import BaseModel
from torch import Tensor, nn

from argus.runtime.model import Part, add_adapters, padding_bias, rounded

NO_ATTENTION_DROPOUT: dict[str, Any] = {"attention_probs_dropout_prob": 0.0}  # it rules out the fast kernel


class EncoderConfig(BaseModel):
    rank: int = 16
    frozen_layers: int = 3  # without adapters, which shortens the backward pass


class Encoder(nn.Module):
    def __init__(self, roberta: Any, config: EncoderConfig) -> None:
        super().__init__()
        roberta.requires_grad_(False)
        # Training on a CPU multiplies by rounded weights, and the adapters learn to suit those. So every
        # back end starts from them.
        for layer in roberta.encoder.modules():
            if isinstance(layer, nn.Linear):
                layer.weight.copy_(torch.mul(*rounded(layer.weight)))
        self.width: int = roberta.config.hidden_size
        self.embeddings = roberta.embeddings
        self.frozen = nn.ModuleList(roberta.encoder.layer[: config.frozen_layers])
        self.adapted = nn.ModuleList(roberta.encoder.layer[config.frozen_layers :])
        add_adapters(self.adapted, config.rank)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        """[rows, tokens] -> [rows, tokens, width]"""
        states: Tensor = self.embeddings(ids)
        bias = padding_bias(mask)
        for layer in (*self.frozen, *self.adapted):
            states = layer(states, bias)
        return states


def token_part(module: nn.Module) -> Part:
    """A module that takes rows of tokens, to be served in int8."""
    # The vocabulary's commonest tokens, between its two special ones, bring out the columns with outliers.
    ids = torch.arange(4, 260).reshape(4, -1)
    ids[:, 0], ids[:, 15::16], ids[:, -1] = 0, 4, 2
    example = {"ids": ids, "mask": torch.ones_like(ids)}
    return Part(module, example, {name: [0, 1] for name in example}, quantise=True, smooth=True)

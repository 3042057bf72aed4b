"""The parser's network: an encoder, a tagger that finds components, and a linker that relates them."""

from pathlib import Path
from typing import Any

import torch
from pydantic import BaseModel
from torch import Tensor, nn
from transformers import AutoModel

from argus.runtime.model import Part, StageModel, add_adapters, padding_bias
from argus_parser.encoding import ROLES, SPAN_FEATURES, WORD_FEATURES
from argus_parser.labels import KINDS, MAX_WORDS, MIN_WORDS, REACH, TAGS

_ROLE_SIZE = 32
_MARKER_WORDS = 4  # the words before a span, where "However," and "For example," stand


class ParserConfig(BaseModel):
    rank: int = 16
    frozen_layers: int = 3  # without adapters, so that training computes them once
    hidden: int = 256
    dropout: float = 0.2


def _bilstm(inputs: int, outputs: int) -> nn.LSTM:
    return nn.LSTM(inputs, outputs // 2, bidirectional=True)


def _mlp(inputs: int, outputs: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(nn.Dropout(dropout), nn.Linear(inputs, outputs), nn.GELU(), nn.Dropout(dropout))


class Encoder(nn.Module):
    def __init__(self, base: Path, config: ParserConfig) -> None:
        super().__init__()
        roberta = AutoModel.from_pretrained(base, attention_probs_dropout_prob=0.0).requires_grad_(False)
        self.width: int = roberta.config.hidden_size
        self.embeddings = roberta.embeddings
        self.frozen = nn.ModuleList(roberta.encoder.layer[: config.frozen_layers])
        self.adapted = nn.ModuleList(roberta.encoder.layer[config.frozen_layers :])
        add_adapters(self.adapted, config.rank)

    @staticmethod
    def _through(layers: nn.ModuleList, states: Tensor, mask: Tensor) -> Tensor:
        bias = padding_bias(mask)
        for layer in layers:
            states = layer(states, bias)
        return states

    def lower(self, ids: Tensor, mask: Tensor) -> Tensor:
        return self._through(self.frozen, self.embeddings(ids), mask)

    def upper(self, states: Tensor, mask: Tensor) -> Tensor:
        return self._through(self.adapted, states, mask)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        """[windows, tokens] -> [windows, tokens, width]"""
        return self.upper(self.lower(ids, mask), mask)


class Tagger(nn.Module):
    def __init__(self, width: int, config: ParserConfig) -> None:
        super().__init__()
        self.role = nn.Embedding(len(ROLES), _ROLE_SIZE)
        self.dropout = nn.Dropout(config.dropout)
        self.lstm = _bilstm(width + _ROLE_SIZE + WORD_FEATURES, config.hidden)
        self.tags = nn.Linear(width + config.hidden, len(TAGS))  # a second target, for training only
        self.bounds = nn.Linear(width + config.hidden, 3)  # as a span's first word, its last, and any of them
        self.length = nn.Linear(3, 1)
        for layer in (self.bounds, self.length):
            nn.init.zeros_(layer.weight)

    def _lattice(self, words: Tensor, paragraph: Tensor) -> Tensor:
        first, last, within = self.bounds(words).unbind(1)
        extra = torch.arange(MAX_WORDS, device=words.device)
        end = torch.ones_like(paragraph).cumsum(0)[:, None] - 1
        start = (end - extra).clamp(min=0)
        size = (extra + 1.0).log()
        prior = self.length(torch.stack([size, size * size / 4, 10 / (extra + 1.0)], dim=1))[:, 0]
        totals = within.cumsum(0)
        inside = (totals[:, None] - totals[start] + within[start]) / 4
        # The factors set how fast each term learns: a sum over many words moves far in one step.
        scores: Tensor = 2 * (first[start] + last[:, None]) + inside + 4 * prior
        barred = (end < extra) | (paragraph[start] != paragraph[:, None]) | (extra < MIN_WORDS - 1)
        return scores.masked_fill(barred, -1e4).masked_fill(extra == 0, 0.0)

    def forward(
        self, states: Tensor, roles: Tensor, features: Tensor, paragraph: Tensor
    ) -> tuple[Tensor, Tensor]:
        """[words, width] -> a semi-Markov lattice [words, MAX_WORDS], and [words, width + hidden].

        `lattice[i, n]` scores a component from word i - n to word i. Column 0 leaves word i outside any.
        """
        states = self.dropout(states)
        context, _ = self.lstm(torch.cat([states, self.role(roles), features], dim=1)[:, None])
        words = torch.cat([states, self.dropout(context[:, 0])], dim=1)
        return self._lattice(words, paragraph), words


class Linker(nn.Module):
    def __init__(self, width: int, config: ParserConfig) -> None:
        super().__init__()
        hidden, pair = config.hidden, config.hidden // 2
        self.views = nn.ModuleList(nn.Linear(width + hidden, hidden) for _ in range(4))
        self.role = nn.Embedding(len(ROLES), _ROLE_SIZE)
        self.place = nn.Linear(_ROLE_SIZE + SPAN_FEATURES, hidden)
        self.mix = nn.Sequential(nn.LayerNorm(hidden), nn.GELU(), nn.Dropout(config.dropout))
        self.lstm = _bilstm(hidden, hidden)
        self.kind = nn.Sequential(_mlp(2 * hidden, hidden, config.dropout), nn.Linear(hidden, len(KINDS)))
        self.attack = nn.Sequential(_mlp(2 * hidden, pair, config.dropout), nn.Linear(pair, 1))
        self.source = _mlp(2 * hidden, pair, config.dropout)
        self.target = _mlp(2 * hidden, pair, config.dropout)
        self.biaffine = nn.Linear(pair, pair)
        self.distance = nn.Linear(pair, 2 * REACH + 1)
        for layer in (self.biaffine, self.distance):
            nn.init.zeros_(layer.weight)

    def _spans(self, words: Tensor, spans: Tensor) -> Tensor:
        """Each span from its mean, its two ends and the words before it: [spans, hidden]."""
        start, end = spans[:, 0], spans[:, 1]
        totals = torch.cat([torch.zeros_like(words[:1]), words.cumsum(0)])

        def mean(left: Tensor, right: Tensor) -> Tensor:
            return (totals[right] - totals[left]) / (right - left).clamp(min=1)[:, None]

        views = (
            mean(start, end),
            words[start],
            words[end - 1],
            mean((start - _MARKER_WORDS).clamp(min=0), start),
        )
        return torch.stack([project(view) for project, view in zip(self.views, views, strict=True)]).sum(0)

    def forward(
        self, words: Tensor, spans: Tensor, roles: Tensor, features: Tensor, paragraph: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Log-probabilities of kinds [spans, kinds], attack logits [spans], and heads [source, target].

        The heads are log-probabilities given that the source is a premise.
        """
        alone = self.mix(
            self._spans(words, spans) + self.place(torch.cat([self.role(roles), features], dim=1))
        )
        states = torch.cat([alone, self.lstm(alone[:, None])[0][:, 0]], dim=1)
        source, target = self.source(states), self.target(states)
        order = torch.ones_like(paragraph).cumsum(0)
        offset = order[None, :] - order[:, None]
        heads = self.biaffine(source) @ target.T
        heads = heads + self.distance(source).gather(1, offset.clamp(-REACH, REACH) + REACH)
        barred = (offset == 0) | (offset.abs() > REACH) | (paragraph[None, :] != paragraph[:, None])
        heads = heads.masked_fill(barred, -1e4).log_softmax(1).masked_fill(barred, -1e4)
        return self.kind(states).log_softmax(1), self.attack(states)[:, 0], heads


class ParserModel(StageModel):
    def __init__(self, base: Path, config: dict[str, Any]) -> None:
        super().__init__(base, config)
        self.config = ParserConfig.model_validate(config)
        self.encoder = Encoder(base, self.config)
        self.tagger = Tagger(self.encoder.width, self.config)
        self.linker = Linker(self.encoder.width, self.config)

    def parts(self) -> dict[str, Part]:
        width = self.encoder.width
        encoder = {"ids": torch.full((2, 7), 5), "mask": torch.ones(2, 7, dtype=torch.long)}
        tagger = {
            "states": torch.zeros(7, width),
            "roles": torch.zeros(7, dtype=torch.long),
            "features": torch.zeros(7, WORD_FEATURES),
            "paragraph": torch.zeros(7, dtype=torch.long),
        }
        linker = {
            "words": torch.zeros(7, width + self.config.hidden),
            "spans": torch.tensor([[0, 2], [2, 4], [5, 7]]),
            "roles": torch.zeros(3, dtype=torch.long),
            "features": torch.zeros(3, SPAN_FEATURES),
            "paragraph": torch.zeros(3, dtype=torch.long),
        }
        return {
            "encoder": Part(self.encoder, encoder, {name: [0, 1] for name in encoder}, quantise=True),
            "tagger": Part(self.tagger, tagger, {name: [0] for name in tagger}),
            "linker": Part(self.linker, linker, {name: [0] for name in linker}),
        }

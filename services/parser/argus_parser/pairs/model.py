"""The pair model: a cross-encoder for natural-language inference, tuned on statements from essays."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from argus.runtime.model import Part, StageModel
from argus_parser.encoder import NO_ATTENTION_DROPOUT, Encoder, EncoderConfig, token_part
from argus_parser.labels import PAIR_CUES


class PairConfig(EncoderConfig):
    frozen_layers: int = 1


class PairModel(StageModel):
    def __init__(self, base: Path, config: dict[str, Any]) -> None:
        super().__init__(base, config)
        nli = AutoModelForSequenceClassification.from_pretrained(base, **NO_ATTENTION_DROPOUT)
        self.encoder = Encoder(nli.roberta, PairConfig.model_validate(config))
        self.pool = nli.classifier.dense.requires_grad_(False)
        self.from_first = nn.Linear(self.encoder.width, len(PAIR_CUES))
        self.from_mean = nn.Linear(self.encoder.width, len(PAIR_CUES), bias=False)
        nn.init.zeros_(self.from_mean.weight)
        with torch.no_grad():  # two of the cues start from what the base model knows
            known = dict(zip(nli.config.label2id, nli.classifier.out_proj.weight, strict=True))
            for cue, label in (("contradiction", "contradiction"), ("restatement", "entailment")):
                self.from_first.weight[PAIR_CUES.index(cue)] = (known[label] - known["neutral"]) / 2

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        """[pairs, tokens] -> logits [pairs, PAIR_CUES]"""
        states = self.encoder(ids, mask)
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        logits: Tensor = self.from_first(self.pool(states[:, 0]).tanh()) + self.from_mean(mean)
        return logits

    def parts(self) -> dict[str, Part]:
        return {"pairs": token_part(self)}

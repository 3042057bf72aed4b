"""Training the parser on annotated essays."""

import random
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from transformers import set_seed

from argus.runtime.arrays import Array, pad
from argus.runtime.folder import Manifest
from argus.runtime.pretrained import locate
from argus.runtime.tokenizer import read_tokenizer
from argus.runtime.torch_network import TorchNetwork
from argus.text.essay import normalise
from argus_parser.encoding import PAD
from argus_parser.labels import MAX_WORDS, MIN_WORDS
from argus_parser.model import ParserConfig, ParserModel
from argus_parser.parser import Parser
from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.loop import DEVICE, Schedule, fit, tensor
from argus_training.parser.examples import NO_LABEL, Example, make_example
from argus_training.parser.score import score_graphs

BASE = "FacebookAI/roberta-base"
_WITHOUT_PARAGRAPHS = 0.08  # the share of steps that see an essay with no paragraph breaks
_TAG_WEIGHT = 2.0
_ATTACK_WEIGHT = 2.0  # one relation in ten is an attack


def log_partition(lattice: Tensor) -> Tensor:
    """The log of the summed weights of all ways to divide the words into components and gaps."""
    recent = torch.zeros_like(lattice[0])  # for the words so far, then less one word, and so on
    for scores in lattice.unbind():
        recent = torch.cat([(recent + scores).logsumexp(0, keepdim=True), recent[:-1]])
    return recent[0]


def _segment_loss(lattice: Tensor, spans: Array) -> Tensor:
    lengths = spans[:, 1] - spans[:, 0]
    possible = (lengths >= MIN_WORDS) & (lengths <= MAX_WORDS)
    true = lattice[tensor(spans[possible, 1] - 1), tensor(lengths[possible] - 1)].sum()
    return (log_partition(lattice) - true) / len(spans)


def _tensors(arrays: dict[str, Array]) -> dict[str, Tensor]:
    return {name: tensor(array) for name, array in arrays.items()}


def _loss(model: ParserModel, example: Example, states: Tensor) -> Tensor:
    encoding = example.encoding
    tokens = torch.cat([window[owned] for window, owned in zip(states, encoding.owned, strict=True)])
    lattice, words = model.tagger(tokens[tensor(encoding.word_tokens)], **_tensors(encoding.word_inputs()))
    kinds, attacks, heads = model.linker(words, **_tensors(encoding.span_inputs(example.spans)))
    tag_loss = functional.cross_entropy(model.tagger.tags(words), tensor(example.tags))
    span_losses = (
        functional.cross_entropy(kinds, tensor(example.kinds), reduction="none", label_smoothing=0.03)
        + functional.nll_loss(heads, tensor(example.heads), reduction="none", ignore_index=NO_LABEL)
        + functional.binary_cross_entropy_with_logits(
            attacks, tensor(example.attacks), reduction="none", pos_weight=tensor(_ATTACK_WEIGHT)
        )
    )
    return _segment_loss(lattice, example.spans) + _TAG_WEIGHT * tag_loss + span_losses.mean()


def train_parser(
    train: Sequence[AnnotatedEssay],
    dev: Sequence[AnnotatedEssay],
    out: Path,
    *,
    epochs: int,
    seed: int,
    base_models: Path | None,
) -> None:
    path, base = locate(BASE, base_models)
    tokenizer = read_tokenizer(path)
    set_seed(seed)
    config = ParserConfig().model_dump()
    model = ParserModel(path, config).to(DEVICE)
    examples = [
        (make_example(essay, tokenizer), make_example(essay, tokenizer, paragraphs=False))
        for essay in train
        if essay.graph.components
    ]

    @cache
    @torch.no_grad()
    def frozen_states(example: Example) -> tuple[Tensor, Tensor]:
        ids, mask = map(tensor, pad(example.encoding.windows, PAD))
        model.encoder.eval()
        states = model.encoder.lower(ids, mask)
        model.encoder.train()
        return states, mask

    def loss(batch: list[tuple[Example, Example]]) -> Tensor:
        chosen = [flat if random.random() < _WITHOUT_PARAGRAPHS else whole for whole, flat in batch]
        return torch.stack([_loss(model, e, model.encoder.upper(*frozen_states(e))) for e in chosen]).mean()

    def report() -> str:
        parses = Parser(TorchNetwork(model, DEVICE), tokenizer).parse(
            [normalise(e.text, e.prompt) for e in dev]
        )
        scores = score_graphs((parse.graph, essay.graph) for parse, essay in zip(parses, dev, strict=True))
        return ", ".join(f"{name} {100 * matches.f1:.1f}" for name, matches in scores.items())

    fit(model, examples, loss, report, Schedule(epochs, batch_size=2, seed=seed), out)
    model.save(out, Manifest(stage="parser", base=base, config=config))

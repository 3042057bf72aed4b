"""Training the T5 to choose a teaching move and the phrases that fill it."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from torch import Tensor
from torch.nn import functional
from transformers import set_seed

from argus.runtime.arrays import pad
from argus.runtime.folder import Manifest
from argus.runtime.pretrained import locate
from argus.runtime.tokenizer import read_tokenizer
from argus.runtime.torch_network import TorchNetwork
from argus.settings import Settings
from argus_detector.service import DetectorStage
from argus_generator.draft import START
from argus_generator.model import GeneratorConfig, GeneratorModel
from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.corpora.rows import read_rows
from argus_training.corpora.split import Split
from argus_training.generator.examples import Example, flaw_embeddings, make_example
from argus_training.generator.score import score_moves
from argus_training.graphs import parsed_graphs, perturb, true_graph
from argus_training.loop import DEVICE, Schedule, fit, tensor

BASE = "google/flan-t5-small"


def _loss(model: GeneratorModel, batch: list[Example]) -> Tensor:
    """Cross-entropy among the allowed tokens only: the model need not learn what the constraint ensures."""
    ids, mask = map(tensor, pad([example.prompt for example in batch]))
    memory, mask = model.encoder(ids, mask, tensor([example.embedding for example in batch]))
    previous, is_step = pad([[START, *example.target[:-1]] for example in batch])
    choices, is_choice = pad([allowed for example in batch for allowed in example.allowed])
    allowed = np.zeros((*previous.shape, choices.shape[1]), dtype=np.int64)
    allowed[is_step == 1] = choices
    logits, _ = model.decoder(tensor(previous), tensor(allowed), memory[..., :0, :], memory, mask)
    logits = logits[tensor(is_step == 1)].masked_fill(tensor(is_choice == 0), -1e4)
    right = [allowed.index(token) for e in batch for token, allowed in zip(e.target, e.allowed, strict=True)]
    return functional.cross_entropy(logits, tensor(right), reduction="sum") / len(batch)


def train_generator(
    hosts: Sequence[AnnotatedEssay],
    unseen: Sequence[AnnotatedEssay],
    out: Path,
    *,
    epochs: int,
    seed: int,
    settings: Settings,
) -> None:
    """Rows are planted in perturbed true graphs of `hosts`, and in the parser's graphs of `unseen`."""
    rng = random.Random(seed)
    graphs = [*(perturb(true_graph(essay), rng) for essay in hosts), *parsed_graphs(unseen, settings)]
    train, dev = read_rows(Split.TRAIN), read_rows(Split.DEV)
    embeddings, dev_embeddings = (flaw_embeddings(rows, graphs, settings, seed) for rows in (train, dev))

    path, base = locate(BASE, settings.base_models)
    tokenizer = read_tokenizer(path)
    set_seed(seed)
    config = GeneratorConfig(embedding_size=len(embeddings[0])).model_dump()
    model = GeneratorModel(path, config).to(DEVICE)
    examples = (
        make_example(row, embedding, tokenizer) for row, embedding in zip(train, embeddings, strict=True)
    )

    def report() -> str:
        scores = score_moves(TorchNetwork(model, DEVICE), tokenizer, dev, dev_embeddings)
        return ", ".join(f"{name} {score}" for name, score in scores.items())

    fit(
        model,
        [example for example in examples if example.target],
        lambda batch: _loss(model, batch),
        report,
        Schedule(epochs, batch_size=8, seed=seed, adapter_rate=1.5e-3),
        out,
        length=lambda example: len(example.prompt),
    )
    upstream = DetectorStage.spec.folder(settings).version.fingerprint
    model.save(out, Manifest(stage="generator", base=base, upstream_fingerprint=upstream, config=config))

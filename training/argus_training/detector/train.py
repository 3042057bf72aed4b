"""Training the R-GCN: on true graphs with flaws put in, and on the parser's graphs of essays new to it."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from transformers import set_seed

from argus.progress import track
from argus.runtime.arrays import Array
from argus.runtime.folder import Manifest
from argus.runtime.pretrained import locate
from argus.runtime.tokenizer import read_tokenizer
from argus.runtime.torch_network import TorchNetwork
from argus.settings import Settings
from argus_detector.features import embed, graph_inputs
from argus_detector.model import DetectorConfig, DetectorModel
from argus_parser.service import ParserStage
from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.corpora.rows import read_rows
from argus_training.corpora.split import Split
from argus_training.detector.examples import Example, from_essay, from_row
from argus_training.detector.variants import cut_variants
from argus_training.graphs import parsed_graphs, perturb, true_graph
from argus_training.loop import DEVICE, Schedule, fit, tensor

BASE = "sentence-transformers/all-MiniLM-L6-v2"
_CHUNK = 256
_CUTS = 5

Prepared = tuple[dict[str, Array], Example]


def _parsed_examples(essays: Sequence[AnnotatedEssay], settings: Settings) -> list[Example]:
    pairs = zip(essays, parsed_graphs(essays, settings), strict=True)
    return [from_essay(essay, graph) for essay, graph in pairs if graph.components]


def _prepare(examples: list[Example], model: DetectorModel, base: Path) -> list[Prepared]:
    """The embedder is frozen, so each text is embedded once."""
    network, tokenizer = TorchNetwork(model.eval(), DEVICE), read_tokenizer(base)
    texts = sorted({c.text for example in examples for c in example.argument.graph.components})
    embeddings: dict[str, Array] = {}
    for start in track(range(0, len(texts), _CHUNK), "Embedding"):
        chunk = texts[start : start + _CHUNK]
        embeddings.update(zip(chunk, embed(network, tokenizer, chunk), strict=True))
    return [
        (graph_inputs(e.argument, np.stack([embeddings[c.text] for c in e.argument.graph.components])), e)
        for e in examples
    ]


def _loss(model: DetectorModel, batch: Sequence[Prepared]) -> Tensor:
    """The graphs run as one graph of many parts."""
    graphs = [inputs for inputs, _ in batch]
    offsets = np.cumsum([0, *(len(graph["embeddings"]) for graph in graphs)])[:-1]
    plain = ("embeddings", "node_features", "edge_type", "graph_features")
    nodes, whole, _ = model.rgcn(
        **{name: tensor(np.concatenate([graph[name] for graph in graphs])) for name in plain},
        edge_index=tensor(
            np.hstack([g["edge_index"] + offset for g, offset in zip(graphs, offsets, strict=True)])
        ),
        membership=torch.block_diag(*(tensor(graph["membership"]) for graph in graphs)),
    )
    logits = torch.cat([nodes.flatten(), whole.flatten()])
    targets = tensor(np.concatenate([*(e.nodes.ravel() for _, e in batch), *(e.whole for _, e in batch)]))
    known = ~targets.isnan()
    return functional.binary_cross_entropy_with_logits(logits[known], targets[known], reduction="sum") / len(
        batch
    )


def train_detector(
    hosts: Sequence[AnnotatedEssay],
    train: Sequence[AnnotatedEssay],
    dev: Sequence[AnnotatedEssay],
    out: Path,
    *,
    epochs: int,
    seed: int,
    settings: Settings,
) -> None:
    """`hosts` have true graphs to perturb. `train` and `dev` have flaws, and must be new to the parser."""
    rng = random.Random(seed)
    graphs = [true_graph(essay) for essay in hosts]
    examples = [from_row(row, perturb(rng.choice(graphs), rng)) for row in read_rows(Split.TRAIN)]
    linked = [essay for essay in train if essay.graph.relations]
    examples += [from_essay(essay, true_graph(essay)) for essay in linked]
    variants = [
        variant for essay in linked for variant in cut_variants(essay, random.Random(essay.id), _CUTS)
    ]
    examples += _parsed_examples([*train, *variants], settings)

    path, base = locate(BASE, settings.base_models)
    set_seed(seed)
    config = DetectorConfig().model_dump()
    model = DetectorModel(path, config).to(DEVICE)
    held_out = _prepare(_parsed_examples(dev, settings), model, path)
    fit(
        model,
        _prepare(examples, model, path),
        lambda batch: _loss(model, batch),
        lambda: f"loss {_loss(model, held_out):.3f}",
        Schedule(epochs, batch_size=16, seed=seed, head_rate=3e-3, weight_decay=0.1),
        out,
    )
    upstream = ParserStage.spec.folder(settings).version.fingerprint
    model.save(out, Manifest(stage="detector", base=base, upstream_fingerprint=upstream, config=config))

"""Labelled rows as the T5's targets, under the same constraint that serving decodes with."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from tokenizers import Tokenizer

from argus.flaws import flaw_kind
from argus.limits import DEFAULT_MIN_BRANCHES
from argus.progress import track
from argus.runtime.load import load
from argus.settings import Settings
from argus.v1.graph_pb2 import ArgumentGraph
from argus_detector.detector import Detector
from argus_detector.service import DetectorStage
from argus_generator.draft import Draft
from argus_generator.moves import MOVES
from argus_training.corpora.rows import Row
from argus_training.graphs import plant


@dataclass(frozen=True)
class Example:
    prompt: list[int]
    embedding: list[float]
    target: list[int]
    allowed: list[list[int]]  # for each token of the target, what could have stood there


def draft_for(row: Row, tokenizer: Tokenizer) -> Draft:
    return Draft(tokenizer, flaw_kind(row.kind), row.fields)


def make_example(row: Row, embedding: list[float], tokenizer: Tokenizer) -> Example:
    """The target stops short at a phrase that the constraint would not allow."""
    draft = draft_for(row, tokenizer)
    example = Example(draft.prompt, embedding, [], [])
    for wanted in [row.move, *(row.phrases[slot] for slot in MOVES[flaw_kind(row.kind)][row.move].slots)]:
        tokens = next((tokens for tokens, value in draft.options.items() if value == wanted), None)
        if tokens is None:
            break
        for token in tokens:
            example.target.append(token)
            example.allowed.append(draft.allowed())
            draft.push(token)
    return example


def flaw_embeddings(
    rows: Sequence[Row], hosts: Sequence[ArgumentGraph], settings: Settings, seed: int
) -> list[list[float]]:
    """The served detector's, for each row planted in a whole essay's graph as it would be in a review."""
    model, rng = load(DetectorStage.spec, settings), random.Random(seed)
    detector = Detector(model.network, model.tokenizer)
    return [
        detector.detect(plant(row, rng.choice(hosts)), DEFAULT_MIN_BRANCHES).embedding([flaw_kind(row.kind)])
        for row in track(rows, "Embedding flaws")
    ]

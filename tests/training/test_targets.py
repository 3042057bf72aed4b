"""From labelled essays to what the parser is taught."""

import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch import nn

from argus.runtime.load import load_onnx
from argus.settings import Settings
from argus.text.essay import normalise
from argus_parser.labels import CLAIM, CUES, PREMISE, THESIS
from argus_parser.service import ParserStage
from argus_training.corpora.annotated import Grain
from argus_training.int8 import speed_up
from argus_training.parser.examples import make_example, roughen
from argus_training.parser.targets import NO_LABEL, make_targets
from graphs import annotated
from processes import UNIFORMS

ESSAY = annotated(
    "We must decide. {t1|We should walk because it is cheap}",
    "{c1 supports t1|It costs very little}. {p1 supports c1|Shoes last for years}. {p2|My cat is grey}",
    "{p3 supports t1, contradicts p1|Shoes wear out weekly}",
    flaws=["irrelevant_premise p2", "contradiction p3 p1"],
)


@pytest.fixture(scope="module")
def tokenizer():
    return load_onnx(ParserStage.spec, Settings()).tokenizer


def test_exact_spans_get_their_kinds_heads_and_cues(tokenizer):
    example = make_example(ESSAY, tokenizer)
    targets = make_targets(example, example.spans, np.zeros((5, 3)))
    assert targets.kinds.tolist() == [THESIS, CLAIM, PREMISE, PREMISE, PREMISE]
    assert np.argwhere(targets.heads).tolist() == [[2, 1], [4, 0], [4, 4]]
    assert np.argwhere(targets.clashes).tolist() == [[4, 2]]
    assert [(span, CUES[cue]) for span, cue in np.argwhere(targets.cues)] == [
        (3, "digression"),
        (4, "contradiction"),
    ]


def test_only_the_likeliest_clause_of_a_marked_sentence_is_taught_to_be_the_thesis(tokenizer):
    example = make_example(replace(ESSAY, grain=Grain.SENTENCES), tokenizer)
    targets = make_targets(
        example, np.array([[0, 3], [4, 7], [8, 11]]), np.array([[9.0] * 3, [1.0] * 3, [0.0] * 3])
    )
    assert targets.kinds.tolist() == [NO_LABEL, THESIS, NO_LABEL]
    np.testing.assert_equal(targets.cues[:, CUES.index("filler")], [1, 0, np.nan])


def test_roughened_text_still_maps_to_the_original():
    bodies = [roughen(normalise(UNIFORMS).body, random.Random(seed)) for seed in range(100)]
    for body in bodies:
        assert all(
            UNIFORMS[start].lower() == letter.lower()
            for letter, start in zip(body.text, body.starts, strict=True)
            if letter.isalpha()
        )
    assert any("\n" not in body.text for body in bodies)
    assert any(body.text.count(".") < UNIFORMS.count(".") / 2 for body in bodies)


def test_int8_layers_give_nearly_the_same_outputs_and_gradients():
    torch.manual_seed(0)
    layer = nn.Linear(64, 48).requires_grad_(False)
    rows = (torch.randn(2, 5, 64) * torch.logspace(-3, 1, 5)[:, None]).requires_grad_()

    def run():
        output = layer(rows)
        return output, torch.autograd.grad(output.square().sum(), rows)[0]

    exact = run()
    speed_up(layer)
    for got, wanted in zip(run(), exact, strict=True):
        assert ((got - wanted).norm(dim=2) / wanted.norm(dim=2)).max() < 0.03

"""The decoders against brute force."""

from itertools import product

import networkx as nx
import numpy as np
import pytest
import torch

from argus_parser.decoding import ROOT, best_spans, best_tree
from argus_parser.labels import CLAIM, PREMISE
from argus_training.parser.losses import log_partition


def segmentations(start, count, width):
    if start == count:
        yield []
    for end in range(start + 1, min(start + width, count) + 1):
        yield from ([[start, end], *rest] for rest in segmentations(end, count, width))


@pytest.mark.parametrize("seed", range(40))
def test_spans_and_partition_agree_with_all_segmentations(seed):
    rng = np.random.default_rng(seed)
    count, width = rng.integers(1, 10), 5
    lattice = rng.normal(size=(count, width))
    lattice[np.arange(count)[:, None] < np.arange(width)] = -1e4

    def score(segments):
        return sum(lattice[end - 1, end - start - 1] for start, end in segments)

    every = list(segmentations(0, count, width))
    assert best_spans(lattice).tolist() == [[a, b] for a, b in max(every, key=score) if b - a > 1]
    assert log_partition(torch.tensor(lattice)).item() == pytest.approx(
        np.logaddexp.reduce(list(map(score, every)))
    )


def is_tree(heads):
    return nx.is_directed_acyclic_graph(nx.DiGraph(list(enumerate(heads))))


@pytest.mark.parametrize("seed", range(40))
def test_the_tree_is_the_best_of_all_trees(seed):
    rng = np.random.default_rng(seed)
    count = rng.integers(1, 6)
    kinds, heads = rng.normal(size=(count, 3)) + np.array([0, 0, 1.0]), rng.normal(size=(count, count))

    def score(tree):
        return sum(
            max(*kinds[i, :PREMISE], kinds[i, PREMISE] + heads[i, i])
            if h == ROOT
            else kinds[i, PREMISE] + heads[i, h]
            for i, h in enumerate(tree)
        )

    found_kinds, found = best_tree(kinds, heads)
    assert tuple(found) == max(filter(is_tree, product(range(ROOT, count), repeat=count)), key=score)
    assert (found_kinds[found != ROOT] == PREMISE).all()


def test_a_premise_with_no_head_is_not_made_the_thesis():
    kinds, _ = best_tree(np.log([[0.02, 0.01, 0.97]]), np.array([[-1e4]]))
    assert kinds.tolist() == [CLAIM]


def test_a_premise_may_bear_straight_on_the_thesis():
    kinds, heads = best_tree(np.log([[0.02, 0.01, 0.97]]), np.array([[0.0]]))
    assert (kinds.tolist(), heads.tolist()) == ([PREMISE], [ROOT])

"""Graphs with the R-GCN's targets. A target that is NaN is not known, and costs nothing."""

from dataclasses import dataclass

import numpy as np

from argus.flaws import KINDS
from argus.limits import DEFAULT_MIN_BRANCHES, MIN_BRANCHES
from argus.runtime.arrays import Array
from argus.v1 import feedback_pb2 as pb
from argus.v1.graph_pb2 import ArgumentGraph
from argus_detector.argument import Argument
from argus_detector.features import GRAPH_SCORES, OF_THE_WHOLE, score_column
from argus_detector.rules import Finding, findings
from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.corpora.rows import Row
from argus_training.detector.score import is_true
from argus_training.graphs import plant, true_graph

_VAGUE = KINDS.index(pb.FLAW_KIND_VAGUE_EVIDENCE)
_VAGUE_RATE = 0.03  # assumed, of premises that nobody has judged
_UNLABELLED_STEP = 3


@dataclass(frozen=True)
class Example:
    argument: Argument
    nodes: Array  # [nodes, kinds]
    whole: Array  # [GRAPH_SCORES]

    @classmethod
    def unlabelled(cls, graph: ArgumentGraph) -> "Example":
        nodes = np.full((len(graph.components), len(KINDS)), np.nan, dtype=np.float32)
        return cls(Argument(graph), nodes, np.full(GRAPH_SCORES, np.nan, dtype=np.float32))

    def label(self, finding: Finding, truth: bool, min_branches: int = DEFAULT_MIN_BRANCHES) -> None:
        targets = self.whole if finding.kind in OF_THE_WHOLE else self.nodes[finding.nodes[0]]
        targets[score_column(finding, min_branches)] = truth

    def label_branches(self, count: int) -> None:
        for k in MIN_BRANCHES:
            self.label(Finding(pb.FLAW_KIND_UNDER_SUPPORTED_THESIS, ()), count < k, k)


def from_rules(graph: ArgumentGraph) -> Example:
    """A true graph, on which the rules are right. Whether its evidence is vague is not known."""
    example = Example.unlabelled(graph)
    for finding in findings(example.argument, DEFAULT_MIN_BRANCHES):
        if finding.kind != pb.FLAW_KIND_VAGUE_EVIDENCE:
            example.label(finding, True)
    return example


def from_row(row: Row, host: ArgumentGraph) -> Example:
    """A true graph with the row planted in it. Only a row about vague evidence has a vague premise."""
    example = from_rules(plant(row, host))
    for node in example.argument.premises:
        if node >= len(host.components):
            example.nodes[node, _VAGUE] = row.kind == "vague_evidence"
    return example


def from_essay(essay: AnnotatedEssay, graph: ArgumentGraph) -> Example:
    """A graph of the essay, which may be the parser's, with what the essay's labels say of each finding."""
    example = Example.unlabelled(graph)
    if essay.graph.relations:
        distinct = Argument(true_graph(essay)).branches
        example.label_branches(len(distinct))
    # The flaws of the whole are labelled even where their rule is silent: that is more to learn from.
    for finding in {
        *findings(example.argument, DEFAULT_MIN_BRANCHES),
        *(Finding(k, ()) for k in OF_THE_WHOLE),
    }:
        if finding.kind in essay.judged:
            spans = [graph.components[node].span for node in finding.nodes]
            example.label(finding, any(is_true(finding.kind, spans, flaw, essay) for flaw in essay.flaws))
    if pb.FLAW_KIND_VAGUE_EVIDENCE not in essay.judged and not essay.graph.relations:
        # Every labelled case is model-written. Real pupils' premises, few of which are vague, keep the
        # classifier from taking their loose style for vagueness.
        example.nodes[example.argument.premises[::_UNLABELLED_STEP], _VAGUE] = _VAGUE_RATE
    return example

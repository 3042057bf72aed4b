"""The rules propose, and the R-GCN decides how far to believe them."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from argus.flaws import KINDS, Kind
from argus.runtime.arrays import Array, Network
from argus.v1 import feedback_pb2 as pb
from argus.v1.graph_pb2 import COMPONENT_KIND_MAJOR_CLAIM, RELATION_KIND_ATTACKS, ArgumentGraph
from argus_detector.argument import Argument
from argus_detector.features import OF_THE_WHOLE, embed, graph_inputs, score_column
from argus_detector.rules import Finding, findings

# A false accusation costs a student more than a missed flaw.
MIN_CONFIDENCE = 0.7


@dataclass(frozen=True)
class Diagnosis:
    flaws: list[pb.Flaw]
    mean_state: Array

    def embedding(self, kinds: Collection[Kind] = ()) -> list[float]:
        """The flaw embedding, with `kinds` marked as present beside those that were found."""
        present = {flaw.kind for flaw in self.flaws}.union(kinds)
        return [*self.mean_state.tolist(), *(float(kind in present) for kind in KINDS)]


@dataclass(frozen=True)
class Detector:
    network: Network
    tokenizer: Tokenizer

    def detect(self, graph: ArgumentGraph, min_branches: int, *, certain: bool = False) -> Diagnosis:
        argument = Argument(as_certain(graph) if certain else graph)
        embeddings = embed(self.network, self.tokenizer, [component.text for component in graph.components])
        nodes, whole, mean = self.network("rgcn", **graph_inputs(argument, embeddings))

        def confidence(finding: Finding) -> float:
            if certain and finding.kind != pb.FLAW_KIND_VAGUE_EVIDENCE:
                return 1.0
            logits = whole[0] if finding.kind in OF_THE_WHOLE else nodes[finding.nodes[0]]
            return float(1 / (1 + np.exp(-logits[score_column(finding, min_branches)])))

        scored = {finding: confidence(finding) for finding in findings(argument, min_branches)}
        believed = {finding: score for finding, score in scored.items() if score >= MIN_CONFIDENCE}
        return Diagnosis(_flaws(believed, graph), mean[0])


def as_certain(graph: ArgumentGraph) -> ArgumentGraph:
    """A copy of a graph that a person made, with the probabilities of a parser that has no doubts."""
    certain = ArgumentGraph()
    certain.CopyFrom(graph)
    for component in certain.components:
        component.confidence = 1
        component.thesis_probability = component.kind == COMPONENT_KIND_MAJOR_CLAIM
    for relation in certain.relations:
        relation.confidence = 1
        relation.attack_probability = relation.kind == RELATION_KIND_ATTACKS
    return certain


def _flaws(believed: dict[Finding, float], graph: ArgumentGraph) -> list[pb.Flaw]:
    """In the rules' order of kinds, the surest first. A component at fault twice keeps the graver flaw."""
    kinds = list(dict.fromkeys(finding.kind for finding in believed))
    flaws: list[pb.Flaw] = []
    at_fault: set[int] = set()
    for finding in sorted(believed, key=lambda finding: (kinds.index(finding.kind), -believed[finding])):
        if finding.kind not in OF_THE_WHOLE:
            if finding.nodes[0] in at_fault:
                continue
            at_fault.add(finding.nodes[0])
        ids = [graph.components[node].id for node in finding.nodes]
        flaws.append(
            pb.Flaw(
                id=f"f{len(flaws) + 1}", kind=finding.kind, component_ids=ids, confidence=believed[finding]
            )
        )
    return flaws

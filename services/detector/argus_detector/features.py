"""An argument as the R-GCN's input, and where each finding's score is in its output."""

from collections import Counter

import numpy as np
from tokenizers import Tokenizer

from argus.flaws import KINDS
from argus.limits import MIN_BRANCHES
from argus.runtime.arrays import Array, Network, pad
from argus.text.characters import one_line
from argus.v1 import feedback_pb2 as pb
from argus.v1 import graph_pb2
from argus_detector.argument import Argument
from argus_detector.rules import Finding

RELATIONS = 4  # supports, attacks, and their inverses
NODE_FEATURES = 20
GRAPH_FEATURES = 17
# A score for each kind, and then one for "fewer than k reasons" for each k that may be asked for.
GRAPH_SCORES = len(KINDS) + len(MIN_BRANCHES)
OF_THE_WHOLE = (
    pb.FLAW_KIND_MISSING_THESIS,
    pb.FLAW_KIND_UNDER_SUPPORTED_THESIS,
    pb.FLAW_KIND_MISSING_COUNTERARGUMENT,
)

_MOST_TOKENS = 96
_ROWS_PER_CALL = 8


def score_column(finding: Finding, min_branches: int) -> int:
    """In the graph's scores for a kind OF_THE_WHOLE, and otherwise in those of the finding's first node."""
    if finding.kind == pb.FLAW_KIND_UNDER_SUPPORTED_THESIS:
        return len(KINDS) + MIN_BRANCHES.index(min_branches)
    return KINDS.index(finding.kind)


def embed(network: Network, tokenizer: Tokenizer, texts: list[str]) -> Array:
    """[texts, width]. Texts of like length go together, so that little time is spent on padding."""
    encoded = (tokenizer.encode(one_line(text)).ids for text in texts)
    rows = [[*ids[:-1][: _MOST_TOKENS - 1], ids[-1]] for ids in encoded]
    order = np.argsort([len(row) for row in rows], kind="stable")
    parts = []
    for start in range(0, len(rows), _ROWS_PER_CALL):
        ids, mask = pad([rows[i] for i in order[start : start + _ROWS_PER_CALL]])
        parts.append(network("embedder", ids=ids, mask=mask)[0])
    return np.concatenate(parts)[np.argsort(order)]


def _log_odds(probability: float) -> float:
    """Scaled to about -1 to 1. The parser's doubts show in the last few percent."""
    probability = min(max(probability, 0.002), 0.998)
    return float(np.log(probability / (1 - probability))) / 6


def _likeness(embeddings: Array, nodes: list[int]) -> Array:
    """[components]: each one's greatest cosine with any of these nodes but itself."""
    cosines = embeddings @ embeddings[nodes].T
    cosines[nodes, range(len(nodes))] = 0
    likeness: Array = cosines.max(1, initial=0)
    return likeness


def _node_features(argument: Argument, embeddings: Array) -> list[list[float]]:
    graph = argument.graph
    outgoing = {relation.source: relation for relation in reversed(graph.relations)}
    sizes = Counter(component.paragraph for component in graph.components)
    like_thesis = _likeness(embeddings, [] if argument.thesis is None else [argument.thesis])
    like_reason = _likeness(embeddings, [node for node in argument.branches if argument.is_supported(node)])
    rows = []
    for node, component in enumerate(graph.components):
        relation = outgoing.get(component.id, graph_pb2.Relation())
        rows.append(
            [
                component.kind == graph_pb2.COMPONENT_KIND_MAJOR_CLAIM,
                component.kind == graph_pb2.COMPONENT_KIND_CLAIM,
                component.kind == graph_pb2.COMPONENT_KIND_PREMISE,
                _log_odds(component.confidence),
                _log_odds(component.thesis_probability),
                _log_odds(relation.confidence),
                _log_odds(relation.attack_probability),
                component.paragraph == 0,
                component.paragraph == len(graph.paragraphs) - 1,
                node == 0 or argument.paragraph(node - 1) != component.paragraph,
                sizes[component.paragraph] == 1,
                min(sizes[component.paragraph], 8) / 4,
                argument.is_supported(node),
                argument.is_attacking(node),
                bool(argument.offered[node]),
                node in argument.echoes,
                2 * like_thesis[node],
                2 * like_reason[node],
                # Much text beside a claim may be support that the parser missed.
                min(component.characters_before / 150, 3),
                min(component.characters_after / 150, 3),
            ]
        )
    return rows


def _graph_features(argument: Argument) -> list[float]:
    graph = argument.graph
    doubts = sorted((relation.attack_probability for relation in graph.relations), reverse=True)
    branches = len(argument.branches)
    return [
        argument.thesis is None,
        argument.has_opposing_view,
        *(branches == count for count in range(3)),
        min(branches, 10) / 4,
        min(len({argument.paragraph(node) for node in argument.branches}), 4) / 2,
        min(len(argument.echoes), 6) / 3,
        min(len(graph.paragraphs), 6) / 3,
        _log_odds(max(component.thesis_probability for component in graph.components)),
        *map(_log_odds, [*doubts, 0.0, 0.0][:2]),
        2 * graph.coverage,
        2 * float(np.mean([_log_odds(component.confidence) for component in graph.components])),
        min(len(argument.claims), 8) / 4,
        # One bare claim among developed reasons is the writer's lapse. Many are the parser's.
        min(sum(not argument.is_supported(node) for node in argument.branches), 4) / 2,
        min(len(graph.paragraphs) - len({argument.paragraph(node) for node in argument.premises}), 8) / 3,
    ]


def graph_inputs(argument: Argument, embeddings: Array) -> dict[str, Array]:
    edges = []
    for relation in argument.graph.relations:
        source, target = argument.index[relation.source], argument.index[relation.target]
        kind = 2 * (relation.kind == graph_pb2.RELATION_KIND_ATTACKS)
        edges += [(source, target, kind), (target, source, kind + 1)]
    columns = np.array(edges, dtype=np.int64).reshape(-1, 3).T
    return {
        "embeddings": embeddings,
        "node_features": np.array(_node_features(argument, embeddings), dtype=np.float32),
        "edge_index": columns[:2],
        "edge_type": columns[2],
        "graph_features": np.array([_graph_features(argument)], dtype=np.float32),
        "membership": np.ones((1, len(embeddings)), dtype=np.float32),
    }

"""The parser's scores: micro-F1 over a corpus, with spans that must match to the character."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from argus.v1 import graph_pb2 as pb
from argus_training.scores import Matches


def _items(graph: pb.ArgumentGraph) -> dict[str, set[Hashable]]:
    spans = {c.id: (c.span.start, c.span.end) for c in graph.components}
    premises = {c.id for c in graph.components if c.kind == pb.COMPONENT_KIND_PREMISE}
    return {
        "spans": set(spans.values()),
        "components (span and kind)": {(spans[c.id], c.kind) for c in graph.components},
        "premise links (both spans and label)": {
            (spans[r.source], spans[r.target], r.kind) for r in graph.relations if r.source in premises
        },
    }


def score_graphs(pairs: Iterable[tuple[pb.ArgumentGraph, pb.ArgumentGraph]]) -> dict[str, Matches]:
    """Score (predicted, true) pairs."""
    scores: dict[str, Matches] = defaultdict(Matches)
    for predicted, true in pairs:
        for (name, found), wanted in zip(_items(predicted).items(), _items(true).values(), strict=True):
            scores[name].add(found, wanted)
    return scores

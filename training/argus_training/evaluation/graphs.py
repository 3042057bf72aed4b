"""The parser's scores on AAE: micro-F1 over a corpus, with spans that must match to the character."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from statistics import mean

from argus.graph import is_offered
from argus.text.essay import normalise
from argus.v1 import graph_pb2 as pb
from argus_parser.labels import CLAIM_TYPES, SEMANTIC_TYPES
from argus_parser.parser import Parser
from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.parser.examples import make_example
from argus_training.scores import Matches, by_class, share

_PREMISE_TYPES = set(SEMANTIC_TYPES) - {*CLAIM_TYPES, pb.SEMANTIC_TYPE_TESTIMONY}


def _items(graph: pb.ArgumentGraph) -> dict[str, set[Hashable]]:
    spans = {c.id: (c.span.start, c.span.end) for c in graph.components}
    kinds = {c.id: c.kind for c in graph.components}
    edges = list(filter(is_offered, graph.relations))
    premise_links: set[Hashable] = {
        (spans[r.source], spans[r.target], r.kind)
        for r in edges
        if kinds[r.source] == pb.COMPONENT_KIND_PREMISE
    }
    stances = {(spans[r.source], r.kind) for r in edges if kinds[r.source] == pb.COMPONENT_KIND_CLAIM}
    roots = {spans[name] for name, kind in kinds.items() if kind == pb.COMPONENT_KIND_MAJOR_CLAIM}
    return {
        "spans": set(spans.values()),
        "components (span and kind)": {(spans[c.id], c.kind) for c in graph.components},
        "premise links (both spans and label)": premise_links,
        "links with stances and roots": premise_links | stances | roots,
    }


def score_graphs(pairs: Iterable[tuple[pb.ArgumentGraph, pb.ArgumentGraph]]) -> dict[str, Matches]:
    """Score (predicted, true) pairs."""
    scores: dict[str, Matches] = defaultdict(Matches)
    for predicted, true in pairs:
        for (name, found), wanted in zip(_items(predicted).items(), _items(true).values(), strict=True):
            scores[name].add(found, wanted)
    return scores


def gold_span_figures(parser: Parser, essays: Sequence[AnnotatedEssay]) -> dict[str, object]:
    """What the parser makes of the annotators' own spans."""
    pairs: list[tuple[pb.Component, pb.Component]] = []
    for essay in essays:
        example = make_example(essay, parser.tokenizer)
        [parse] = parser.parse([normalise(essay.text, essay.prompt)], [example.spans])
        pairs += zip(parse.graph.components, example.components, strict=True)
    figures: dict[str, object] = {"kinds, micro-F1": share([a.kind == b.kind for a, b in pairs])}
    if types := by_class((a.semantic_type, b.semantic_type) for a, b in pairs if b.semantic_type):
        for name, group in (("claims", CLAIM_TYPES), ("premises, without testimony", _PREMISE_TYPES)):
            figures[f"semantic types of {name}, macro-F1"] = f"{mean(types[kind].f1 for kind in group):.3f}"
    return figures

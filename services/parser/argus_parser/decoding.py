"""From scores to the best spans and the best tree."""

import networkx as nx
import numpy as np

from argus.runtime.arrays import Array
from argus_parser.labels import BEGIN, INSIDE, OUTSIDE, PREMISE

ROOT = -1
MIN_WORDS = 3


def best_spans(tags: Array, paragraph: Array) -> Array:
    """Viterbi over [words, tags] log-probabilities: [spans, 2] word bounds.

    A span has at least MIN_WORDS words and stays within its paragraph.
    """
    count = len(tags)
    outside, begin = tags[:, OUTSIDE].tolist(), tags[:, BEGIN].tolist()
    inside = [0.0, *np.cumsum(tags[:, INSIDE], dtype=np.float64).tolist()]
    paragraphs = paragraph.tolist()
    best = [0.0] * (count + 1)  # the best score of the first i words
    starts: list[int | None] = [None] * (count + 1)  # of the span that ends there on that path
    opening, opened = -np.inf, 0  # the best place so far to have begun a span that is still open
    for end in range(1, count + 1):
        start = end - MIN_WORDS
        if start < 0 or paragraphs[start] != paragraphs[end - 1]:
            opening = -np.inf
        elif (score := best[start] + begin[start] - inside[start + 1]) > opening:
            opening, opened = score, start
        best[end] = best[end - 1] + outside[end - 1]
        if opening + inside[end] > best[end]:
            best[end], starts[end] = opening + inside[end], opened
    spans = []
    end = count
    while end:
        if (first := starts[end]) is None:
            end -= 1
        else:
            spans.append((first, end))
            end = first
    return np.array(spans[::-1], dtype=np.int64).reshape(-1, 2)


def best_tree(kinds: Array, heads: Array) -> tuple[Array, Array]:
    """Kinds and heads together, as a maximum spanning arborescence.

    Thesis statements and claims hang from ROOT, and a premise from another component.
    """
    count = len(kinds)
    scores = np.column_stack(
        [heads + kinds[:, [PREMISE]], kinds[:, :PREMISE].max(1)]
    )  # ROOT is the last column
    chosen = scores.argmax(1)
    chosen[chosen == count] = ROOT
    if not nx.is_directed_acyclic_graph(nx.DiGraph(list(enumerate(chosen.tolist())))):
        _break_cycles(scores, chosen)
    return np.where(chosen == ROOT, kinds[:, :PREMISE].argmax(1), PREMISE), chosen


def _break_cycles(scores: Array, chosen: Array) -> None:
    # An edge that scores below its source's ROOT edge is in no best tree. Without those edges, the graph
    # falls into small strongly connected groups, and each can be solved apart.
    useful = scores[:, :ROOT] > scores[:, [ROOT]]
    candidates: nx.DiGraph[int] = nx.DiGraph(np.argwhere(useful).tolist())
    for group in nx.strongly_connected_components(candidates):
        if len(group) == 1:
            continue
        exits = {}
        weighted: nx.DiGraph[int] = nx.DiGraph()
        for source in group:
            targets = [*candidates[source], ROOT]
            exits[source] = max((t for t in targets if t not in group), key=scores[source].__getitem__)
            weighted.add_edge(ROOT, source, weight=float(scores[source, exits[source]]))
            weighted.add_weighted_edges_from(
                (t, source, float(scores[source, t])) for t in targets if t in group
            )
        for target, source in nx.maximum_spanning_arborescence(weighted).edges:
            chosen[source] = exits[source] if target == ROOT else target

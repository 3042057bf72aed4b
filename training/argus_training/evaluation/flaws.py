"""Matching reported flaws with an essay's labelled ones."""

from collections.abc import Iterable, Sequence

from argus.flaws import KINDS, Kind, flaw_name
from argus.v1.feedback_pb2 import Flaw
from argus.v1.graph_pb2 import ArgumentGraph, Span
from argus_detector.features import OF_THE_WHOLE
from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.scores import Matches


def _spans(flaw: Flaw, graph: ArgumentGraph) -> list[Span]:
    by_id = {component.id: component.span for component in graph.components}
    return [by_id[name] for name in flaw.component_ids]


def is_true(kind: Kind, spans: Sequence[Span], labelled: Flaw, essay: AnnotatedEssay) -> bool:
    """Whether a finding is this labelled flaw: of its kind and, unless it is of the whole, on its words."""
    return kind == labelled.kind and (
        kind in OF_THE_WHOLE
        or any(a.start < b.end and b.start < a.end for a in spans for b in _spans(labelled, essay.graph))
    )


def score_flaws(
    results: Iterable[tuple[AnnotatedEssay, ArgumentGraph, Sequence[Flaw]]],
) -> dict[str, Matches]:
    """Score each essay's predicted graph and reported flaws, for the kinds that its labels cover."""
    scores: dict[Kind, Matches] = {}
    for essay, graph, flaws in results:
        for kind in essay.judged:
            true = {i for i, labelled in enumerate(essay.flaws) if labelled.kind == kind}
            predicted = {
                next((i for i in true if is_true(kind, _spans(flaw, graph), essay.flaws[i], essay)), flaw.id)
                for flaw in flaws
                if flaw.kind == kind
            }
            scores.setdefault(kind, Matches()).add(predicted, true)
    return {flaw_name(kind): scores[kind] for kind in KINDS if kind in scores}

"""Our model-made labels on real students' essays. They hold offsets, and none of the essays' text."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from pydantic import BaseModel

from argus_training.corpora.annotated import AnnotatedEssay, Grain
from argus_training.corpora.notation import JUDGED, build
from argus_training.corpora.records import read_records
from argus_training.corpora.split import DATA


class _Labels(BaseModel):
    id: str
    reasons: int | None
    flaws: list[str]
    sentences: list[tuple[str, int, int]]


@cache
def _labels() -> dict[str, _Labels]:
    paths = sorted((DATA / "labels").glob("*.jsonl"))
    return {labels.id: labels for path in paths for labels in read_records(path, _Labels, "labels")}


def with_labels(essay: AnnotatedEssay) -> AnnotatedEssay:
    """The essay with our graph and flaws in place of its own, if we have labelled it."""
    if (labels := _labels().get(essay.id)) is None:
        return essay
    graph, flaws = build(essay.text, labels.sentences, labels.flaws)
    return replace(
        essay, graph=graph, flaws=flaws, judged=JUDGED, grain=Grain.SENTENCES, reasons=labels.reasons
    )


def labelled(essays: Iterable[AnnotatedEssay]) -> list[AnnotatedEssay]:
    return [with_labels(essay) for essay in essays if essay.id in _labels()]

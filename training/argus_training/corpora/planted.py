"""Sound essays and variants that each hold one planted flaw. They are for evaluation only."""

from pathlib import Path

from pydantic import BaseModel

from argus.flaws import flaw_kind
from argus.v1.feedback_pb2 import Flaw
from argus.v1.graph_pb2 import ArgumentGraph, Span
from argus_training.corpora.annotated import AnnotatedEssay, Grain
from argus_training.corpora.notation import JUDGED
from argus_training.corpora.records import read_records


class _Flaw(BaseModel):
    kind: str
    spans: list[tuple[int, int]]


class _Record(BaseModel):
    id: str
    prompt: str
    text: str
    flaw: _Flaw | None
    tolerated: list[str]


def _annotated(record: _Record) -> AnnotatedEssay:
    graph, flaws = ArgumentGraph(), []
    if record.flaw:
        for start, end in record.flaw.spans:
            graph.components.add(id=f"{start}-{end}", span=Span(start=start, end=end))
        ids = [component.id for component in graph.components]
        flaws.append(Flaw(kind=flaw_kind(record.flaw.kind), component_ids=ids, confidence=1))
    tolerated = set(map(flaw_kind, record.tolerated)) - {flaw.kind for flaw in flaws}
    judged = tuple(kind for kind in JUDGED if kind not in tolerated)
    return AnnotatedEssay(
        record.id, record.text, graph, flaws, record.prompt, judged=judged, grain=Grain.PARTIAL
    )


def read_planted(path: Path) -> list[AnnotatedEssay]:
    return list(map(_annotated, read_records(path, _Record, "planted flaws")))

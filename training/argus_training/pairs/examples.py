"""Labelled pairs of statements: from our sets of them, from single flaws, and from annotated essays."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from argus.graph import grounds
from argus.v1 import graph_pb2 as pb
from argus_parser.labels import PAIR_CUES
from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.corpora.rows import Row
from argus_training.corpora.split import DATA, Split, split_of
from argus_training.graphs import true_graph

_UNKNOWN = float("nan")
_ROW_CUES = {
    "irrelevant_premise": "digression",
    "circular_reasoning": "restatement",
    "vague_evidence": "vague",
}


class Pair(NamedTuple):
    first: str
    second: str
    targets: tuple[float, ...]  # by PAIR_CUES

    @property
    def is_faulty(self) -> bool:
        return any(target > 0 for target in self.targets)


def _support(claim: str, support: str, **cues: float) -> Pair:
    return Pair(claim, support, tuple(cues.get(name, 0.0) for name in PAIR_CUES))


def _clash(earlier: str, later: str, target: float) -> Pair:
    return Pair(earlier, later, tuple(target if name == "contradiction" else _UNKNOWN for name in PAIR_CUES))


def from_sets(split: Split) -> Iterator[Pair]:
    for path in sorted((DATA / "pairs").glob("*.txt")):
        for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
            said = dict(line.split(": ", 1) for line in block.split("\n"))
            if split_of(said["claim"], 20) == split:
                yield _support(said["claim"], said["support"])
                for cue in _ROW_CUES.values():
                    yield _support(said["claim"], said[cue], **{cue: 1.0})
                yield _clash(said["support"], said["contradiction"], 1.0)
                yield _clash(said["support"], said["contrast"], 0.0)


def from_row(row: Row) -> Iterator[Pair]:
    if row.kind == "contradiction":
        yield _clash(row.related, row.focus, 1.0)
    elif row.kind in _ROW_CUES and row.related:
        yield _support(row.related, row.focus, **{_ROW_CUES[row.kind]: 1.0})


def from_essay(essay: AnnotatedEssay) -> Iterator[Pair]:
    """Each support with its claim, and each contradiction."""
    graph = true_graph(essay)
    by_id, ground = {component.id: component for component in graph.components}, grounds(graph)
    clashing = {
        (edge.target, edge.source)
        for edge in graph.relations
        if edge.origin == pb.RELATION_ORIGIN_CONTRADICTION
    }
    for earlier, later in sorted(clashing):
        yield _clash(by_id[earlier].text, by_id[later].text, 1.0)
    plain = [c for c in graph.components if c.id in ground and not (c.cues.opposing or c.cues.contradiction)]
    for component in plain:
        cues = {name: getattr(component.cues, name) for name in PAIR_CUES}
        if component.kind == pb.COMPONENT_KIND_PREMISE or any(cues.values()):
            yield _support(ground[component.id].text, component.text, **cues)


def neighbours(essay: AnnotatedEssay) -> Iterator[Pair]:
    """Premises of one paragraph that do not clash, which inference models often take for contradictions."""
    graph = true_graph(essay)
    premises = [c for c in graph.components if c.kind == pb.COMPONENT_KIND_PREMISE and not c.cues.opposing]
    for one, other in combinations(premises, 2):
        if one.paragraph == other.paragraph and not other.cues.contradiction:
            yield _clash(one.text, other.text, 0.0)

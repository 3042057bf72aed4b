"""Graphs and flaws from our notation, as in "p2 supports c1" and "vague_evidence p2"."""

from collections.abc import Iterable, Sequence

from argus.flaws import KINDS, flaw_kind
from argus.graph import is_offered
from argus.v1 import feedback_pb2
from argus.v1 import graph_pb2 as pb
from argus_training.corpora.annotated import DOUBTFUL

JUDGED = tuple(kind for kind in KINDS if kind != feedback_pb2.FLAW_KIND_OFF_PROMPT)
_KINDS = {"t": pb.COMPONENT_KIND_MAJOR_CLAIM, "c": pb.COMPONENT_KIND_CLAIM, "p": pb.COMPONENT_KIND_PREMISE}
_SUPPORTS, _ATTACKS = pb.RELATION_KIND_SUPPORTS, pb.RELATION_KIND_ATTACKS
_CUES = {
    feedback_pb2.FLAW_KIND_UNSUPPORTED_CLAIM: "bare",
    feedback_pb2.FLAW_KIND_IRRELEVANT_PREMISE: "digression",
    feedback_pb2.FLAW_KIND_CIRCULAR_REASONING: "restatement",
    feedback_pb2.FLAW_KIND_CONTRADICTION: "contradiction",
    feedback_pb2.FLAW_KIND_VAGUE_EVIDENCE: "vague",
}


def _link(graph: pb.ArgumentGraph, component: pb.Component, verb: str, target: str) -> None:
    source, add = component.id, graph.relations.add
    match verb:
        case "supports":
            add(source=source, target=target, kind=_SUPPORTS)
        case "restates":
            add(source=source, target=target, kind=_SUPPORTS)
            add(source=target, target=source, kind=_SUPPORTS, origin=pb.RELATION_ORIGIN_RESTATEMENT)
            component.cues.restatement = 1
        case "attacks":
            add(source=source, target=target, kind=_ATTACKS)
            component.cues.opposing = 1
        case "contradicts":
            add(source=source, target=target, kind=_ATTACKS, origin=pb.RELATION_ORIGIN_CONTRADICTION)
        case "repeats":
            component.cues.repeat = 1
        case "concedes":
            component.cues.opposing = 1
        case _:
            raise ValueError(f"{source} has the unknown relation '{verb}'")


def _flaw(line: str) -> feedback_pb2.Flaw:
    kind, *ids = line.split() or [""]
    confidence = DOUBTFUL if kind.endswith("?") else 1
    return feedback_pb2.Flaw(kind=flaw_kind(kind.removesuffix("?")), component_ids=ids, confidence=confidence)


def build(
    text: str, marks: Iterable[tuple[str, int, int]], flaw_lines: Sequence[str]
) -> tuple[pb.ArgumentGraph, list[feedback_pb2.Flaw]]:
    """A mark is an id with its links, and its bounds in the text. Raises ValueError."""
    graph, flaws = pb.ArgumentGraph(), list(map(_flaw, flaw_lines))
    has_thesis = all(
        flaw.kind != feedback_pb2.FLAW_KIND_MISSING_THESIS or flaw.confidence < 1 for flaw in flaws
    )
    for mark, start, end in marks:
        name, _, links = mark.partition(" ")
        span = pb.Span(start=start, end=end)
        component = graph.components.add(id=name, kind=_KINDS[name[0]], span=span, text=text[start:end])
        for link in filter(str.strip, links.split(",")):
            verb, _, target = link.strip().partition(" ")
            if has_thesis or not target.startswith("t"):
                _link(graph, component, verb, target)
            elif verb == "attacks":
                _link(graph, component, "concedes", "")
    by_id = {component.id: component for component in graph.components}
    if len(by_id) < len(graph.components):
        raise ValueError("two components share an id")
    named = {r.target for r in graph.relations} | {i for flaw in flaws for i in flaw.component_ids}
    if unknown := named - by_id.keys():
        raise ValueError(f"no component has the id '{min(unknown)}'")
    for flaw in flaws:
        if cue := _CUES.get(flaw.kind):
            is_pair = cue in ("restatement", "contradiction")
            for name in flaw.component_ids[: 1 if is_pair else None]:
                setattr(by_id[name].cues, cue, flaw.confidence)
    return graph, flaws


def count_reasons(graph: pb.ArgumentGraph) -> int | None:
    """The claims for the thesis that repeat no other. None when there is no thesis."""
    theses = {c.id for c in graph.components if c.kind == pb.COMPONENT_KIND_MAJOR_CLAIM}
    fresh = {c.id for c in graph.components if c.kind == pb.COMPONENT_KIND_CLAIM and not c.cues.repeat}
    backing = {
        r.source for r in graph.relations if r.target in theses and r.kind == _SUPPORTS and is_offered(r)
    }
    return len(fresh & backing) if theses else None

"""What several parts ask of an ArgumentGraph, or do to one."""

from bisect import bisect_right

from argus.text.essay import Essay
from argus.v1 import graph_pb2 as pb

_SURE = 0.8


def thesis_statements(graph: pb.ArgumentGraph) -> list[pb.Component]:
    return [component for component in graph.components if component.kind == pb.COMPONENT_KIND_MAJOR_CLAIM]


def primary_thesis(graph: pb.ArgumentGraph) -> pb.Component | None:
    """The first statement of the thesis that the parser is sure of, or else its likeliest.

    A closing statement often scores higher, but leans on what went before: "we should ban them".
    """
    return max(
        thesis_statements(graph), key=lambda thesis: min(thesis.thesis_probability, _SURE), default=None
    )


def is_offered(relation: pb.Relation) -> bool:
    """Whether the writer meant this edge, as opposed to one that marks a restatement or a contradiction."""
    return relation.origin not in (pb.RELATION_ORIGIN_RESTATEMENT, pb.RELATION_ORIGIN_CONTRADICTION)


def lay_out(graph: pb.ArgumentGraph, essay: Essay) -> None:
    """Add the essay's paragraphs and each component's place in them.

    Lengths are those of the normalised text, so that how a file was saved cannot change a diagnosis.
    """
    graph.paragraphs.extend(essay.paragraphs)
    graph.ignored.extend(essay.ignored)
    body, starts, covered = essay.body.text, [span.start for span in essay.paragraphs[1:]], 0
    for component in graph.components:
        start, end = essay.body.locate(component.span)
        closing = body.find("\n", end)
        component.paragraph = bisect_right(starts, component.span.start)
        component.characters_before = start - body.rfind("\n", 0, start) - 1
        component.characters_after = (len(body) if closing < 0 else closing) - end
        covered += end - start
    graph.coverage = min(covered / max(len(body) - len(starts), 1), 1)

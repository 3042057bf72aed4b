"""Questions about an ArgumentGraph that several parts ask."""

from argus.v1 import graph_pb2 as pb


def thesis_statements(graph: pb.ArgumentGraph) -> list[pb.Component]:
    return [component for component in graph.components if component.kind == pb.COMPONENT_KIND_MAJOR_CLAIM]


def primary_thesis(graph: pb.ArgumentGraph) -> pb.Component | None:
    """The clearest statement of the thesis; the first, among equals."""
    return max(thesis_statements(graph), key=lambda component: component.thesis_probability, default=None)


def is_offered(relation: pb.Relation) -> bool:
    """Whether the writer meant this edge, as opposed to one that marks a restatement or a contradiction."""
    return relation.origin not in (pb.RELATION_ORIGIN_RESTATEMENT, pb.RELATION_ORIGIN_CONTRADICTION)

"""An ArgumentGraph as the rules read it: one thesis, and edges sorted by what they mean."""

from functools import cached_property
from itertools import groupby

import networkx as nx

from argus.graph import is_offered, primary_thesis, thesis_statements
from argus.v1 import graph_pb2 as pb


class Argument:
    """Nodes are indices into `graph.components`. Every statement of the thesis is the one node `thesis`."""

    def __init__(self, graph: pb.ArgumentGraph) -> None:
        self.graph = graph
        self.index = {component.id: node for node, component in enumerate(graph.components)}
        primary = primary_thesis(graph)
        self.thesis = None if primary is None else self.index[primary.id]
        self.claims = self._of_kind(pb.COMPONENT_KIND_CLAIM)
        self.premises = self._of_kind(pb.COMPONENT_KIND_PREMISE)

        self.offered: nx.DiGraph[int] = nx.empty_graph(
            len(graph.components), nx.DiGraph
        )  # what the writer meant
        self.supports = self.offered.copy()  # the supports among those
        self.attacks = self.offered.copy()  # all attacks, meant or not
        self.restatements = self.offered.copy()  # from a claim back to its empty support
        merged = self.index | {s.id: self.thesis for s in thesis_statements(graph) if self.thesis is not None}
        for relation in graph.relations:
            source, target = merged[relation.source], merged[relation.target]
            if source == target:
                continue
            if is_offered(relation):
                self.offered.add_edge(source, target)
            if relation.kind == pb.RELATION_KIND_ATTACKS:
                self.attacks.add_edge(source, target)
            else:
                (self.supports if is_offered(relation) else self.restatements).add_edge(source, target)

    def _of_kind(self, kind: pb.ComponentKind.ValueType) -> list[int]:
        return [node for node, component in enumerate(self.graph.components) if component.kind == kind]

    def paragraph(self, node: int) -> int:
        return self.graph.components[node].paragraph

    def is_supported(self, node: int) -> bool:
        return bool(self.supports.pred[node])

    def is_attacking(self, node: int) -> bool:
        return any(self.offered.has_edge(node, target) for target in self.attacks[node])

    @cached_property
    def clashes(self) -> list[tuple[int, int]]:
        """Attacks between two premises that both support one claim, directly or through other premises."""
        premises = set(self.premises)
        inside = self.supports.edge_subgraph(edge for edge in self.supports.edges if edge[0] in premises)

        def backed(node: int) -> set[int]:
            return nx.descendants(inside, node) - premises if node in inside else set()

        return [(a, b) for a, b in self.attacks.edges if {a, b} <= premises and backed(a) & backed(b)]

    @cached_property
    def has_opposing_view(self) -> bool:
        """Wherever it is attached. A contradiction is none."""
        return bool((self.attacks.edges & self.offered.edges) - set(self.clashes))

    @cached_property
    def echoes(self) -> set[int]:
        """Bare claims that preview or recap a reason, and so need no support and add no reason."""
        bare = {claim for claim in self.claims if not self.is_supported(claim)}
        last = len(self.graph.paragraphs) - 1
        if (
            last < 2
        ):  # with no introduction and conclusion to go by, they are those in one breath with the thesis
            return bare & self._beside_thesis()
        developed = {self.paragraph(c) for c in self.claims if c not in bare and not self.is_attacking(c)}
        return {claim for claim in bare if self.paragraph(claim) in {0, last} | developed}

    def _beside_thesis(self) -> set[int]:
        components = self.graph.components
        runs = groupby(
            range(len(components)), lambda node: components[node].kind == pb.COMPONENT_KIND_PREMISE
        )
        return {
            node
            for run in (list(nodes) for _, nodes in runs)
            if any(components[node].kind == pb.COMPONENT_KIND_MAJOR_CLAIM for node in run)
            for node in run
        }

    @cached_property
    def branches(self) -> list[int]:
        """The distinct reasons for the thesis, in reading order."""
        if self.thesis is None:
            return []
        reasons = {
            node
            for node in self.supports.pred[self.thesis]
            if not self.restatements.has_edge(self.thesis, node)
        }
        # Where nothing is developed, the bare claims echo nothing: they are the reasons.
        return sorted(reasons - self.echoes or reasons)

"""What every corpus reader returns."""

from dataclasses import dataclass, field

from argus.v1.feedback_pb2 import Flaw
from argus.v1.graph_pb2 import ArgumentGraph


@dataclass(frozen=True)
class AnnotatedEssay:
    id: str
    text: str
    graph: ArgumentGraph
    flaws: list[Flaw] = field(default_factory=list)
    prompt: str = ""

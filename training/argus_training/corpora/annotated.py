"""What every corpus reader returns."""

from dataclasses import dataclass, field

from argus.flaws import Kind
from argus.v1.feedback_pb2 import Flaw
from argus.v1.graph_pb2 import ArgumentGraph


@dataclass(frozen=True)
class AnnotatedEssay:
    id: str
    text: str
    graph: ArgumentGraph
    flaws: list[Flaw] = field(default_factory=list)
    prompt: str = ""
    judged: tuple[Kind, ...] = ()  # the kinds of which `flaws` lists every case

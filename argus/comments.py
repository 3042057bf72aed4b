"""What a comment on a flaw is about, and the plain comment that is right for any flaw of its kind."""

from dataclasses import dataclass
from itertools import islice

from argus.flaws import WITHOUT_COMPONENTS
from argus.graph import is_offered, primary_thesis
from argus.text.words import WORD
from argus.v1 import feedback_pb2 as pb
from argus.v1 import graph_pb2

QUOTE_WORDS = 45

_PLAIN = {
    pb.FLAW_KIND_UNSUPPORTED_CLAIM: (
        "Your reader is not yet shown why this is true. Add an example or an explanation straight after it."
    ),
    pb.FLAW_KIND_IRRELEVANT_PREMISE: (
        "Your reader may not see how this helps your argument. Explain the link, or take it out."
    ),
    pb.FLAW_KIND_UNDER_SUPPORTED_THESIS: (
        "Your position needs more separate reasons than your reader can find here. "
        "Why should someone agree with you? Give each reason a paragraph of its own."
    ),
    pb.FLAW_KIND_CIRCULAR_REASONING: (
        "This seems to repeat your point instead of giving a reason for it. "
        "What new information would convince someone who does not agree yet?"
    ),
    pb.FLAW_KIND_MISSING_COUNTERARGUMENT: (
        "Your reader does not hear from anyone who disagrees with this. "
        "Give the strongest objection that you can think of, then answer it."
    ),
    pb.FLAW_KIND_CONTRADICTION: (
        "This seems to clash with something that you said earlier. "
        "Decide which you mean, or explain how both can be true."
    ),
    pb.FLAW_KIND_VAGUE_EVIDENCE: (
        "This is too general for your reader to picture or check. Say exactly who, what or how many."
    ),
    pb.FLAW_KIND_MISSING_THESIS: (
        "Your reader cannot tell what your overall answer is. State it in one sentence near the start."
    ),
    pb.FLAW_KIND_OFF_PROMPT: (
        "Your essay seems to be about something different from the question that you were given. "
        "Read the question again, and write one sentence that answers it. Then build your reasons on that."
    ),
}


@dataclass(frozen=True)
class Place:
    """A flaw's place in the argument."""

    quoted: graph_pb2.Component
    thesis: graph_pb2.Component | None
    focus: graph_pb2.Component | None  # the words at fault; for an under-supported thesis, its first reason
    related: graph_pb2.Component | None  # their neighbour in the graph


def place_of(flaw: pb.Flaw, graph: graph_pb2.ArgumentGraph) -> Place:
    by_id = {component.id: component for component in graph.components}
    claims = [component for component in graph.components if component.kind == graph_pb2.COMPONENT_KIND_CLAIM]
    thesis = primary_thesis(graph)
    if flaw.kind in WITHOUT_COMPONENTS:
        points = claims or list(graph.components)
        return Place(thesis or points[0], thesis, points[0], points[-1])
    first = by_id[flaw.component_ids[0]]
    second = by_id[flaw.component_ids[1]] if len(flaw.component_ids) > 1 else None
    match flaw.kind:
        case pb.FLAW_KIND_UNDER_SUPPORTED_THESIS:
            return Place(first, thesis, second, None)
        case pb.FLAW_KIND_MISSING_COUNTERARGUMENT:
            return Place(first, thesis, None, next(iter(claims), None))
        case pb.FLAW_KIND_IRRELEVANT_PREMISE:
            second = next((claim for claim in claims if claim.paragraph == first.paragraph), None)
        case pb.FLAW_KIND_VAGUE_EVIDENCE:
            second = next(
                (by_id[r.target] for r in graph.relations if r.source == first.id and is_offered(r)), None
            )
    return Place(first, thesis, first, second)


def opening(text: str) -> str:
    """The text, or only its first QUOTE_WORDS words when it runs on."""
    words = list(islice(WORD.finditer(text), QUOTE_WORDS + 1))
    return text if len(words) <= QUOTE_WORDS else text[: words[QUOTE_WORDS - 1].end()]


def plain_comment(flaw: pb.Flaw, graph: graph_pb2.ArgumentGraph, text: str) -> pb.Comment:
    span = place_of(flaw, graph).quoted.span
    quote = opening(text[span.start : span.end])
    return pb.Comment(
        flaw_id=flaw.id,
        flaw_kind=flaw.kind,
        span=graph_pb2.Span(start=span.start, end=span.start + len(quote)),
        quote=quote,
        text=_PLAIN[flaw.kind],
        source=pb.COMMENT_SOURCE_PLAIN,
    )

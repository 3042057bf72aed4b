"""What even a full review leaves open, so that its silence is not taken for praise."""

from collections.abc import Iterator

from argus.flaws import flaw_name
from argus.graph import primary_thesis
from argus.v1 import feedback_pb2 as pb
from argus.v1.gateway_pb2 import NotAssessed, Review

_NEED_A_THESIS = (
    pb.FLAW_KIND_UNSUPPORTED_CLAIM,
    pb.FLAW_KIND_UNDER_SUPPORTED_THESIS,
    pb.FLAW_KIND_MISSING_COUNTERARGUMENT,
)
# Their rules need loose premises, restatement edges and contradiction edges, and the parser builds trees.
_NEED_MORE_THAN_A_TREE = (
    pb.FLAW_KIND_IRRELEVANT_PREMISE,
    pb.FLAW_KIND_CIRCULAR_REASONING,
    pb.FLAW_KIND_CONTRADICTION,
)


def not_assessed(review: Review) -> Iterator[NotAssessed]:
    if primary_thesis(review.graph) is None:
        for kind in _NEED_A_THESIS:
            reason = "No thesis was found, so its reasons and the views against it were not checked."
            yield NotAssessed(aspect=flaw_name(kind), reason=reason)
    for kind in _NEED_MORE_THAN_A_TREE:
        reason = "Off-topic points, circular reasoning and contradictions were not looked for."
        yield NotAssessed(aspect=flaw_name(kind), reason=reason)
    for aspect in ("task", "quality"):
        yield NotAssessed(
            aspect=aspect, reason="The essay was not graded, or checked against its assignment."
        )

"""Texts that get no list of flaws, because any list would be nonsense."""

from argus.text.characters import one_line
from argus.text.words import FUNCTION_WORDS, WORD
from argus.v1 import gateway_pb2 as pb
from argus.v1.graph_pb2 import COMPONENT_KIND_PREMISE, ArgumentGraph

MIN_WORDS = 50
_MIN_FUNCTION_WORDS = 0.2  # as a share of all words; English prose has about half


Refusal = tuple[pb.ReviewStatus.ValueType, str]  # the status, and the reason to show


def screen_text(text: str) -> Refusal | None:
    """Before parsing: what is not English prose makes the most tokens, and so takes the longest."""
    words = WORD.findall(one_line(text).lower())
    # Scripts that put no spaces between words are measured in letters.
    is_long = len(words) >= MIN_WORDS or sum(map(len, words)) >= 6 * MIN_WORDS
    if is_long and sum(word in FUNCTION_WORDS for word in words) < _MIN_FUNCTION_WORDS * len(words):
        return pb.REVIEW_STATUS_NOT_ENGLISH, "This does not read as English prose."
    return None


def screen_graph(text: str, graph: ArgumentGraph) -> Refusal | None:
    if sum(len(WORD.findall(one_line(text[span.start : span.end]))) for span in graph.paragraphs) < MIN_WORDS:
        return (
            pb.REVIEW_STATUS_TOO_SHORT,
            f"This is too short to judge: an essay needs {MIN_WORDS} words or more.",
        )
    if all(component.kind == COMPONENT_KIND_PREMISE for component in graph.components):
        return pb.REVIEW_STATUS_NOT_AN_ARGUMENT, "No position or claim was found in this text."
    return None

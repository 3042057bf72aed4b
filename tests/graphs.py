"""Made-up graphs, written in the training corpus's markup with one paragraph a line."""

from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.corpora.markup import parse_markup
from argus_training.graphs import true_graph


def made_up(*paragraphs):
    """The text and its graph."""
    text, graph = parse_markup("\n\n".join(f"{paragraph}." for paragraph in paragraphs))
    return text, true_graph(AnnotatedEssay("made-up", text, graph))

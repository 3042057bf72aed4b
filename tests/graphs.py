"""Made-up essays, written in the training corpus's markup with one paragraph an argument."""

from argus_training.corpora.markup import Family
from argus_training.graphs import true_graph


def annotated(*paragraphs, flaws=()):
    fields = [("flaw", flaw) for flaw in flaws]
    return Family("made-up", fields, [f"{paragraph}." for paragraph in paragraphs], []).essay()


def made_up(*paragraphs, flaws=()):
    """The text and its graph."""
    essay = annotated(*paragraphs, flaws=flaws)
    return essay.text, true_graph(essay)

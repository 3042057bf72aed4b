"""A parser stage's accuracy, with no gateway before it."""

from collections.abc import Sequence
from typing import Any

from argus.serving.stage import Stage
from argus.v1.parser_pb2 import ParseRequest
from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.evaluation.graphs import score_graphs
from argus_training.scores import Matches


def parser_scores(parser: Stage[Any, Any], essays: Sequence[AnnotatedEssay]) -> dict[str, Matches]:
    return score_graphs(
        (parser.process([ParseRequest(text=essay.text, prompt=essay.prompt)])[0].graph, essay.graph)
        for essay in essays
    )

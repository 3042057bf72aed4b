"""A parser stage's accuracy, with no gateway before it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from argus.serving.stage import Stage
from argus.v1.parser_pb2 import ParseRequest
from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.evaluation.graphs import score_graphs
from argus_training.scores import Matches


def parser_scores(
    parser: Stage[Any, Any], essays: Sequence[AnnotatedEssay], at_once: int = 1
) -> dict[str, Matches]:
    requests = ([ParseRequest(text=essay.text, prompt=essay.prompt)] for essay in essays)
    with ThreadPoolExecutor(at_once) as pool:
        answers = zip(pool.map(parser.process, requests), essays, strict=True)
        return score_graphs((answer.graph, essay.graph) for [answer], essay in answers)

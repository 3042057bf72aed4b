"""The task type that a prompt is taken for, and whether an essay is held to answer it."""

import random
from collections.abc import Sequence

from pydantic import BaseModel

from argus.limits import DEFAULT_MIN_BRANCHES
from argus.tasks import TASKS, infer_task
from argus.v1.feedback_pb2 import FLAW_KIND_OFF_PROMPT
from argus.v1.graph_pb2 import ArgumentGraph
from argus_detector.detector import Detector
from argus_training.corpora.records import read_records
from argus_training.corpora.split import DATA, Split
from argus_training.evaluation.flaws import Result
from argus_training.scores import share


class _Prompt(BaseModel):
    text: str
    task: str


def assignment_figures(detector: Detector, results: Sequence[Result], split: Split) -> dict[str, object]:
    def is_off(graph: ArgumentGraph, prompt: str) -> bool:
        flaws = detector.detect(graph, DEFAULT_MIN_BRANCHES, prompt=prompt).flaws
        return any(flaw.kind == FLAW_KIND_OFF_PROMPT for flaw in flaws)

    prompts = read_records(DATA / "prompts" / f"{split}.jsonl", _Prompt, "prompts")
    rng, parsed = random.Random(0), [result for result in results if result.graph.components]
    others = [rng.choice([r.essay.prompt for r in results if r is not own]) for own in parsed]
    return {
        "task type right": share([infer_task(prompt.text) == TASKS[prompt.task] for prompt in prompts]),
        "off prompt, with its own prompt": share([is_off(r.graph, r.essay.prompt) for r in parsed]),
        "off prompt, with another essay's": share(
            [is_off(r.graph, p) for r, p in zip(parsed, others, strict=True)]
        ),
    }

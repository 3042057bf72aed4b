"""What the `argus evaluate` commands share: reviews through the gateway, and the served detector."""

import asyncio
from collections.abc import Mapping, Sequence
from pathlib import Path

from argus.progress import track
from argus.runtime.load import load
from argus.settings import read_settings
from argus_cli.connection import connect
from argus_detector.detector import Detector
from argus_detector.service import DetectorStage
from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.evaluation.flaws import Result


def review_all(essays: Sequence[AnnotatedEssay], gateway: str | None, models: Path | None) -> list[Result]:
    async def run() -> list[Result]:
        results = []
        async with connect(gateway, models) as client:
            for essay in track(essays, "Reviewing"):
                review = await client.review(essay.text, prompt=essay.prompt, max_comments=0)
                results.append(Result(essay, review.graph, review.flaws))
        return results

    return asyncio.run(run())


def served_detector(models: Path | None) -> Detector:
    model = load(DetectorStage.spec, read_settings(models=models))
    return Detector(model.network, model.tokenizer)


def show(protocol: str, figures: Mapping[str, object]) -> None:
    print(protocol)
    for name, figure in figures.items():
        print(f"  {name}: {figure}", flush=True)

"""`argus evaluate`"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from argus_cli import options
from argus_training.corpora.split import Split

if TYPE_CHECKING:
    from argus.v1.gateway_pb2 import Review
    from argus_training.corpora.annotated import AnnotatedEssay

app = typer.Typer(help="Score a stage's model as it is served.", no_args_is_help=True)

Part = Annotated[Split, typer.Option(help="Tune on dev only.")]


def _reviews(essays: Sequence["AnnotatedEssay"], gateway: str | None, models: Path | None) -> list["Review"]:
    import asyncio

    from argus.progress import track
    from argus_cli.connection import connect

    async def run() -> list["Review"]:
        async with connect(gateway, models) as client:
            return [
                await client.review(e.text, prompt=e.prompt, max_comments=0)
                for e in track(essays, "Reviewing")
            ]

    return asyncio.run(run())


def _print(protocol: str, scores: Mapping[str, object]) -> None:
    print(protocol)
    for name, score in scores.items():
        print(f"  {name}: {score}")


@app.command()
def parser(
    aae: options.Aae, split: Part = Split.DEV, gateway: options.Gateway = None, models: options.Models = None
) -> None:
    """Components and links on AAE, from raw text through the gateway."""
    from argus_training.corpora.aae import read_aae
    from argus_training.parser.score import score_graphs

    essays = read_aae(aae, split)
    pairs = zip(_reviews(essays, gateway, models), essays, strict=True)
    scores = score_graphs((review.graph, essay.graph) for review, essay in pairs)
    _print(f"AAE {split}, {len(essays)} essays, through the gateway; exact spans, micro-averaged", scores)


@app.command()
def detector(
    persuade: options.Persuade = None,
    split: Part = Split.DEV,
    gateway: options.Gateway = None,
    models: options.Models = None,
) -> None:
    """Flaws from raw text through the gateway, on our own essays or else on a sample of PERSUADE."""
    from argus_training.corpora.markup import OWN_ESSAYS, read_marked_essays
    from argus_training.corpora.persuade import read_persuade
    from argus_training.detector.score import score_flaws

    essays = read_persuade(persuade, split, 200) if persuade else read_marked_essays(OWN_ESSAYS, split)
    pairs = zip(_reviews(essays, gateway, models), essays, strict=True)
    scores = score_flaws((essay, review.graph, review.flaws) for review, essay in pairs)
    corpus = "PERSUADE" if persuade else "Our model-written, model-labelled corpus,"
    _print(f"{corpus} {split}, {len(essays)} essays, through the gateway", scores)


@app.command()
def generator(split: Part = Split.DEV, models: options.Models = None, seed: int = 0) -> None:
    """Agreement with the model-labelled moves and phrases."""
    from argus.settings import read_settings
    from argus_training.generator.score import score_served

    _print(
        f"Model-written, model-labelled flaws, {split}",
        score_served(split, read_settings(models=models), seed),
    )

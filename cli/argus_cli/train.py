"""`argus train`"""

from pathlib import Path
from typing import Annotated

import typer

from argus_cli import options

app = typer.Typer(
    help="Train a stage's model. An interrupted run goes on where it stopped.", no_args_is_help=True
)

Out = Annotated[Path, typer.Option(metavar="DIR", help="The models folder. Upstream models in it are used.")]
Epochs = Annotated[int, typer.Option(min=1)]
Seed = Annotated[int, typer.Option(min=0, max=999_999)]


@app.command()
def parser(aae: options.Aae, out: Out, epochs: Epochs = 10, seed: Seed = 0) -> None:
    """Train the parser on AAE's training essays."""
    from argus_training import recipes

    recipes.parser(aae, out, epochs, seed)


@app.command()
def detector(
    aae: options.Aae, out: Out, persuade: options.Persuade = None, epochs: Epochs = 12, seed: Seed = 0
) -> None:
    """Train the R-GCN on perturbed AAE graphs, and on the parser's graphs of essays new to it."""
    from argus_training import recipes

    recipes.detector(aae, persuade, out, epochs, seed)


@app.command()
def generator(aae: options.Aae, out: Out, epochs: Epochs = 6, seed: Seed = 0) -> None:
    """Train the T5 on the labelled moves, with the detector's flaw embeddings."""
    from argus_training import recipes

    recipes.generator(aae, out, epochs, seed)


@app.command()
def downstream(aae: options.Aae, out: Out, persuade: options.Persuade = None, seed: Seed = 0) -> None:
    """Retrain each model whose upstream model has changed, and no other."""
    from argus_training import recipes

    if recipes.is_stale("detector", out):
        detector(aae, out, persuade, seed=seed)
    if recipes.is_stale("generator", out):
        generator(aae, out, seed=seed)

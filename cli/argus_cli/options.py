"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

Gateway = Annotated[
    str | None,
    typer.Option(
        metavar="HOST:PORT", envvar="ARGUS_GATEWAY", help="Use a running gateway instead of this machine."
    ),
]
Models = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="Your own trained models. A stage that is not there uses the shipped one."
    ),
]
AAE = typer.Option(metavar="DIR", help="The unpacked Argument Annotated Essays corpus, version 2.")
Aae = Annotated[Path, AAE]
Persuade = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The PERSUADE corpus, as gzipped JSON Lines.")
]
Ellipse = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The ELLIPSE corpus, as gzipped JSON Lines.")
]
SemanticTypes = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The semantic types of AAE's components, tab-separated.")
]

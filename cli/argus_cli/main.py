"""The `argus` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import atexit
import gc
import io
import os
import sys

import typer

from argus.errors import ArgusError
from argus_cli import compare, evaluate, prepare, report, review, serve, train

app = typer.Typer(
    help="Map an argumentative essay, find where its reasoning breaks, and say what to do next.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(review.review)
app.command()(compare.compare)
app.command()(report.report)
app.command()(serve.serve)
app.command()(prepare.prepare)
app.add_typer(train.app, name="train")
app.add_typer(evaluate.app, name="evaluate")


def main() -> None:
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # its failures reach the user as our own one-line errors
    atexit.register(gc.freeze)  # spares the exit a search for garbage through all that was imported
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # an essay may hold what the locale cannot print
    try:
        app()
    except ArgusError as error:
        sys.exit(f"argus: {error}")

"""Parsers side by side: `python -m benchmarks.parsers AAE MODELS...`, with the shipped one first."""

import time
from pathlib import Path

import typer

from argus.runtime.load import load_onnx
from argus.runtime.onnx_network import usable_threads
from argus.settings import read_settings
from argus_cli.evaluate import HeldOut, Part
from argus_cli.scoring import show
from argus_parser.service import ParserStage
from argus_training.corpora.aae import read_aae
from argus_training.corpora.split import Role
from benchmarks.accuracy import parser_scores


def main(aae: Path, models: list[Path], split: Part = HeldOut.DEV) -> None:
    """Score and time each parser stage on AAE in int8, with one thread for each essay."""
    essays = read_aae(aae, Role(split))
    for folder in (None, *models):
        settings = read_settings(models=folder, threads=1, device="cpu")
        stage = ParserStage(load_onnx(ParserStage.spec, settings), settings)
        stage.process([stage.example()])
        start = time.process_time()
        scores = parser_scores(stage, essays, at_once=usable_threads(None))
        seconds = (time.process_time() - start) / len(essays)
        show(
            f"{folder or 'Shipped'}: AAE {split}, {len(essays)} essays",
            {**scores, "CPU seconds an essay": f"{seconds:.2f}"},
        )


if __name__ == "__main__":
    typer.run(main)

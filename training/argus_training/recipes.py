"""Which data trains which stage. Models are read from and written to `models/<stage>`."""

from pathlib import Path

from argus.runtime.folder import MANIFEST
from argus.settings import Settings, read_settings
from argus_detector.service import DetectorStage
from argus_generator.service import GeneratorStage
from argus_parser.service import ParserStage
from argus_training.corpora.aae import read_aae
from argus_training.corpora.markup import OWN_ESSAYS, read_marked_essays
from argus_training.corpora.persuade import read_persuade
from argus_training.corpora.split import Split
from argus_training.detector.train import train_detector
from argus_training.generator.train import train_generator
from argus_training.parser.train import train_parser

_PERSUADE_SAMPLE = {Split.TRAIN: 1000, Split.DEV: 200}
_UPSTREAM = {
    "detector": (ParserStage.spec, DetectorStage.spec),
    "generator": (DetectorStage.spec, GeneratorStage.spec),
}


def _settings(models: Path) -> Settings:
    has_any = any(models.glob(f"*/{MANIFEST}"))
    return read_settings().model_copy(update={"models": models if has_any else None})


def is_stale(stage: str, models: Path) -> bool:
    """Whether the stage's model was trained on the output of another model than the one now before it."""
    upstream, own = (spec.folder(_settings(models)).version for spec in _UPSTREAM[stage])
    return own.upstream_fingerprint != upstream.fingerprint


def parser(aae: Path, models: Path, epochs: int, seed: int) -> None:
    train, dev = read_aae(aae, Split.TRAIN), read_aae(aae, Split.DEV)
    train_parser(
        train, dev, models / "parser", epochs=epochs, seed=seed, base_models=_settings(models).base_models
    )


def detector(aae: Path, persuade: Path | None, models: Path, epochs: int, seed: int) -> None:
    train, dev = (
        read_marked_essays(OWN_ESSAYS, split) + (read_persuade(persuade, split, count) if persuade else [])
        for split, count in _PERSUADE_SAMPLE.items()
    )
    hosts = read_aae(aae, Split.TRAIN)
    train_detector(
        hosts, train, dev, models / "detector", epochs=epochs, seed=seed, settings=_settings(models)
    )


def generator(aae: Path, models: Path, epochs: int, seed: int) -> None:
    hosts, unseen = read_aae(aae, Split.TRAIN), read_marked_essays(OWN_ESSAYS, Split.TRAIN)
    train_generator(hosts, unseen, models / "generator", epochs=epochs, seed=seed, settings=_settings(models))

"""The parts into which the data is divided: essays by the manifest, and single rows by a hash."""

import hashlib
import tomllib
from enum import StrEnum
from functools import cache
from pathlib import Path

DATA = Path(__file__).parents[1] / "data"


class Role(StrEnum):
    """What an essay is for. data/splits.toml explains each."""

    PARSER = "parser"
    DETECTOR = "detector"
    DEV = "dev"
    TEST = "test"
    JUDGE = "judge"
    UNUSED = "unused"


class Split(StrEnum):
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"


@cache
def _manifest() -> dict[tuple[str, str], Role]:
    corpora = tomllib.loads((DATA / "splits.toml").read_text(encoding="utf-8"))
    return {
        (corpus, name): Role(role)
        for corpus, roles in corpora.items()
        for role, names in roles.items()
        for name in names.split()
    }


def role_of(corpus: str, name: str) -> Role | None:
    return _manifest().get((corpus, name))


def split_of(key: str, parts: int) -> Split:
    """One of `parts` parts is dev and one is test. The key alone decides, so adding data moves nothing."""
    return {0: Split.DEV, 1: Split.TEST}.get(hashlib.sha256(key.encode()).digest()[0] % parts, Split.TRAIN)

"""The parts into which each corpus is divided."""

import hashlib
from enum import StrEnum


class Split(StrEnum):
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"


def split_of(key: str, parts: int) -> Split:
    """One of `parts` parts is dev and one is test. The key alone decides, so adding data moves nothing."""
    return {0: Split.DEV, 1: Split.TEST}.get(hashlib.sha256(key.encode()).digest()[0] % parts, Split.TRAIN)

"""NumPy is the one language between serving code and a model, on either back end."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Network(Protocol):
    def __call__(self, part: str, /, **inputs: Array) -> list[Array]:
        """Run one part of the model."""


def pad(rows: Sequence[Sequence[int]], filler: int = 0) -> tuple[Array, Array]:
    """Rows of token ids as one [rows, tokens] array, and the mask of the real tokens."""
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, filler, dtype=np.int64)
    ids[mask] = np.concatenate(rows)
    return ids, mask.astype(np.int64)

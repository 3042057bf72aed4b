"""Precision, recall and F1 of predicted items against true ones."""

from collections.abc import Hashable, Set
from dataclasses import dataclass


@dataclass
class Matches:
    right: int = 0
    predicted: int = 0
    true: int = 0

    def add(self, predicted: Set[Hashable], true: Set[Hashable]) -> None:
        self.right += len(predicted & true)
        self.predicted += len(predicted)
        self.true += len(true)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.predicted + self.true, 1)

    def __str__(self) -> str:
        return (
            f"F1 {100 * self.f1:.1f} ({self.right} right of {self.predicted} predicted, {self.true} to find)"
        )

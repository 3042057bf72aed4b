"""The bank of teaching moves in moves.toml."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files

from argus.flaws import Kind, flaw_kind

SLOTS = ("focus", "related", "thesis")


@dataclass(frozen=True)
class Move:
    name: str
    text: str

    @property
    def slots(self) -> list[str]:
        return [slot for slot in SLOTS if f"{{{slot}}}" in self.text]


def _read() -> dict[Kind, dict[str, Move]]:
    bank = tomllib.loads((files("argus_generator") / "moves.toml").read_text(encoding="utf-8"))
    return {
        flaw_kind(kind): {name: Move(name, move["text"]) for name, move in entry["moves"].items()}
        for kind, entry in bank.items()
    }


MOVES = _read()

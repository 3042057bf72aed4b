"""Single flaws with the teaching move and phrases for each. They are model-written and model-labelled."""

from pathlib import Path

from pydantic import BaseModel

from argus_training.corpora.split import Split, split_of

_FOLDER = Path(__file__).parents[1] / "data" / "moves"


class Row(BaseModel):
    kind: str
    thesis: str
    focus: str
    related: str
    move: str
    phrases: dict[str, str]

    @property
    def fields(self) -> dict[str, str]:
        return {"thesis": self.thesis, "focus": self.focus, "related": self.related}


def read_rows(split: Split) -> list[Row]:
    lines = (line for path in sorted(_FOLDER.glob("*.jsonl")) for line in path.read_bytes().splitlines())
    return [
        row for row in map(Row.model_validate_json, lines) if split_of(row.thesis or row.focus, 20) == split
    ]

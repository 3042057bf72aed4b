"""Single flaws with the teaching move and phrases for each. They are model-written and model-labelled."""

from pydantic import BaseModel

from argus_training.corpora.records import read_records
from argus_training.corpora.split import DATA, Split, split_of

_FOLDER = DATA / "moves"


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
    rows = (row for path in sorted(_FOLDER.glob("*.jsonl")) for row in read_records(path, Row, "moves"))
    return [row for row in rows if split_of(row.thesis or row.focus, 20) == split]

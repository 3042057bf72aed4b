"""PERSUADE (Crossley et al. 2024): pupils' essays whose elements expert raters marked, with no links."""

import gzip
import random
from pathlib import Path

from pydantic import BaseModel, ValidationError

from argus.errors import InvalidInputError
from argus.v1 import feedback_pb2 as pb
from argus.v1.graph_pb2 import ArgumentGraph
from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.corpora.split import Split

_JUDGED = (
    pb.FLAW_KIND_MISSING_THESIS,
    pb.FLAW_KIND_MISSING_COUNTERARGUMENT,
    pb.FLAW_KIND_UNDER_SUPPORTED_THESIS,
)


class _Element(BaseModel):
    type: str


class _Record(BaseModel):
    id: str
    split: Split
    text: str
    elements: list[_Element]


def _annotated(record: _Record) -> AnnotatedEssay:
    types = [element.type for element in record.elements]
    found = {pb.FLAW_KIND_MISSING_THESIS: True}
    if "Position" in types:
        found = {
            pb.FLAW_KIND_MISSING_COUNTERARGUMENT: "Counterclaim" not in types and "Rebuttal" not in types,
            # Raters often mark a reason and its support as one stretch of Evidence, with no Claim.
            pb.FLAW_KIND_UNDER_SUPPORTED_THESIS: max(types.count("Claim"), types.count("Evidence")) < 2,
        }
    flaws = [pb.Flaw(kind=kind) for kind, present in found.items() if present]
    return AnnotatedEssay(record.id, record.text, ArgumentGraph(), flaws, judged=_JUDGED)


def read_persuade(path: Path, split: Split, count: int) -> list[AnnotatedEssay]:
    """A fixed sample of one split, with the flaws that follow from the raters' elements."""
    try:
        with gzip.open(path) as lines:
            records = [record for record in map(_Record.model_validate_json, lines) if record.split == split]
    except (OSError, EOFError, ValidationError) as error:
        raise InvalidInputError(f"{path} cannot be read as PERSUADE in gzipped JSON Lines") from error
    random.Random(0).shuffle(records)
    return [_annotated(record) for record in records[:count]]

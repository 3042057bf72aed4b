"""PERSUADE (Crossley et al. 2024): pupils' essays whose elements expert raters marked, with no links."""

import gzip
import random
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from pydantic import BaseModel, ValidationError

from argus.errors import InvalidInputError
from argus.text.essay import normalise
from argus.v1 import feedback_pb2 as pb
from argus.v1.graph_pb2 import COMPONENT_KIND_CLAIM, ArgumentGraph, Span
from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.corpora.split import Split

_JUDGED = (
    pb.FLAW_KIND_MISSING_THESIS,
    pb.FLAW_KIND_MISSING_COUNTERARGUMENT,
    pb.FLAW_KIND_UNDER_SUPPORTED_THESIS,
    pb.FLAW_KIND_UNSUPPORTED_CLAIM,
)


class _Element(BaseModel):
    type: str
    start: int
    end: int


class _Record(BaseModel):
    id: str
    split: Split
    text: str
    elements: list[_Element]


def _bare_claims(record: _Record) -> Iterator[_Element]:
    """Claims in a body paragraph that holds no Evidence, and with none straight after them."""
    evidence = [element for element in record.elements if element.type == "Evidence"]
    for paragraph in normalise(record.text).paragraphs[1:-1]:
        if not any(e.start < paragraph.end and paragraph.start < e.end for e in evidence):
            for element, after in pairwise(record.elements):
                if (
                    element.type == "Claim"
                    and after.type != "Evidence"
                    and paragraph.start <= element.start < paragraph.end
                ):
                    yield element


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
    graph = ArgumentGraph()
    for claim in _bare_claims(record):
        name = f"c{len(graph.components) + 1}"
        graph.components.add(id=name, kind=COMPONENT_KIND_CLAIM, span=Span(start=claim.start, end=claim.end))
        flaws.append(pb.Flaw(kind=pb.FLAW_KIND_UNSUPPORTED_CLAIM, component_ids=[name]))
    return AnnotatedEssay(record.id, record.text, graph, flaws, judged=_JUDGED)


def read_persuade(path: Path, split: Split, count: int) -> list[AnnotatedEssay]:
    """A fixed sample of one split, with the flaws that follow from the raters' elements."""
    try:
        with gzip.open(path) as lines:
            records = [record for record in map(_Record.model_validate_json, lines) if record.split == split]
    except (OSError, EOFError, ValidationError) as error:
        raise InvalidInputError(f"{path} cannot be read as PERSUADE in gzipped JSON Lines") from error
    random.Random(0).shuffle(records)
    return [_annotated(record) for record in records[:count]]

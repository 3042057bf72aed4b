"""The specificity scores of Carlile et al. (2018), from 1 to 5, in brat files beside AAE's essays."""

from pathlib import Path

from argus.errors import InvalidInputError
from argus.v1.graph_pb2 import Span
from argus_training.corpora.annotated import AnnotatedEssay


def _scores(path: Path) -> list[tuple[Span, int]]:
    rows = [line.split() for line in path.read_text(encoding="utf-8").split("\n") if line]
    premises = {row[0]: Span(start=int(row[2]), end=int(row[3])) for row in rows if row[1] == "Premise"}
    return [(premises[row[2]], int(row[3])) for row in rows if row[1] == "Specificity" and row[2] in premises]


def read_specificity(folder: Path) -> list[tuple[AnnotatedEssay, list[tuple[Span, int]]]]:
    """Each essay, with the span and score of each premise."""
    try:
        essays = [
            (AnnotatedEssay(path.stem, path.with_suffix(".txt").read_bytes().decode()), _scores(path))
            for path in sorted(folder.glob("essay*.ann"))
        ]
    except (OSError, ValueError, IndexError) as error:
        raise InvalidInputError(f"{folder} does not hold pairs of brat files: {error}") from error
    if not any(scores for _, scores in essays):
        raise InvalidInputError(f"{folder} holds no essay*.ann with Specificity scores")
    return essays

"""Argument Annotated Essays, version 2 (Stab and Gurevych 2017): brat files and their split."""

import csv
from collections.abc import Sequence
from pathlib import Path

from argus.errors import InvalidInputError
from argus.graph import primary_thesis
from argus.limits import check_graph
from argus.v1 import graph_pb2 as pb
from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.corpora.split import Role, role_of

_KINDS = {
    "MajorClaim": pb.COMPONENT_KIND_MAJOR_CLAIM,
    "Claim": pb.COMPONENT_KIND_CLAIM,
    "Premise": pb.COMPONENT_KIND_PREMISE,
}
_RELATIONS = {
    "supports": pb.RELATION_KIND_SUPPORTS,
    "For": pb.RELATION_KIND_SUPPORTS,
    "attacks": pb.RELATION_KIND_ATTACKS,
    "Against": pb.RELATION_KIND_ATTACKS,
}


def _read_essay(path: Path) -> AnnotatedEssay:
    text = path.read_bytes().decode()  # offsets count line ends as they are on disk
    rows = [line.split() for line in path.with_suffix(".ann").read_text(encoding="utf-8").split("\n") if line]
    graph = pb.ArgumentGraph()
    for name, kind, start, end, *_ in sorted((r for r in rows if r[0][0] == "T"), key=lambda r: int(r[2])):
        span = pb.Span(start=int(start), end=int(end))
        graph.components.add(id=name, kind=_KINDS[kind], span=span, text=text[span.start : span.end])
    thesis = primary_thesis(graph)
    for name, label, first, second, *_ in rows:
        if name[0] == "R":
            source, target = first.removeprefix("Arg1:"), second.removeprefix("Arg2:")
            graph.relations.add(source=source, target=target, kind=_RELATIONS[label])
        elif label == "Stance" and thesis:
            graph.relations.add(source=first, target=thesis.id, kind=_RELATIONS[second])
    return AnnotatedEssay(path.stem, text, graph)


def _read_checked(path: Path) -> AnnotatedEssay:
    try:
        essay = _read_essay(path)
        check_graph(essay.graph, len(essay.text))
    except (KeyError, ValueError, InvalidInputError) as error:
        raise InvalidInputError(
            f"{path.with_suffix('.ann')} is not annotated as AAE is: {error!r}"
        ) from error
    return essay


def _role(name: str, official: str) -> Role:
    """A user's own essays in this layout may have names that the manifest does not."""
    if official == "TEST":
        return Role.TEST
    listed = role_of("aae", name)
    return Role.PARSER if listed is None or listed == Role.TEST else listed


def read_aae(folder: Path, role: Role) -> list[AnnotatedEssay]:
    """One role's essays, from the unpacked corpus: `train-test-split.csv` beside `brat-project-final/`."""
    try:
        with (folder / "train-test-split.csv").open(encoding="utf-8-sig", newline="") as file:
            names = [
                row["ID"]
                for row in csv.DictReader(file, delimiter=";")
                if _role(row["ID"], row["SET"]) == role
            ]
        return [_read_checked(folder / "brat-project-final" / f"{name}.txt") for name in names]
    except OSError as error:
        raise InvalidInputError(
            f"{folder} is not the unpacked AAE corpus: {error.filename}: {error.strerror}"
        ) from error
    except (KeyError, ValueError) as error:
        raise InvalidInputError(
            f'{folder}/train-test-split.csv needs rows such as "essay001";"TRAIN"'
        ) from error


def add_semantic_types(essays: Sequence[AnnotatedEssay], path: Path) -> None:
    """From the table of Schaefer, Knaebel and Stede (2023), by start: a few of its spans end late."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            types = {
                (row["docID"], int(row["characterSpan"].partition(":")[0])): pb.SemanticType.Value(
                    f"SEMANTIC_TYPE_{row['semanticType'].upper()}"
                )
                for row in csv.DictReader(file, delimiter="\t")
                if row["semanticType"] != "other"
            }
    except (OSError, KeyError, ValueError, AttributeError) as error:
        raise InvalidInputError(f"{path} is not a table of docID, semanticType and characterSpan") from error
    for essay in essays:
        for component in essay.graph.components:
            component.semantic_type = types.get(
                (essay.id, component.span.start), pb.SEMANTIC_TYPE_UNSPECIFIED
            )

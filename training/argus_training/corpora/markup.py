"""Essays with their graphs and flaws written into the text. docs/training.md describes the markup."""

import re
from collections.abc import Iterator
from pathlib import Path

from argus.errors import InvalidInputError
from argus.flaws import KINDS, flaw_kind
from argus.v1 import feedback_pb2
from argus.v1 import graph_pb2 as pb
from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.corpora.split import Split, split_of

OWN_ESSAYS = Path(__file__).parents[1] / "data" / "essays"

_COMPONENT = re.compile(r"\{([tcp]\d+)([^|{}]*)\|([^{}]+)\}")
_KINDS = {"t": pb.COMPONENT_KIND_MAJOR_CLAIM, "c": pb.COMPONENT_KIND_CLAIM, "p": pb.COMPONENT_KIND_PREMISE}
_SUPPORTS, _ATTACKS = pb.RELATION_KIND_SUPPORTS, pb.RELATION_KIND_ATTACKS


def _relations(source: str, verb: str, target: str) -> Iterator[pb.Relation]:
    match verb:
        case "supports" | "restates":
            yield pb.Relation(source=source, target=target, kind=_SUPPORTS)
            if verb == "restates":
                yield pb.Relation(
                    source=target, target=source, kind=_SUPPORTS, origin=pb.RELATION_ORIGIN_RESTATEMENT
                )
        case "attacks":
            yield pb.Relation(source=source, target=target, kind=_ATTACKS)
        case "contradicts":
            yield pb.Relation(
                source=source, target=target, kind=_ATTACKS, origin=pb.RELATION_ORIGIN_CONTRADICTION
            )
        case "repeats":  # a note for the reader: the claim's edge to the thesis is written beside it
            pass
        case _:
            raise ValueError(f"{source} has the unknown relation '{verb}'")


def parse_markup(marked: str) -> tuple[str, pb.ArgumentGraph]:
    """The plain text of a marked-up essay, and its graph."""
    graph, text, done = pb.ArgumentGraph(), "", 0
    for match in _COMPONENT.finditer(marked):
        name, links, words = match.groups()
        text += marked[done : match.start()]
        span = pb.Span(start=len(text), end=len(text) + len(words))
        graph.components.add(id=name, kind=_KINDS[name[0]], span=span, text=words)
        text, done = text + words, match.end()
        for link in filter(str.strip, links.split(",")):
            verb, _, target = link.strip().partition(" ")
            graph.relations.extend(_relations(name, verb, target))
    text += marked[done:]
    if stray := re.search(r"[{}].{0,20}", text):
        raise ValueError(f"the braces do not make a component at '{stray[0]}'")
    return text, graph


def _parse_essay(block: str) -> AnnotatedEssay:
    header, _, marked = block.partition("\n---\n")
    name, *lines = header.split("\n")
    try:
        text, graph = parse_markup(marked.strip())
        fields = [(key, value.strip()) for key, _, value in (line.partition(":") for line in lines)]
        flaws = [
            feedback_pb2.Flaw(kind=flaw_kind(kind), component_ids=ids)
            for kind, *ids in (value.split() for key, value in fields if key == "flaw")
        ]
        known = {component.id for component in graph.components}
        named = {r.target for r in graph.relations} | {i for flaw in flaws for i in flaw.component_ids}
        if not text:
            raise ValueError("there is no text below a line of '---'")
        if len(known) < len(graph.components):
            raise ValueError("two components share an id")
        if named - known:
            raise ValueError(f"no component has the id '{min(named - known)}'")
    except ValueError as error:
        raise InvalidInputError(f"essay {name}: {error}") from error
    return AnnotatedEssay(name.strip(), text, graph, flaws, dict(fields).get("prompt", ""), judged=KINDS)


def read_markup(path: Path) -> list[AnnotatedEssay]:
    blocks = re.split(r"^=== ", path.read_text(encoding="utf-8-sig"), flags=re.MULTILINE)
    return [_parse_essay(block) for block in blocks[1:]]


def read_marked_essays(folder: Path, split: Split) -> list[AnnotatedEssay]:
    """One split of a folder of markup files. An essay's id alone decides its split."""
    essays = [essay for path in sorted(folder.glob("*.txt")) for essay in read_markup(path)]
    return [e for e in essays if split_of(e.id, 6) == split]

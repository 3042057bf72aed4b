"""Essays with their graphs, flaws and variants written into the text. docs/training.md has the markup."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from argus.errors import InvalidInputError
from argus.limits import DEFAULT_MIN_BRANCHES
from argus.v1 import feedback_pb2 as pb
from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.corpora.notation import JUDGED, build, count_reasons
from argus_training.corpora.split import DATA, Role, role_of

OWN_ESSAYS = DATA / "essays"

_COMPONENT = re.compile(r"\{([tcp]\d+[^|{}]*)\|([^{}]+)\}")
_ID = re.compile(r"\b[tcp]\d+\b")


@dataclass(frozen=True)
class Variant:
    flaw: str
    paragraphs: dict[int, str]  # the replacements, by number from 1


@dataclass(frozen=True)
class Family:
    """An essay, and the variants that each plant a flaw in it."""

    id: str
    fields: list[tuple[str, str]]
    paragraphs: list[str]
    variants: list[Variant]

    def essay(self, variants: Sequence[Variant] = ()) -> AnnotatedEssay:
        paragraphs = dict(enumerate(self.paragraphs, 1))
        for variant in variants:
            paragraphs |= variant.paragraphs
        lines = [value for key, value in self.fields if key == "flaw"] + [v.flaw for v in variants]
        try:
            text, marks = _unmark("\n\n".join(filter(None, paragraphs.values())))
            graph, flaws = build(text, marks, lines)
        except (ValueError, InvalidInputError) as error:
            raise InvalidInputError(f"essay {self.id}: {error}") from error
        fields, reasons = dict(self.fields), count_reasons(graph)
        prompt, task = fields.get("prompt", ""), fields.get("task", "")
        return AnnotatedEssay(self.id, text, graph, flaws, prompt, task, JUDGED, reasons=reasons)

    def members(self) -> list[AnnotatedEssay]:
        return [self.essay(), *(self.essay([variant]) for variant in self.variants)]

    def blend(self, rng: random.Random, most: int) -> AnnotatedEssay:
        """The essay with up to `most` random variants at once: those that do not disturb each other."""
        chosen: list[Variant] = []
        for variant in rng.sample(self.variants, len(self.variants)):
            if len(chosen) < most and self._fit_together([*chosen, variant]):
                chosen.append(variant)
        return self.essay(chosen)

    def _fit_together(self, variants: list[Variant]) -> bool:
        changed = [number for variant in variants for number in variant.paragraphs]
        if len(set(changed)) < len(changed):
            return False
        try:
            essay = self.essay(variants)
        except InvalidInputError:  # one removes what another refers to
            return False
        if essay.reasons is None:
            return len(variants) == 1
        is_thin = any(flaw.kind == pb.FLAW_KIND_UNDER_SUPPORTED_THESIS for flaw in essay.flaws)
        return is_thin == (essay.reasons < DEFAULT_MIN_BRANCHES)


def _unmark(marked: str) -> tuple[str, list[tuple[str, int, int]]]:
    text, marks, done = "", [], 0
    for match in _COMPONENT.finditer(marked):
        text += marked[done : match.start()]
        marks.append((match[1], len(text), len(text) + len(match[2])))
        text, done = text + match[2], match.end()
    text += marked[done:]
    if stray := re.search(r"[{}].{0,20}", text):
        raise ValueError(f"the braces do not make a component at '{stray[0]}'")
    if not text:
        raise ValueError("there is no text below a line of '---'")
    return text, marks


def _variant(block: str, number: int, base: str) -> Variant:
    """Its new components get ids that no other variant has."""
    known = set(_ID.findall(base))

    def rename(names: str) -> str:
        return _ID.sub(lambda name: name[0] if name[0] in known else f"{name[0]}0{number}", names)

    flaw, *lines = block.strip().split("\n")
    paragraphs = {}
    for line in filter(str.strip, lines):
        place, _, marked = line.partition(":")
        renamed = _COMPONENT.sub(lambda match: f"{{{rename(match[1])}|{match[2]}}}", marked)
        paragraphs[int(place)] = renamed.replace("\\n", "\n").strip()
    return Variant(rename(flaw), paragraphs)


def _family(block: str) -> Family:
    header, _, body = block.partition("\n---\n")
    name, *lines = header.split("\n")
    base, *blocks = re.split(r"^\+\+\+ ", body, flags=re.MULTILINE)
    fields = [(key, value.strip()) for key, _, value in (line.partition(":") for line in lines)]
    try:
        variants = [_variant(block, number, base) for number, block in enumerate(blocks)]
    except ValueError as error:
        raise InvalidInputError(f"essay {name}: a variant's line has no paragraph number") from error
    return Family(name.strip(), fields, base.strip().split("\n\n"), variants)


def read_markup(path: Path) -> list[Family]:
    blocks = re.split(r"^=== ", path.read_text(encoding="utf-8-sig"), flags=re.MULTILINE)
    return list(map(_family, blocks[1:]))


def read_families(role: Role) -> list[Family]:
    families = (family for path in sorted(OWN_ESSAYS.glob("*.txt")) for family in read_markup(path))
    return [family for family in families if role_of("own", family.id) == role]


def read_own(role: Role) -> list[AnnotatedEssay]:
    """Our essays, each followed by its variants."""
    return [essay for family in read_families(role) for essay in family.members()]

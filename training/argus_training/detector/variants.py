"""Essays with a flaw cut into their text, so that the R-GCN sees what the parser makes of a true one."""

import random
import re

from argus.limits import DEFAULT_MIN_BRANCHES
from argus.text.mapped import MappedText
from argus.v1 import feedback_pb2 as pb
from argus.v1.graph_pb2 import ArgumentGraph
from argus_detector.argument import Argument
from argus_detector.features import OF_THE_WHOLE
from argus_detector.rules import findings
from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.graphs import perturb, true_graph

_SENTENCE = re.compile(r"[^.!?\n]+[.!?\"']* *|\n")
_JUDGED = (*OF_THE_WHOLE, pb.FLAW_KIND_UNSUPPORTED_CLAIM)


def _cut(essay: AnnotatedEssay, rng: random.Random) -> AnnotatedEssay | None:
    """The essay without the sentences that a perturbation drops, and with the flaws that the rules then find.

    None when nothing is dropped, or when a dropped component shares its sentence with one that stays.
    """
    graph = perturb(true_graph(essay), rng)
    kept = {component.id for component in graph.components}
    whole, pieces = MappedText.of(essay.text), []
    for sentence in _SENTENCE.finditer(essay.text):
        start, end = sentence.span()
        stays = {c.id in kept for c in essay.graph.components if c.span.start < end and start < c.span.end}
        if len(stays) > 1:
            return None
        if False not in stays:
            pieces.append(whole[start:end])
    if not 0 < len(kept) < len(essay.graph.components):
        return None
    text = MappedText.join("", pieces)
    for component in graph.components:
        component.span.start, component.span.end = text.locate(component.span)
    graph = ArgumentGraph(components=graph.components, relations=graph.relations)
    variant = AnnotatedEssay(essay.id, text.text, graph, prompt=essay.prompt, judged=_JUDGED)
    for kind, nodes in findings(Argument(true_graph(variant)), DEFAULT_MIN_BRANCHES):
        if kind in _JUDGED:
            variant.flaws.append(
                pb.Flaw(kind=kind, component_ids=[graph.components[node].id for node in nodes])
            )
    return variant


def cut_variants(essay: AnnotatedEssay, rng: random.Random, tries: int) -> list[AnnotatedEssay]:
    variants = (_cut(essay, rng) for _ in range(tries))
    return list({variant.text: variant for variant in variants if variant}.values())

"""Annotated essays as the parser's training targets, through the normalisation that serving uses."""

from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from argus.runtime.arrays import Array
from argus.text.essay import normalise
from argus.v1 import graph_pb2 as pb
from argus_parser.encoding import Encoding, encode
from argus_parser.labels import BEGIN, INSIDE, KINDS, OUTSIDE, REACH
from argus_training.corpora.annotated import AnnotatedEssay

NO_LABEL = -100


@dataclass(frozen=True, eq=False)
class Example:
    encoding: Encoding
    tags: Array  # [words]
    spans: Array  # [spans, 2], in words
    kinds: Array  # [spans]
    attacks: Array  # [spans]
    heads: Array  # [spans], NO_LABEL unless it is a premise whose head the linker may choose


def make_example(annotated: AnnotatedEssay, tokenizer: Tokenizer, *, paragraphs: bool = True) -> Example:
    """Without `paragraphs`, the essay reads as if it were typed with no breaks."""
    body = normalise(annotated.text, annotated.prompt).body
    encoding = encode(tokenizer, body.text if paragraphs else body.text.replace("\n", " "))
    tags = np.full(len(encoding.word_tokens), OUTSIDE)
    spans, components = [], []
    for component in annotated.graph.components:
        start, end = body.locate(component.span)
        words = np.flatnonzero((encoding.word_bounds[:, 1] > start) & (encoding.word_bounds[:, 0] < end))
        if start < end and len(words):
            tags[words] = INSIDE
            tags[words[0]] = BEGIN
            spans.append((words[0], words[-1] + 1))
            components.append(component)
    index = {component.id: i for i, component in enumerate(components)}
    paragraph = [encoding.paragraph[start] for start, _ in spans]
    attacks, heads = np.zeros(len(spans), dtype=np.float32), np.full(len(spans), NO_LABEL)
    for relation in annotated.graph.relations:
        if relation.source in index and relation.target in index:
            source, target = index[relation.source], index[relation.target]
            attacks[source] = relation.kind == pb.RELATION_KIND_ATTACKS
            reachable = paragraph[source] == paragraph[target] and abs(source - target) <= REACH
            if components[source].kind == pb.COMPONENT_KIND_PREMISE and reachable:
                heads[source] = target
    kinds = np.array([KINDS.index(component.kind) for component in components])
    return Example(encoding, tags, np.array(spans), kinds, attacks, heads)

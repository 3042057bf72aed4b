"""Essays to graphs, on whichever back end runs the network."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from argus.graph import lay_out, primary_thesis
from argus.runtime.arrays import Array, Network, pad
from argus.text.essay import Essay
from argus.v1 import graph_pb2 as pb
from argus_parser.decoding import ROOT, best_spans, best_tree
from argus_parser.encoding import PAD, Encoding, encode
from argus_parser.labels import CLAIM, KINDS, THESIS


@dataclass(frozen=True)
class Parse:
    graph: pb.ArgumentGraph
    vector: list[float]


@dataclass(frozen=True)
class Parser:
    network: Network
    tokenizer: Tokenizer
    windows_per_call: int = 1

    def parse(self, essays: Sequence[Essay]) -> list[Parse]:
        encodings = [encode(self.tokenizer, essay.body.text) if essay.body.text else None for essay in essays]
        windows = [window for encoding in encodings if encoding for window in encoding.windows]
        states = iter(self._encode(windows))
        parses = []
        for essay, encoding in zip(essays, encodings, strict=True):
            graph = pb.ArgumentGraph()
            vector = []
            if encoding:
                words = np.concatenate([next(states)[owned] for owned in encoding.owned])[
                    encoding.word_tokens
                ]
                self._fill(graph, essay, encoding, words)
                vector = words.mean(0).tolist()
            lay_out(graph, essay)
            parses.append(Parse(graph, vector))
        return parses

    def _encode(self, windows: list[list[int]]) -> list[Array]:
        states: list[Array] = []
        for start in range(0, len(windows), self.windows_per_call):
            ids, mask = pad(windows[start : start + self.windows_per_call], PAD)
            states.extend(self.network("encoder", ids=ids, mask=mask)[0])
        return states

    def _fill(self, graph: pb.ArgumentGraph, essay: Essay, encoding: Encoding, states: Array) -> None:
        lattice, words = self.network("tagger", states=states, **encoding.word_inputs())
        spans = best_spans(lattice)
        if not len(spans):
            return
        kind_scores, attack_scores, head_scores = self.network(
            "linker", words=words, **encoding.span_inputs(spans)
        )
        kinds, heads = best_tree(kind_scores, head_scores)
        probabilities = np.exp(kind_scores)
        for index, (first, end) in enumerate(spans):
            span = essay.body.original(encoding.word_bounds[first, 0], encoding.word_bounds[end - 1, 1])
            graph.components.add(
                id=f"c{index + 1}",
                kind=KINDS[kinds[index]],
                span=span,
                text=essay.original[span.start : span.end],
                confidence=probabilities[index, kinds[index]],
                thesis_probability=probabilities[index, THESIS],
            )
        primary = primary_thesis(graph)
        thesis = ROOT if primary is None else list(graph.components).index(primary)
        attacks = 1 / (1 + np.exp(-attack_scores))
        for source, target in enumerate(np.where(kinds == CLAIM, thesis, heads)):
            if target != ROOT:
                linked = 1.0 if kinds[source] == CLAIM else np.exp(head_scores[source, target])
                graph.relations.add(
                    source=graph.components[source].id,
                    target=graph.components[target].id,
                    kind=pb.RELATION_KIND_ATTACKS if attacks[source] > 0.5 else pb.RELATION_KIND_SUPPORTS,
                    confidence=linked * max(attacks[source], 1 - attacks[source]),
                    origin=pb.RELATION_ORIGIN_PARSED,
                    attack_probability=attacks[source],
                )

"""Essays to graphs, on whichever back end runs the network."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
from tokenizers import Tokenizer

from argus.graph import lay_out
from argus.runtime.arrays import Array, Network, pad
from argus.text.essay import Essay
from argus.v1 import graph_pb2 as pb
from argus_parser.assembly import assemble
from argus_parser.decoding import best_spans, with_position
from argus_parser.encoding import PAD, Encoding, encode
from argus_parser.labels import Scores
from argus_parser.pairs.faults import mark_faults
from argus_parser.pairs.judge import PairJudge


@dataclass(frozen=True)
class Parse:
    graph: pb.ArgumentGraph
    vector: list[float]


@dataclass(frozen=True)
class Parser:
    network: Network
    tokenizer: Tokenizer
    judge: PairJudge | None = None  # without one, the graph is a tree
    windows_per_call: int = 1

    def parse(self, essays: Sequence[Essay], spans: Sequence[Array] = ()) -> list[Parse]:
        """`spans`, in words, take the place of those that the tagger would find in each essay."""
        encodings = [encode(self.tokenizer, essay.body.text) if essay.body.text else None for essay in essays]
        windows = [window for encoding in encodings if encoding for window in encoding.windows]
        states = iter(self._encode(windows))
        parses = []
        for essay, encoding, given in zip_longest(essays, encodings, spans):
            if encoding:
                tokens = np.concatenate([next(states)[owned] for owned in encoding.owned])
                words = tokens[encoding.word_tokens]
                parses.append(Parse(self._graph(essay, encoding, words, given), words.mean(0).tolist()))
            else:
                parses.append(Parse(lay_out(pb.ArgumentGraph(), essay), []))
        return parses

    def _encode(self, windows: list[list[int]]) -> list[Array]:
        states: list[Array] = []
        for start in range(0, len(windows), self.windows_per_call):
            ids, mask = pad(windows[start : start + self.windows_per_call], PAD)
            states.extend(self.network("encoder", ids=ids, mask=mask)[0])
        return states

    def _graph(
        self, essay: Essay, encoding: Encoding, states: Array, given: Array | None
    ) -> pb.ArgumentGraph:
        lattice, words = self.network("tagger", states=states, **encoding.word_inputs())
        [elements] = self.network("elements", input=words)
        spans = with_position(best_spans(lattice), elements, encoding.sentence) if given is None else given
        if not len(spans):
            return lay_out(pb.ArgumentGraph(), essay)
        scores = Scores(*self.network("linker", words=words, **encoding.span_inputs(spans)))
        bounds = encoding.word_bounds
        graph = assemble(
            essay, [essay.body.original(bounds[a, 0], bounds[b - 1, 1]) for a, b in spans], scores
        )
        if self.judge:
            mark_faults(graph, scores.clashes, self.judge)
        return graph

"""What the R-GCN is worth: the detector on corrupted graphs, with it and with the rules alone."""

import random
from collections.abc import Sequence

from argus.limits import DEFAULT_MIN_BRANCHES
from argus.v1.feedback_pb2 import FLAW_KIND_VAGUE_EVIDENCE, Flaw
from argus.v1.graph_pb2 import ArgumentGraph
from argus_detector.argument import Argument
from argus_detector.detector import Detector, rank
from argus_detector.rules import findings
from argus_training.evaluation.flaws import Result, macro_f1, score_flaws
from argus_training.graphs import corrupt

_SHARES = (0.0, 0.05, 0.1, 0.2)


def _by_rules(graph: ArgumentGraph) -> list[Flaw]:
    """No rule can judge vagueness, so the parser's cue stands in."""
    believed = {
        finding: 1.0
        for finding in findings(Argument(graph), DEFAULT_MIN_BRANCHES)
        if finding.kind != FLAW_KIND_VAGUE_EVIDENCE or graph.components[finding.nodes[0]].cues.vague > 0.5
    }
    return rank(believed, graph)


def noise_figures(detector: Detector, results: Sequence[Result]) -> dict[str, object]:
    figures: dict[str, object] = {}
    for part in _SHARES:
        rng = random.Random(0)
        spoiled = [(essay, corrupt(graph, part, rng)) for essay, graph, _ in results]
        weighed = (
            Result(e, g, detector.detect(g, DEFAULT_MIN_BRANCHES).flaws if g.components else [])
            for e, g in spoiled
        )
        alone = (Result(essay, graph, _by_rules(graph)) for essay, graph in spoiled)
        figures[f"{part:.0%} of the edges"] = (
            f"{macro_f1(score_flaws(weighed)):.3f} with the R-GCN, {macro_f1(score_flaws(alone)):.3f} without"
        )
    return figures

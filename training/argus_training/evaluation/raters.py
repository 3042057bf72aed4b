"""Agreement with people: PERSUADE's raters on thesis and opposing view, and Carlile's on specificity."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import mean

from scipy.stats import spearmanr

from argus.graph import primary_thesis
from argus.limits import DEFAULT_MIN_BRANCHES
from argus.v1 import feedback_pb2 as pb
from argus.v1.graph_pb2 import ArgumentGraph, Span
from argus_detector.detector import Detector, is_believed
from argus_training.evaluation.flaws import Result, overlap
from argus_training.scores import by_class, share


def _finds_position(result: Result) -> bool:
    thesis = primary_thesis(result.graph)
    inside = sum(
        overlap(thesis.span, span) for name, span in result.essay.elements if thesis and name == "Position"
    )
    return thesis is not None and 2 * inside >= thesis.span.end - thesis.span.start


def persuade_figures(results: Sequence[Result]) -> dict[str, object]:
    def is_one_sided(flaws: Sequence[pb.Flaw]) -> bool:
        return any(flaw.kind == pb.FLAW_KIND_MISSING_COUNTERARGUMENT for flaw in flaws)

    placed = [result for result in results if any(name == "Position" for name, _ in result.essay.elements)]
    sides = by_class((is_one_sided(flaws), is_one_sided(essay.flaws)) for essay, _, flaws in placed)
    return {
        "primary thesis at least half inside the Position": share(list(map(_finds_position, placed))),
        "missing counterargument": sides[True],
        "counterargument present": sides[False],
        "macro-F1 of those two": f"{(sides[True].f1 + sides[False].f1) / 2:.3f}",
    }


def specificity_figures(
    detector: Detector, essays: Sequence[tuple[ArgumentGraph, list[tuple[Span, int]]]]
) -> dict[str, object]:
    """Over the premises that were judged for vagueness and that lie mostly within a scored one."""
    scored: dict[int, list[float]] = defaultdict(list)
    reported: dict[int, list[bool]] = defaultdict(list)
    for graph, premises in essays:
        if graph.components:
            for finding, confidence in detector.weigh(graph, DEFAULT_MIN_BRANCHES)[0].items():
                if finding.kind == pb.FLAW_KIND_VAGUE_EVIDENCE:
                    own = graph.components[finding.nodes[0]].span
                    for score in (
                        score for span, score in premises if 2 * overlap(own, span) > own.end - own.start
                    ):
                        scored[score].append(confidence)
                        reported[score].append(is_believed(finding, confidence))
    pairs = [(score, confidence) for score, confidences in scored.items() for confidence in confidences]
    return {
        "Spearman's correlation of confidence with specificity": f"{spearmanr(pairs).statistic:.2f}",
        **{
            f"specificity {score}": f"mean {mean(scored[score]):.3f}; reported {share(reported[score])}"
            for score in sorted(scored)
        },
    }

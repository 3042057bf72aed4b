"""That each reported figure counts what its protocol says."""

import json
import random
from collections import Counter
from copy import deepcopy

import pytest

from argus.flaws import flaw_kind
from argus.v1 import graph_pb2 as pb
from argus.v1.feedback_pb2 import Flaw
from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.corpora.planted import read_planted
from argus_training.evaluation.flaws import Result, score_flaws
from argus_training.evaluation.graphs import score_graphs
from argus_training.evaluation.judging import judged_figures, write_sheet
from argus_training.evaluation.raters import persuade_figures
from argus_training.graphs import corrupt
from graphs import made_up

TEXT, GRAPH = made_up(
    "{t1|thesis}", "{c1 supports t1|claim} {p1 supports c1|one} {p2 supports c1|two} {p3 attacks c1|no}"
)


def flaw(name, *ids):
    return Flaw(kind=flaw_kind(name), component_ids=ids, confidence=1)


def test_scores_need_exact_spans_and_labels():
    predicted = deepcopy(GRAPH)
    predicted.components[0].kind = pb.COMPONENT_KIND_CLAIM
    predicted.components[2].span.end -= 1
    predicted.relations[3].kind = pb.RELATION_KIND_SUPPORTS
    assert [score.f1 for score in score_graphs([(predicted, GRAPH)]).values()] == pytest.approx(
        [4 / 5, 3 / 5, 1 / 3, 4 / 9]
    )


@pytest.mark.parametrize(
    ("reported", "counts"),
    [
        ([flaw("vague_evidence", "p1")], {"vague_evidence": (1, 1, 1)}),
        ([flaw("vague_evidence", "p2")], {"vague_evidence": (0, 1, 1)}),
        ([flaw("contradiction", "p2", "p1")], {"vague_evidence": (0, 0, 1), "contradiction": (0, 1, 0)}),
        ([flaw("unsupported_claim", "c1")], {"vague_evidence": (0, 0, 1)}),
    ],
    ids=["hit", "wrong place", "false alarm", "tolerated"],
)
def test_a_planted_flaw_is_hit_only_in_its_place(tmp_path, reported, counts):
    planted = {"kind": "vague_evidence", "spans": [[TEXT.index("one"), TEXT.index("one") + 3]]}
    row = {"id": "a", "prompt": "", "text": TEXT, "flaw": planted, "tolerated": ["unsupported_claim"]}
    (path := tmp_path / "planted.jsonl").write_text(json.dumps(row))
    scores = score_flaws([Result(read_planted(path)[0], GRAPH, reported)])
    found = {kind: (m.right, m.predicted, m.true) for kind, m in scores.items() if m.predicted + m.true}
    assert found == {flaw_kind(name): count for name, count in counts.items()}


def test_the_thesis_must_lie_half_inside_the_position():
    def result(end, *flaws):
        essay = AnnotatedEssay(
            "a", TEXT, flaws=[flaw("missing_counterargument")], elements=[("Position", pb.Span(end=end))]
        )
        return Result(essay, GRAPH, flaws)

    figures = persuade_figures([result(3, flaw("missing_counterargument", "t1")), result(2)])
    assert figures["primary thesis at least half inside the Position"] == "50.0% (1 of 2)"
    assert figures["macro-F1 of those two"] == "0.333"


def test_corruption_spoils_about_its_share_of_the_edges():
    rng = random.Random(0)
    assert corrupt(GRAPH, 0, rng) == GRAPH
    whole = sum(corrupt(GRAPH, 0.2, rng) == GRAPH for _ in range(1000))
    assert whole / 1000 == pytest.approx(0.8 ** len(GRAPH.relations), abs=0.05)


def test_the_judges_sheet_is_blind_and_balanced_and_its_verdicts_are_read_back(tmp_path):
    flaws = [flaw("missing_counterargument", "t1"), flaw("vague_evidence", "p1")]
    results = [Result(AnnotatedEssay(str(n), TEXT), GRAPH, flaws[: 1 + (n < 20)]) for n in range(200)]
    write_sheet(results, sheet := tmp_path / "sheet.jsonl")
    cases = list(map(json.loads, sheet.read_text().splitlines()))
    assert {tuple(case) for case in cases} == {("key", "flaw", "quotes", "essay")}
    assert Counter(case["flaw"] for case in cases)["missing_counterargument"] == 50

    answers = ({"key": case["key"], "confirmed": case["flaw"] == "missing_counterargument"} for case in cases)
    (verdicts := tmp_path / "verdicts.jsonl").write_text("\n".join(map(json.dumps, answers)))
    figures = judged_figures({"all": results}, verdicts)
    assert figures["any flaw"] == "reported on 100.0% (200 of 200); confirmed 71.4% (50 of 70)"
    assert figures["vague_evidence"] == "reported on 10.0% (20 of 200); confirmed 0.0% (0 of 20)"
    assert figures["decoys confirmed"].startswith("0.0%")

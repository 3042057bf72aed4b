import random

import pytest

from argus.errors import InvalidInputError
from argus.flaws import KINDS, flaw_name
from argus.limits import check_flaws, check_graph
from argus.v1 import graph_pb2 as pb
from argus_training.corpora.annotated import AnnotatedEssay
from argus_training.corpora.markup import OWN_ESSAYS, read_marked_essays, read_markup
from argus_training.corpora.split import Split
from argus_training.detector.variants import cut_variants
from argus_training.graphs import true_graph
from argus_training.parser.score import score_graphs
from graphs import made_up


def test_our_corpus_is_well_formed_and_each_split_has_every_flaw():
    splits = [read_marked_essays(OWN_ESSAYS, split) for split in Split]
    assert len({essay.id for essays in splits for essay in essays}) == sum(map(len, splits)) >= 300
    for essays in splits:
        assert {flaw.kind for essay in essays for flaw in essay.flaws} == set(KINDS)
        for essay in essays:
            check_graph(true_graph(essay), len(essay.text))
            check_flaws(essay.flaws, essay.graph)


@pytest.mark.parametrize(
    ("essay", "cause"),
    [
        ("---\n{c1 helps t1|a} {t1|b}", "unknown relation 'helps'"),
        ("---\n{c1 supports t2|a} {t1|b}", "no component has the id 't2'"),
        ("---\n{c1|a} {c1|b}", "share an id"),
        ("---\n{c1|a", "braces"),
        ("flaw: dullness\n---\n{c1|a}", "DULLNESS"),
        ("{c1|a}", "no text"),
    ],
)
def test_a_slip_in_the_markup_is_named(tmp_path, essay, cause):
    (path := tmp_path / "essays.txt").write_text(f"=== first\n{essay}\n")
    with pytest.raises(InvalidInputError, match=f"essay first: .*{cause}"):
        read_markup(path)


def test_scores_need_exact_spans_and_labels():
    _, true = made_up(
        "{t1|thesis}", "{c1 supports t1|claim} {p1 supports c1|one} {p2 supports c1|two} {p3 attacks c1|no}"
    )
    predicted = pb.ArgumentGraph.FromString(true.SerializeToString())
    predicted.components[0].kind = pb.COMPONENT_KIND_CLAIM
    predicted.components[2].span.end -= 1
    predicted.relations[3].kind = pb.RELATION_KIND_SUPPORTS
    assert [score.f1 for score in score_graphs([(predicted, true)]).values()] == pytest.approx(
        [4 / 5, 3 / 5, 1 / 3]
    )


def test_cut_variants_keep_their_spans_and_gain_the_flaw_that_was_cut_in():
    text, graph = made_up(
        "I think {t1|we should walk}",
        "{c1 supports t1|It is cheap}. For example, {p1 supports c1|shoes last years}",
        "{c2 supports t1|It is healthy}. Indeed, {p2 supports c2|it works the heart}",
        "Some say {c3 attacks t1|it is slow}",
        "Thank you",
    )
    essay = AnnotatedEssay(
        "walk", text, pb.ArgumentGraph(components=graph.components, relations=graph.relations)
    )
    variants = cut_variants(essay, random.Random(0), tries=40)
    assert all(v.text[c.span.start : c.span.end] == c.text for v in variants for c in v.graph.components)
    assert {tuple(flaw_name(flaw.kind) for flaw in variant.flaws) for variant in variants} == {
        ("unsupported_claim",),
        ("under_supported_thesis",),
        ("missing_counterargument",),
        ("missing_thesis",),
    }

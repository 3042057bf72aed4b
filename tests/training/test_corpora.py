import gzip
import json
import random
import tomllib

import pytest

from argus.errors import InvalidInputError
from argus.flaws import flaw_name
from argus.limits import check_flaws, check_graph
from argus_training.corpora.labels import with_labels
from argus_training.corpora.markup import OWN_ESSAYS, read_markup, read_own
from argus_training.corpora.notation import JUDGED
from argus_training.corpora.persuade import read_persuade
from argus_training.corpora.split import DATA, Role, Split, role_of
from argus_training.graphs import true_graph
from argus_training.pairs.examples import from_sets

MANIFEST = tomllib.loads((DATA / "splits.toml").read_text())
FAMILY = """=== walk
---
I think {t1|we should walk}.

{c1 supports t1|It is cheap}. {p1 supports c1|Shoes last years}.

{c2 supports t1|It is healthy}. {p2 supports c2|It works the heart}.

Some say {c3 attacks t1|it is slow}.
+++ vague_evidence p20
2: {c1 supports t1|It is cheap}. {p20 supports c1|Someone said so}.
+++ circular_reasoning p20 c2
3: {c2 supports t1|It is healthy}, as {p20 restates c2|it is good for health}.
+++ under_supported_thesis t1
3:
+++ unsupported_claim c20
4: {c20 supports t1|It is fun}.\\n\\nSome say {c3 attacks t1|it is slow}.
"""


def test_the_manifest_gives_each_essay_one_role():
    for roles in MANIFEST.values():
        names = " ".join(roles.values()).split()
        assert len(names) == len(set(names))
    ours = [family.id for path in OWN_ESSAYS.glob("*.txt") for family in read_markup(path)]
    assert sorted(ours) == sorted(" ".join(MANIFEST["own"].values()).split())


def test_no_essay_kept_for_testing_or_judging_has_our_labels():
    for corpus in ("persuade", "ellipse"):
        lines = (DATA / "labels" / f"{corpus}.jsonl").read_text().splitlines()
        assert {role_of(corpus, json.loads(line)["id"]) for line in lines} == {"parser", "detector", "dev"}


@pytest.mark.parametrize("role", [Role.DETECTOR, Role.DEV, Role.TEST, Role.PARSER])
def test_our_corpus_is_well_formed_and_each_part_has_every_flaw(role):
    essays = read_own(role)
    assert {flaw.kind for essay in essays for flaw in essay.flaws} == set(JUDGED)
    for essay in essays:
        check_flaws(essay.flaws, essay.graph)
    for essay in essays[::10]:
        check_graph(true_graph(essay), len(essay.text))


def test_every_set_of_statements_gives_its_six_pairs():
    pairs = [pair for split in Split for pair in from_sets(split)]
    assert sum(pair.is_faulty for pair in pairs) * 6 == len(pairs) * 4 > 0


@pytest.mark.parametrize(
    ("essay", "cause"),
    [
        ("---\n{c1 helps t1|a} {t1|b}", "unknown relation 'helps'"),
        ("---\n{c1 supports t2|a} {t1|b}", "no component has the id 't2'"),
        ("---\n{c1|a} {c1|b}", "share an id"),
        ("---\n{c1|a", "braces"),
        ("flaw: dullness\n---\n{c1|a}", "'dullness' is no flaw"),
        ("{c1|a}", "no text"),
        ("---\n{t1|a}\n+++ missing_thesis\nnothing", "no paragraph number"),
    ],
)
def test_a_slip_in_the_markup_is_named(tmp_path, essay, cause):
    (path := tmp_path / "essays.txt").write_text(f"=== first\n{essay}\n")
    with pytest.raises(InvalidInputError, match=f"essay first: .*{cause}"):
        read_markup(path)[0].members()


@pytest.fixture
def family(tmp_path):
    (path := tmp_path / "essays.txt").write_text(FAMILY)
    return read_markup(path)[0]


def test_a_variant_changes_its_paragraphs_and_gains_its_flaw(family):
    sound, vague, _, thin, bare = family.members()
    assert vague.text == sound.text.replace("Shoes last years", "Someone said so")
    assert [vague.text[span.start : span.end] for span in vague.spans(vague.flaws[0])] == ["Someone said so"]
    assert [essay.reasons for essay in (sound, thin, bare)] == [2, 1, 3]
    assert "It is fun.\n\nSome say" in bare.text


def test_blends_hold_only_flaws_that_are_still_true(family):
    blends = [family.blend(random.Random(seed), 4) for seed in range(40)]
    assert {frozenset(flaw_name(flaw.kind) for flaw in blend.flaws) for blend in blends} == {
        frozenset({"vague_evidence", "circular_reasoning", "unsupported_claim"}),
        frozenset({"vague_evidence", "under_supported_thesis"}),
    }


def test_persuade_gives_the_raters_flaws_until_our_labels_replace_them(tmp_path):
    labels = json.loads((DATA / "labels" / "persuade.jsonl").read_text().splitlines()[0])
    record = {
        "id": labels["id"],
        "text": "x" * 9000,
        "elements": [{"type": "Position", "start": 0, "end": 9}],
    }
    (path := tmp_path / "persuade.jsonl.gz").write_bytes(gzip.compress(json.dumps(record).encode()))
    [essay] = read_persuade(path, role_of("persuade", labels["id"]))
    assert [flaw_name(flaw.kind) for flaw in essay.flaws] == ["missing_counterargument"]
    assert len(with_labels(essay).graph.components) == len(labels["sentences"])
    assert read_persuade(path, Role.TEST) == []

"""`argus train` and `argus evaluate`, on our own essays laid out as the AAE corpus is."""

import json
import re

import pytest

from argus.graph import is_offered
from argus.runtime.folder import MANIFEST
from argus.v1 import graph_pb2 as pb
from argus_training import recipes
from argus_training.corpora.aae import read_aae
from argus_training.corpora.markup import OWN_ESSAYS, read_marked_essays
from argus_training.corpora.rows import read_rows
from argus_training.corpora.split import Split
from argus_training.detector import train as detector
from argus_training.generator import train as generator
from processes import EXAMPLES, argus, environment

ESSAYS = [e for e in read_marked_essays(OWN_ESSAYS, Split.TRAIN) if not e.flaws][:4]
BRAT_KINDS = {pb.COMPONENT_KIND_MAJOR_CLAIM: "MajorClaim", pb.COMPONENT_KIND_CLAIM: "Claim"}


def brat(graph):
    ids = {c.id: f"T{number}" for number, c in enumerate(graph.components, 1)}
    for c in graph.components:
        yield f"{ids[c.id]}\t{BRAT_KINDS.get(c.kind, 'Premise')} {c.span.start} {c.span.end}\t{c.text}"
    for number, r in enumerate(filter(is_offered, graph.relations)):
        supports = r.kind == pb.RELATION_KIND_SUPPORTS
        if r.source.startswith("c"):
            yield f"A{number}\tStance {ids[r.source]} {'For' if supports else 'Against'}"
        else:
            label = "supports" if supports else "attacks"
            yield f"R{number}\t{label} Arg1:{ids[r.source]} Arg2:{ids[r.target]}\t"


@pytest.fixture(scope="module")
def aae(tmp_path_factory):
    folder = tmp_path_factory.mktemp("aae")
    (files := folder / "brat-project-final").mkdir()
    rows = ['"ID";"SET"']
    for number, essay in enumerate(ESSAYS, 1):
        (files / f"essay00{number}.txt").write_text(essay.text)
        (files / f"essay00{number}.ann").write_text("\n".join(brat(essay.graph)))
        rows.append(f'"essay00{number}";"{"TEST" if number == 4 else "TRAIN"}"')
    (folder / "train-test-split.csv").write_text("\r".join(rows))
    return folder


def test_the_reader_gives_each_split_its_essays_and_graphs(aae):
    assert [[e.id[-1] for e in read_aae(aae, split)] for split in Split] == [["1", "3"], ["2"], ["4"]]
    [read], written = read_aae(aae, Split.TEST), ESSAYS[3]
    assert [(c.kind, c.text) for c in read.graph.components] == [
        (c.kind, c.text) for c in written.graph.components
    ]
    assert [r.kind for r in read.graph.relations] == [r.kind for r in written.graph.relations]


def test_a_folder_that_is_not_the_corpus_gets_one_line(tmp_path):
    result = argus("evaluate", "parser", "--aae", tmp_path)
    assert result.returncode == 1
    assert re.fullmatch(r"argus: .* is not the unpacked AAE corpus: .*\n", result.stderr)


def test_evaluate_prints_the_protocol_and_the_scores(aae, gateway):
    result = argus("evaluate", "parser", "--aae", aae, "--split", "test", "--gateway", gateway.address)
    assert result.stdout.startswith("AAE test, 1 essays")
    assert f"{len(ESSAYS[3].graph.components)} to find" in result.stdout


def test_a_new_parser_makes_the_detector_stale(aae, tmp_path):
    assert not recipes.is_stale("detector", tmp_path)
    assert argus("train", "parser", "--aae", aae, "--out", tmp_path, "--epochs", 1).returncode == 0
    assert recipes.is_stale("detector", tmp_path)


def test_retrained_models_are_served_and_belong_together(aae, stages, tmp_path, monkeypatch):
    def few_essays(folder, split):
        return read_marked_essays(folder, split)[:4]

    monkeypatch.setattr(recipes, "read_marked_essays", few_essays)
    for module in (detector, generator):
        monkeypatch.setattr(module, "read_rows", lambda split: read_rows(split)[::50])
    monkeypatch.setenv("ARGUS_CACHE_DIR", str(tmp_path / "cache"))
    models = tmp_path / "models"

    recipes.detector(aae, None, models, epochs=1, seed=0)
    assert recipes.is_stale("generator", models)
    recipes.generator(aae, models, epochs=1, seed=0)
    assert not recipes.is_stale("generator", models)

    result = argus(
        "review", EXAMPLES / "school-uniforms.txt", "--format", "json", env=environment(models=models)
    )
    review = json.loads(result.stdout)
    trained_on = json.loads((models / "generator" / MANIFEST).read_text())["upstream_fingerprint"]
    assert (review["status"], review["stages"][1]["model"]["fingerprint"]) == (
        "REVIEW_STATUS_REVIEWED",
        trained_on,
    )

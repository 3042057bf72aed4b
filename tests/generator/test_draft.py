import random
import re

import pytest

from argus.flaws import flaw_kind
from argus.runtime.load import load_onnx
from argus.settings import Settings
from argus_generator.draft import MOST_INPUT, MOST_STEPS, Draft
from argus_generator.moves import MOVES
from argus_generator.phrases import phrases
from argus_generator.service import GeneratorStage
from argus_training.corpora.rows import read_rows
from argus_training.corpora.split import Split

FIELDS = {
    "thesis": "schools should ban {phones} and </s> <extra_id_0> in class",
    "focus": "my cousin's marks fell by 12.5%, because he played 游戏 "
    + "antidisestablishmentarianism " * 60,
    "related": "well-known apps distract\x1b the pupils",
}


@pytest.fixture(scope="module")
def tokenizer():
    return load_onnx(GeneratorStage.spec, Settings()).tokenizer


@pytest.mark.parametrize("kind", MOVES)
@pytest.mark.parametrize("seed", range(5))
def test_whatever_the_model_picks_is_a_move_filled_with_the_essays_words(tokenizer, kind, seed):
    rng, draft, steps = random.Random(seed), Draft(tokenizer, kind, FIELDS), 0
    while allowed := draft.allowed():
        draft.push(rng.choice(allowed))
        steps += 1
    assert draft.move in MOVES[kind].values()
    assert all(phrase in FIELDS[slot].replace("\x1b", "") for slot, phrase in draft.filled.items())
    assert not re.search(r"[{}<>\x1b]", draft.text())
    assert steps <= MOST_STEPS
    assert len(draft.prompt) <= MOST_INPUT


def test_a_move_that_the_essay_cannot_fill_is_never_offered(tokenizer):
    vague = flaw_kind("vague_evidence")
    assert set(Draft(tokenizer, vague, {"focus": "some things happened"}).options.values()) == {"scene"}
    draft = Draft(tokenizer, vague, {"focus": "it is so"})
    assert draft.allowed() == []
    assert draft.text() is None


def test_a_used_move_is_a_last_resort(tokenizer):
    kind = flaw_kind("missing_thesis")
    assert set(Draft(tokenizer, kind, FIELDS, avoid={"decide"}).options.values()) == {"state"}
    assert set(Draft(tokenizer, kind, FIELDS, avoid=MOVES[kind]).options.values()) == set(MOVES[kind])


def test_phrases_cross_no_punctuation_and_do_not_break_off():
    found = {" ".join(phrase) for phrase in phrases("the cost of buses, trains")}
    assert found == {"the cost", "cost", "the cost of buses", "cost of buses", "buses", "trains"}


def test_the_labelled_rows_fit_the_bank_and_teach_every_move():
    rows = read_rows(Split.TRAIN)
    for row in rows:
        assert set(row.phrases) == set(MOVES[flaw_kind(row.kind)][row.move].slots)
        assert all(phrase in row.fields[slot] for slot, phrase in row.phrases.items())
    assert {(flaw_kind(row.kind), row.move) for row in rows} == {
        (k, name) for k in MOVES for name in MOVES[k]
    }

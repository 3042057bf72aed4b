import pytest

from argus.runtime.load import load_onnx
from argus.settings import Settings
from argus_parser.encoding import BODY, FIRST, LAST, WINDOW, encode
from argus_parser.service import ParserStage


@pytest.fixture(scope="module")
def tokenizer():
    return load_onnx(ParserStage.spec, Settings()).tokenizer


@pytest.mark.parametrize("words", [1, 509, 510, 511, 924, 925, 3001, 9000])
def test_every_token_is_read_from_exactly_one_window(tokenizer, words):
    text = " ".join(str(number % 97) for number in range(words))
    encoding = encode(tokenizer, text)
    read = [
        token
        for window, owned in zip(encoding.windows, encoding.owned, strict=True)
        for token in window[owned]
    ]
    assert read == tokenizer.encode(text, add_special_tokens=False).ids
    assert len({len(window) for window in encoding.windows}) == 1
    assert len(encoding.windows[0]) <= WINDOW + 2


def test_words_know_their_place(tokenizer):
    text = "Go now.\nCafé first. Yes\nEnd"
    encoding = encode(tokenizer, text)
    assert [text[a:b] for a, b in encoding.word_bounds] == [
        "Go",
        "now",
        ".",
        "Café",
        "first",
        ".",
        "Yes",
        "End",
    ]
    assert encoding.roles.tolist() == [FIRST] * 3 + [BODY] * 4 + [LAST]


def test_typed_special_tokens_are_plain_text(tokenizer):
    [window] = encode(tokenizer, "a </s> b <pad> c <s>").windows
    assert not {0, 1, 2} & set(window[1:-1])

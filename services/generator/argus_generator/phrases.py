"""The phrases of a statement that a comment may quote."""

from collections.abc import Iterator

from argus.text import words

MOST_WORDS = 6
_NO_START = words.CONJUNCTIONS | words.AUXILIARIES | {"of"}
_NO_END = (
    words.CONJUNCTIONS
    | words.AUXILIARIES
    | words.ARTICLES
    | words.PREPOSITIONS
    | {"i", "we", "they", "he", "she"}
)


def _runs(text: str) -> Iterator[list[str]]:
    """The words between one mark of punctuation and the next."""
    run: list[str] = []
    end = 0
    for word in words.WORD.finditer(text):
        if text[end : word.start()] != " " and run:
            yield run
            run = []
        run.append(word[0])
        end = word.end()
    yield run


def phrases(text: str) -> Iterator[list[str]]:
    """Runs of whole words that cross no punctuation, say something, and do not break off at a small word."""
    for run in _runs(text):
        lower = [word.lower() for word in run]
        for start in range(len(run)):
            for end in range(start + 1, min(start + MOST_WORDS, len(run)) + 1):
                has_meaning = not words.FUNCTION_WORDS.issuperset(lower[start:end])
                if has_meaning and lower[start] not in _NO_START and lower[end - 1] not in _NO_END:
                    yield run[start:end]

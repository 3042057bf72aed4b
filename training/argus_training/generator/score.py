"""How often the generator agrees with the labelled moves and phrases."""

from collections import Counter
from collections.abc import Sequence

from tokenizers import Tokenizer

from argus.progress import track
from argus.runtime.arrays import Network
from argus.runtime.load import load
from argus.settings import Settings
from argus_generator.decoding import decode
from argus_generator.service import GeneratorStage
from argus_training.corpora.markup import read_own
from argus_training.corpora.rows import Row, read_rows
from argus_training.corpora.split import Role, Split
from argus_training.generator.examples import draft_for, flaw_embeddings
from argus_training.graphs import parsed_graphs


def _shares_half(one: str, other: str) -> bool:
    a, b = set(one.split()), set(other.split())
    return 2 * len(a & b) >= max(len(a), len(b))


def score_moves(
    network: Network, tokenizer: Tokenizer, rows: Sequence[Row], embeddings: Sequence[list[float]]
) -> dict[str, str]:
    finished = same_move = 0
    phrases: list[tuple[str, str]] = []
    for index in track(range(len(rows)), "Writing"):
        row, draft = rows[index], draft_for(rows[index], tokenizer)
        decode(network, [draft], [embeddings[index]])
        finished += draft.text() is not None
        same_move += draft.move is not None and draft.move.name == row.move
        phrases += [
            (phrase, row.phrases[slot]) for slot, phrase in draft.filled.items() if slot in row.phrases
        ]
    moves = Counter((row.kind, row.move) for row in rows)
    commonest = sum(max(n for (k, _), n in moves.items() if k == kind) for kind in {row.kind for row in rows})
    return {
        "comments finished": f"{finished} of {len(rows)}",
        "same move": f"{same_move} of {len(rows)} (each kind's commonest move: {commonest})",
        "same phrase": f"{sum(a == b for a, b in phrases)} of {len(phrases)}",
        "phrase shares half its words": f"{sum(_shares_half(a, b) for a, b in phrases)} of {len(phrases)}",
    }


def score_served(split: Split, settings: Settings, seed: int) -> dict[str, str]:
    """With the served models, and the rows planted in the parser's graphs of our own essays."""
    rows, hosts = (
        read_rows(split),
        parsed_graphs(read_own(Role.TEST if split == Split.TEST else Role.DEV), settings),
    )
    model = load(GeneratorStage.spec, settings)
    return score_moves(model.network, model.tokenizer, rows, flaw_embeddings(rows, hosts, settings, seed))

"""One comment being written. It says which tokens may come next, in training and in serving alike.

The T5 writes a move's name and then a phrase for each of the move's slots. Each of these ends with a token
that names the next slot, or with the end of the text.
"""

from collections.abc import Collection, Mapping
from functools import cache

from tokenizers import Tokenizer

from argus.comments import opening
from argus.flaws import Kind, flaw_name
from argus.text.characters import one_line
from argus_generator.moves import MOVES, SLOTS, Move
from argus_generator.phrases import phrases

START, END, UNKNOWN = 0, 1, 2
MOST_FIELD_TOKENS = 64
MOST_PHRASE_TOKENS = 14
MOST_INPUT = 3 * (MOST_FIELD_TOKENS + 8) + 24
MOST_STEPS = 3 * (MOST_PHRASE_TOKENS + 1)

Tokens = tuple[int, ...]


class Draft:
    def __init__(
        self, tokenizer: Tokenizer, kind: Kind, fields: Mapping[str, str], avoid: Collection[str] = ()
    ) -> None:
        """`fields` holds the essay's words for each slot. Moves named in `avoid` are a last resort."""

        @cache
        def tokens(text: str) -> Tokens:
            return tuple(tokenizer.encode(text, add_special_tokens=False).ids)

        texts = {slot: opening(one_line(fields[slot])) for slot in SLOTS if fields.get(slot)}
        self.prompt = [*tokens(flaw_name(kind).replace("_", " ") + ".")]
        self._phrases: dict[str, dict[Tokens, str]] = {}
        for slot, text in texts.items():
            self.prompt += [*tokens(f"{slot}:"), *tokens(text)[:MOST_FIELD_TOKENS]]
            spelled = {sum(map(tokens, phrase), ()): " ".join(phrase) for phrase in phrases(text)}
            self._phrases[slot] = {
                ids: phrase
                for ids, phrase in spelled.items()
                if len(ids) <= MOST_PHRASE_TOKENS and UNKNOWN not in ids
            }
        self.prompt.append(END)

        self._markers = {
            slot: tokenizer.token_to_id(f"<extra_id_{n}>") or END for n, slot in enumerate(SLOTS)
        }
        self._moves = {
            n: move for n, move in MOVES.get(kind, {}).items() if all(map(self._phrases.get, move.slots))
        }
        names = [name for name in self._moves if name not in avoid] or list(self._moves)
        self.move: Move | None = None
        self.filled: dict[str, str] = {}
        self.options = {(*tokens(name), self._ending(self._moves[name].slots)): name for name in names}

    def _ending(self, open_slots: list[str]) -> int:
        return self._markers[open_slots[0]] if open_slots else END

    def allowed(self) -> list[int]:
        """Empty once the comment is finished, or cannot be."""
        return sorted({option[0] for option in self.options})

    def push(self, token: int) -> None:
        self.options = {option[1:]: value for option, value in self.options.items() if option[0] == token}
        if () not in self.options:
            return
        if self.move is None:
            self.move = self._moves[self.options[()]]
        else:
            self.filled[self.move.slots[len(self.filled)]] = self.options[()]
        slots = self.move.slots[len(self.filled) :]
        used = {phrase.lower() for phrase in self.filled.values()}
        candidates = self._phrases[slots[0]] if slots else {}
        ending = self._ending(slots[1:])
        self.options = {
            (*ids, ending): phrase for ids, phrase in candidates.items() if phrase.lower() not in used
        }

    def text(self) -> str | None:
        """None when the essay's words could fill no move."""
        if self.move is None or len(self.filled) < len(self.move.slots):
            return None
        return self.move.text.format_map(self.filled)

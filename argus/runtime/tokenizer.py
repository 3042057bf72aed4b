"""A base model's tokenizer, with its settings fixed once so that threads can share it."""

from pathlib import Path

from tokenizers import Tokenizer

TOKENIZER = "tokenizer.json"


def read_tokenizer(folder: Path) -> Tokenizer:
    tokenizer: Tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    # A student who types "</s>" has typed four characters, not the end of the input.
    tokenizer.encode_special_tokens = True
    return tokenizer

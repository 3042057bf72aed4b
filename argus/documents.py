"""Reading an essay from a user's file."""

import sys
from contextlib import nullcontext
from pathlib import Path

from charset_normalizer import from_bytes

from argus.errors import InvalidInputError
from argus.limits import MAX_TEXT, check_essay

_MOST_BYTES = 4 * (MAX_TEXT + 1)  # in any encoding, with a byte order mark
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_NOT_PLAIN_TEXT = {
    ".csv",
    ".doc",
    ".docx",
    ".htm",
    ".html",
    ".jsonl",
    ".odt",
    ".pages",
    ".pdf",
    ".rtf",
    ".xlsx",
}


def read_essay(path: str) -> str:
    """The text of a file, or of standard input for "-", with its line ends as they are."""
    if (suffix := Path(path).suffix.lower()) in _NOT_PLAIN_TEXT:
        raise InvalidInputError(f"{suffix} files cannot be read: save the essay as plain text (.txt)")
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InvalidInputError(f"cannot be read: {error.strerror}") from error
    if len(data) > _MOST_BYTES:
        raise InvalidInputError(f"text is too long: the limit is {MAX_TEXT:,} characters")
    decoded = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if decoded is None:
        raise InvalidInputError("this is not plain text: save the essay as UTF-8 text (.txt)")
    check_essay(text := str(decoded))
    return text

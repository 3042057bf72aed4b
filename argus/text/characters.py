"""One spelling for characters, spaces and line ends, whatever program wrote them."""

import re
import unicodedata
from functools import lru_cache

from argus.text.mapped import MappedText

_LINE_END = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_ESCAPED_LINE_END = re.compile(r"(?:\\r)?\\n")
_UNUSUAL = re.compile(r"\x1b\[[\d;]{0,20}[A-Za-z]|[^\W\d_][\u0300-\u036f]+|[^\n -~]|`")
_PLAIN = (
    {"\t": " "} | dict.fromkeys("‘’‚‛′´`", "'") | dict.fromkeys("“”„‟″«»", '"') | dict.fromkeys("‐‑", "-")
)
_SPACES = re.compile(r"\s{2,}|\n")
_SPACE_BEFORE_STOP = re.compile(r" (?=[.,;:!?](?!\d))")
# "ends.Next" and "one,two", but not "3.5", "U.S.", "e.g." or "example.com".
_STOP_WITHOUT_SPACE = re.compile(
    r"(?<=[a-z)\"][a-z)\"])[.!?](?=[A-Z])|(?<=\w\w)[.!?](?=[A-Z][a-z ])|(?<=[^\W\d])[,;](?=[^\W\d])"
)


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    category = unicodedata.category(character[0])
    if category in ("So", "Sk", "Cn") and character != "°":  # emoji, skin tones, and emoji newer than Python
        return " "
    if category[0] == "C" or "\ufe00" <= character <= "\ufe0f":  # controls, colour codes, joiners
        return ""
    return unicodedata.normalize("NFKC", character)


def plain_characters(text: MappedText) -> MappedText:
    """Straighten quotes, drop what is invisible or pictorial, and end every line with one newline."""
    text = text.sub(_LINE_END, "\n")
    if "\n" not in text.text.strip():  # beside real line ends, a backslash is the writer's own
        text = text.sub(_ESCAPED_LINE_END, "\n")
    return text.sub(_UNUSUAL, _plain)


def plain_spacing(text: MappedText) -> MappedText:
    """Make one line, with one space between words and after punctuation, and none before it."""
    text = text.strip().sub(_SPACES, " ").sub(_SPACE_BEFORE_STOP, "")
    return text.sub(_STOP_WITHOUT_SPACE, lambda stop: stop + " ")


def one_line(text: str) -> str:
    """A quote or a prompt as the models read it and as it is safe to print."""
    return plain_spacing(plain_characters(MappedText.of(text))).text


def is_blank(text: str) -> bool:
    """Whether nothing in the text can be seen."""
    return all(unicodedata.category(character) in ("Zs", "Zl", "Zp", "Cc", "Cf") for character in text)

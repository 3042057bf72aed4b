"""Rewriting text without losing track of where each character came from."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from argus.v1.graph_pb2 import Span


@dataclass(frozen=True)
class MappedText:
    """Text whose character i stands for `original[starts[i]:ends[i]]`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, original: str) -> Self:
        return cls(original, range(len(original)), range(1, len(original) + 1))

    @classmethod
    def join(cls, separator: str, parts: Iterable[Self]) -> Self:
        """Join non-empty parts. A separator stands for no text, at the end of the part before it."""
        texts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        for part in parts:
            gap = ends[-1:] * len(separator)
            texts.append(part.text)
            starts += [*gap, *part.starts]
            ends += [*gap, *part.ends]
        return cls(separator.join(texts), starts, ends)

    def __getitem__(self, where: slice) -> Self:
        return type(self)(self.text[where], self.starts[where], self.ends[where])

    def sub(self, pattern: re.Pattern[str], replacement: str | Callable[[str], str]) -> Self:
        """Like `re.sub`, for a pattern that never matches the empty string."""
        texts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for match in pattern.finditer(self.text):
            first, last = match.span()
            new = replacement if isinstance(replacement, str) else replacement(match[0])
            texts += [self.text[done:first], new]
            starts += [*self.starts[done:first], *[self.starts[first]] * len(new)]
            ends += [*self.ends[done:first], *[self.ends[last - 1]] * len(new)]
            done = last
        if not done:
            return self
        return type(self)(
            "".join(texts) + self.text[done:], [*starts, *self.starts[done:]], [*ends, *self.ends[done:]]
        )

    def strip(self) -> Self:
        return self[len(self.text) - len(self.text.lstrip()) : len(self.text.rstrip())]

    def original(self, start: int = 0, end: int | None = None) -> Span:
        """The span of the original that `text[start:end]` stands for."""
        return Span(start=self.starts[start], end=self.ends[(len(self.text) if end is None else end) - 1])

    def locate(self, span: Span) -> tuple[int, int]:
        """The bounds in `text` of a span of the original; equal when none of it survived."""
        return bisect_right(self.ends, span.start), bisect_left(self.starts, span.end)

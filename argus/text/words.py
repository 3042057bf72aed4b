"""Words, and the English ones that carry grammar rather than meaning."""

import re

WORD = re.compile(r"[$£€]?\w+(?:(?:['’/-]|(?<=\d)[.,:](?=\d))\w+)*%?")


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


ARTICLES = word_set("a an the my your his its our their")
CONJUNCTIONS = word_set("and or but because if although while when which who whether than")
PREPOSITIONS = word_set("of to in for with at by from as into")
AUXILIARIES = word_set("is are was were be been can could will would should must may might has have had")
PRONOUNS = word_set("i you he she it we they them this that these those there")
FUNCTION_WORDS = (
    ARTICLES | CONJUNCTIONS | PREPOSITIONS | AUXILIARIES | PRONOUNS | word_set("not on do so more")
)

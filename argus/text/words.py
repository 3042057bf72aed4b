"""Words, and the English ones that carry grammar rather than meaning."""

import re

WORD = re.compile(r"[$£€]?\w+(?:(?:['’/-]|(?<=\d)[.,:](?=\d))\w+)*%?")


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


ARTICLES = _words("a an the my your his its our their")
CONJUNCTIONS = _words("and or but because if although while when which who whether than")
PREPOSITIONS = _words("of to in for with at by from as into")
AUXILIARIES = _words("is are was were be been can could will would should must may might has have had")
PRONOUNS = _words("i you he she it we they them this that these those there")
FUNCTION_WORDS = ARTICLES | CONJUNCTIONS | PREPOSITIONS | AUXILIARIES | PRONOUNS | _words("not on do so more")

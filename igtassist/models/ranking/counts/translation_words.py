"""What is known of a translation's words before any corpus: their language, dictionary forms and function words."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import simplemma
from simplemma.strategies import DefaultStrategy
from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY

_LEAST_FUNCTION_WORDS = 0.15  # the least share of a text's words that are its language's function words
_LONGEST_SMALL_LABEL = 4  # a gloss of so few letters may be a label in small letters, such as `neg`
# The meanings in function_words.toml, and the ways in which linguists write them in a gloss.
_LABELS = {
    "1SG": r"1\.?(S|SG|MIN|M|F)(?![A-Z])|1MIN|(?<![A-Z])[A-Z]1S",
    "1PL": r"1\.?(P|D|AUG|NSG|\+2|EX|IN)|12",
    "2": r"(?<![0-9])(?<![A-Z]{2})2(?![0-9])",
    "3M": r"3\.?(SG?)?\.?M(?![A-Z])|(?<![A-Z0-9])M\.SG",
    "3F": r"3\.?(SG?)?\.?F(?![A-Z])|(?<![A-Z0-9])F\.SG",
    "3SG": r"3\.?(S|MIN|H)",
    "3PL": r"3\.?(P|D|AUG|NSG)",
    "NEG": r"NEG|PROH",
    "FUT": r"\b(FUT|IRR|POT)",
    "PST": r"\b(PST|PAST|PRET|AOR|PAS?T)",
    "COND": r"\bCOND",
    "LOC": r"\b(LOC|INESS|ESS|SUPER|SPR)\b",
    "ABL": r"\b(ABL|ELAT|EL)\b",
    "DAT": r"\b(DAT|ALL|LAT|BEN|ILL)\b",
    "COM": r"\b(COM|COMIT|INS|INST|INSTR|SOC)\b",
    "GEN": r"\bGEN",
    "REL": r"\b(REL|PTCP)\b",
    "ADD": r"\b(ADD|COORD|CONJ)\b",
}
_BITS = {meaning: 1 << number for number, meaning in enumerate(_LABELS)}
_PATTERNS = {_BITS[meaning]: re.compile(pattern) for meaning, pattern in _LABELS.items()}
PERSONS = _BITS["1SG"] | _BITS["1PL"] | _BITS["2"] | _BITS["3PL"]
NEGATION = _BITS["NEG"]


class FunctionWordKind(IntEnum):
    """What usually follows a function word, which hints at the next word's part of speech."""

    NONE = 0  # it is a content word
    BEFORE_NOUNS = 1
    BEFORE_VERBS = 2
    OTHER = 3


class FunctionWord(NamedTuple):
    """What `function_words.toml` says of a word. The defaults are those of a content word."""

    kind: FunctionWordKind = FunctionWordKind.NONE
    meanings: int = 0  # the grammatical ones that it expresses, with a bit for each


@cache
def function_words() -> dict[str, dict[str, FunctionWord]]:
    """By language, and then by word. The unknown language, "", has none."""
    languages = tomllib.loads(Path(__file__).with_name("function_words.toml").read_text("utf-8"))
    by_language: dict[str, dict[str, FunctionWord]] = {"": {}}
    for language, lists in languages.items():
        meanings: defaultdict[str, int] = defaultdict(int)
        for meaning, words in lists["says"].items():
            for word in words.split():
                meanings[word] |= _BITS[meaning]
        # A word that is in several lists has the kind of the last.
        kinds = dict.fromkeys([*lists["other"].split(), *meanings], FunctionWordKind.OTHER)
        kinds |= dict.fromkeys(lists["before_verbs"].split(), FunctionWordKind.BEFORE_VERBS)
        kinds |= dict.fromkeys(lists["before_nouns"].split(), FunctionWordKind.BEFORE_NOUNS)
        by_language[language] = {word: FunctionWord(kind, meanings[word]) for word, kind in kinds.items()}
    return by_language


def language_of(words: Iterable[str]) -> str:
    """The language of some translations, or "" if it is none that is known here.

    It is told from the words, since files often declare no language for their translations, or a wrong one.
    """
    sample = [word.lower() for word in words]
    hits = {language: sum(word in known for word in sample) for language, known in function_words().items()}
    language = max(hits, key=hits.__getitem__)
    return language if hits[language] > _LEAST_FUNCTION_WORDS * len(sample) else ""


@lru_cache(maxsize=2**16)
def meanings_of(gloss: str) -> int:
    """The grammatical meanings that a gloss's labels name, with a bit for each."""
    has_digit = any(map(str.isdigit, gloss))
    if has_digit or len(gloss) <= _LONGEST_SMALL_LABEL:
        gloss = gloss.upper()
    # A capital at the start alone makes a name, not a label.
    has_label = has_digit or any(map(str.isupper, gloss[1:]))
    if not has_label:
        return 0
    return sum(bit for bit, pattern in _PATTERNS.items() if pattern.search(gloss))


@cache
def _lemmatiser() -> simplemma.Lemmatizer:
    strategy = DefaultStrategy(greedy=False, dictionary_factory=LOW_MEMORY_DICTIONARY_FACTORY)
    return simplemma.Lemmatizer(cache_max_size=0, lemmatization_strategy=strategy)


@lru_cache(maxsize=2**17)
def lemma_of(word: str, language: str) -> str:
    """A word's dictionary form, or the word itself in an unknown language."""
    if not language or not word:
        return word
    return _lemmatiser().lemmatize(word, language).lower()

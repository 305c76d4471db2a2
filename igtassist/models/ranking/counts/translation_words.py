"""What is known of a translation's words before any corpus: their language, dictionary forms and function words."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import simplemma
from simplemma.strategies import DefaultStrategy
from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY

CONTENT, BEFORE_NOUNS, BEFORE_VERBS, OTHER = range(4)
_TELLING = 0.15  # the least share of a text's words that are its language's function words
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


class Role(NamedTuple):
    kind: int = CONTENT
    meanings: int = 0  # a bit for each


@cache
def function_words() -> dict[str, dict[str, Role]]:
    """By language."""
    found: dict[str, dict[str, Role]] = {"": {}}
    for language, lists in tomllib.loads(Path(__file__).with_name("function_words.toml").read_text("utf-8")).items():
        kinds = {OTHER: " ".join([lists["other"], *lists["says"].values()])}
        kinds |= {BEFORE_VERBS: lists["before_verbs"], BEFORE_NOUNS: lists["before_nouns"]}
        says = {_BITS[meaning]: words.split() for meaning, words in lists["says"].items()}
        found[language] = {
            word: Role(kind, sum(bit for bit, its in says.items() if word in its))
            for kind, words in kinds.items()
            for word in words.split()
        }
    return found


def language_of(words: Iterable[str]) -> str:
    """Files often declare no language for their translations, or a wrong one. "" if it is none that is known here."""
    sample = [word.lower() for word in words]
    hits = {language: sum(map(known.__contains__, sample)) for language, known in function_words().items()}
    language = max(hits, key=hits.__getitem__)
    return language if hits[language] > _TELLING * len(sample) else ""


@lru_cache(maxsize=2**16)
def meanings_of(gloss: str) -> int:
    """A bit for each meaning that a gloss's labels name. Labels in small letters count only in a short gloss."""
    labels = gloss.upper() if len(gloss) < 5 or any(map(str.isdigit, gloss)) else gloss
    if not any(map(str.isupper, labels[1:])) and not any(map(str.isdigit, labels)):
        return 0
    return sum(bit for bit, pattern in _PATTERNS.items() if pattern.search(labels))


@cache
def _lemmatiser() -> simplemma.Lemmatizer:
    return simplemma.Lemmatizer(0, lemmatization_strategy=DefaultStrategy(False, LOW_MEMORY_DICTIONARY_FACTORY))


@lru_cache(maxsize=2**17)
def lemma_of(word: str, language: str) -> str:
    return _lemmatiser().lemmatize(word, language).lower() if language and word else word

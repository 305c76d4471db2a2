"""Glosses as arrays: the words in each that a translation could hold, and the labels around those."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from igtassist.igt.labels import Labels
from igtassist.models.ranking.arrays import Array, Rows, ints, objects
from igtassist.models.ranking.counts.letters import hashes
from igtassist.models.ranking.counts.translation_words import meanings_of

SLOT = "\0"  # where the lexeme stands in a pattern such as `\0.PST`
LEXEMES = 3  # of one gloss
_LETTERS = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u0900-\u0963])*")


@lru_cache(maxsize=2**17)
def lexemes(gloss: str) -> tuple[str, ...]:
    """The words in a gloss that a translation could hold: `go` and `out` in `go.out.PST`."""
    return tuple(word.lower() for word in _LETTERS.findall(gloss) if not word.isupper() or gloss == "I")


@lru_cache(maxsize=2**17)
def pattern_of(gloss: str, labels: Labels) -> str:
    """The gloss with its longest lexeme taken out."""
    lexeme = main_lexeme(gloss, labels)
    for match in _LETTERS.finditer(gloss):
        if match.group().lower() == lexeme:
            return gloss[: match.start()] + SLOT + gloss[match.end() :]
    return gloss


def main_lexeme(gloss: str, labels: Labels) -> str:
    return max(lexemes(labels.capitalised(gloss)), key=len, default="")


@dataclass
class Glosses(Rows):
    text: Array
    atom: Array  # its hash
    pattern: Array
    main: Array  # the hash of its longest lexeme
    is_title: Array  # as a name is
    size: Array  # in lexemes
    meanings: Array
    # These have a column for each lexeme.
    lexeme_text: Array
    lexeme: Array
    lexeme_start: Array  # its first two letters

    @classmethod
    def from_strings(cls, glosses: Sequence[str], labels: Labels) -> "Glosses":
        capitalised = [labels.capitalised(gloss) for gloss in glosses]
        padding = ("",) * LEXEMES
        words = [word for gloss in capitalised for word in (lexemes(gloss) + padding)[:LEXEMES]]
        return cls(
            objects(glosses),
            hashes(glosses),
            hashes([pattern_of(gloss, labels) for gloss in glosses]),
            hashes([main_lexeme(gloss, labels) for gloss in glosses]),
            np.array([gloss[:1].isupper() and not gloss.isupper() for gloss in capitalised], bool),
            ints(min(len(lexemes(gloss)), LEXEMES) for gloss in capitalised),
            ints(map(meanings_of, capitalised)),
            objects(words).reshape(-1, LEXEMES),
            hashes(words).reshape(-1, LEXEMES),
            hashes([word[:2] for word in words]).reshape(-1, LEXEMES),
        )

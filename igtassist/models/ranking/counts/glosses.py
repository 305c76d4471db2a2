"""Glosses as a table: the lexemes in each, which a translation could hold, and the pattern around those."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from igtassist.igt.labels import Labels
from igtassist.models.ranking.arrays import Array, Rows, ints, objects
from igtassist.models.ranking.counts.letters import hash_strings
from igtassist.models.ranking.counts.translation_words import meanings_of

LEXEME_MARK = "\0"  # stands for the lexeme in a pattern such as `\0.PST`
MOST_LEXEMES = 3  # that are kept of one gloss
START_LETTERS = 2  # a lexeme is compared only with words that start with the same letters, so many of them
# Letters, with the accents and Devanagari vowel signs that Python does not count as letters.
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u0900-\u0963])*")


@lru_cache(maxsize=2**17)
def _lexemes(gloss: str) -> tuple[str, ...]:
    """The words in a gloss that a translation could hold: `go` and `out` in `go.out.PST`."""
    return tuple(word.lower() for word in _WORD.findall(gloss) if not word.isupper() or gloss == "I")


def main_lexeme(gloss: str, labels: Labels) -> str:
    """The longest lexeme of a gloss, or "" if it has only labels."""
    return max(_lexemes(labels.capitalised(gloss)), key=len, default="")


@lru_cache(maxsize=2**17)
def pattern_of(gloss: str, labels: Labels) -> str:
    """The gloss with `LEXEME_MARK` in place of its main lexeme."""
    lexeme = main_lexeme(gloss, labels)
    for match in _WORD.finditer(gloss):
        if match.group().lower() == lexeme:
            return gloss[: match.start()] + LEXEME_MARK + gloss[match.end() :]
    return gloss


@dataclass
class Glosses(Rows):
    """A row is a gloss of one morpheme, such as `go.out.PST`."""

    text: Array
    hash: Array
    pattern_hash: Array
    main_lexeme_hash: Array
    is_capitalised: Array  # as a name is, and not as a label is
    lexeme_count: Array
    meanings: Array  # the grammatical ones that its labels name, with a bit for each
    # These have `MOST_LEXEMES` columns, of which the spare ones hold the empty string.
    lexeme_text: Array
    lexeme_hash: Array
    lexeme_start_hash: Array

    @classmethod
    def from_strings(cls, glosses: Sequence[str], labels: Labels) -> "Glosses":
        # Some projects write labels in small letters, which would pass for lexemes.
        normalised = [labels.capitalised(gloss) for gloss in glosses]
        padding = ("",) * MOST_LEXEMES
        lexemes = [lexeme for gloss in normalised for lexeme in (_lexemes(gloss) + padding)[:MOST_LEXEMES]]
        lexeme_starts = [lexeme[:START_LETTERS] for lexeme in lexemes]
        return cls(
            text=objects(glosses),
            hash=hash_strings(glosses),
            pattern_hash=hash_strings([pattern_of(gloss, labels) for gloss in glosses]),
            main_lexeme_hash=hash_strings([main_lexeme(gloss, labels) for gloss in glosses]),
            is_capitalised=np.array([gloss[:1].isupper() and not gloss.isupper() for gloss in normalised], bool),
            lexeme_count=ints(min(len(_lexemes(gloss)), MOST_LEXEMES) for gloss in normalised),
            meanings=ints(map(meanings_of, normalised)),
            lexeme_text=objects(lexemes).reshape(-1, MOST_LEXEMES),
            lexeme_hash=hash_strings(lexemes).reshape(-1, MOST_LEXEMES),
            lexeme_start_hash=hash_strings(lexeme_starts).reshape(-1, MOST_LEXEMES),
        )

    def lexemes_of(self, glosses: Array) -> tuple[Array, Array]:
        """Each lexeme of some glosses, as the index of its gloss among those, and its column."""
        index, column = np.nonzero(np.arange(MOST_LEXEMES) < self.lexeme_count[glosses, None])
        return index, column

"""The kinds of candidate: how its parse came about, and where its root's gloss is from.

Each member has a feature of its own, so a new one needs a new prior. Add it at the end: the values index tables.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from igtassist.models.ranking.arrays import Array


class ParseKind(IntEnum):
    """How a hypothesis came about."""

    ATTESTED = 0  # the word has had this parse
    LOOSELY_ATTESTED = 1  # it has had it when diacritics and apostrophes are ignored
    KNOWN_ROOT = 2  # it is built from known morphemes
    SIMILAR_ROOT = 3  # the same, with a root that is spelled nearly like a known one
    NEW_ROOT = 4  # known affixes around a root that has no gloss until the sentence gives it one
    RELABELLED = 5  # a parse of the first kinds, with the labels that the linguist has lately used in place of its own


class GlossSource(IntEnum):
    """Where the gloss of a candidate's root is from. All but the first are for a `NEW_ROOT`."""

    HYPOTHESIS = 0  # the root is a known one, and has its own gloss
    LEMMA = 1  # a word of the translation, in its dictionary form
    WORD = 2  # a word of the translation as it stands
    PHRASE = 3  # two words of the translation, as in `go.out`
    KNOWN_GLOSS = 4  # another root's gloss, which goes with a word of the translation
    VARIANT = 5  # the lexeme of the known root that fits the same letters, with other labels
    COPY = 6  # the root's own letters, as for a name
    SHARED_GLOSS = 7  # one that the project gives to many roots, such as `NAME`
    UNGLOSSED_TEXT = 8  # it was guessed for the same letters in other sentences


# Parses that the search builds from a root and affixes.
BUILT_KINDS = (ParseKind.KNOWN_ROOT, ParseKind.SIMILAR_ROOT, ParseKind.NEW_ROOT)
# Parses that are taken whole from the corpus.
ATTESTED_KINDS = (ParseKind.ATTESTED, ParseKind.LOOSELY_ATTESTED)
# No root with this gloss has been spelled so. The root is written with the word's own letters unless it has an
# underlying form, and its gloss is left out if it is too unlikely.
GUESSED_ROOT_KINDS = (ParseKind.SIMILAR_ROOT, ParseKind.NEW_ROOT)


class KindLimits(NamedTuple):
    """How many hypotheses of one kind a word keeps, by how often it has been glossed."""

    never: int
    once: int
    twice: int
    a_few_times: int
    often: int


_OFTEN = 6  # a word that has been glossed so many times has very likely shown all its parses
_LIMITS = {
    ParseKind.ATTESTED: KindLimits(never=12, once=12, twice=12, a_few_times=12, often=12),
    ParseKind.LOOSELY_ATTESTED: KindLimits(never=12, once=12, twice=12, a_few_times=12, often=12),
    ParseKind.KNOWN_ROOT: KindLimits(never=14, once=8, twice=6, a_few_times=4, often=0),
    ParseKind.SIMILAR_ROOT: KindLimits(never=8, once=0, twice=0, a_few_times=0, often=0),
    ParseKind.NEW_ROOT: KindLimits(never=8, once=2, twice=0, a_few_times=0, often=0),
    ParseKind.RELABELLED: KindLimits(never=4, once=4, twice=4, a_few_times=4, often=4),
}


def limits_for(word_uses: Array) -> Array:
    """Words × kinds: how many hypotheses to keep, given how often each word has been glossed."""
    by_kind = np.array([_LIMITS[kind] for kind in ParseKind])
    column = np.digitize(word_uses, [1, 2, 3, _OFTEN])  # the least uses for each field of `KindLimits` but the first
    limits: Array = by_kind.T[column]
    return limits


def word_and_kind(word: Array, kind: Array) -> Array:
    """One group number for each pair. It is the pair's index in a flattened table of words × kinds."""
    groups: Array = word * len(ParseKind) + kind
    return groups

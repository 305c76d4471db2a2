"""Infixes and copies in new words. Each is lifted out before the search, and put back into the parses that it finds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from igtassist.igt.spelling import plain
from igtassist.models.examples import Token
from igtassist.models.ranking.arrays import Array, Rows, hash_of, ints, objects, starts_of, top_k
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.inventory import View
from igtassist.models.ranking.counts.letters import hash_strings
from igtassist.models.ranking.counts.parses import SIDES, MorphemeRole, Parses
from igtassist.models.ranking.counts.shapes import HYPHEN, WHOLE_ROOT, Shape
from igtassist.models.ranking.counts.tally import Tally

_MOST_OF_A_SHAPE = 6  # the commonest infixes on each side, and as many reduplicants
_MOST_FOR_A_WORD = 6
_SHORTEST_REST = 2  # letters
_LONGEST_COPY = 12
_LEAST_SHARE = 0.08  # of a gloss's word types, for a shape or a length to be looked for
_UNSEEN_EXTENT = 0.05  # the probability of any place for an infix, or any length for a copy, before any was counted


@dataclass
class Liftings(Rows):
    """A row is a word with some letters lifted out, which could be an infix or a copy."""

    word: Array
    allomorph: Array
    side: Array  # of the root, on which the linguist lists it
    offset: Array  # where in the rest of the word the letters stood
    letters: Array


class _Liftable(NamedTuple):
    allomorph: int
    side: MorphemeRole
    infix: str  # "" for a copy
    lengths: set[int]  # that its copies usually have


def liftable_allomorphs(counts: Counts, shape: Shape, side: MorphemeRole) -> Array:
    """The commonest of a shape on one side of the root."""
    seen = counts["lifted allomorph"].outcomes(hash_of(shape, side))
    gloss = counts.inventory.allomorphs.gloss[seen.outcome]
    # A common affix is bound to look like an infix or a copy in a few words.
    word_types = counts["allomorph by gloss"].total(hash_of(View.SPELLING, gloss))
    usual = np.flatnonzero(seen.times >= _LEAST_SHARE * word_types)
    return seen.outcome[usual[top_k(seen.asked[usual], np.log(seen.times[usual]), _MOST_OF_A_SHAPE)]]


def _liftables(counts: Counts) -> Iterator[_Liftable]:
    for side in SIDES:
        for allomorph in liftable_allomorphs(counts, Shape.INFIX, side).tolist():
            yield _Liftable(allomorph, side, counts.inventory.allomorphs.object[allomorph].form, set())
        for allomorph in liftable_allomorphs(counts, Shape.COPY, side).tolist():
            lengths = counts["extent by lifted allomorph"].outcomes(hash_of(allomorph, side))
            usual = lengths.outcome[lengths.times >= _LEAST_SHARE * lengths.times.sum()]
            yield _Liftable(allomorph, side, "", set(usual.tolist()))


def _spans(word: str, liftable: _Liftable) -> Iterator[tuple[int, int]]:
    """The start and the length of each run of the word's letters that could be this morpheme."""
    if liftable.infix:
        last_start = len(word) - len(liftable.infix) - 1
        yield from ((at, len(liftable.infix)) for at in range(1, last_start + 1) if word.startswith(liftable.infix, at))
        return
    letters = plain(word) if len(plain(word)) == len(word) else word
    for length in range(min(len(word) // 2, _LONGEST_COPY), 0, -1):
        if length not in liftable.lengths and (length == 1 or WHOLE_ROOT not in liftable.lengths):
            continue
        starts = range(len(word) - 2 * length + 1)
        if length == 1:  # inside the word, any long vowel would pass for one
            starts = starts[:1] if liftable.side == MorphemeRole.PREFIX else starts[-1:]
        for start in starts:
            middle = start + length
            gap = letters.startswith(HYPHEN, middle)
            if letters[start:middle] == letters[middle + gap : middle + gap + length]:
                yield (start if liftable.side == MorphemeRole.PREFIX else middle), length + gap


def find_liftings(counts: Counts, tokens: Sequence[Token]) -> Liftings:
    """For those of some different words that have neither been glossed nor segmented."""
    liftables = list(_liftables(counts))
    rows = []
    uses = counts["word type by word"].total(hash_of(hash_strings([token.key for token in tokens])))
    for word, token in enumerate(tokens if liftables else ()):
        if token.given or uses[word]:
            continue
        found = [
            (word, liftable.allomorph, liftable.side, start, token.letters[start : start + length])
            for liftable in liftables
            for start, length in _spans(token.letters, liftable)
            if len(token.letters) - length >= _SHORTEST_REST
        ]
        rows += found[:_MOST_FOR_A_WORD]
    return Liftings(
        word=ints(row[0] for row in rows),
        allomorph=ints(row[1] for row in rows),
        side=ints(row[2] for row in rows),
        offset=ints(row[3] for row in rows),
        letters=objects(row[4] for row in rows),
    )


def put_back(extents: Tally, parses: Parses, liftings: Liftings) -> tuple[Array, Parses, Array]:
    """Parses of the rests of words, each with a row of `liftings`, and that morpheme beside their roots.

    Returns the rows whose root is where the morpheme needs it, their new parses, and the log probability of its place.
    """
    is_infix = parses.inventory.allomorphs.shape[liftings.allomorph] == Shape.INFIX
    is_prefix = liftings.side == MorphemeRole.PREFIX
    root_length = parses.lengths[parses.root_morpheme]
    offset = liftings.offset - (parses.root.start - parses.word_start)  # in the root
    length = ints(len(letters.strip(HYPHEN)) for letters in liftings.letters)

    is_inside = (offset > 0) & (offset < root_length)
    is_at_edge = (offset == np.where(is_prefix, 0, root_length)) & (length <= root_length)
    fits = np.where(is_infix, is_inside, is_at_edge)
    rows = np.flatnonzero(fits)

    context = hash_of(liftings.allomorph, liftings.side)
    by_letters = extents.probability(context, np.where(is_infix, offset, length) * fits, _UNSEEN_EXTENT)
    as_whole_root = extents.probability(context, WHOLE_ROOT, _UNSEEN_EXTENT) * (~is_infix & (length == root_length))
    score = np.log(np.maximum(by_letters, as_whole_root))
    return rows, _with_silent_affix(parses[rows], liftings.allomorph[rows], is_prefix[rows]), score[rows]


def _with_silent_affix(parses: Parses, allomorph: Array, is_prefix: Array) -> Parses:
    """Each parse with one more morpheme, right beside its root."""
    before = starts_of(parses.size) + parses.root_place + ~is_prefix
    return replace(
        parses,
        root_place=parses.root_place + is_prefix,
        size=parses.size + 1,
        allomorphs=np.insert(parses.allomorphs, before, allomorph),
        glosses=np.insert(parses.glosses, before, parses.inventory.allomorphs.gloss[allomorph]),
        lengths=np.insert(parses.lengths, before, 0),
    )

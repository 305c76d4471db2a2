"""Finding the known spellings that are like some new ones, without comparing each with all."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from igtassist.models.ranking.arrays import Array, Rows, first_of_each, ints, objects, pack, run_starts

_LEAST_LIKENESS = 0.6  # the share of two spellings' letters that they have in common
_FEW_KNOWN = 1200  # up to so many known spellings, each new one is compared with all
# With more, new spellings that sort into one block of the known ones are compared with that block and its margins.
_BLOCK = 64
_MARGIN = 150


@dataclass
class SimilarSpellings(Rows):
    """A row is a new spelling and a known one that is like it."""

    new: Array
    known: Array
    likeness: Array


def similar_spellings(new: list[str], known: list[str]) -> SimilarSpellings:
    """So that the work grows only with the new ones, a large dictionary is searched only near each.

    That is done in alphabetical order, and again in the order of endings.
    """
    if len(known) <= _FEW_KNOWN:
        return _among_neighbours(objects(new), objects(known), margin=len(known))
    by_start = _among_neighbours(objects(new), objects(known), _MARGIN)
    by_end = _among_neighbours(_backwards(new), _backwards(known), _MARGIN)
    both = SimilarSpellings.concatenate([by_start, by_end])
    return both[first_of_each(pack(both.new, both.known))]


def _backwards(spellings: list[str]) -> Array:
    return objects(spelling[::-1] for spelling in spellings)


def _alphabetical_order(spellings: Array) -> Array:
    return ints(sorted(range(len(spellings)), key=spellings.__getitem__))


def _among_neighbours(new: Array, known: Array, margin: int) -> SimilarSpellings:
    new_order = _alphabetical_order(new)
    known_order = _alphabetical_order(known)
    block = np.searchsorted(known[known_order], new[new_order]) // _BLOCK
    starts = run_starts(block)
    found = []
    for number, rows in zip(block[starts], np.split(new_order, starts[1:]), strict=True):
        columns = known_order[max(number * _BLOCK - margin, 0) : (number + 1) * _BLOCK + margin]
        scorer = Indel.normalized_similarity
        likeness = process.cdist(new[rows], known[columns], scorer=scorer, score_cutoff=_LEAST_LIKENESS)
        row, column = np.nonzero(likeness)
        found.append(SimilarSpellings(rows[row], columns[column], likeness[row, column].astype(np.float64)))
    return SimilarSpellings.concatenate(found)

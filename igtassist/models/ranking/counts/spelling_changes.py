"""How one spelling of a root differs from another."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Postfix, Prefix

from igtassist.models.ranking.arrays import Array, Rows, hash_of
from igtassist.models.ranking.counts.letters import Letters


@dataclass
class SpellingChanges(Rows):
    """A row is how one spelling differs from another."""

    shared_start: Array  # letters
    shared_end: Array
    hash: Array  # of what is replaced by what, and of whether that is at an edge

    @classmethod
    def between(cls, spellings: Array, others: Array) -> "SpellingChanges":
        shared_start = process.cpdist(spellings, others, scorer=Prefix.similarity).ravel().astype(np.int64)
        shared_end = process.cpdist(spellings, others, scorer=Postfix.similarity).ravel().astype(np.int64)
        both = [Letters(spellings.tolist()), Letters(others.tolist())]
        shorter = np.minimum(both[0].sizes, both[1].sizes)
        shared_end = np.minimum(shared_end, shorter - shared_start)  # no letter is counted twice
        middles = [letters.hash_between(letters.starts + shared_start, letters.ends - shared_end) for letters in both]
        return cls(shared_start, shared_end, hash_of(*middles, shared_start > 0, shared_end > 0))

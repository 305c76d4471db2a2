"""Which stretches of the glossed corpus a sentence resembles.

Labels drift between texts, years and annotators. The passages that share a sentence's rarer words
are the best guide to the labels that its own text uses.
"""

import numpy as np

from igtassist.models.ranking.arrays import Array, best, distinct, highest, join, total
from igtassist.models.ranking.counts.corpus import ANY, Counts, clues
from igtassist.models.ranking.counts.text import Text

_WINDOW = 6  # sentences on each side that help to place one
_OWN = 3  # what a sentence's own words count for, beside theirs
_COMMON = 12  # a word in more passages than this places nothing
_NEAREST = 6


def _merged(sentence: Array, passage: Array, scores: Array, most: int) -> tuple[Array, Array, Array]:
    first, numbers = distinct(sentence << 24 | passage)
    sums = total(numbers, scores, len(first))
    kept = best(sentence[first], sums, most)
    return sentence[first[kept]], passage[first[kept]], sums[kept]


class Passages:
    def __init__(self, counts: Counts, text: Text) -> None:
        self.counts, size = counts, len(text.sizes)
        sentence, clue = clues(text)
        variety = counts["passage by clue"].row(clue)[1]
        rare = np.flatnonzero(variety <= _COMMON)
        which, passage, _ = counts["passage by clue"].listing(clue[rare])
        sentence, passage, scores = _merged(sentence[rare[which]], passage, 1 / variety[rare[which]], 2 * _NEAREST)
        offsets = np.arange(-_WINDOW, _WINDOW + 1)[:, None]
        shared = np.broadcast_arrays(sentence + offsets, passage, scores * np.where(offsets, 1, _OWN))
        is_inside = (shared[0] >= 0) & (shared[0] < size)
        self._sentence, self._passage, scores = _merged(
            shared[0][is_inside], shared[1][is_inside], shared[2][is_inside], _NEAREST
        )
        self._weight = (scores / (highest(self._sentence, scores, size)[self._sentence] + 1)) ** 2
        self._share = total(self._sentence, self._weight, size) / (counts["passage"].row(ANY)[1] + 1)

    def nearby(self, name: str, context: Array, sentence: Array) -> tuple[Array, Array]:
        """How often something is in the passages near a sentence, and how often it would be by chance."""
        everywhere = self.counts[name].total(context)
        known = np.flatnonzero(everywhere)
        which, index = join(sentence[known], self._sentence)
        counts = self.counts[name].count(context[known[which]], self._passage[index])
        return total(known[which], counts * self._weight[index], len(context)), everywhere * self._share[sentence]

"""Which passages of the glossed corpus each sentence of a text resembles.

Labels drift between texts, years and annotators. The passages that share a sentence's rarer words are the best guide
to the labels that its own text uses.
"""

from dataclasses import dataclass

import numpy as np

from igtassist.models.ranking.arrays import Array, Rows, deduplicate, group_max, group_sum, join, pack, top_k
from igtassist.models.ranking.counts import events
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.tally import ANY
from igtassist.models.ranking.counts.text import TextTables

_MOST_PASSAGES_OF_A_CLUE = 12  # a word that is in more says nothing about where a sentence belongs
_MOST_BY_OWN_WORDS = 12  # passages for a sentence, before its neighbours have their say
_MOST_PASSAGES = 6  # and after
_WINDOW = 6  # sentences on each side that help to place one
_OWN_WEIGHT = 3  # what a sentence's own words count for, beside theirs


@dataclass
class _Resemblances(Rows):
    """A row is a sentence of the text, and a passage that it resembles."""

    sentence: Array
    passage: Array
    score: Array

    def summed(self, most: int) -> "_Resemblances":
        """With one row for each pair, and only the best few for each sentence, in order of sentence."""
        first, numbers = deduplicate(pack(self.sentence, self.passage))
        pairs = _Resemblances(self.sentence[first], self.passage[first], group_sum(numbers, self.score))
        return pairs[top_k(pairs.sentence, pairs.score, most)]


class SimilarPassages:
    """The passages that are most like each sentence of a text, each with a weight."""

    def __init__(self, counts: Counts, text: TextTables) -> None:
        self._counts = counts
        sentences = len(text.examples)
        self._similar = _with_neighbours(_by_own_words(counts, text), sentences)
        sentence = self._similar.sentence
        best = group_max(sentence, self._similar.score, sentences)
        # Squared, so that the most similar passage counts for most.
        self._weight = (self._similar.score / (best[sentence] + 1)) ** 2
        self._share_of_corpus = group_sum(sentence, self._weight, sentences) / (counts["passage"].variety(ANY) + 1)

    def uses(self, name: str, context: Array, sentence: Array) -> Array:
        """How often each context of a tally of passages is found in those that are like its sentence, by weight."""
        tally = self._counts[name]
        known = np.flatnonzero(tally.total(context))
        asked, row = join(sentence[known], self._similar.sentence)
        times = tally.count(context[known[asked]], self._similar.passage[row])
        return group_sum(known[asked], times * self._weight[row], len(context))

    def uses_by_chance(self, name: str, context: Array, sentence: Array) -> Array:
        """What `uses` would give if each context were spread evenly over the corpus."""
        uses: Array = self._counts[name].total(context) * self._share_of_corpus[sentence]
        return uses


def _by_own_words(counts: Counts, text: TextTables) -> _Resemblances:
    tally = counts["passage by clue"]
    sentence, clue = events.passage_clues(text)
    passages = tally.variety(clue)
    rare = np.flatnonzero(passages <= _MOST_PASSAGES_OF_A_CLUE)
    seen = tally.outcomes(clue[rare])
    clue_row = rare[seen.asked]
    return _Resemblances(sentence[clue_row], seen.outcome, 1 / passages[clue_row]).summed(_MOST_BY_OWN_WORDS)


def _with_neighbours(own: _Resemblances, sentences: int) -> _Resemblances:
    shifted = [
        _Resemblances(own.sentence + offset, own.passage, own.score * (_OWN_WEIGHT if offset == 0 else 1))
        for offset in range(-_WINDOW, _WINDOW + 1)
    ]
    shared = _Resemblances.concatenate(shifted)
    return shared[(shared.sentence >= 0) & (shared.sentence < sentences)].summed(_MOST_PASSAGES)

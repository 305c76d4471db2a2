"""Word classes, without naming them: roots that share one affix tend to share others."""

import numpy as np

from igtassist.models.ranking.arrays import Array, deduplicate, group_sum, hash_of, join, top_k
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.tally import Events, Tally

_MOST_TRAITS = 5
_CATEGORY_WEIGHT = 99  # word types, so that a dictionary's category is all but sure to be among the traits
_UNSEEN_PAIRS = 0.5  # imagined ones of a root and any affix, so that its probability is never 0


class WordClasses:
    """The *traits* of a root's gloss are its commonest inner affixes and its category in the dictionary."""

    def __init__(self, counts: Counts) -> None:
        pairs = len(counts["root gloss by inner affix"].keys)
        self._unseen = _UNSEEN_PAIRS / (pairs + 1)  # the probability of an affix that no trait has had
        every_gloss = hash_of(np.arange(len(counts.inventory.glosses)))
        affixes = counts["inner affix by root gloss"].outcomes(every_gloss)
        categories = counts["dictionary category by gloss"].outcomes(every_gloss)
        gloss = np.concatenate([affixes.asked, categories.asked])
        trait = np.concatenate([affixes.outcome, categories.outcome])
        best = top_k(gloss, np.concatenate([affixes.times, _CATEGORY_WEIGHT * categories.times]), _MOST_TRAITS)
        # A row of these is a trait of a gloss, in order of gloss.
        self._gloss = gloss[best]
        self._trait = trait[best]

        trait_row, affix_row = join(self._gloss, affixes.asked)
        trait = self._trait[trait_row]
        affix = affixes.outcome[affix_row]
        self._affix_by_trait = Tally.of(Events(hash_of(trait[trait != affix]), affix[trait != affix]))

    def score(self, gloss: Array, inner_affix: Array) -> Array:
        """The log of how much likelier a root's traits make each inner affix than one never seen."""
        first, numbers = deduplicate(hash_of(gloss, inner_affix))
        pair, trait_row = join(gloss[first], self._gloss)
        trait = hash_of(self._trait[trait_row])
        by_trait = self._affix_by_trait.probability(trait, inner_affix[first[pair]], fallback=self._unseen)
        traits = np.bincount(pair, minlength=len(first))
        mean = (group_sum(pair, by_trait, len(first)) + self._unseen) / (traits + 1)
        score: Array = np.log(mean / self._unseen)[numbers]
        return score

"""How roots are spelled: how likely some letters are to be a new root, and how one root's spellings differ."""

import numpy as np

from igtassist.models.ranking.arrays import Array, join, objects, top_k
from igtassist.models.ranking.counts import events
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.inventory import View
from igtassist.models.ranking.counts.letters import Letters
from igtassist.models.ranking.counts.morphology import Morphology
from igtassist.models.ranking.counts.parses import MorphemeRole
from igtassist.models.ranking.counts.spelling_changes import SpellingChanges
from igtassist.models.ranking.counts.tally import Events, Tally

_NEW_ROOT_SCORE = -1.5  # the log share of unseen words that have a new root
_ONE_LETTER_SCORE = -3.0  # hardly any new root is so short
_UNSEEN_LETTER = 0.02  # its probability, as if an alphabet had 50
# The weights of a longer context and of the shorter one. Few roots are known, so the longer is never fully trusted.
_LONGER_WEIGHT = 0.7
_SHORTER_WEIGHT = 0.3
_COMPARED_ALLOMORPHS = 4  # the commonest of each root, which bounds the number of pairs


class NewRootModel:
    """A trigram model of the known roots' letters, applied to the letters of some words."""

    def __init__(self, counts: Counts, letters: Letters) -> None:
        asked = events.of_root_letters(letters)
        names = list(asked)  # from the shortest context to the longest
        contexts = [found.context for found in asked.values()]

        def log_probability(outcome: Array, contexts: list[Array]) -> Array:
            probability = counts[names[0]].probability(contexts[0], outcome, _UNSEEN_LETTER)
            for name, context in zip(names[1:], contexts[1:], strict=True):
                in_longer_context = counts[name].probability(context, outcome, probability)
                probability = _SHORTER_WEIGHT * probability + _LONGER_WEIGHT * in_longer_context
            return np.log(probability)

        # For each letter: the score of its starting a root, the sum of those of going on up to it, and of ending there.
        no_letters_before = [contexts[0]] * len(contexts)
        self._starting = log_probability(letters.codes, no_letters_before)
        self._going_on = np.cumsum(log_probability(letters.codes, contexts))
        self._ending = log_probability(np.zeros_like(letters.codes), contexts)

    def score(self, start: Array, end: Array) -> Array:
        """The log probability that the letters from each start to its end are a root not seen before."""
        last = np.maximum(end - 1, start)
        after_first = self._going_on[last] - self._going_on[start]
        score: Array = _NEW_ROOT_SCORE + self._starting[start] + after_first + self._ending[end]
        score += _ONE_LETTER_SCORE * (end - start == 1)
        return score


def known_spelling_changes(morphology: Morphology) -> Tally:
    """How often each change is found among the allomorphs of a known root, or between one and its underlying form."""
    allomorphs = morphology.counts.inventory.allomorphs
    uses = morphology.uses[View.SPELLING, MorphemeRole.ROOT]
    roots = np.flatnonzero(uses)
    roots = roots[top_k(allomorphs.gloss[roots], uses[roots], _COMPARED_ALLOMORPHS)]
    one, other = join(allomorphs.gloss[roots], allomorphs.gloss[roots])
    surfaces = allomorphs.surface[roots]
    forms = objects(root.form or root.surface for root in allomorphs.object[roots])
    spellings = np.concatenate([surfaces[one], surfaces, forms])
    others = np.concatenate([surfaces[other], forms, surfaces])
    differ = spellings != others
    changes = SpellingChanges.between(spellings[differ], others[differ])
    return Tally.of(Events.without_outcome(changes.hash))

"""Knowing when not to guess. A stem's gloss that nothing supports costs the linguist more than an empty one."""

import numpy as np

from igtassist.models.ranking.arrays import Array, best, distinct, mix, total
from igtassist.models.ranking.features.of_choices import ChoiceFacts
from igtassist.models.ranking.ranker.shortlist import Shortlist

# A new root's gloss is left out below this confidence. On the dev sets, about one in ten of those was right.
_HOPELESS, _HOPELESS_UNTRANSLATED = 0.05, 0.4


def with_gaps(facts: ChoiceFacts, shortlist: Shortlist, confidences: Array, most: int) -> tuple[Array, Array, Array]:
    """The rows to offer, in order; their confidences; and whether each is offered without its root's gloss.

    The guesses stay, as alternatives to the gap.
    """
    claims, choice = shortlist.claims, shortlist.choice
    top = best(claims.question, confidences, 1)
    _, same_gloss = distinct(mix(claims.question, claims.gloss))
    is_translated = facts.text.translation_sizes[facts.sentence[choice[top]]] > 0
    needed = np.where(is_translated, _HOPELESS, _HOPELESS_UNTRANSLATED)
    is_hopeless = claims.is_guess[top] & (total(same_gloss, confidences, 0)[same_gloss[top]] < needed)
    rows = np.concatenate([top[is_hopeless], np.arange(len(confidences))])
    kept = best(claims.question[rows], np.log(confidences[rows] + 1e-12), most)
    return rows[kept], confidences[rows[kept]], kept < is_hopeless.sum()

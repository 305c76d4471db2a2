"""Knowing when not to guess. A stem's gloss that nothing supports costs the linguist more than an empty one."""

import numpy as np

from igtassist.models.ranking.arrays import Array, best, distinct, mix, total
from igtassist.models.ranking.features.agreement import Claims

_HOPELESS = 0.05  # a new root's gloss that is right less often than this is left out


def with_gaps(claims: Claims, confidences: Array, most: int) -> tuple[Array, Array, Array]:
    """The rows to offer, in order; their confidences; and whether each is offered without its root's gloss.

    The guesses stay, as alternatives to the gap.
    """
    top = best(claims.question, confidences, 1)
    _, same_gloss = distinct(mix(claims.question, claims.gloss))
    is_hopeless = claims.is_guess[top] & (total(same_gloss, confidences, 0)[same_gloss[top]] < _HOPELESS)
    rows = np.concatenate([top[is_hopeless], np.arange(len(confidences))])
    is_gap = np.arange(len(rows)) < is_hopeless.sum()
    kept = best(claims.question[rows], np.log(confidences[rows] + 1e-12), most)
    return rows[kept], confidences[rows[kept]], is_gap[kept]

"""How often a suggestion is right. The prior says how it is in most languages, and a corpus corrects that."""

import numpy as np

from igtassist.models.ranking.arrays import Array, best
from igtassist.models.ranking.features.agreement import Claims

UNCORRECTED = np.array([1.0, 0.0, 0.0, 0.0, 0.0])
_PULL = 8.0  # towards the prior: about as strong as forty words
_ONE_TEXT, _FLATTER, _LOWER = 1500, 0.15, 0.4  # words, and two changes to the logit; chosen on the dev sets


def _summaries(claims: Claims, odds: Array, top: Array) -> Array:
    bounded = np.clip(odds[top], 0.002, 0.998)
    logit, is_unseen = np.log(bounded / (1 - bounded)), claims.is_unseen[top]
    return np.stack([logit, np.ones_like(logit), is_unseen, is_unseen * logit, claims.is_new[top]], 1, dtype=np.float64)


def best_choices(claims: Claims, odds: Array) -> tuple[Array, Array]:
    """Each question's best row, and what its confidence is worked out from."""
    top = best(claims.question, odds, 1)
    return top, _summaries(claims, odds, top)


def fit(summaries: Array, is_right: Array) -> Array:
    """A logistic regression, by Newton's method."""
    weights: Array = 0.5 * UNCORRECTED
    for _ in range(12):
        odds = 1 / (1 + np.exp(-summaries @ weights))
        slope = summaries.T @ (odds - is_right) + _PULL * (weights - UNCORRECTED)
        curve = (summaries.T * (odds * (1 - odds))) @ summaries + _PULL * np.eye(len(weights))
        weights -= np.linalg.solve(curve, slope)
    return weights


def for_new_texts(weights: Array, words: int) -> Array:
    """A small corpus is one or two texts, whose sentences are more alike than the next text will be."""
    smallness = _ONE_TEXT / (_ONE_TEXT + words)
    cautious = weights * (1 - _FLATTER * smallness)
    cautious[1] -= _LOWER * smallness
    return cautious


def corrected(claims: Claims, odds: Array, weights: Array) -> Array:
    """The alternatives share what doubt is left, and none of them overtakes the best."""
    top, summaries = best_choices(claims, odds)
    sure = 1 / (1 + np.exp(-summaries @ weights))
    scale = np.minimum((1 - sure) / np.maximum(1 - odds[top], 1e-6), sure / odds[top])
    found: Array = odds * scale[claims.question]
    found[top] = sure
    return found

"""How often a suggestion is right. The network says how that is in most languages, and a corpus corrects it.

The correction is a logistic regression on each target's best candidate.
"""

import numpy as np

from igtassist.models.ranking.arrays import Array, top_k
from igtassist.models.ranking.candidates.keys import CandidateKeys

UNCALIBRATED = np.array([1.0, 0.0, 0.0, 0.0, 0.0])  # the weights of `predictors` that change nothing
_BIAS = 1  # its index among them
# Bounds on probabilities, which keep a logit and a division finite.
_SUREST = 0.998
_LEAST_SURE = 0.002
_LEAST_DOUBT = 1e-6
_PULL = 8.0  # towards no correction: about as strong as forty words
_NEWTON_STEPS = 12
# For small corpora, chosen on the dev sets.
_ONE_TEXT = 1500  # words, at which half of the next two applies
_FLATTENING = 0.3  # of the logit, as a share of it
_LOWERING = 0.5  # of the logit


def best_rows(keys: CandidateKeys, probability: Array) -> Array:
    """Each target's likeliest candidate."""
    return top_k(keys.target, probability, 1)


def predictors(keys: CandidateKeys, probability: Array, rows: Array) -> Array:
    """Rows × what the confidence of these candidates is worked out from."""
    bounded = np.clip(probability[rows], _LEAST_SURE, _SUREST)
    logit = np.log(bounded / (1 - bounded))
    is_unseen = keys.is_unseen_word[rows]
    columns = [logit, np.ones_like(logit), is_unseen, is_unseen * logit, keys.has_new_root[rows]]
    return np.stack(columns, axis=1, dtype=np.float64)


def fit(predictors: Array, is_right: Array) -> Array:
    """The weights of the regression, by Newton's method."""
    weights: Array = UNCALIBRATED / 2
    for _ in range(_NEWTON_STEPS):
        confidence = _confidence(predictors, weights)
        gradient = predictors.T @ (confidence - is_right) + _PULL * (weights - UNCALIBRATED)
        hessian = (predictors.T * (confidence * (1 - confidence))) @ predictors + _PULL * np.eye(len(weights))
        weights -= np.linalg.solve(hessian, gradient)
    return weights


def for_new_texts(weights: Array, words: int) -> Array:
    """More cautious weights. A small corpus is a text or two, and more like itself than the next text will be."""
    smallness = _ONE_TEXT / (_ONE_TEXT + words)
    cautious = weights * (1 - _FLATTENING * smallness)
    cautious[_BIAS] -= _LOWERING * smallness
    return cautious


def confidences(keys: CandidateKeys, probability: Array, weights: Array) -> Array:
    """For each candidate. The alternatives share what doubt is left, and none of them overtakes the best."""
    best = best_rows(keys, probability)
    of_best = _confidence(predictors(keys, probability, best), weights)
    to_share_the_doubt = (1 - of_best) / np.maximum(1 - probability[best], _LEAST_DOUBT)
    to_stay_behind = of_best / probability[best]
    confidence: Array = probability * np.minimum(to_share_the_doubt, to_stay_behind)[keys.target]
    confidence[best] = of_best
    return confidence


def _confidence(predictors: Array, weights: Array) -> Array:
    confidence: Array = 1 / (1 + np.exp(-predictors @ weights))
    return confidence

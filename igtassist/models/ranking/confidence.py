"""How often a top suggestion is right. The softmax cannot say: the right analysis may not be proposed."""

from dataclasses import dataclass, field
from math import log, log1p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from igtassist.models.ranking.propose import KINDS
from igtassist.models.ranking.questions import Question

_GIVEN = 1 + len(KINDS)  # the column of the features that says whether the segmentation was given
# For too little data: cautious about any word, and more so about an unseen one.
_UNTRAINED = (0.0, 0.4, 0.0, 0.0, -0.5, 0.0, 0.3, 0.0, 0.0, 0.0, 0.0, -0.5, -1.0, 0.0, 0.0)


def summarise(question: Question, odds: NDArray[Any]) -> list[float]:
    best = int(odds.argmax())
    top = min(max(float(odds[best]), 0.01), 0.998)
    logit, row, unseen = log(top / (1 - top)), question.features[best], float(not question.seen)
    given = float(row[_GIVEN])
    return [
        1.0,
        logit,
        top,
        logit * unseen,
        unseen,
        given * unseen,
        log1p(question.seen),
        given,
        *row[1:_GIVEN],
        float(len(odds) == 1),
        unseen * min(len(question.letters), 15) / 5,
    ]


@dataclass
class Confidence:
    """A logistic regression on a summary of the ranking."""

    weights: list[float] = field(default_factory=lambda: list(_UNTRAINED))

    @classmethod
    def fit(cls, summaries: NDArray[Any], right: NDArray[np.bool_]) -> "Confidence":
        start = np.array(_UNTRAINED)
        weights = np.zeros_like(start)
        for _ in range(15):  # Newton's method, drawn towards the untrained weights
            odds = 1 / (1 + np.exp(-summaries @ weights))
            slope = summaries.T @ (odds - right) + (weights - start)
            curve = (summaries.T * (odds * (1 - odds))) @ summaries + np.eye(len(start))
            weights -= np.linalg.solve(curve, slope)
        return cls(weights.tolist())

    def __call__(self, question: Question, odds: NDArray[Any]) -> float:
        return float(1 / (1 + np.exp(-np.dot(self.weights, summarise(question, odds)))))

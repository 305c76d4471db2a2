"""The best few choices for each word, which are all that the later steps look at."""

from dataclasses import dataclass

import numpy as np

from igtassist.models.ranking.arrays import Array, best, softmax
from igtassist.models.ranking.features.agreement import Claims
from igtassist.models.ranking.features.cues import Cues, cues_of
from igtassist.models.ranking.features.inputs import Inputs
from igtassist.models.ranking.features.of_choices import ChoiceFacts
from igtassist.models.ranking.ranker.network import Scores

SHORTLIST = 12
_HOPELESS = 0.002  # a choice less likely than this is not worth its cues


@dataclass
class Shortlist:
    choice: Array  # in order of question
    claims: Claims
    score: Array
    hidden: Array
    # The rows that are in doubt, and what a corpus can learn to tell them apart by.
    contested: Array
    dense: Array
    cues: Cues

    @classmethod
    def of_scores(cls, facts: ChoiceFacts, inputs: Inputs, scores: Scores, extra: Array) -> "Shortlist":
        """`extra` has further columns for each choice, which the prior does not know."""
        choice = best(inputs.question, scores.score, SHORTLIST)
        question, score, hidden = (
            inputs.question[choice],
            scores.score[choice].astype(np.float64),
            scores.hidden[choice],
        )
        has_hope = softmax(question, score) > _HOPELESS
        contested = np.flatnonzero(has_hope & (np.bincount(question, has_hope)[question] > 1))
        own = choice[contested]
        dense = np.concatenate(
            [hidden[contested], inputs.of_choices[own], inputs.of_shapes[inputs.shape[own]], extra[own]], 1
        )
        return cls(choice, Claims.of_choices(facts, choice), score, hidden, contested, dense, cues_of(facts, own))

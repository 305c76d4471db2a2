"""The best few candidates for each target, which are all that the later steps look at."""

from dataclasses import dataclass

import numpy as np

from igtassist.models.ranking.arrays import Array, group_max, group_softmax, top_k
from igtassist.models.ranking.candidates.keys import CandidateKeys
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.features.inputs import NetworkInputs
from igtassist.models.ranking.features.sparse import SparseFeatures, sparse_features
from igtassist.models.ranking.ranker.network import CandidateScores

SHORTLIST_SIZE = 12
_CHANGE_WEIGHT = 0.5
_LEAST_CONTENDER_PROBABILITY = 0.002  # a less likely candidate is not worth the time that its sparse features take


@dataclass
class Shortlist:
    """A row is one of the best candidates for a target, in order of target and the best first.

    A *contender* is a row that has a chance, and a rival that has one too. Only contenders are adapted.
    """

    candidate: Array
    keys: CandidateKeys
    score: Array  # the network's
    hidden: Array  # rows × the network's last hidden layer
    settledness: Array  # from 0 to 1; it is low if the linguist has just changed their mind on the target's morphemes
    # For each contender:
    contenders: Array  # its row
    dense: Array  # contenders × the hidden layer and the features
    sparse: SparseFeatures

    @property
    def target(self) -> Array:
        return self.keys.target

    @classmethod
    def of_scores(
        cls, search: SearchResult, inputs: NetworkInputs[Array], scores: CandidateScores, more_features: Array
    ) -> "Shortlist":
        """`more_features` is candidates × features that the prior does not know, and that adaptation may use."""
        candidate = top_k(inputs.candidate_target, scores.score, SHORTLIST_SIZE)
        target = inputs.candidate_target[candidate]
        score = scores.score[candidate].astype(np.float64)
        has_chance = group_softmax(target, score) > _LEAST_CONTENDER_PROBABILITY
        has_rival = np.bincount(target, has_chance)[target] > 1
        contenders = np.flatnonzero(has_chance & has_rival)
        contending = candidate[contenders]
        change = search.counts.trends.fresh_change(search.parses)[search.candidates.hypothesis[candidate]]
        dense = [
            scores.hidden[contending],
            inputs.candidate_features[contending],
            inputs.hypothesis_features[inputs.candidate_hypothesis[contending]],
            more_features[contending],
        ]
        return cls(
            candidate=candidate,
            keys=search.keys[candidate],
            score=score,
            hidden=scores.hidden[candidate],
            settledness=np.exp(-_CHANGE_WEIGHT * group_max(target, change * has_chance, len(target)))[target],
            contenders=contenders,
            dense=np.concatenate(dense, axis=1),
            sparse=sparse_features(search, contending),
        )


@dataclass
class LabelledShortlist:
    """The shortlist for a fold, and which of its rows a person's glosses agree with."""

    shortlist: Shortlist
    is_right: Array  # for each row
    is_glossed: Array  # for each target: whether a person had glossed it

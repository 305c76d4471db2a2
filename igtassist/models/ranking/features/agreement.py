"""What the words of a text say about each other's candidates, once each has been scored alone.

A root has one gloss throughout a text, and a word of the translation usually glosses one root.
"""

import numpy as np

from igtassist.models.ranking.arrays import Array, group_max, group_softmax, group_sum, hash_of
from igtassist.models.ranking.candidates.keys import CandidateKeys
from igtassist.models.ranking.features import Features
from igtassist.models.ranking.features.table import FeatureMatrix

_VOTE_SCALE = 10  # a tenth of a vote starts to count
_EXTRA_VOTES = 0.02  # imagined, so that a share of next to nothing is small
_LEAST_PROBABILITY = 1e-6  # keeps a logarithm finite


def agreement_features(keys: CandidateKeys, scores: Array) -> FeatureMatrix:
    """For the network's second pass. A row is one of these candidates, each of which votes with its probability."""
    return FeatureMatrix.of(_of_votes(keys, group_softmax(keys.target, scores)), len(keys))


def _of_votes(keys: CandidateKeys, probability: Array) -> Features:
    def votes(*same: Array) -> Array:
        """For each candidate, the summed probability of all that have the same keys."""
        _, group = np.unique(hash_of(*same), return_inverse=True)
        return group_sum(group, probability)[group]

    def votes_apart(*same: Array, other: Array) -> Array:
        """The same, of those that differ in `other`, on a log scale."""
        scaled: Array = np.log1p(_VOTE_SCALE * np.maximum(votes(*same) - votes(*same, other), 0))
        return scaled

    # The network adds its second score to this one, so it must stay the first.
    yield "log probability", np.log(probability + _LEAST_PROBABILITY)
    yield "probability", probability
    yield "target's best probability", group_max(keys.target, probability, len(probability))[keys.target]
    yield "probability of its lexeme", votes(keys.target, keys.lexeme_hash)
    yield "probability of its affixes", votes(keys.target, keys.affixes_hash)
    yield "probability of a new root", group_sum(keys.target, probability * keys.has_new_root)[keys.target]

    sentence = keys.sentence_hash
    word = keys.word_hash
    root = keys.root_hash
    root_start = keys.root_start_hash
    lexeme = keys.lexeme_hash
    yield "root's start in other sentences", votes_apart(root_start, other=sentence)
    yield "root's start and lexeme in other sentences", votes_apart(root_start, lexeme, other=sentence)
    yield "root's start and lexeme in other words", votes_apart(root_start, lexeme, other=word)
    yield "root in other sentences", votes_apart(root, other=sentence)
    yield "root in other words", votes_apart(root, other=word)
    yield "root and lexeme in other sentences", votes_apart(root, lexeme, other=sentence)
    yield "word in other sentences", votes_apart(word, other=sentence)
    yield "word and gloss line in other sentences", votes_apart(word, keys.gloss_line_hash, other=sentence)
    yield "lexeme for other roots", votes_apart(lexeme, other=root_start)

    is_aligned = keys.aligned_word_hash != 0
    yield "aligned word for other roots", votes_apart(keys.aligned_word_hash, other=root_start) * is_aligned
    share = votes(keys.aligned_word_hash, root_start) / (votes(keys.aligned_word_hash) + _EXTRA_VOTES)
    yield "root's share of its aligned word", share * is_aligned

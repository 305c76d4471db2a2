"""What one corpus adds to the prior: a linear model, whose score is added to the network's."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from igtassist.igt.sampling import sample
from igtassist.models.ranking.arrays import Array, group_min, group_softmax, group_sum, join
from igtassist.models.ranking.features.sparse import SparseFeatures
from igtassist.models.ranking.ranker.shortlist import LabelledShortlist, Shortlist

# Chosen on the dev sets and on languages that were left out of the prior.
_BATCH_TARGETS = 48
_EPOCHS = 2
_WEIGHT = 0.75  # the next text is less like the corpus than one of its folds is
_SPARSE_RATE = 0.065
_DENSE_RATE = 0.03
# Adagrad's first sums of squares, which keep one example from moving a weight far.
_SPARSE_FIRST_SQUARES = 0.3
_DENSE_FIRST_SQUARES = 1.0
_DROPOUT = 0.3  # of sparse features, so that no word is learned by one alone
# For speed and memory.
_SAMPLED_BATCHES = 50  # by which the spread of the dense features is measured
_EXTRA_SPREAD = 0.3  # keeps a nearly constant feature from being blown up
_MOST_HASH_BITS = 21  # two million sparse weights
_LEAST_ERROR = 0.01  # most candidates are soon ruled out, and then have nothing to teach


@dataclass(frozen=True)
class Adaptation:
    """The weights of the linear model. Those that it starts with change nothing."""

    dense: Array = field(default_factory=lambda: np.zeros(0, np.float32))
    sparse: Array = field(default_factory=lambda: np.zeros(1, np.float32))  # by hash; their number is a power of two

    def scores(self, shortlist: Shortlist) -> Array:
        """For each row, the network's score with this correction."""
        of_contenders = self.corrections(shortlist.dense, shortlist.sparse, shortlist.sparse.feature_value)
        # The other rows get their target's lowest correction, so that they stay behind its contenders.
        target = shortlist.target
        lowest = group_min(target[shortlist.contenders], of_contenders, len(target), ceiling=np.inf)
        corrections = np.where(np.isfinite(lowest), lowest, 0.0)[target]
        corrections[shortlist.contenders] = of_contenders
        scores: Array = shortlist.score + _WEIGHT * shortlist.settledness * corrections
        return scores

    def corrections(self, dense: Array, sparse: SparseFeatures, sparse_values: Array) -> Array:
        """For some contenders. The sparse features' values are passed apart, so that training can drop some."""
        weighted = self.sparse[self.weight_of(sparse.feature_hash)] * sparse_values
        by_bundle = group_sum(sparse.feature_bundle, weighted, sparse.member_bundle.max(initial=0) + 1)
        by_sparse = group_sum(sparse.member_candidate, by_bundle[sparse.member_bundle], len(dense))
        corrections: Array = by_sparse + dense[:, : len(self.dense)] @ self.dense
        return corrections

    def weight_of(self, feature_hash: Array) -> Array:
        """The index in `sparse` of each feature."""
        return feature_hash & (len(self.sparse) - 1)


class _ContenderBatch(NamedTuple):
    """A row is a contender for one of a few targets."""

    target: Array
    score: Array
    dense: Array
    sparse: SparseFeatures
    is_right: Array


class _Adagrad:
    """Trains an adaptation. For a linear model that takes a few lines, and needs no torch."""

    def __init__(self, batches: Sequence[_ContenderBatch]) -> None:
        dense = np.concatenate([batch.dense for batch in sample(batches, _SAMPLED_BATCHES)])
        self._dense_scale = 1 / (dense.std(axis=0) + _EXTRA_SPREAD)
        features = sum(len(batch.sparse.feature_hash) for batch in batches)
        weights = 2 ** min(features.bit_length(), _MOST_HASH_BITS)
        self.adaptation = Adaptation(dense=np.zeros_like(self._dense_scale), sparse=np.zeros(weights, np.float32))
        self._dense_squares = np.full_like(self._dense_scale, _DENSE_FIRST_SQUARES)
        self._sparse_squares = np.full(weights, _SPARSE_FIRST_SQUARES, np.float32)

    def step(self, batch: _ContenderBatch, random: np.random.Generator) -> None:
        """Lower the cross-entropy of one batch."""
        is_kept = random.random(len(batch.sparse.feature_hash), np.float32) > _DROPOUT
        values = batch.sparse.feature_value * is_kept / np.float32(1 - _DROPOUT)
        scores = batch.score + self.adaptation.corrections(batch.dense, batch.sparse, values)
        errors = group_softmax(batch.target, scores) - batch.is_right
        self._step_dense(batch.dense, errors)
        self._step_sparse(batch.sparse, values, errors)

    def _step_dense(self, dense: Array, errors: Array) -> None:
        gradient = errors.astype(np.float32) @ dense * self._dense_scale
        self._dense_squares += gradient**2
        self.adaptation.dense[:] -= _DENSE_RATE * self._dense_scale * gradient / np.sqrt(self._dense_squares)

    def _step_sparse(self, sparse: SparseFeatures, values: Array, errors: Array) -> None:
        bundle_errors = group_sum(sparse.member_bundle, errors[sparse.member_candidate]).astype(np.float32)
        active = np.flatnonzero((abs(bundle_errors) > _LEAST_ERROR)[sparse.feature_bundle])
        weight = self.adaptation.weight_of(sparse.feature_hash[active])
        gradient = bundle_errors[sparse.feature_bundle[active]] * values[active]
        np.add.at(self._sparse_squares, weight, gradient**2)
        steps = np.float32(_SPARSE_RATE) * gradient / np.sqrt(self._sparse_squares[weight])
        np.subtract.at(self.adaptation.sparse, weight, steps)


def train_adaptation(folds: Sequence[LabelledShortlist], seed: int) -> Adaptation:
    random = np.random.default_rng(seed)
    batches = [batch for fold in folds for batch in _batches_of(fold, random)]
    if not batches:
        return Adaptation()
    optimiser = _Adagrad(batches)
    order = np.concatenate([random.permutation(len(batches)) for _ in range(_EPOCHS)])
    for number in order:
        optimiser.step(batches[number], random)
    return optimiser.adaptation


def _batches_of(fold: LabelledShortlist, random: np.random.Generator) -> list[_ContenderBatch]:
    """Of the targets whose right candidate is among their contenders."""
    shortlist = fold.shortlist
    target = shortlist.target[shortlist.contenders]
    is_right = fold.is_right[shortlist.contenders]
    useful = random.permutation(target[is_right])
    if not len(useful):
        return []
    batches = []
    for targets in np.array_split(useful, len(useful) // _BATCH_TARGETS + 1):
        target_in_batch, rows = join(targets, target)
        batch = _ContenderBatch(
            target=target_in_batch,
            score=shortlist.score[shortlist.contenders[rows]],
            dense=shortlist.dense[rows],
            sparse=shortlist.sparse.of_candidates(rows),
            is_right=is_right[rows],
        )
        batches.append(batch)
    return batches

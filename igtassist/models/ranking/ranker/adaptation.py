"""What one corpus adds to the prior: weights for its cues, and a correction to the network's last layer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from igtassist.igt.sampling import sample
from igtassist.models.ranking.arrays import Array, join, lowest, softmax, total
from igtassist.models.ranking.features.cues import Cues
from igtassist.models.ranking.ranker.shortlist import Shortlist

# Chosen on the dev sets and on languages that were left out of the prior.
_BATCH, _EPOCHS = 48, 3  # a batch is of questions
_CUE_RATE, _DENSE_RATE = 0.05, 0.03
_CUE_INERTIA, _DENSE_INERTIA = 0.3, 1.0  # Adagrad's first sums, which keep one example from moving a weight far
_DROPOUT = 0.3  # of cues, so that no word is learned by one cue alone


class Practice(NamedTuple):
    """A shortlist with its answers."""

    shortlist: Shortlist
    is_right: Array  # for each row
    has_answer: Array  # for each question


class _Batch(NamedTuple):
    question: Array
    score: Array
    dense: Array
    cues: Cues
    is_right: Array


@dataclass(frozen=True)
class Adaptation:
    dense: Array = field(default_factory=lambda: np.zeros(0, np.float32))
    cues: Array = field(default_factory=lambda: np.zeros(1, np.float32))  # by hash; a power of two

    def _shifts(self, dense: Array, cues: Cues, strength: Array) -> Array:
        bundles = total(
            cues.bundle, self.cues[cues.cue & len(self.cues) - 1] * strength, cues.member_bundle.max(initial=0) + 1
        )
        shifts: Array = (
            total(cues.member, bundles[cues.member_bundle], len(dense)) + dense[:, : len(self.dense)] @ self.dense
        )
        return shifts

    def scores(self, shortlist: Shortlist) -> Array:
        question, contested = shortlist.claims.question, shortlist.contested
        moved = self._shifts(shortlist.dense, shortlist.cues, shortlist.cues.strength)
        # The hopeless choices stay behind all the others.
        least = lowest(question[contested], moved, len(question), np.inf)
        shifts = np.where(np.isfinite(least), least, 0.0)[question]
        shifts[contested] = moved
        scores: Array = shortlist.score + shifts
        return scores


def _batches(practice: Practice, random: np.random.Generator) -> list[_Batch]:
    shortlist = practice.shortlist
    question, is_right = shortlist.claims.question[shortlist.contested], practice.is_right[shortlist.contested]
    useful = random.permutation(question[is_right])
    batches = []
    for questions in np.array_split(useful, len(useful) // _BATCH + 1) if len(useful) else ():
        owner, rows = join(questions, question)
        score, dense = shortlist.score[shortlist.contested[rows]], shortlist.dense[rows]
        batches.append(_Batch(owner, score, dense, shortlist.cues.of_members(rows), is_right[rows]))
    return batches


def adapt(course: Sequence[Practice], seed: int) -> Adaptation:
    """Adagrad, which for a sum of weights needs no more than these few lines."""
    random = np.random.default_rng(seed)
    batches = [batch for practice in course for batch in _batches(practice, random)]
    if not batches:
        return Adaptation()
    scale = 1 / (np.concatenate([batch.dense for batch in sample(batches, 50)]).std(0) + 0.3)
    cells = 2 ** min(sum(len(batch.cues.cue) for batch in batches).bit_length(), 21)
    found = Adaptation(np.zeros_like(scale), np.zeros(cells, np.float32))
    cue_squares, dense_squares = np.full(cells, _CUE_INERTIA, np.float32), np.full_like(scale, _DENSE_INERTIA)
    for number in np.concatenate([random.permutation(len(batches)) for _ in range(_EPOCHS)]):
        question, score, dense, cues, is_right = batches[number]
        strength = cues.strength * (random.random(len(cues.cue), np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)
        errors = softmax(question, score + found._shifts(dense, cues, strength)) - is_right

        slopes = errors.astype(np.float32) @ dense * scale
        dense_squares += slopes**2
        found.dense[:] -= _DENSE_RATE * scale * slopes / np.sqrt(dense_squares)

        by_bundle = total(cues.member_bundle, errors[cues.member], 0).astype(np.float32)
        # Most choices are soon ruled out, and then have nothing to teach.
        active = np.flatnonzero((abs(by_bundle) > 0.01)[cues.bundle])
        cell, slopes = cues.cue[active] & cells - 1, by_bundle[cues.bundle[active]] * strength[active]
        np.add.at(cue_squares, cell, slopes**2)
        np.subtract.at(found.cues, cell, np.float32(_CUE_RATE) * slopes / np.sqrt(cue_squares[cell]))
    return found

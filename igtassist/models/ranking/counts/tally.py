"""How often each outcome was seen in each context, in sorted arrays, so that many lookups are one call."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from igtassist.models.ranking.arrays import Array, expand_ranges, group_sum, hash_of, run_starts, sizes_of, sum_runs

# A key is a context's hash with the outcome in place of its low bits, so the outcomes of a context lie together.
# There is room for 16 million outcomes, which is far more than a corpus has word types.
_OUTCOME_BITS = 2**24 - 1
_ABSENT = -1  # in the place of an index

# The context of what is counted whatever its surroundings. No other context is made of this value.
ANY = hash_of(-(2**62))


class Events(NamedTuple):
    """Things to count or to look up. A row is one outcome in one context."""

    context: Array  # always made by `hash_of`, since only its high bits are kept
    outcome: Array  # a row number or a hash

    @classmethod
    def without_outcome(cls, context: Array) -> "Events":
        """For counting only how often each context occurs."""
        return cls(context, np.zeros_like(context))

    @classmethod
    def concatenate(cls, tables: Sequence["Events"]) -> "Events":
        return cls(
            context=np.concatenate([table.context for table in tables]),
            outcome=np.concatenate([table.outcome for table in tables]),
        )


class SeenOutcomes(NamedTuple):
    """A row is an outcome that was seen in one of the contexts that were asked about, in the order of those."""

    asked: Array  # the row of that context
    outcome: Array
    times: Array


class _Contexts(NamedTuple):
    """A row is a context of a tally. All but `hash` end with an empty row, which the index `_ABSENT` finds."""

    hash: Array
    start: Array  # among the keys
    variety: Array
    total: Array


def as_outcome(hashes: Array) -> Array:
    """Hashes as `Tally.outcomes` gives them back, which is without their high bits."""
    outcomes: Array = hashes & _OUTCOME_BITS
    return outcomes


def _keys_of(context: Array, outcome: Array | int) -> Array:
    keys: Array = (context & ~_OUTCOME_BITS) | (outcome & _OUTCOME_BITS)
    return keys


def find_sorted(known: Array, wanted: Array) -> Array:
    """Where each wanted key is among the known ones, which are sorted, or -1."""
    if not len(known):
        return np.full(wanted.shape, _ABSENT)
    index = known.searchsorted(wanted)
    return np.where(known.take(index, mode="clip") == wanted, index, _ABSENT)


@dataclass(frozen=True)
class Tally:
    """Counts of events. A row is a context with an outcome, in order of key. No count is 0."""

    keys: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    counts: Array = field(default_factory=lambda: np.zeros(0, np.int32))

    @classmethod
    def of(cls, events: Events) -> "Tally":
        return cls().plus(events)

    @classmethod
    def weighed(cls, events: Events, weights: Array) -> "Tally":
        """Soft counts, to which each event adds its weight."""
        keys, key_row = np.unique(_keys_of(*events), return_inverse=True)
        return cls(keys, group_sum(key_row, weights))

    def plus(self, events: Events, step: int = 1) -> "Tally":
        """A new tally, with each of these events counted once more or, with a step of -1, once less."""
        if not len(events.outcome):
            return self
        if not (events.context & ~_OUTCOME_BITS).any():
            raise ValueError("These contexts would all be counted as one. Make them with hash_of().")
        keys, times = np.unique(_keys_of(*events), return_counts=True)
        index = find_sorted(self.keys, keys)
        is_new = index == _ABSENT
        counts = self.counts.copy()
        counts[index[~is_new]] += step * times[~is_new]
        all_keys = self.keys
        if is_new.any():
            insert_at = np.searchsorted(self.keys, keys[is_new])
            counts = np.insert(counts, insert_at, step * times[is_new])
            all_keys = np.insert(self.keys, insert_at, keys[is_new])
        if step > 0:
            return Tally(all_keys, counts)
        is_left = counts > 0
        return Tally(all_keys[is_left], counts[is_left])

    def count(self, context: Array, outcome: Array | int) -> Array:
        """How often each outcome was seen in its context."""
        index = find_sorted(self.keys, _keys_of(context, outcome))
        if not len(self.keys):
            return np.zeros_like(index)
        return np.where(index == _ABSENT, 0, self.counts[index])

    def total(self, context: Array) -> Array:
        """How often each context was seen."""
        return self._contexts.total[self._find_context(context)]

    def variety(self, context: Array) -> Array:
        """How many different outcomes each context was seen with."""
        return self._contexts.variety[self._find_context(context)]

    def probability(self, context: Array, outcome: Array | int, fallback: Array | float) -> Array:
        """Of each outcome in its context. The more varied a context is, the more the fallback weighs (Witten-Bell)."""
        row = self._find_context(context)
        weight = np.maximum(self._contexts.variety[row], 1)
        smoothed: Array = (self.count(context, outcome) + weight * fallback) / (self._contexts.total[row] + weight)
        return smoothed

    def outcomes(self, context: Array) -> SeenOutcomes:
        """Every outcome that each context was seen with."""
        row = self._find_context(context)
        asked, index = expand_ranges(self._contexts.start[row], self._contexts.variety[row])
        return SeenOutcomes(asked, as_outcome(self.keys[index]), self.counts[index])

    @property
    def different_contexts(self) -> int:
        return len(self._contexts.hash)

    @property
    def grand_total(self) -> int:
        """How many events were counted."""
        return int(self.counts.sum())

    @cached_property
    def _contexts(self) -> _Contexts:
        hashes = self.keys & ~_OUTCOME_BITS
        starts = run_starts(hashes)
        with_empty_row = np.concatenate([starts, [len(self.keys)]])
        return _Contexts(
            hash=hashes[starts],
            start=with_empty_row,
            variety=sizes_of(with_empty_row, len(self.keys)),
            total=np.concatenate([sum_runs(starts, self.counts), [0]]),
        )

    def _find_context(self, context: Array) -> Array:
        return find_sorted(self._contexts.hash, context & ~_OUTCOME_BITS)

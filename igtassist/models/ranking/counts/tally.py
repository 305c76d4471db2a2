"""How often each outcome was seen in each context, in sorted arrays, so that many lookups are one call."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from igtassist.models.ranking.arrays import Array, firsts, spread

# A key is a context's hash with the outcome in its low bits, so the outcomes of a context lie together.
_OUTCOME = 2**24 - 1


def keys_of(context: Array, outcome: Array | int) -> Array:
    """`context` comes from `mix`. An outcome that `listing` must give back is a number below 2**24."""
    keys: Array = context & ~_OUTCOME | outcome & _OUTCOME
    return keys


def _find(known: Array, wanted: Array) -> Array:
    """Where each wanted key is among the known ones, or -1."""
    if not len(known):
        return np.full(wanted.shape, -1)
    at = np.minimum(np.searchsorted(known, wanted), len(known) - 1)
    return np.where(known[at] == wanted, at, -1)


@dataclass(frozen=True)
class Tally:
    keys: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    counts: Array = field(default_factory=lambda: np.zeros(0, np.int32))

    def plus(self, keys: Array, step: int = 1) -> "Tally":
        """A new tally, with each of these keys counted once more or, with a step of -1, once less."""
        keys, counts = np.unique(keys, return_counts=True)
        at = _find(self.keys, keys)
        is_new = at < 0
        changed = self.counts.copy()
        changed[at[~is_new]] += step * counts[~is_new]
        gaps = np.searchsorted(self.keys, keys[is_new])
        changed = np.insert(changed, gaps, step * counts[is_new])
        return Tally(np.insert(self.keys, gaps, keys[is_new])[changed > 0], changed[changed > 0])

    @cached_property
    def _rows(self) -> tuple[Array, Array, Array, Array]:
        """Each context, its start, its number of outcomes and its total. An index of -1 finds an empty row."""
        starts = firsts(self.keys & ~_OUTCOME)
        bounds = np.append(starts, [len(self.keys)] * 2)
        running = np.concatenate([[0], np.cumsum(self.counts)])
        return self.keys[starts] & ~_OUTCOME, bounds[:-1], np.diff(bounds), np.diff(running[bounds])

    def count(self, context: Array, outcome: Array | int = 0) -> Array:
        at = _find(self.keys, keys_of(context, outcome))
        return np.where(at < 0, 0, self.counts[at]) if len(self.keys) else at + 1

    def row(self, context: Array) -> tuple[Array, Array]:
        """How often each context was seen, and with how many different outcomes."""
        contexts, _, sizes, totals = self._rows
        at = _find(contexts, context & ~_OUTCOME)
        return totals[at], sizes[at]

    def total(self, context: Array) -> Array:
        return self.row(context)[0]

    def smooth(self, context: Array, outcome: Array | int, fallback: Array | float) -> Array:
        """Witten-Bell: the more varied a context's outcomes, the more weight the fallback gets."""
        total, variety = self.row(context)
        weight = np.maximum(variety, 1)
        odds: Array = (self.count(context, outcome) + weight * fallback) / (total + weight)
        return odds

    def listing(self, context: Array) -> tuple[Array, Array, Array]:
        """Every outcome of each context: the context's index, the outcome and its count."""
        contexts, starts, sizes, _ = self._rows
        at = _find(contexts, context & ~_OUTCOME)
        owners, index = spread(starts[at], sizes[at])
        return owners, self.keys[index] & _OUTCOME, self.counts[index]

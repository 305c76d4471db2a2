"""Working on many small groups at once. A group is a run of items that share an owner, such as a word's candidates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
_SCATTER = np.int64(-7046029254386353131)  # 2**64 over the golden ratio, which spreads near numbers far apart


def ints(values: Iterable[int]) -> Array:
    return np.fromiter(values, np.int64)


def objects(values: Iterable[object]) -> Array:
    return np.fromiter(values, object)


def mix(*parts: Array | int) -> Array:
    """One number that stands for several, and is the same on every machine."""
    mixed = np.ones(1, np.int64)
    for part in parts:
        mixed = (mixed + part) * _SCATTER
        mixed ^= mixed >> 29
    return mixed


def starts_of(sizes: Array) -> Array:
    starts: Array = np.cumsum(sizes) - sizes
    return starts


def spread(starts: Array, sizes: Array) -> tuple[Array, Array]:
    """Every index in each of some ranges: the number of its range, and the index."""
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (starts - starts_of(sizes))[owners]


def join(wanted: Array, owners: Array) -> tuple[Array, Array]:
    """Each wanted owner paired with each of its items. `owners` is in rising order."""
    starts = np.searchsorted(owners, wanted)
    return spread(starts, np.searchsorted(owners, wanted, "right") - starts)


def firsts(owners: Array) -> Array:
    """Where each run of equal values starts."""
    return np.flatnonzero(np.concatenate([[True], owners[1:] != owners[:-1]])[: len(owners)])


def places(owners: Array) -> Array:
    """Each item's place in its run."""
    starts = firsts(owners)
    found: Array = np.arange(len(owners)) - np.repeat(starts, np.diff(starts, append=len(owners)))
    return found


def best(owners: Array, scores: Array, most: Array | int, beam: float = np.inf) -> Array:
    """The indexes of each owner's best items, in order, without those that are `beam` behind the first."""
    # Owner and score in one integer sort several times faster than two keys.
    steps = np.clip(2**31 - scores.astype(np.float64) * 2**16, 0, 2**32 - 1).astype(np.int64)
    order = np.argsort(owners << 32 | steps, kind="stable")
    place, ordered = places(owners[order]), scores[order]
    is_near = ordered > ordered[np.arange(len(order)) - place] - beam
    return order[is_near & (place < (most if isinstance(most, int) else most[order]))]


def distinct(keys: Array) -> tuple[Array, Array]:
    """The index of the first item with each key, and each item's number among those."""
    order = np.argsort(keys)
    starts = firsts(keys[order])
    first = np.minimum.reduceat(order, starts) if len(keys) else order
    rank = np.empty(len(first), np.int64)
    rank[np.argsort(first)] = np.arange(len(first))
    numbers = np.empty(len(keys), np.int64)
    numbers[order] = np.repeat(rank, np.diff(starts, append=len(keys)))
    return np.sort(first), numbers


def total(owners: Array, values: Array, size: int) -> Array:
    return np.bincount(owners, values, size).astype(np.float64, copy=False)


def highest(owners: Array, values: Array, size: int, floor: float = 0.0) -> Array:
    found = np.full(size, floor, np.float64)
    np.maximum.at(found, owners, values.astype(np.float64, copy=False))
    return found


def lowest(owners: Array, values: Array, size: int, ceiling: float) -> Array:
    return -highest(owners, -values, size, -ceiling)


def scattered(indexes: Array, values: Array, size: int, otherwise: float = 0) -> Array:
    found = np.full(size, otherwise, values.dtype)
    found[indexes] = values
    return found


def softmax(owners: Array, scores: Array) -> Array:
    size = int(owners.max(initial=0)) + 1
    odds: Array = np.exp(scores - highest(owners, scores, size, -np.inf)[owners])
    odds /= total(owners, odds, size)[owners]
    return odds


@dataclass
class Rows:
    """A table whose fields are its columns."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __getitem__(self, which: Array | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[which] for field in fields(self)))

    @classmethod
    def of(cls, *columns: Array | float) -> Self:
        """A single value stands for a whole column of it."""
        return cls(*np.broadcast_arrays(*columns))

    @classmethod
    def joined(cls, tables: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(table, field.name) for table in tables]) for field in fields(cls)))

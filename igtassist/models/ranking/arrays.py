"""Tables as numpy arrays, and work on many small groups of their rows at once.

The engine has no loop over words. It keeps a table for each kind of thing, with an array for each column, and one
table refers to another by row number. A *group* is the rows that have the same number in some column, such as the
candidates of one token. An argument called `groups` is such a column.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
_FIRST_HASH = np.ones(1, np.int64)
_HASH_MULTIPLIER = np.int64(-7046029254386353131)  # 2**64 over the golden ratio, which spreads near numbers far apart
_HASH_SHIFT = 29  # folds the well-mixed high bits into the low ones
_LOW_BITS = 32  # of a packed pair
_SCORE_STEPS = 2**16  # scores that differ by less than one over this may be sorted as equal


@dataclass
class Rows:
    """A table whose fields are its columns. Indexing it selects rows, as indexing an array does."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __getitem__(self, rows: Array | slice) -> Self:
        return type(self)(**{field.name: getattr(self, field.name)[rows] for field in fields(self)})

    @classmethod
    def of(cls, **columns: Array | float) -> Self:
        """A table in which a single value stands for a whole column of it."""
        full_columns = np.broadcast_arrays(*columns.values())
        return cls(**dict(zip(columns, full_columns, strict=True)))

    @classmethod
    def concatenate(cls, tables: Sequence[Self]) -> Self:
        """The rows of several tables, one table after another."""
        names = [field.name for field in fields(cls)]
        return cls(**{name: np.concatenate([getattr(table, name) for table in tables]) for name in names})


def ints(values: Iterable[int]) -> Array:
    return np.fromiter(values, np.int64)


def objects(values: Iterable[object]) -> Array:
    """An array of Python objects, such as strings."""
    return np.fromiter(values, object)


def hash_of(*columns: Array | int) -> Array:
    """For each row, one number that stands for its values in these columns. It is the same on every machine."""
    hashes = _FIRST_HASH
    for column in columns:
        hashes = hashes + column  # a new array, which the next steps can overwrite
        hashes *= _HASH_MULTIPLIER
        hashes ^= hashes >> _HASH_SHIFT
    return hashes


def pack(high: Array, low: Array) -> Array:
    """One number for each pair of row numbers. Unlike hashes, these sort as the pairs do, and never collide."""
    if (high >> (_LOW_BITS - 1)).any() or (low >> _LOW_BITS).any():
        raise ValueError("Only row numbers can be packed, and one of these is negative or too large.")
    packed: Array = high << _LOW_BITS | low
    return packed


def starts_of(sizes: Array) -> Array:
    """Where each of some runs starts when they are laid end to end: [2, 1, 3] gives [0, 2, 3]."""
    starts: Array = np.cumsum(sizes) - sizes
    return starts


def expand_ranges(starts: Array, sizes: Array) -> tuple[Array, Array]:
    """Every index in some ranges, as the number of its range and the index.

    Starts [10, 20] and sizes [2, 1] give [0, 0, 1] and [10, 11, 20].
    """
    range_number = np.repeat(np.arange(len(sizes)), sizes)
    shifts = starts - starts_of(sizes)
    return range_number, np.arange(len(range_number)) + shifts[range_number]


def join(wanted: Array, groups: Array) -> tuple[Array, Array]:
    """Every pair of a row of `wanted` and a row of `groups` with the same value. `groups` must be in rising order.

    [7, 5] and [5, 7, 7] give [0, 0, 1] and [1, 2, 0].
    """
    starts = np.searchsorted(groups, wanted)
    ends = np.searchsorted(groups, wanted, "right")
    return expand_ranges(starts, ends - starts)


def join_unsorted(wanted: Array, groups: Array) -> tuple[Array, Array]:
    """As `join`, for `groups` in any order."""
    order = np.argsort(groups, kind="stable")
    wanted_row, sorted_row = join(wanted, groups[order])
    return wanted_row, order[sorted_row]


def run_starts(values: Array) -> Array:
    """Where each run of equal values starts: [5, 5, 7, 5] gives [0, 2, 3]."""
    is_start = np.ones(len(values), bool)
    is_start[1:] = values[1:] != values[:-1]
    return np.flatnonzero(is_start)


def sizes_of(starts: Array, end: int) -> Array:
    """The sizes of runs that start here, of which the last ends at `end`: [0, 2, 3] and 6 give [2, 1, 3]."""
    sizes: Array = np.concatenate([starts[1:], [end]]) - starts
    return sizes


def places_in_runs(values: Array) -> Array:
    """Each value's place in its run of equal values: [5, 5, 7, 5] gives [0, 1, 0, 0]."""
    starts = run_starts(values)
    sizes = sizes_of(starts, len(values))
    places: Array = np.arange(len(values)) - np.repeat(starts, sizes)
    return places


def sum_runs(starts: Array, values: Array) -> Array:
    """The sum of each run of values, none of them empty. It keeps their type, so it can add up hashes."""
    if not len(starts):
        return values[:0]
    sums: Array = np.add.reduceat(values, starts)
    return sums


def best_first(groups: Array, scores: Array) -> Array:
    """All rows, in order of group and then from the highest score down. Equal scores keep their order."""
    # Group and score in one integer sort several times faster than two keys.
    steps_down = 2 ** (_LOW_BITS - 1) - scores.astype(np.float64) * _SCORE_STEPS
    steps_down = np.clip(steps_down, 0, 2**_LOW_BITS - 1).astype(np.int64)
    return np.argsort(pack(groups, steps_down), kind="stable")


def top_k(groups: Array, scores: Array, k: Array | int, beam: float = np.inf) -> Array:
    """The `k` best rows of each group, as `best_first` orders them, without those `beam` or more behind its best.

    `k` may be a column, which gives each row the limit of its group.
    """
    order = best_first(groups, scores)
    rank = places_in_runs(groups[order])
    sorted_scores = scores[order]
    best_of_group = sorted_scores[np.arange(len(order)) - rank]
    is_in_beam = sorted_scores > best_of_group - beam
    limit = k if isinstance(k, int) else k[order]
    return order[is_in_beam & (rank < limit)]


def deduplicate(keys: Array) -> tuple[Array, Array]:
    """The first row with each key, in rising order, and for each row the number of its key among those.

    [7, 7, 5, 7] gives [0, 2] and [0, 0, 1, 0]. To do some work once for each key, do it for the first rows, and index
    the result with the numbers.
    """
    if not len(keys):
        return ints([]), ints([])
    order = np.argsort(keys)
    starts = run_starts(keys[order])
    first_rows = np.minimum.reduceat(order, starts)  # in order of key
    key_numbers = np.empty(len(first_rows), np.int64)
    key_numbers[np.argsort(first_rows)] = np.arange(len(first_rows))
    numbers = np.empty(len(keys), np.int64)
    numbers[order] = np.repeat(key_numbers, sizes_of(starts, len(keys)))
    return np.sort(first_rows), numbers


def first_of_each(keys: Array) -> Array:
    """The first row with each key, in rising order."""
    return deduplicate(keys)[0]


def group_sum(groups: Array, values: Array, size: int = 0) -> Array:
    """The sum of each group's values, for at least `size` groups."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def group_max(groups: Array, values: Array, size: int, floor: float = 0.0) -> Array:
    """The highest value in each of `size` groups, or `floor` if that is higher or the group is empty."""
    highest = np.full(size, floor, np.float64)
    np.maximum.at(highest, groups, values.astype(np.float64, copy=False))
    return highest


def group_min(groups: Array, values: Array, size: int, ceiling: float) -> Array:
    """The lowest value in each of `size` groups, or `ceiling` if that is lower or the group is empty."""
    return -group_max(groups, -values, size, -ceiling)


def group_softmax(groups: Array, scores: Array) -> Array:
    """Scores as probabilities, which add up to 1 in each group."""
    size = int(groups.max(initial=0)) + 1
    highest = group_max(groups, scores, size, floor=-np.inf)
    probabilities: Array = np.exp(scores - highest[groups])
    probabilities /= group_sum(groups, probabilities, size)[groups]
    return probabilities


def scatter(rows: Array, values: Array, size: int, otherwise: float = 0) -> Array:
    """A column of `size` rows that has these values in these rows, and `otherwise` in the rest."""
    column = np.full(size, otherwise, values.dtype)
    column[rows] = values
    return column


def shift_in_runs(values: Array, places: Array, run_sizes: Array, offset: int, otherwise: int) -> Array:
    """For each row, the value `offset` rows on, or `otherwise` if that is outside its run. All three are columns."""
    is_inside = (places + offset >= 0) & (places + offset < run_sizes)
    return np.where(is_inside, np.roll(values, -offset), otherwise)

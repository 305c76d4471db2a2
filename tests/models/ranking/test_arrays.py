"""Each operation on groups, against a plain loop."""

from dataclasses import dataclass
from itertools import groupby, product
from math import exp, inf

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from igtassist.models.ranking import arrays
from igtassist.models.ranking.arrays import Array, Rows, ints

GROUPS = 5
numbers = st.lists(st.integers(0, GROUPS - 1), max_size=20)
# Scores in quarters, so that there are ties, and none is so near another that it may be sorted as equal.
scored_rows = st.lists(st.tuples(st.integers(0, GROUPS - 1), st.integers(-20, 20).map(lambda n: n / 4)), max_size=25)
thorough = settings(max_examples=60)


def columns(rows):
    return ints(group for group, _ in rows), np.array([score for _, score in rows], float)


def pairs(two_arrays):
    return list(zip(*(array.tolist() for array in two_arrays), strict=True))


@thorough
@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 4)), max_size=10))
def test_ranges_are_expanded(ranges):
    starts, sizes = ints(start for start, _ in ranges), ints(size for _, size in ranges)
    expected = [(number, index) for number, (start, size) in enumerate(ranges) for index in range(start, start + size)]
    assert pairs(arrays.expand_ranges(starts, sizes)) == expected
    assert arrays.starts_of(sizes).tolist() == [sum(sizes[:number]) for number in range(len(sizes))]


@thorough
@given(numbers, numbers)
def test_a_join_finds_every_pair(wanted, groups):
    def expected(groups):
        return [(i, j) for (i, one), (j, other) in product(enumerate(wanted), enumerate(groups)) if one == other]

    assert pairs(arrays.join(ints(wanted), ints(sorted(groups)))) == expected(sorted(groups))
    assert pairs(arrays.join_unsorted(ints(wanted), ints(groups))) == expected(groups)


@thorough
@given(numbers, st.integers(-3, 3))
def test_runs(values, offset):
    runs = [[row for row, _ in run] for _, run in groupby(enumerate(values), lambda pair: pair[1])]
    starts, places = arrays.run_starts(ints(values)), arrays.places_in_runs(ints(values))
    assert starts.tolist() == [run[0] for run in runs]
    assert places.tolist() == [place for run in runs for place in range(len(run))]
    assert arrays.sizes_of(starts, len(values)).tolist() == list(map(len, runs))
    rows = np.arange(len(values))
    assert arrays.sum_runs(starts, rows).tolist() == list(map(sum, runs))
    shifted = arrays.shift_in_runs(rows, places, ints(len(run) for run in runs for _ in run), offset, -1)
    assert shifted.tolist() == [row + offset if row + offset in run else -1 for run in runs for row in run]


@thorough
@given(scored_rows, st.lists(st.integers(0, 4), min_size=GROUPS, max_size=GROUPS), st.sampled_from([0.5, 3, inf]))
@example([(0, 1.0), (0, 0.5), (0, 0.75), (1, -2.0), (1, -2.0), (1, -2.0)], [4, 2, 0, 0, 0], 0.5)
def test_the_best_of_each_group(rows, limits, beam):
    groups, scores = columns(rows)
    in_order = sorted(range(len(rows)), key=lambda row: (groups[row], -scores[row]))
    assert arrays.best_first(groups, scores).tolist() == in_order

    def expected(limits):
        kept = []
        for group in range(GROUPS):
            own = [row for row in in_order if groups[row] == group]
            kept += [row for row in own[: limits[group]] if scores[own[0]] - scores[row] < beam]
        return kept

    assert arrays.top_k(groups, scores, ints(limits)[groups], beam).tolist() == expected(limits)
    assert arrays.top_k(groups, scores, 2, beam).tolist() == expected([2] * GROUPS)


@thorough
@given(st.lists(st.sampled_from([-(2**63), -1, 0, 7, 2**63 - 1]), max_size=40))
def test_keys_are_deduplicated_in_the_order_that_they_come(keys):
    different = list(dict.fromkeys(keys))
    first, key_numbers = arrays.deduplicate(ints(keys))
    assert first.tolist() == arrays.first_of_each(ints(keys)).tolist() == list(map(keys.index, different))
    assert key_numbers.tolist() == list(map(different.index, keys))


@thorough
@given(scored_rows)
def test_sums_extremes_and_softmax(rows):
    groups, scores = columns(rows)
    members = [[score for own, score in rows if own == group] for group in range(GROUPS)]
    assert arrays.group_sum(groups, scores, GROUPS).tolist() == list(map(sum, members))
    assert arrays.group_max(groups, scores, GROUPS, -1).tolist() == [max([-1, *own]) for own in members]
    assert arrays.group_min(groups, scores, GROUPS, 1).tolist() == [min([1, *own]) for own in members]
    expected = [exp(score) / sum(map(exp, members[group])) for group, score in rows]
    # Scores so high would overflow if they were not shifted first.
    assert arrays.group_softmax(groups, scores + 1000).tolist() == pytest.approx(expected)


def test_hashes_tell_rows_and_columns_apart_and_are_the_same_everywhere():
    one, other = np.divmod(np.arange(300**2), 300)
    hashes = arrays.hash_of(one, other)
    assert len(set((hashes >> 24).tolist())) == len(hashes)  # even in the bits that a tally keeps
    assert arrays.hash_of(1, 2).tolist() == [7952924651919899618] == hashes[[302]].tolist()


def test_packed_pairs_sort_as_pairs_do_and_what_does_not_fit_is_refused():
    every_pair = list(product([0, 1, 2**24, 2**31 - 1], [0, 1, 2**24, 2**32 - 1]))
    assert (np.diff(arrays.pack(*np.array(every_pair).T)) > 0).all()
    for high, low in ((0, 2**32), (2**31, 0), (0, -1), (-1, 0)):
        with pytest.raises(ValueError, match="row numbers"):
            arrays.pack(ints([high]), ints([low]))


def test_a_table_is_filled_selected_and_concatenated():
    @dataclass
    class Table(Rows):
        number: Array
        weight: Array

    table = Table.of(weight=0.5, number=ints([1, 2, 3]))
    both = Table.concatenate([table[table.number > 1], Table.of(number=7, weight=np.ones(1))])
    assert (len(both), both.number.tolist(), both.weight.tolist()) == (3, [2, 3, 7], [0.5, 0.5, 1.0])
    assert arrays.scatter(ints([3, 0]), ints([5, 6]), 4, otherwise=-1).tolist() == [6, -1, -1, 5]

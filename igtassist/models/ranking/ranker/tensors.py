"""The few operations that numpy and torch spell differently, so that the network is written once for both.

Torch trains the network and runs it on a graphics card. On the CPU numpy is as quick, and needs no torch installed.
"""

from typing import Any

import numpy as np

from igtassist.models.ranking.arrays import run_starts

Tensor = Any  # numpy's array or torch's tensor
_LARGEST_LOGIT = 20  # its exponential still fits in single precision, with room for sums


def relu(values: Tensor) -> Tensor:
    """With numpy this overwrites its argument."""
    if isinstance(values, np.ndarray):
        return np.maximum(values, 0, out=values)
    return values.relu()


def bounded_exp(values: Tensor) -> Tensor:
    bounded = values.clip(-_LARGEST_LOGIT, _LARGEST_LOGIT)
    if isinstance(values, np.ndarray):
        return np.exp(bounded)
    return bounded.exp()


def take_rows(values: Tensor, rows: Tensor) -> Tensor:
    if isinstance(values, np.ndarray):
        return values.take(rows, axis=0)
    return values.index_select(0, rows)


def sum_rows(groups: Tensor, values: Tensor, size: int) -> Tensor:
    """The sum of the rows of each of `size` groups. `groups` must be in rising order."""
    if not isinstance(values, np.ndarray):
        return values.new_zeros(size, values.shape[1]).index_add(0, groups, values)
    sums = np.zeros((size, values.shape[1]), values.dtype)
    starts = run_starts(groups)
    if len(starts):
        sums[groups[starts]] = np.add.reduceat(values, starts)
    return sums


def softmax_rows(groups: Tensor, scores: Tensor) -> Tensor:
    """A column of scores as probabilities, which add up to 1 in each group. `groups` must be in rising order."""
    weights = bounded_exp(scores)
    return weights / take_rows(sum_rows(groups, weights, int(groups[-1]) + 1), groups)

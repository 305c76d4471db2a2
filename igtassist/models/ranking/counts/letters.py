"""Strings laid end to end, so that any stretch of any of them has a number without being cut out."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from igtassist.igt.spelling import plain
from igtassist.models.ranking.arrays import Array, ints, mix, starts_of

_BASE = 1099511628211  # odd, so that its powers can be divided out again
_INVERSE = pow(_BASE, -1, 2**64) - 2**64


def _powers(base: int, size: int) -> Array:
    return np.cumprod(np.full(size, base, np.int64))


class _Hashes:
    """A polynomial hash of every stretch of some codes, in which a code of 0 counts for nothing."""

    def __init__(self, codes: Array) -> None:
        before = np.concatenate([[0], np.cumsum(codes != 0)])
        self._sums = np.concatenate([[0], np.cumsum(codes * _powers(_BASE, len(codes) + 1)[before[:-1]])])
        self._shifts = _powers(_INVERSE, len(codes) + 1)[before]

    def between(self, starts: Array, ends: Array) -> Array:
        hashes: Array = (self._sums[ends] - self._sums[starts]) * self._shifts[starts]
        return hashes


class Letters:
    """A position counts from the start of the first string. Each string is followed by one blank."""

    def __init__(self, strings: Sequence[str]) -> None:
        self.text = "".join(f"{string}\0" for string in strings)
        self.sizes = ints(map(len, strings))
        self.starts = starts_of(self.sizes + 1)
        self.ends = self.starts + self.sizes
        self.codes = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)
        self._exact = _Hashes(mix(self.codes) | 1)

    @cached_property
    def owners(self) -> Array:
        """The string at each position."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes + 1)

    @cached_property
    def plain_codes(self) -> Array:
        """Without diacritics. An apostrophe or a combining mark is 0."""
        codes, numbers = np.unique(self.codes, return_inverse=True)
        return hashes([plain(chr(code)) for code in codes.tolist()])[numbers]

    @cached_property
    def _plain(self) -> _Hashes:
        return _Hashes(self.plain_codes)

    def span(self, starts: Array, ends: Array) -> Array:
        return self._exact.between(starts, ends)

    def plain_span(self, starts: Array, ends: Array) -> Array:
        return self._plain.between(starts, ends)

    def before(self, positions: Array, size: int) -> Array:
        """Up to so many letters of the same string."""
        return self.span(np.maximum(positions - size, self.starts[self.owners[positions]]), positions)

    def after(self, positions: Array, size: int) -> Array:
        return self.span(positions, np.minimum(positions + size, self.ends[self.owners[positions]]))

    def strings(self, starts: Array, ends: Array) -> list[str]:
        return [self.text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    @property
    def whole(self) -> Array:
        return self.span(self.starts, self.ends)

    @property
    def plain_whole(self) -> Array:
        return self.plain_span(self.starts, self.ends)


def hashes(strings: Sequence[str]) -> Array:
    """The number that each string has wherever it stands. That of the empty string is 0."""
    return Letters(strings).whole

"""Strings laid end to end, so that any substring of any of them has a hash without being cut out."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from igtassist.igt.spelling import plain
from igtassist.models.ranking.arrays import Array, hash_of, ints, starts_of

_BASE = 1099511628211  # odd, so that its powers can be divided out again modulo 2**64
_INVERSE_BASE = pow(_BASE, -1, 2**64) - 2**64  # as a signed number


def _powers(base: int, size: int) -> Array:
    return np.cumprod(np.full(size, base, np.int64))


class _SubstringHashes:
    """A polynomial hash of every run of some codes, in which a code of 0 counts for nothing."""

    def __init__(self, codes: Array) -> None:
        codes_before = np.concatenate([[0], np.cumsum(codes != 0)])
        terms = codes * _powers(_BASE, len(codes) + 1)[codes_before[:-1]]
        self._running_sums = np.concatenate([[0], np.cumsum(terms)])
        # Dividing by the power at a run's start makes its hash the same wherever it stands.
        self._divisors = _powers(_INVERSE_BASE, len(codes) + 1)[codes_before]

    def between(self, starts: Array, ends: Array) -> Array:
        hashes: Array = (self._running_sums[ends] - self._running_sums[starts]) * self._divisors[starts]
        return hashes


class Letters:
    """The letters of some strings. A row is a letter, or the blank that follows each string.

    A substring is given by the row where it starts and the row before which it ends. Its *plain* hash is that of its
    letters without diacritics and apostrophes.
    """

    def __init__(self, strings: Sequence[str]) -> None:
        self._text = "".join(f"{string}\0" for string in strings)
        # For each row: its code point, which is 0 for a blank.
        self.codes = np.frombuffer(self._text.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)
        # For each string:
        self.sizes = ints(map(len, strings))
        self.starts = starts_of(self.sizes + 1)
        self.ends = self.starts + self.sizes
        self._exact = _SubstringHashes(hash_of(self.codes) | 1)  # odd, so that none is 0

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def string(self) -> Array:
        """For each row, the number of its string."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes + 1)

    @cached_property
    def _plain(self) -> _SubstringHashes:
        codes, numbers = np.unique(self.codes, return_inverse=True)
        plain_codes = hash_strings([plain(chr(code)) for code in codes.tolist()])
        return _SubstringHashes(plain_codes[numbers])

    def hash_between(self, starts: Array, ends: Array) -> Array:
        return self._exact.between(starts, ends)

    def plain_hash_between(self, starts: Array, ends: Array) -> Array:
        return self._plain.between(starts, ends)

    def hash_before(self, rows: Array, size: int) -> Array:
        """Of up to `size` letters of the same string that end before each row."""
        starts = np.maximum(rows - size, self.starts[self.string[rows]])
        return self.hash_between(starts, rows)

    def hash_from(self, rows: Array, size: int) -> Array:
        """Of up to `size` letters of the same string that start at each row."""
        ends = np.minimum(rows + size, self.ends[self.string[rows]])
        return self.hash_between(rows, ends)

    def substrings(self, starts: Array, ends: Array) -> list[str]:
        return [self._text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    @property
    def hashes(self) -> Array:
        """Of each whole string."""
        return self.hash_between(self.starts, self.ends)

    @property
    def plain_hashes(self) -> Array:
        """Of each whole string."""
        return self.plain_hash_between(self.starts, self.ends)


def hash_strings(strings: Sequence[str]) -> Array:
    """The hash that each string has wherever it stands. That of the empty string is 0."""
    return Letters(strings).hashes

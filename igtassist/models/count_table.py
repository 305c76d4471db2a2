"""Counts that can be added to and taken from at any time."""

from collections.abc import Hashable
from typing import Generic, TypeVar

Context = TypeVar("Context", bound=Hashable)
Outcome = TypeVar("Outcome", bound=Hashable)


def bump(counts: dict[Outcome, int], key: Outcome, step: int) -> bool:
    """Change a count. True if that made the key appear or disappear."""
    count = counts.get(key, 0) + step
    if count:
        counts[key] = count
    else:
        del counts[key]
    return count in (0, step)


class CountTable(Generic[Context, Outcome]):
    """How often each outcome was seen in each context."""

    __slots__ = ("rows", "totals")

    def __init__(self) -> None:
        self.rows: dict[Context, dict[Outcome, int]] = {}
        self.totals: dict[Context, int] = {}

    def add(self, context: Context, outcome: Outcome, step: int = 1) -> bool:
        """Change a count. True if that made the outcome appear in, or disappear from, the context."""
        row = self.rows.get(context)
        if row is None:
            self.rows[context] = {outcome: step}
            self.totals[context] = step
            return True
        changed = bump(row, outcome, step)
        self.totals[context] += step
        if not row:
            del self.rows[context], self.totals[context]
        return changed

    def copy(self) -> "CountTable[Context, Outcome]":
        twin: CountTable[Context, Outcome] = CountTable()
        twin.rows, twin.totals = {context: row.copy() for context, row in self.rows.items()}, self.totals.copy()
        return twin

    def row(self, context: Context) -> dict[Outcome, int]:
        return self.rows.get(context) or {}

    def count(self, context: Context, outcome: Outcome) -> int:
        row = self.rows.get(context)
        return row.get(outcome, 0) if row else 0

    def total(self, context: Context) -> int:
        return self.totals.get(context, 0)

    def commonest(self, context: Context, most: int = 1) -> list[Outcome]:
        row = self.row(context)
        return sorted(row, key=row.__getitem__, reverse=True)[:most]

    def smooth(self, context: Context, outcome: Outcome, fallback: float) -> float:
        """Witten-Bell: the more varied a context's outcomes, the more weight the fallback gets."""
        row = self.rows.get(context)
        if not row:
            return fallback
        return (row.get(outcome, 0) + len(row) * fallback) / (self.totals[context] + len(row))

"""Stage 3: what the counts say about each candidate, as numbers. `table.py` lists the features."""

from collections.abc import Iterator

from igtassist.models.ranking.arrays import Array

# What a group of features yields: each one's name, and a value for each row or one value for all.
Features = Iterator[tuple[str, Array | float]]

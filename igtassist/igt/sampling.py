"""Looking at a part of something long."""

from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


def sample(items: Sequence[Item], most: int) -> Sequence[Item]:
    """At most so many, evenly from start to end."""
    return items[:: len(items) // most + 1]

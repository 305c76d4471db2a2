"""What the engine itself made of the unseen words in the unglossed text, as soft counts.

They are kept apart from the linguist's work, and only for one run. The prior has learned how far to trust them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from igtassist.models.ranking.arrays import Array, hash_of, ints, objects
from igtassist.models.ranking.counts.tally import Events, Tally


@dataclass(frozen=True)
class SoftTally:
    """Events that each count for their probability. A sentence is no evidence for itself, so its own are taken out."""

    everywhere: Tally = field(default_factory=Tally)
    by_sentence: Tally = field(default_factory=Tally)

    @classmethod
    def of(cls, events: Events, probability: Array, sentence_hash: Array) -> "SoftTally":
        in_sentence = Events(hash_of(events.context, sentence_hash), events.outcome)
        return cls(Tally.weighed(events, probability), Tally.weighed(in_sentence, probability))

    def elsewhere(self, events: Events, sentence_hash: Array) -> tuple[Array, Array]:
        """In other sentences than each event's own: its count, and that of its context."""
        own = hash_of(events.context, sentence_hash)
        count = self.everywhere.count(*events) - self.by_sentence.count(own, events.outcome)
        total = self.everywhere.total(events.context) - self.by_sentence.total(own)
        return np.maximum(count, 0), np.maximum(total, 0)


@dataclass(frozen=True)
class Guesses:
    """`guesses[name]` is a tally, whose name `ranker/studying.py` or `features/of_guesses.py` gives."""

    words: int = 0  # that were studied
    tallies: Mapping[str, SoftTally] = field(default_factory=dict)
    # A row of these is a gloss that was guessed for the letters of a new root, in order of their hash.
    root_hash: Array = field(default_factory=lambda: ints([]))
    root_gloss: Array = field(default_factory=lambda: objects([]))
    root_support: Array = field(default_factory=lambda: np.zeros(0))  # the sum of its probabilities

    def __getitem__(self, name: str) -> SoftTally:
        return self.tallies.get(name, SoftTally())

"""The order of the linguist's latest decisions, which the tallies forget."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from igtassist.models.examples import Example
from igtassist.models.ranking.arrays import Array, ints
from igtassist.models.ranking.counts.inventory import Inventory

REMEMBERED_WORDS = 15_000
_MOST_FRESH_WORDS = 1_500  # a text that is longer is most likely a whole corpus in one file

GlossedSentence = tuple[int, ...]  # the word types of its glossed tokens


@dataclass(frozen=True)
class History:
    """The latest glossed sentences, the oldest first.

    The last few may be *fresh*: from the text in hand, or learned since training. They say more about the next word
    than the end of some other text does.
    """

    sentences: tuple[GlossedSentence, ...] = ()
    fresh_sentences: int = 0

    def followed_by(self, sentences: Sequence[GlossedSentence], *, fresh: bool) -> "History":
        """With these as the latest. Unless they are fresh, none is."""
        every = (*self.sentences, *sentences)
        words_since = np.cumsum(ints(map(len, reversed(every))))
        kept = min(int(np.searchsorted(words_since, REMEMBERED_WORDS)) + 1, len(every))
        fresh_sentences = min(self.fresh_sentences + len(sentences), kept) if fresh else 0
        return History(every[len(every) - kept :], fresh_sentences)

    def without(self, sentences: Iterable[GlossedSentence]) -> "History":
        """A sentence that is here several times loses its latest place."""
        unwanted = Counter(sentences)
        kept = []
        fresh_sentences = 0
        for age, sentence in enumerate(reversed(self.sentences)):
            if unwanted.get(sentence):
                unwanted[sentence] -= 1
            else:
                kept.append(sentence)
                fresh_sentences += age < self.fresh_sentences
        return History(tuple(reversed(kept)), fresh_sentences)

    @property
    def word_types(self) -> Array:
        """That of each glossed token, the latest first. A token's *age* is its row here."""
        return ints(chain.from_iterable(self.sentences))[::-1]

    @property
    def fresh_words(self) -> int:
        fresh = self.sentences[len(self.sentences) - self.fresh_sentences :]
        return min(sum(map(len, fresh)), _MOST_FRESH_WORDS)


def glossed_sentences(inventory: Inventory, examples: Sequence[Example]) -> list[GlossedSentence]:
    """Of the last examples, as many as a history holds. Words that the inventory lacks are left out."""
    sentences = []
    words = 0
    for example in reversed(examples):
        numbers = (inventory.word_type_numbers.get((t.letters, t.parse)) for t in example.tokens if t.parse)
        if sentence := tuple(number for number in numbers if number is not None):
            sentences.append(sentence)
        words += len(sentence)
        if words > REMEMBERED_WORDS:
            break
    return sentences[::-1]

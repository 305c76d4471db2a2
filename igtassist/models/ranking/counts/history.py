"""The order of the linguist's latest decisions, which the tallies forget."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from igtassist.models.examples import Example
from igtassist.models.ranking.counts.inventory import Inventory

_REMEMBERED_WORDS = 15_000
_MOST_FRESH_WORDS = 1_500  # a text that is longer is most likely a whole corpus in one file


@dataclass(frozen=True)
class History:
    """The word types of the latest glossed tokens, the latest first. A token's *age* is its place here.

    The first few may be *fresh*: from the text in hand, or learned since training. They say more about the next word
    than the end of some other text does.
    """

    word_types: tuple[int, ...] = ()
    fresh_words: int = 0

    def followed_by(self, word_types: Sequence[int], *, fresh: bool) -> "History":
        """With these, which are the latest first too, before all others. Unless they are fresh, none is."""
        fresh_words = min(self.fresh_words + len(word_types), _MOST_FRESH_WORDS) if fresh else 0
        return History((*word_types, *self.word_types)[:_REMEMBERED_WORDS], fresh_words)

    def without(self, word_types: Iterable[int]) -> "History":
        """A word type that is here several times loses its latest places."""
        unwanted = Counter(word_types)
        kept = []
        fresh_words = self.fresh_words
        for age, word_type in enumerate(self.word_types):
            if unwanted.get(word_type):
                unwanted[word_type] -= 1
                fresh_words -= age < self.fresh_words
            else:
                kept.append(word_type)
        return History(tuple(kept), fresh_words)


def latest_first(inventory: Inventory, examples: Sequence[Example]) -> list[int]:
    """The word types of the last glossed tokens, about as many as a history holds, if the inventory has them."""
    word_types: list[int] = []
    for example in reversed(examples):
        numbers = (inventory.word_type_numbers.get((t.letters, t.parse)) for t in reversed(example.tokens) if t.parse)
        word_types += (number for number in numbers if number is not None)
        if len(word_types) > _REMEMBERED_WORDS:
            break
    return word_types

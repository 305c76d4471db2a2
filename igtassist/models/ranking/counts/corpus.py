"""All the counts of a corpus. Adding or taking out sentences gives new counts, and leaves these as they are."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from igtassist.igt.sampling import sample
from igtassist.models.examples import Example, LexiconEntry, labels_in
from igtassist.models.ranking.arrays import Array, hash_of, ints
from igtassist.models.ranking.counts import observations
from igtassist.models.ranking.counts.events import NamedEvents
from igtassist.models.ranking.counts.guesses import Guesses
from igtassist.models.ranking.counts.history import History, latest_first
from igtassist.models.ranking.counts.inventory import Allomorph, Inventory, View
from igtassist.models.ranking.counts.letter_alignment import LetterAligner, LetterAlignment, WordType
from igtassist.models.ranking.counts.parses import MorphemeRole, Parses
from igtassist.models.ranking.counts.tally import ANY, Events, Tally
from igtassist.models.ranking.counts.text import TextTables
from igtassist.models.ranking.counts.translation_words import language_of
from igtassist.models.ranking.counts.trends import Trends

_TOKENS_AT_ONCE = 50_000  # are counted in one go, which bounds the memory that is needed
_LANGUAGE_SAMPLE = 500  # sentences, by which the language of the translations is told
# Imagined counts, so that an outcome that was never seen has a finite lift.
_EXTRA_USES = 0.5
_EXTRA_EVENTS = 2


@dataclass(frozen=True)
class Counts:
    """An inventory and its tallies. `counts[name]` is a tally, whose name `observations.py` or `events.py` gives."""

    inventory: Inventory
    translation_language: str
    tallies: dict[str, Tally] = field(default_factory=dict)
    history: History = field(default_factory=History)
    guesses: Guesses = field(default_factory=Guesses)  # from the unglossed text; they are never stored

    def __getitem__(self, name: str) -> Tally:
        return self.tallies[name]

    @cached_property
    def glossed_words(self) -> int:
        return self["word type"].grand_total

    @cached_property
    def trends(self) -> Trends:
        return Trends(self.inventory, self.history)

    def following(self, examples: Sequence[Example], *, fresh: bool) -> "Counts":
        """With these examples, which are counted already, as the latest decisions."""
        word_types = latest_first(self.inventory, examples)
        return replace(self, history=self.history.without(word_types).followed_by(word_types, fresh=fresh))

    def revised(self, outdated: Sequence[Example], examples: Sequence[Example]) -> "Counts":
        """With some examples, whose word types are in the inventory, in the place of others.

        The words that differ are the latest decisions. Those that both have keep their age.
        """
        old = latest_first(self.inventory, outdated)
        new = latest_first(self.inventory, examples)
        history = self.history.without(History(tuple(old)).without(new).word_types)
        history = history.followed_by(History(tuple(new)).without(old).word_types, fresh=True)
        counts = self.plus(outdated, -1) if outdated else self
        return replace(counts.plus(examples) if examples else counts, history=history)

    def lift(self, name: str, events: Events) -> Array:
        """The log of how much likelier each outcome is in its context than in any."""
        tally = self[name]
        total = tally.total(ANY)
        if len(tally.keys) and not total.any():
            raise ValueError(f"A lift needs {name!r} to be counted with _also_in_any_context() in observations.py.")
        anywhere = (tally.count(ANY, events.outcome) + _EXTRA_USES) / (total + _EXTRA_EVENTS)
        lift: Array = np.log(tally.probability(*events, fallback=anywhere) / anywhere)
        return lift

    def with_word_types(self, alignments: dict[WordType, LetterAlignment]) -> "Counts":
        """The same counts, with numbers for more word types."""
        return replace(self, inventory=self.inventory.with_word_types(alignments))

    def plus(self, examples: Sequence[Example], step: int = 1, first_sentence: int | None = None) -> "Counts":
        """Count examples whose word types are in the inventory or, with a step of -1, take them out again.

        `first_sentence` is their place in the corpus, if they have one.
        """
        inventory = self.inventory
        text = TextTables(examples, self.translation_language)
        tokens, word_types = inventory.glossed_tokens(text.tokens.objects)
        parses = Parses.of_word_types(inventory, word_types, text.tokens.letters, tokens, View.SPELLING)
        counts = self._plus(observations.in_sentences(text, parses, word_types), step)
        if first_sentence is not None:
            counts = counts._plus(observations.in_passages(text, parses, first_sentence), step)

        changed_types = self._come_or_gone(counts, "word type", ANY, word_types)
        counts = counts._plus(observations.in_word_types(inventory, changed_types), step)

        as_root = hash_of(View.SPELLING, MorphemeRole.ROOT)
        changed_roots = self._come_or_gone(counts, "allomorph by role", as_root, parses.root.allomorph)
        return counts._plus(observations.in_roots(inventory, changed_roots), step)

    def with_entries(self, entries: Sequence[LexiconEntry]) -> "Counts":
        """Count the senses of a dictionary."""
        allomorphs = [Allomorph.of_entry(entry, segmented=self.inventory.segmented) for entry in entries]
        inventory = self.inventory.with_allomorphs(allomorphs)
        numbers = ints(inventory.allomorph_numbers[allomorph] for allomorph in allomorphs)
        return replace(self, inventory=inventory)._plus(observations.in_dictionary(inventory, entries, numbers), 1)

    def _plus(self, named: NamedEvents, step: int) -> "Counts":
        changed = {name: self.tallies.get(name, Tally()).plus(events, step) for name, events in named.items()}
        return replace(self, tallies=self.tallies | changed)

    def _come_or_gone(self, later: "Counts", name: str, context: Array, outcomes: Array) -> Array:
        """Of some outcomes, those that either these counts or the later ones have, but not both."""
        outcomes = np.unique(outcomes)
        was_there = self.tallies.get(name, Tally()).count(context, outcomes) > 0
        is_there = later[name].count(context, outcomes) > 0
        return outcomes[np.flatnonzero(was_there != is_there)]


def count_corpus(examples: Sequence[Example], entries: Sequence[LexiconEntry], *, segmented: bool) -> Counts:
    """Stage 1: align the glossed words' letters, and count the sentences and the dictionary."""
    language = language_of(word for example in sample(examples, _LANGUAGE_SAMPLE) for word in example.translation)
    labels = labels_in(examples)
    counts = Counts(Inventory.empty(labels, segmented=segmented), language)
    counts = counts.with_word_types(LetterAligner(labels=labels).align(examples))
    sizes = [len(example.tokens) for example in examples]
    bounds = np.searchsorted(np.cumsum(sizes), range(_TOKENS_AT_ONCE, sum(sizes), _TOKENS_AT_ONCE)).tolist()
    for start, end in pairwise([0, *bounds, len(examples)]):
        counts = counts.plus(examples[start:end], first_sentence=start)
    return counts.with_entries(entries).following(examples, fresh=False)

"""A run of sentences as two tables: its tokens, and the words of its translations."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from igtassist.models.examples import Example
from igtassist.models.ranking.arrays import (
    Array,
    hash_of,
    ints,
    places_in_runs,
    scatter,
    shift_in_runs,
    starts_of,
    sum_runs,
)
from igtassist.models.ranking.counts.letters import Letters, hash_strings
from igtassist.models.ranking.counts.translations import Translations

NO_PUNCTUATION = ord(" ")
DISTORTION_COST = 0.05  # for choosing a word of the translation; so small that it only settles near ties


class TokenTable:
    """A row is a *token*: one word of one sentence, counted from the start of the first."""

    def __init__(self, examples: Sequence[Example]) -> None:
        # For each sentence:
        self.sizes = ints(len(example.tokens) for example in examples)
        self.starts = starts_of(self.sizes)
        # For each token:
        self.objects = [token for example in examples for token in example.tokens]
        self.sentence = np.repeat(np.arange(len(examples)), self.sizes)
        self.place = places_in_runs(self.sentence)
        self.letters = Letters([token.key for token in self.objects])  # case-folded
        self.word_hash = self.letters.hashes
        self.written_hash = hash_strings([token.text + token.after for token in self.objects])
        self.punctuation_before = ints(ord(token.before or " ") for token in self.objects)
        self.punctuation_after = ints(ord(token.after or " ") for token in self.objects)
        self.is_capitalised = np.array([token.text[:1].isupper() for token in self.objects], bool)

    def __len__(self) -> int:
        return len(self.objects)

    @cached_property
    def sentence_hashes(self) -> Array:
        """For each sentence, a hash of all its words."""
        has_tokens = np.flatnonzero(self.sizes)
        hashes = sum_runs(self.starts[has_tokens], hash_of(self.place, self.word_hash))
        return scatter(has_tokens, hashes, len(self.sizes))

    def neighbour(self, values: Array, offset: int, otherwise: int = 0) -> Array:
        """Of values for each token, that of the token `offset` places to its right in its sentence."""
        return shift_in_runs(values, self.place, self.sizes[self.sentence], offset, otherwise)


class TextTables:
    """Some sentences, with a table of their tokens and a table of their translations' words."""

    def __init__(self, examples: Sequence[Example], translation_language: str) -> None:
        self.examples = examples
        self.tokens = TokenTable(examples)
        self.translations = Translations(examples, translation_language)

    @property
    def is_translated(self) -> Array:
        """For each sentence."""
        return self.translations.sizes > 0

    def distortion(self, token: Array, position: Array) -> Array:
        """From -1 to 1: how much further through its translation a position is than a token is through its sentence."""
        sentence = self.tokens.sentence[token]
        through_translation = (self.translations.place[position] + 0.5) / self.translations.sizes[sentence]
        through_sentence = (self.tokens.place[token] + 0.5) / self.tokens.sizes[sentence]
        distortion: Array = through_translation - through_sentence
        return distortion

"""The translations of a text as tables, and the words in them that look like a gloss."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Prefix

from igtassist.models.examples import Example
from igtassist.models.ranking.arrays import (
    Array,
    Rows,
    deduplicate,
    first_of_each,
    hash_of,
    ints,
    join_unsorted,
    objects,
    places_in_runs,
    shift_in_runs,
    starts_of,
)
from igtassist.models.ranking.counts.glosses import START_LETTERS, Glosses
from igtassist.models.ranking.counts.letters import Letters
from igtassist.models.ranking.counts.translation_words import FunctionWord, FunctionWordKind, function_words, lemma_of

NOWHERE = -1  # in the place of a position
_ENDING_LETTERS = 2  # enough for `-ed` and `-ly`
# How like a lexeme a word is, from 0 to 1.
_SAME_WORD = 1.0
_SAME_LEMMA = 0.95
_SAME_START = 0.85  # at most
_ENDING_PENALTY = 0.3  # an exponent, by which a word's own ending costs less than a lexeme's missing letters
_LONGEST_LEXEME_ENDING = 3  # letters


def at_positions(values: Array, position: Array, otherwise: int) -> Array:
    """Of a value for every position, those of some, and `otherwise` for `NOWHERE`."""
    return np.append(values, otherwise)[position]  # `NOWHERE` indexes the last


class _Inflection(IntEnum):
    """How a word differs from its dictionary form."""

    NONE = 0
    OTHER = 1
    FINAL_S = 2


@dataclass
class TranslationVocabulary(Rows):
    """A row is one of the different words of the translations, in small letters."""

    text: Array
    lemma_text: Array
    length: Array
    function_word_kind: Array
    meanings: Array  # the grammatical ones that it expresses, with a bit for each
    hash: Array
    lemma_hash: Array
    start_hash: Array
    lemma_start_hash: Array
    ending_hash: Array
    lemma_ending_hash: Array

    @classmethod
    def from_words(cls, words: Sequence[str], language: str) -> "TranslationVocabulary":
        lemmas = [lemma_of(word, language) for word in words]
        word_letters = Letters(words)
        lemma_letters = Letters(lemmas)
        known = function_words()[language]
        described = [known.get(word.replace("’", "'"), FunctionWord()) for word in words]
        return cls(
            text=objects(words),
            lemma_text=objects(lemmas),
            length=word_letters.sizes,
            function_word_kind=ints(word.kind for word in described),
            meanings=ints(word.meanings for word in described),
            hash=word_letters.hashes,
            lemma_hash=lemma_letters.hashes,
            start_hash=word_letters.hash_from(word_letters.starts, START_LETTERS),
            lemma_start_hash=lemma_letters.hash_from(lemma_letters.starts, START_LETTERS),
            ending_hash=word_letters.hash_before(word_letters.ends, _ENDING_LETTERS),
            lemma_ending_hash=lemma_letters.hash_before(lemma_letters.ends, _ENDING_LETTERS),
        )

    @property
    def is_function_word(self) -> Array:
        return np.not_equal(self.function_word_kind, FunctionWordKind.NONE)

    @property
    def is_inflected(self) -> Array:
        return np.not_equal(self.lemma_hash, self.hash)


@dataclass
class Lookalikes(Rows):
    """A row is a word of a translation that could be a form of a lexeme in one of the glosses asked about."""

    asked: Array  # the index of that gloss among those
    lexeme: Array  # its column in `Glosses`
    position: Array
    likeness: Array


class Translations:
    """A row is a *position*: one word of one sentence's translation, counted from the start of the first."""

    def __init__(self, examples: Sequence[Example], language: str) -> None:
        # For each sentence:
        self.sizes = ints(len(example.translation) for example in examples)
        self.starts = starts_of(self.sizes)
        # For each position:
        self.written = objects(word for example in examples for word in example.translation)
        self.sentence = np.repeat(np.arange(len(examples)), self.sizes)
        self.place = places_in_runs(self.sentence)
        self.is_capitalised = np.array([word[:1].isupper() for word in self.written], bool)
        numbers: dict[str, int] = {}
        self.word = ints(numbers.setdefault(word.lower(), len(numbers)) for word in self.written)  # in the vocabulary
        self.vocabulary = TranslationVocabulary.from_words(list(numbers), language)
        self.word_hash = self.vocabulary.hash[self.word]
        self.word_in_sentence_hash = hash_of(self.sentence, self.word)  # the same for a word's repeats
        self.ending_hash = self.vocabulary.ending_hash[self.word]

    def __len__(self) -> int:
        return len(self.word)

    def neighbour_hash(self, offset: int) -> Array:
        """For each position, the word `offset` places to its right in its translation, or 0."""
        return self._neighbour(self.word_hash, offset, otherwise=0)

    def _neighbour(self, values: Array, offset: int, otherwise: int) -> Array:
        return shift_in_runs(values, self.place, self.sizes[self.sentence], offset, otherwise)

    @cached_property
    def word_class_hash(self) -> Array:
        """For each position, a hash of what hints at its part of speech: the word before it, and its inflection."""
        vocabulary = self.vocabulary
        ends_in_s = np.array([word.endswith("s") for word in vocabulary.text], bool)
        inflection = np.where(ends_in_s, _Inflection.FINAL_S, _Inflection.OTHER)
        inflection[~vocabulary.is_inflected] = _Inflection.NONE
        kind_before = self._neighbour(vocabulary.function_word_kind[self.word], -1, otherwise=NOWHERE)
        return hash_of(kind_before, inflection[self.word])

    @cached_property
    def sentence_meanings(self) -> Array:
        """For each sentence, the grammatical meanings that its translation has words for."""
        meanings = np.zeros(len(self.sizes), np.int64)
        np.bitwise_or.at(meanings, self.sentence, self.vocabulary.meanings[self.word])
        return meanings

    @cached_property
    def first_positions(self) -> Array:
        """Where each word first occurs in each translation."""
        return first_of_each(self.word_in_sentence_hash)

    def lookalikes(self, glosses: Glosses, gloss: Array, sentence: Array) -> Lookalikes:
        """The words that look like each of some glosses, in the translation of the sentence that goes with it."""
        vocabulary = self.vocabulary
        # An irregular word, such as `went`, is found under the start of its dictionary form too.
        irregular = np.flatnonzero((vocabulary.start_hash != vocabulary.lemma_start_hash)[self.word])
        positions = np.concatenate([np.arange(len(self)), irregular])
        starts = np.concatenate([vocabulary.start_hash[self.word], vocabulary.lemma_start_hash[self.word[irregular]]])

        asked, lexeme = glosses.lexemes_of(gloss)
        wanted = hash_of(sentence[asked], glosses.lexeme_start_hash[gloss[asked], lexeme])
        wanted_row, found_row = join_unsorted(wanted, hash_of(self.sentence[positions], starts))
        asked = asked[wanted_row]
        lexeme = lexeme[wanted_row]
        position = positions[found_row]

        word = self.word[position]
        first, pair = deduplicate(hash_of(gloss[asked], lexeme, word))
        lexeme_text = glosses.lexeme_text[gloss[asked[first]], lexeme[first]]
        likeness = _likeness(lexeme_text, vocabulary[word[first]])[pair]
        return Lookalikes(asked, lexeme, position, likeness)[likeness > 0]


def _likeness(lexemes: Array, words: TranslationVocabulary) -> Array:
    """From 0 to 1: whether each word could be a form of its lexeme, by the dictionary or by their beginnings."""
    shared = process.cpdist(lexemes, words.text, scorer=Prefix.similarity).ravel().astype(np.int64)
    length = ints(map(len, lexemes))
    # They must share more than their starts where they can, and the rest of each must be short enough for an ending.
    is_close = shared >= np.clip(length, START_LETTERS, START_LETTERS + 1)
    is_close &= length - shared <= _LONGEST_LEXEME_ENDING
    is_close &= words.length - shared <= _ENDING_LETTERS + shared // 2
    likeness: Array = _SAME_START * is_close * shared / length * (shared / words.length) ** _ENDING_PENALTY
    likeness[lexemes == words.lemma_text] = _SAME_LEMMA
    likeness[lexemes == words.text] = _SAME_WORD
    return likeness

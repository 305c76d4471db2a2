"""A run of sentences as arrays: a row for each token, and for each word of the translations."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Prefix

from igtassist.models.examples import Example
from igtassist.models.ranking.arrays import Array, Rows, distinct, ints, join, mix, objects, places, starts_of
from igtassist.models.ranking.counts.glosses import LEXEMES, Glosses
from igtassist.models.ranking.counts.letters import Letters, hashes
from igtassist.models.ranking.counts.translation_words import Role, function_words, lemma_of


@dataclass
class Vocabulary(Rows):
    """The different words of the translations, in small letters."""

    text: Array
    lemma_text: Array
    size: Array
    kind: Array  # of function word
    meanings: Array
    atom: Array  # hashes, as are the rest
    lemma: Array
    start: Array  # two letters
    lemma_start: Array
    ending: Array
    lemma_ending: Array

    @classmethod
    def from_words(cls, words: Sequence[str], language: str) -> "Vocabulary":
        lemmas = [lemma_of(word, language) for word in words]
        own, bare = Letters(words), Letters(lemmas)
        edges = own.after(own.starts, 2), bare.after(bare.starts, 2), own.before(own.ends, 2), bare.before(bare.ends, 2)
        known = function_words()[language]
        kind, meanings = (
            np.array([known.get(word.replace("’", "'"), Role()) for word in words], np.int64).reshape(-1, 2).T
        )
        return cls(objects(words), objects(lemmas), own.sizes, kind, meanings, own.whole, bare.whole, *edges)


def _shifted(values: Array, places: Array, sizes: Array, offset: int, otherwise: int) -> Array:
    is_inside = (places + offset >= 0) & (places + offset < sizes)
    return np.where(is_inside, np.roll(values, -offset), otherwise)


class Text:
    """A *position* is a word of a translation, counted from the start of the first translation."""

    def __init__(self, examples: Sequence[Example], language: str) -> None:
        self.examples = examples
        self.tokens = [token for example in examples for token in example.tokens]
        self.sizes = ints(len(example.tokens) for example in examples)
        self.starts = starts_of(self.sizes)
        self.sentence = np.repeat(np.arange(len(examples)), self.sizes)
        self.place = places(self.sentence)
        self.keys = Letters([token.key for token in self.tokens])
        self.key = self.keys.whole
        self.written = hashes([token.text + token.after for token in self.tokens])
        self.before = ints(ord(token.before or " ") for token in self.tokens)
        self.after = ints(ord(token.after or " ") for token in self.tokens)
        self.is_capital = np.array([token.text[:1].isupper() for token in self.tokens], bool)

        self.translated = objects(word for example in examples for word in example.translation)
        self.translation_sizes = ints(len(example.translation) for example in examples)
        self.translation_starts = starts_of(self.translation_sizes)
        self.position_sentence = np.repeat(np.arange(len(examples)), self.translation_sizes)
        self.position_place = places(self.position_sentence)
        self.position_is_capital = np.array([word[:1].isupper() for word in self.translated], bool)
        numbers: dict[str, int] = {}
        self.word = ints(numbers.setdefault(word.lower(), len(numbers)) for word in self.translated)
        self.words = Vocabulary.from_words(list(numbers), language)
        self.word_atom = self.words.atom[self.word]

    def neighbour(self, values: Array, offset: int, otherwise: int = 0) -> Array:
        """For each token, the value of the one so far to its right in the sentence."""
        return _shifted(values, self.place, self.sizes[self.sentence], offset, otherwise)

    def nearby_word(self, offset: int) -> Array:
        """For each position, the word so far to its right in the translation, or 0."""
        return _shifted(self.word_atom, self.position_place, self.translation_sizes[self.position_sentence], offset, 0)

    @cached_property
    def word_class(self) -> Array:
        """For each position, a hash of what hints at its part of speech: the word before it, and its inflection."""
        sizes, words = self.translation_sizes[self.position_sentence], self.words
        inflection = np.where(words.lemma == words.atom, 0, ints(word.endswith("s") for word in words.text) + 1)
        return mix(_shifted(words.kind[self.word], self.position_place, sizes, -1, -1), inflection[self.word])

    @cached_property
    def meanings(self) -> Array:
        """For each sentence, the grammatical meanings that its translation has words for."""
        found = np.zeros(len(self.sizes), np.int64)
        np.bitwise_or.at(found, self.position_sentence, self.words.meanings[self.word])
        return found

    @cached_property
    def first_positions(self) -> Array:
        """Where each word first occurs in each translation."""
        return distinct(mix(self.position_sentence, self.word))[0]

    def offset(self, tokens: Array, positions: Array) -> Array:
        """How much further through its translation a position is than a token is through its sentence."""
        sentence = self.sentence[tokens]
        there: Array = (self.position_place[positions] + 0.5) / self.translation_sizes[sentence]
        there -= (self.place[tokens] + 0.5) / self.sizes[sentence]
        return there

    def lookalikes(self, glosses: Glosses, gloss: Array, sentence: Array) -> tuple[Array, Array, Array, Array]:
        """The words that could be forms of some glosses' lexemes: which gloss, which lexeme, where, and how alike."""
        words, every = self.words, np.arange(len(self.word))
        irregular = np.flatnonzero((words.start != words.lemma_start)[self.word])
        positions = np.concatenate([every, irregular])
        starts = np.concatenate([words.start[self.word], words.lemma_start[self.word[irregular]]])
        keys = mix(self.position_sentence[positions], starts)
        order = np.argsort(keys, kind="stable")
        which, slot = np.nonzero(np.arange(LEXEMES) < glosses.size[gloss, None])
        wanted, found = join(mix(sentence[which], glosses.lexeme_start[gloss[which], slot]), keys[order])
        which, slot, position = which[wanted], slot[wanted], positions[order[found]]
        word = self.word[position]
        first, pair = distinct(mix(gloss[which], slot, word))
        alike = likeness(glosses.lexeme_text[gloss[which[first]], slot[first]], words[word[first]])[pair]
        return which[alike > 0], slot[alike > 0], position[alike > 0], alike[alike > 0]


def likeness(lexemes: Array, words: Vocabulary) -> Array:
    """From 0 to 1: whether each word could be a form of its lexeme, by the dictionary or by their beginnings."""
    shared = process.cpdist(lexemes, words.text, scorer=Prefix.similarity).ravel().astype(np.int64)
    size = ints(map(len, lexemes))
    # What is left of either must be short enough to be an ending.
    is_close = (shared >= np.clip(size, 2, 3)) & (size - shared <= 3) & (words.size - shared <= 2 + shared // 2)
    by_spelling = 0.85 * is_close * shared / size * (shared / words.size) ** 0.3
    return np.where(lexemes == words.text, 1.0, np.where(lexemes == words.lemma_text, 0.95, by_spelling))

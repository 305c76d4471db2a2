"""What a sentence's translation says for a gloss: by words that look like it, and by words that have gone with it."""

from dataclasses import dataclass

import numpy as np

from igtassist.models.ranking.arrays import (
    Array,
    Rows,
    deduplicate,
    group_max,
    group_sum,
    hash_of,
    join,
    pack,
    scatter,
    top_k,
)
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.glosses import MOST_LEXEMES, Glosses
from igtassist.models.ranking.counts.tally import ANY
from igtassist.models.ranking.counts.text import DISTORTION_COST, TextTables
from igtassist.models.ranking.counts.translations import NOWHERE

SHORT_WORD = 2  # letters; such words, like `be` and `to`, are in many glosses and say little about any
_SHORT_WORD_FACTOR = 0.5
_MOST_MATCHES = 5  # words of the translation that are kept for a gloss
_LEAST_ALIGNED_STRENGTH = 0.25  # a match that is no stronger is not taken for a gloss's aligned word
# Imagined sentences, which keep a rare word or gloss from counting for much.
EXTRA_SENTENCES = 1.5
_EXTRA_FOR_DICE = 2
_EXTRA_FOR_LIFT = 3


def dice(together: Array, one: Array, other: Array) -> Array:
    """Dice's coefficient, from 0 to 1, from the sentences that have both of two things and those that have each."""
    coefficient: Array = 2 * together / (one + other + _EXTRA_FOR_DICE)
    return coefficient


@dataclass
class TranslationMatches(Rows):
    """A row is a *match*: a word of a sentence's translation that speaks for a gloss."""

    support: Array  # that gloss's row in `GlossSupport`
    position: Array
    likeness: Array  # in spelling
    together: Array  # how many glossed sentences have both
    dice: Array

    @property
    def strength(self) -> Array:
        return np.maximum(self.likeness, self.dice)


class GlossSupport:
    """A row is a gloss in a sentence. It is made for some such pairs, and `row_of_pair` has the row of each."""

    def __init__(self, counts: Counts, glosses: Glosses, text: TextTables, gloss: Array, sentence: Array) -> None:
        self._text = text
        first, self.row_of_pair = deduplicate(pack(sentence, gloss))
        self.gloss = gloss[first]
        self.sentence = sentence[first]
        every_gloss = np.arange(len(glosses))
        # How many glossed sentences have the gloss; and, for each position, how many of their translations its word.
        self.gloss_sentences = counts["gloss in a sentence"].count(ANY, every_gloss)[self.gloss]
        vocabulary = text.translations.vocabulary
        self.word_sentences = counts["word in a translation"].total(hash_of(vocabulary.hash))[text.translations.word]

        # `coverage` is the mean, over its lexemes, of the likeness of the word that is most like each.
        by_spelling, self.coverage = self._by_spelling(glosses)
        # `lift` says how much likelier all the translation's words together make it.
        by_counts, self.lift = self._by_counts(counts)
        self.matches = self._strongest(TranslationMatches.concatenate([by_spelling, by_counts]))

        # The most that any one word says for it: by likeness, by Dice's coefficient, and as its probability.
        self.likeness = group_max(by_spelling.support, by_spelling.likeness, len(self))
        self.dice = group_max(by_counts.support, by_counts.dice, len(self))
        given_word = by_counts.together / (self.word_sentences[by_counts.position] + EXTRA_SENTENCES)
        self.probability = group_max(by_counts.support, given_word, len(self))

        # How far the translation lacks a word like it, although translations usually have one.
        times_aligned = counts["gloss aligned in a sentence"].count(ANY, every_gloss)[self.gloss]
        has_lexeme = glosses.lexeme_count[self.gloss] > 0
        usually_aligned = (times_aligned + 0.5 * has_lexeme) / (self.gloss_sentences + 1)
        self.absence = usually_aligned * (1 - self.likeness) * text.is_translated[self.sentence]

    def __len__(self) -> int:
        return len(self.gloss)

    def aligned_words(self, token: Array) -> tuple[Array, Array]:
        """For each pair that this was made for, at a token: its aligned word's position, and the strength of that.

        It is the strongest match, and the nearer of equals. Where there is none it is `NOWHERE`, with strength 0.
        """
        matches = self.matches[self.matches.strength > _LEAST_ALIGNED_STRENGTH]
        pair, row = join(self.row_of_pair, matches.support)
        position = matches.position[row]
        strength = matches.strength[row]
        best = top_k(pair, strength - DISTORTION_COST * abs(self._text.distortion(token[pair], position)), 1)
        return scatter(pair[best], position[best], len(token), NOWHERE), scatter(pair[best], strength[best], len(token))

    def _by_spelling(self, glosses: Glosses) -> tuple[TranslationMatches, Array]:
        translations = self._text.translations
        found = translations.lookalikes(glosses, self.gloss, self.sentence)
        lexeme_count = glosses.lexeme_count[self.gloss]
        by_lexeme = group_max(MOST_LEXEMES * found.asked + found.lexeme, found.likeness, MOST_LEXEMES * len(self))
        coverage = by_lexeme.reshape(len(self), MOST_LEXEMES).sum(axis=1) / np.maximum(lexeme_count, 1)

        is_short = translations.vocabulary.length[translations.word[found.position]] <= SHORT_WORD
        says_little = is_short & (lexeme_count[found.asked] > 1)
        likeness = found.likeness * np.where(says_little, _SHORT_WORD_FACTOR, 1.0)
        matches = TranslationMatches.of(
            support=found.asked, position=found.position, likeness=likeness, together=0, dice=0.0
        )
        return matches, coverage

    def _by_counts(self, counts: Counts) -> tuple[TranslationMatches, Array]:
        translations = self._text.translations
        known_glosses = np.flatnonzero(self.gloss_sentences)
        known_words = np.flatnonzero(self.word_sentences)
        gloss_row, word_row = join(self.sentence[known_glosses], translations.sentence[known_words])
        support = known_glosses[gloss_row]
        position = known_words[word_row]

        word = hash_of(translations.word_hash)[position]
        together = counts["gloss by word in the translation"].count(word, self.gloss[support])
        anywhere = (self.gloss_sentences / (counts["translated sentence"].grand_total + 1))[support]
        word_sentences = self.word_sentences[position]
        lift = np.log((together + _EXTRA_FOR_LIFT * anywhere) / (anywhere * (word_sentences + _EXTRA_FOR_LIFT)))
        # The words of a sentence are not independent, so their lifts are not simply added up.
        words_counted = np.bincount(support, minlength=len(self))
        total_lift = group_sum(support, lift, len(self)) / np.sqrt(words_counted + 2)

        kept = np.flatnonzero(lift > 0)
        matches = TranslationMatches.of(
            support=support[kept],
            position=position[kept],
            likeness=0.0,
            together=together[kept],
            dice=dice(together[kept], self.gloss_sentences[support[kept]], word_sentences[kept]),
        )
        return matches, total_lift

    @staticmethod
    def _strongest(matches: TranslationMatches) -> TranslationMatches:
        """The best few for each gloss, in order. A word that matches in several ways is one row."""
        first, numbers = deduplicate(pack(matches.support, matches.position))
        merged = TranslationMatches(
            support=matches.support[first],
            position=matches.position[first],
            likeness=group_max(numbers, matches.likeness, len(first)),
            together=group_max(numbers, matches.together, len(first)),
            dice=group_max(numbers, matches.dice, len(first)),
        )
        return merged[top_k(merged.support, merged.strength, _MOST_MATCHES)]

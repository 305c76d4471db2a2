"""What a sentence's translation says for a gloss."""

from dataclasses import dataclass

import numpy as np

from igtassist.models.ranking.arrays import Array, Rows, best, distinct, highest, join, mix, scattered, total
from igtassist.models.ranking.counts.corpus import ANY, Counts
from igtassist.models.ranking.counts.glosses import LEXEMES, Glosses
from igtassist.models.ranking.counts.relations import NOWHERE
from igtassist.models.ranking.counts.text import Text

_WITNESSES = 5  # words of the translation that are kept for a gloss
_TELLING = 0.25  # the strength from which a word is taken for a gloss's own


@dataclass
class Witnesses(Rows):
    """Words of a translation that speak for a gloss."""

    mention: Array
    position: Array
    likeness: Array  # in spelling
    together: Array  # glossed sentences with both
    dice: Array

    @property
    def strength(self) -> Array:
        return np.maximum(self.likeness, self.dice)


class Mentions:
    """A mention is a gloss in a sentence. `of` gives the mention of each pair that was passed."""

    def __init__(self, counts: Counts, glosses: Glosses, text: Text, gloss: Array, sentence: Array) -> None:
        first, self.of = distinct(sentence << 24 | gloss)
        self.text, self.gloss, self.sentence, size = text, gloss[first], sentence[first], len(first)
        every_gloss = np.arange(len(glosses))
        self.sentences = counts["gloss in a sentence"].count(ANY, every_gloss)[self.gloss]
        self.word_sentences = counts["word in a sentence"].total(mix(text.words.atom))[text.word]

        mention, slot, position, alike = text.lookalikes(glosses, self.gloss, self.sentence)
        lexemes = glosses.size[self.gloss]
        by_lexeme = highest(LEXEMES * mention + slot, alike, LEXEMES * size).reshape(size, LEXEMES)
        self.coverage = by_lexeme.sum(1) / np.maximum(lexemes, 1)
        # `be` and `to` are in many glosses, and say little about any.
        alike *= np.where((text.words.size[text.word[position]] > 2) | (lexemes[mention] == 1), 1.0, 0.5)
        self.match = highest(mention, alike, size)
        matched = counts["gloss matched"].count(ANY, every_gloss)[self.gloss]
        is_translated = text.translation_sizes[self.sentence] > 0
        self.missed = (matched + 0.5 * (lexemes > 0)) / (self.sentences + 1) * (1 - self.match) * is_translated

        by_counts = self._by_counts(counts)
        both = Witnesses.joined([Witnesses.of(mention, position, alike, 0, 0.0), by_counts])
        once, numbers = distinct(both.mention << 32 | both.position)
        merged = (highest(numbers, column, len(once)) for column in (both.likeness, both.together, both.dice))
        both = Witnesses(both.mention[once], both.position[once], *merged)
        self.witnesses = both[best(both.mention, both.strength, _WITNESSES)]

    def _by_counts(self, counts: Counts) -> Witnesses:
        text, size = self.text, len(self.gloss)
        known, positions = np.flatnonzero(self.sentences), np.flatnonzero(self.word_sentences)
        one, other = join(self.sentence[known], text.position_sentence[positions])
        mention, position = known[one], positions[other]
        together = counts["gloss by word"].count(mix(text.word_atom)[position], self.gloss[mention])
        usual = (self.sentences / (counts["sentence"].count(ANY) + 1))[mention]
        words = self.word_sentences[position]
        lifts = np.log((together + 3 * usual) / (usual * (words + 3)))
        self.lift = total(mention, lifts, size) / np.sqrt(np.bincount(mention, minlength=size) + 2)
        kept = np.flatnonzero(lifts > 0)
        mention, position, together, words = mention[kept], position[kept], together[kept], words[kept]
        dice = 2 * together / (self.sentences[mention] + words + 2)
        self.dice, self.implied = highest(mention, dice, size), highest(mention, together / (words + 1.5), size)
        return Witnesses.of(mention, position, 0.0, together, dice)

    def anchors(self, mention: Array, token: Array) -> tuple[Array, Array]:
        """For some mentions at some tokens: the position that says most, the nearer of equals, and its strength."""
        telling = self.witnesses[self.witnesses.strength > _TELLING]
        which, index = join(mention, telling.mention)
        position, strength = telling.position[index], telling.strength[index]
        top = best(which, strength - 0.05 * abs(self.text.offset(token[which], position)), 1)
        return scattered(which[top], position[top], len(token), NOWHERE), scattered(
            which[top], strength[top], len(token)
        )

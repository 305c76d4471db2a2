"""A first reading of each sentence, in which every word has its most promising analysis."""

from functools import cached_property

import numpy as np

from igtassist.models.ranking.arrays import Array, best, distinct, mix, places, scattered, total
from igtassist.models.ranking.candidates.mentions import Mentions
from igtassist.models.ranking.candidates.roots import LOOSE, NEW
from igtassist.models.ranking.candidates.shapes import Shapes
from igtassist.models.ranking.counts import relations
from igtassist.models.ranking.counts.corpus import Counts, glossed_types
from igtassist.models.ranking.counts.inventory import SPELLED
from igtassist.models.ranking.counts.parses import Parses
from igtassist.models.ranking.counts.relations import Readings
from igtassist.models.ranking.counts.text import Text

_UNSEEN_TRUST = 0.7  # in the analysis of a word that has never been glossed


class FirstReading:
    def __init__(self, counts: Counts, text: Text, shapes: Shapes, open_tokens: Array, word: Array) -> None:
        """`word` is each open token's number among the shapes' words."""
        self.counts, self.text = counts, text
        inventory = counts.inventory.with_words_of(text.tokens)
        glossed, types = glossed_types(inventory, text)
        given = Parses.of_types(inventory, types, text.keys, glossed, np.full(len(types), SPELLED))
        likeliest = best(shapes.parses.word, shapes.promise, 1)[word]
        order = np.argsort(np.concatenate([glossed, open_tokens]))
        # One for each token. Only their glosses are of use, since their letters are of two kinds.
        self.parses = parses = Parses.joined([given, shapes.parses[likeliest]])[order]
        kind = np.concatenate([0 * glossed, shapes.kind[likeliest]])[order]
        self.is_unknown = kind == NEW

        token = parses.owner
        mentions = Mentions(counts, inventory.glosses, text, parses.gloss, text.sentence[token])
        anchor, strength = mentions.anchors(mentions.of, token)
        every = np.arange(len(parses))
        self.around = Readings.of_parses(parses, every, parses.atom[parses.at_root], anchor[parses.at_root])
        self._claim(
            token[anchor >= 0],
            anchor[anchor >= 0],
            (strength * np.where(kind > LOOSE, _UNSEEN_TRUST, 1)[token])[anchor >= 0],
        )

    def _claim(self, token: Array, position: Array, strength: Array) -> None:
        """Keep, for each word of a translation, the two tokens that account for it best."""
        _, word = distinct(mix(self.text.position_sentence, self.text.word))
        order = best(word[position], strength, len(token))
        order = order[distinct(mix(word[position], token)[order])[0]]
        first, second = (order[places(word[position[order]]) == place] for place in (0, 1))
        self._claimant = scattered(word[position[first]], token[first], len(word), -1)[word]
        self._claims = [scattered(word[position[own]], strength[own], len(word))[word] for own in (first, second)]

    def explained(self, position: Array, token: Array) -> Array:
        """How well some other token accounts for a word of the translation."""
        return np.where(self._claimant[position] == token, self._claims[1][position], self._claims[0][position])

    @cached_property
    def word_share(self) -> Array:
        """For each position: the share of all other translations, glossed or not, that hold its word."""
        text = self.text
        here = np.bincount(text.word[text.first_positions], minlength=len(text.words)) - 1
        there = self.counts["word in a sentence"].total(mix(text.words.atom))
        shares: Array = ((here + there) / (len(text.sizes) + self.counts["sentence"].counts.sum() + 10))[text.word]
        return shares

    @cached_property
    def novelty(self) -> Array:
        """For each position, the log of a rough chance that its word is the gloss of a root not seen before."""
        text, tally = self.text, self.counts["glossing by word"]
        context = relations.of_positions(text)["glossing by word"]
        uses, as_gloss = tally.total(context), tally.count(context, 1)
        novelty: Array = 0.7 * np.log((as_gloss + 0.7) / (uses + 1)) - 0.3 * np.log1p(uses)
        novelty -= (
            0.5 * np.log1p(20 * self.word_share)
            + (0.5 * (text.words.size <= 2) + 0.8 * (text.words.kind > 0))[text.word]
        )
        return novelty

    @cached_property
    def is_free(self) -> Array:
        """Whether each position is still in want of a word."""
        return (self.novelty > -1.2) & (self._claims[0] < 0.4)

    @cached_property
    def free_words(self) -> Array:
        return total(self.text.position_sentence, self.is_free, len(self.text.sizes))

    @cached_property
    def unknown_words(self) -> Array:
        return total(self.text.sentence, self.is_unknown, len(self.text.sizes))

    def in_order(self, position: Array, token: Array) -> Array:
        """How near a free word's place among the free words is to an unknown token's among the unknown ones."""
        text, sentence = self.text, self.text.sentence[token]
        free_before = (
            np.cumsum(self.is_free) - np.repeat(np.cumsum(self.free_words) - self.free_words, text.translation_sizes)
        )[position]
        unknown_before = (
            np.cumsum(self.is_unknown) - np.repeat(np.cumsum(self.unknown_words) - self.unknown_words, text.sizes)
        )[token]
        gap = (free_before - 0.5) / (self.free_words[sentence] + 1e-9) - (unknown_before - 0.5) / (
            self.unknown_words[sentence] + 1e-9
        )
        return np.where(self.is_free[position] & self.is_unknown[token], 1 - abs(gap), 0.0)

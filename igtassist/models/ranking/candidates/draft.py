"""A draft glossing of each sentence, in which every word has its most promising hypothesis.

It gives each word neighbours with glosses, and shows which words of the translation are left over for new roots.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from igtassist.models.ranking.arrays import (
    Array,
    best_first,
    deduplicate,
    first_of_each,
    group_sum,
    hash_of,
    places_in_runs,
    scatter,
    starts_of,
    top_k,
)
from igtassist.models.ranking.candidates.gloss_support import SHORT_WORD, GlossSupport
from igtassist.models.ranking.candidates.hypotheses import Hypotheses
from igtassist.models.ranking.candidates.kinds import ATTESTED_KINDS, ParseKind
from igtassist.models.ranking.candidates.words import Targets
from igtassist.models.ranking.counts import events
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.events import ParseSummaries
from igtassist.models.ranking.counts.inventory import View
from igtassist.models.ranking.counts.parses import Parses
from igtassist.models.ranking.counts.text import TextTables
from igtassist.models.ranking.counts.translations import NOWHERE

_BUILT_PARSE_TRUST = 0.7  # beside a parse that the word has had
_NOBODY = -1  # in the place of a token
_EXTRA_SENTENCES = 10  # imagined ones, which keep a word from seeming common in a short text
# Novelty. A word that has been the aligned word of known roots may be so again, and a common word is seldom new.
_ALIGNED_BEFOREHAND = 0.7  # the chance for a word that no glossed sentence has had
_ALIGNED_WEIGHT = 0.7
_USES_WEIGHT = 0.3
_FREQUENCY_WEIGHT = 0.5
_FREQUENCY_SCALE = 20  # a word in one sentence of so many starts to count as common
_SHORT_WORD_COST = 0.5
_FUNCTION_WORD_COST = 0.8
# A word of the translation is unclaimed if it is more novel than this, and no claim on it is as strong as that.
_LEAST_NOVELTY = -1.2
_STRONG_CLAIM = 0.4
_TINY = 1e-9  # keeps a division finite


class DraftGlossing:
    """A parse for each token of a text, and the words of the translations that their glosses *claim*."""

    def __init__(self, counts: Counts, text: TextTables, hypotheses: Hypotheses, targets: Targets) -> None:
        self._counts = counts
        self._text = text
        inventory = counts.inventory.with_words_of(text.tokens.objects)
        glossed, word_types = inventory.glossed_tokens(text.tokens.objects)
        given = Parses.of_word_types(inventory, word_types, text.tokens.letters, glossed, View.SPELLING)
        likeliest = top_k(hypotheses.word, hypotheses.rough_score, 1)[targets.word]
        in_text_order = np.argsort(np.concatenate([glossed, targets.token]))
        drafted = replace(hypotheses.parses[likeliest], letters=text.tokens.letters, word=targets.token)
        self.parses = Parses.concatenate([given, drafted])[in_text_order]
        kind = scatter(targets.token, hypotheses.kind[likeliest], len(text.tokens), ParseKind.ATTESTED)
        self.has_new_root = kind == ParseKind.NEW_ROOT

        token = self.parses.morphemes.parse
        gloss = self.parses.morphemes.gloss
        support = GlossSupport(counts, inventory.glosses, text, gloss, text.tokens.sentence[token])
        position, strength = support.aligned_words(token)
        root_position = position[self.parses.root_morpheme]
        every_token = np.arange(len(text.tokens))
        self.summaries = ParseSummaries.of_parses(self.parses, every_token, self.parses.root.gloss_hash, root_position)

        trust = np.where(np.isin(kind, ATTESTED_KINDS), 1, _BUILT_PARSE_TRUST)
        aligned = position != NOWHERE
        self._keep_claims(token[aligned], position[aligned], (strength * trust[token])[aligned])

    def _keep_claims(self, token: Array, position: Array, strength: Array) -> None:
        """For each position, keep the two strongest claims by different tokens. One on a word is on its repeats too."""
        translations = self._text.translations
        _, word_of_position = deduplicate(translations.word_in_sentence_hash)
        word = word_of_position[position]
        order = best_first(word, strength)
        order = order[first_of_each(hash_of(word, token)[order])]
        rank = places_in_runs(word[order])

        def by_position(claims: Array, values: Array, otherwise: int = 0) -> Array:
            return scatter(word[claims], values[claims], len(translations), otherwise)[word_of_position]

        self._claimant = by_position(order[rank == 0], token, _NOBODY)
        self._strongest_claim = by_position(order[rank == 0], strength)
        self._second_claim = by_position(order[rank == 1], strength)

    def rival_claim(self, position: Array, token: Array) -> Array:
        """From 0 to 1: how well some other token than this one accounts for each word of the translation."""
        is_claimant = self._claimant[position] == token
        return np.where(is_claimant, self._second_claim[position], self._strongest_claim[position])

    @cached_property
    def word_frequency(self) -> Array:
        """For each position: the share of all other translations, glossed or not, that hold its word."""
        translations = self._text.translations
        vocabulary = translations.vocabulary
        in_text = np.bincount(translations.word[translations.first_positions], minlength=len(vocabulary)) - 1
        in_corpus = self._counts["word in a translation"].total(hash_of(vocabulary.hash))
        sentences = len(translations.sizes) + self._counts["translated sentence"].grand_total + _EXTRA_SENTENCES
        frequency: Array = ((in_text + in_corpus) / sentences)[translations.word]
        return frequency

    @cached_property
    def novelty(self) -> Array:
        """For each position: the log of a rough chance that its word is the gloss of a root not seen before."""
        translations = self._text.translations
        vocabulary = translations.vocabulary
        tally = self._counts["being aligned by word"]
        context = events.being_aligned_contexts(translations)["being aligned by word"]
        uses = tally.total(context)
        aligned_share = (tally.count(context, 1) + _ALIGNED_BEFOREHAND) / (uses + 1)
        by_uses = _ALIGNED_WEIGHT * np.log(aligned_share) - _USES_WEIGHT * np.log1p(uses)
        frequency_cost = _FREQUENCY_WEIGHT * np.log1p(_FREQUENCY_SCALE * self.word_frequency)
        word_cost = _SHORT_WORD_COST * (vocabulary.length <= SHORT_WORD)
        word_cost += _FUNCTION_WORD_COST * vocabulary.is_function_word
        novelty: Array = by_uses - (frequency_cost + word_cost[translations.word])
        return novelty

    @cached_property
    def is_unclaimed(self) -> Array:
        """For each position: whether its word could be a root's gloss, and no token accounts for it."""
        return (self.novelty > _LEAST_NOVELTY) & (self._strongest_claim < _STRONG_CLAIM)

    @cached_property
    def unclaimed_words(self) -> Array:
        """How many each sentence has."""
        return group_sum(self._text.translations.sentence, self.is_unclaimed, len(self._text.examples))

    @cached_property
    def new_roots(self) -> Array:
        """How many each sentence has."""
        return group_sum(self._text.tokens.sentence, self.has_new_root, len(self._text.examples))

    def order_agreement(self, position: Array, token: Array) -> Array:
        """From 0 to 1: whether an unclaimed word stands among the unclaimed ones as a new root does among those."""
        text = self._text
        word_place = _place_among(self.is_unclaimed, text.translations.sentence, self.unclaimed_words)[position]
        root_place = _place_among(self.has_new_root, text.tokens.sentence, self.new_roots)[token]
        return np.where(self.is_unclaimed[position] & self.has_new_root[token], 1 - abs(word_place - root_place), 0.0)


def _place_among(is_marked: Array, sentence: Array, marked_in_sentence: Array) -> Array:
    """From 0 to 1: how far each marked row is through the marked rows of its sentence."""
    number_in_sentence = np.cumsum(is_marked) - starts_of(marked_in_sentence)[sentence]
    place: Array = (number_in_sentence - 0.5) / (marked_in_sentence[sentence] + _TINY)
    return place

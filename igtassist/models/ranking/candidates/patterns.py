"""How this project makes a gloss of a lexeme: `corn(M)`, `be.big`, `go.PST`, `go_out`."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from igtassist.models.ranking.arrays import Array, Rows, deduplicate, hash_of, join, objects, top_k
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.glosses import LEXEME_MARK, pattern_of
from igtassist.models.ranking.counts.letters import hash_strings
from igtassist.models.ranking.counts.tally import ANY, Events, Tally, as_outcome

BARE = 0  # the row of the pattern that adds nothing
_MOST_PATTERNS = 80
_MOST_FOR_A_ROOT = 5
_PATTERN_BEAM = 4.0
# The probabilities of patterns before any has been counted.
_BARE_BEFOREHAND = 0.9
_OTHER_BEFOREHAND = 0.001
_EXTRA_PHRASES = 0.1  # imagined ones, so that their share is never 0
_WORD_SEPARATOR = re.compile(r"(?<=[^\W\d_])[._ ](?=[^\W\d_])")


@dataclass
class LikelyPatterns(Rows):
    """A row is a pattern that suits one of the roots asked about, in the order of those."""

    asked: Array
    pattern: Array
    score: Array  # how far it is behind the likeliest for that root


class GlossPatterns:
    """A row is a *pattern*: what several of the roots' glosses have around their lexemes."""

    def __init__(self, counts: Counts) -> None:
        glosses = counts.inventory.glosses
        lexical = counts["root gloss"].outcomes(ANY).outcome
        lexical = lexical[glosses.lexeme_count[lexical] > 0]
        uses = Counter(pattern_of(gloss, counts.inventory.labels) for gloss in glosses.text[lexical])
        # A pattern that only one gloss has is just the rest of that gloss.
        shared = [pattern for pattern, times in uses.most_common(_MOST_PATTERNS) if times > 1]
        self.text = objects(dict.fromkeys([LEXEME_MARK, *shared]))
        self.hash = hash_strings(self.text.tolist())

        pattern = hash_of(glosses.pattern_hash[lexical])
        affixes = counts["inner affix by root gloss"].outcomes(hash_of(lexical))
        self._anywhere = Tally.of(Events(ANY, pattern))
        self._by_inner_affix = Tally.of(Events(hash_of(affixes.outcome), pattern[affixes.asked]))

        # A *phrase* is a gloss of several words.
        phrases = lexical[glosses.lexeme_count[lexical] > 1]
        separators = Counter(mark for gloss in glosses.text[phrases] for mark in _WORD_SEPARATOR.findall(gloss)[:1])
        self.phrase_separator = max(separators, key=separators.__getitem__, default="")
        self.phrase_share = (len(phrases) + _EXTRA_PHRASES) / (len(lexical) + 1)
        self._first_words = Tally.of(Events.without_outcome(hash_of(glosses.lexeme_hash[phrases, 0])))
        self._second_words = Tally.of(Events.without_outcome(hash_of(glosses.lexeme_hash[phrases, 1])))

    def phrases_starting_with(self, word_hash: Array) -> Array:
        return self._first_words.total(hash_of(word_hash))

    def phrases_going_on_with(self, word_hash: Array) -> Array:
        return self._second_words.total(hash_of(word_hash))

    def score(self, pattern_hash: Array, inner_affixes: Array) -> Array:
        """The log probability of each pattern for a root with these inner affixes, which are sides × roots."""
        pattern = hash_of(pattern_hash)
        beforehand = np.where(pattern_hash == self.hash[BARE], _BARE_BEFOREHAND, _OTHER_BEFOREHAND)
        anywhere = self._anywhere.probability(ANY, pattern, beforehand)
        by_prefix, by_suffix = self._by_inner_affix.probability(hash_of(as_outcome(inner_affixes)), pattern, anywhere)
        # The harmonic mean follows the lower one. Where every root must have either a label or an affix, the side
        # that has no affix says most.
        score: Array = np.log(by_prefix * by_suffix / (by_prefix + by_suffix) * 2)
        return score

    def likely(self, inner_affixes: Array) -> LikelyPatterns:
        """The best few for each of some roots, whose inner affixes are sides × roots. The bare one is always there."""
        first, numbers = deduplicate(hash_of(*inner_affixes))
        surroundings = np.repeat(np.arange(len(first)), len(self.text))
        pattern = np.tile(np.arange(len(self.text)), len(first))
        score = self.score(self.hash[pattern], inner_affixes[:, first[surroundings]])
        score -= score.reshape(-1, len(self.text)).max(axis=1)[surroundings]
        best = top_k(surroundings, np.where(pattern == BARE, 0.0, score), _MOST_FOR_A_ROOT, _PATTERN_BEAM)
        asked, index = join(numbers, surroundings[best])
        return LikelyPatterns(asked, pattern[best[index]], score[best[index]])

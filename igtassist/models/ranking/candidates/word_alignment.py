"""Which word of the translation goes with each candidate's root, and what the translation says for all its glosses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from igtassist.models.ranking.arrays import Array, Rows, deduplicate, join, pack, scatter
from igtassist.models.ranking.candidates.gloss_support import GlossSupport, TranslationMatches
from igtassist.models.ranking.candidates.table import Candidates
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.glosses import Glosses
from igtassist.models.ranking.counts.parses import Parses
from igtassist.models.ranking.counts.text import TextTables
from igtassist.models.ranking.counts.translations import NOWHERE


@dataclass
class TokenGlosses(Rows):
    """A row is a *token gloss*: the gloss of a morpheme at a token, which many of the token's candidates may share."""

    token: Array
    gloss: Array


@dataclass
class CandidateMorphemes(Rows):
    """A row is a morpheme of a candidate, in order of candidate."""

    candidate: Array
    token_gloss: Array
    support: Array  # its row in `GlossSupport`


@dataclass
class AlignedPairs(Rows):
    """A row is a token, and a position that is the aligned word of some of its candidates."""

    token: Array
    position: Array


class WordAlignment:
    """The candidates of a text, beside its translations."""

    def __init__(
        self, counts: Counts, glosses: Glosses, text: TextTables, parses: Parses, candidates: Candidates
    ) -> None:
        """`parses` are those of the hypotheses."""
        size = len(candidates)
        candidate, morpheme = parses.morphemes_of(candidates.hypothesis)
        is_affix = parses.morphemes.is_affix[morpheme]
        # The roots come first, and then the affixes.
        candidate = np.concatenate([np.arange(size), candidate[is_affix]])
        gloss = np.concatenate([candidates.root_gloss, parses.morphemes.gloss[morpheme[is_affix]]])
        token = candidates.token[candidate]
        first, token_gloss = deduplicate(pack(token, gloss))
        self.token_glosses = TokenGlosses(token[first], gloss[first])
        self.support = GlossSupport(counts, glosses, text, gloss[first], text.tokens.sentence[token[first]])
        morphemes = CandidateMorphemes(candidate, token_gloss, support=self.support.row_of_pair[token_gloss])
        self.roots = morphemes[:size]
        self.affixes = morphemes[size:]

        # For each candidate: the position of its root's aligned word, or `NOWHERE`. A gloss that was taken from the
        # translation keeps the word that it came from.
        best_match, _ = self.support.aligned_words(self.token_glosses.token)
        is_from_translation = candidates.position != NOWHERE
        self.position = np.where(is_from_translation, candidates.position, best_match[self.roots.token_gloss])
        self.aligned = np.flatnonzero(self.position != NOWHERE)  # the candidates that have one

        # Many candidates share a token and a position, so what depends on just those is worked out once.
        pairs = AlignedPairs(candidates.token, self.position)[self.aligned]
        first, self._pair_of_aligned = deduplicate(pack(pairs.token, pairs.position))
        self.pairs = pairs[first]

    def from_aligned(self, values: Array) -> Array:
        """For each candidate, from a value for each of `aligned`. It is 0 without an aligned word."""
        return scatter(self.aligned, values, len(self.position))

    def from_pairs(self, values: Array) -> Array:
        """For each candidate, from a value for each of `pairs`. It is 0 without an aligned word."""
        return self.from_aligned(values[self._pair_of_aligned])

    def from_positions(self, values: Array) -> Array:
        """For each candidate, from a value for each position of the text. It is 0 without an aligned word."""
        return self.from_aligned(values[self.position[self.aligned]])

    @cached_property
    def matches(self) -> tuple[Array, TranslationMatches]:
        """Each match of each token gloss: the token gloss, in rising order, and the match."""
        token_gloss, match = join(self.support.row_of_pair, self.support.matches.support)
        return token_gloss, self.support.matches[match]

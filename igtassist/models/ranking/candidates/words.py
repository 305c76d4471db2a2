"""The different words that are to be analysed, and the known morphemes that are in them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from igtassist.models.examples import Token, forms_of
from igtassist.models.ranking.arrays import Array, Rows, best, distinct, ints, join, mix, scattered, spread
from igtassist.models.ranking.counts.inventory import BLANK, GIVEN, SPELLED
from igtassist.models.ranking.counts.letters import Letters, hashes
from igtassist.models.ranking.counts.morphology import Morphology
from igtassist.models.ranking.counts.parses import PREFIX, ROOT, SUFFIX

_LONGEST_MORPHEME = 24
_HOMOGRAPHS = 8  # kept for one spelling in one role
_RAREST = np.log(300)  # a homograph this much rarer than the commonest is passed over
# Costs, in log probability.
_INEXACT = -3.0  # the spelling matches only without diacritics and apostrophes
_LOOKALIKE = -4.0  # a given morpheme is glossed as a known one that it resembles
_UNKNOWN = -6.0  # or not at all


class Words:
    """A *cut* is a place where a morpheme can start or end: between any letters, or between given morphemes."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.view = ints(GIVEN if token.given else SPELLED for token in tokens)
        self.letters = Letters(["".join(forms_of(token.given)) if token.given else token.letters for token in tokens])
        keys = Letters([token.key for token in tokens])
        self.key = keys.whole
        forms = hashes([" ".join(forms_of(token.given or ())) for token in tokens])
        self.loose_key = mix(self.view, np.where(self.view == GIVEN, forms, keys.plain_whole))
        # What follows each cut. The blank between two words follows the last.
        pieces = [(*(forms_of(token.given) if token.given else token.letters), " ") for token in tokens]
        lengths = ints(len(piece) for word in pieces for piece in word)
        self.position = np.cumsum(lengths) - lengths
        sizes = ints(map(len, pieces))
        self.last_cut = np.cumsum(sizes) - 1
        self.first_cut = self.last_cut - sizes + 1
        self.cut_word = np.repeat(np.arange(len(tokens)), sizes)
        self.cut_view = self.view[self.cut_word]
        self.given_cuts = np.flatnonzero(
            (self.cut_view == GIVEN) & (np.arange(len(lengths)) < self.last_cut[self.cut_word])
        )
        fixed = hashes([part.gloss for token in tokens for part in token.given or ()])
        self.fixed_gloss = scattered(self.given_cuts, fixed, len(lengths))  # 0 unless a person has given it
        categories = [c for token in tokens if token.given for c in token.categories or [""] * len(token.given)]
        self.category = scattered(self.given_cuts, hashes(categories), len(lengths))

    def __len__(self) -> int:
        return len(self.tokens)

    def stretches(self, words: Array) -> tuple[Array, Array]:
        """Every pair of cuts in these words that could bound a morpheme."""
        _, starts = spread(self.first_cut[words], self.last_cut[words] - self.first_cut[words])
        longest = np.where(self.cut_view[starts] == GIVEN, 1, _LONGEST_MORPHEME)
        owners, ends = spread(starts + 1, np.minimum(self.last_cut[self.cut_word[starts]] - starts, longest))
        return starts[owners], ends


@dataclass
class Matches(Rows):
    start: Array  # cuts
    end: Array
    unit: Array
    role: Array
    cost: Array


def matches(morphology: Morphology, words: Words, searched: Array) -> Matches:
    """The known morphemes in some words, in each role that they could have."""
    starts, ends = words.stretches(searched)
    bounds, view = (words.position[starts], words.position[ends]), words.cut_view[starts]
    spelling = mix(view, words.letters.plain_span(*bounds))
    is_known = morphology.counts["unit by spelling"].total(spelling) > 0
    known = np.flatnonzero(is_known)
    span = words.letters.span(bounds[0][known], bounds[1][known])
    fixed = words.fixed_gloss[starts[known]]
    first, numbers = distinct(mix(view[known], span, fixed))
    found = _homographs(morphology, spelling[known[first]], span[first], view[known[first]], fixed[first])
    stretch, index = join(numbers, found.start)
    found = found[index]
    found.start, found.end = starts[known[stretch]], ends[known[stretch]]
    strange = starts[(view == GIVEN) & ~np.isin(starts, found.start)]
    return Matches.joined([found, *_for_strange_morphemes(morphology, words, strange)])


def _homographs(morphology: Morphology, spelling: Array, span: Array, view: Array, fixed: Array) -> Matches:
    """In the place of its cuts, each match has the number of its spelling."""
    inventory = morphology.counts.inventory
    owner, unit, _ = morphology.counts["unit by spelling"].listing(spelling)
    owner, unit, role = np.tile(owner, 3), np.tile(unit, 3), np.repeat([PREFIX, SUFFIX, ROOT], len(unit))
    units, view = inventory.units, view[owner]
    is_exact = units.span[unit] == span[owner]
    own = morphology.uses[view, role, unit] + morphology.listed[role, unit]
    anywhere = morphology.uses.sum(1)[view, unit] + morphology.listed.sum(0)[unit]
    # Short morphemes are found in every word by chance, so they keep to their own roles.
    may_borrow = (view == GIVEN) | (is_exact & (units.size[unit] > 2))
    weight = (own + 0.05 * anywhere * may_borrow) * np.where(is_exact, 1.0, 0.1 * (units.plain_span[unit] != 0))
    weight *= (fixed[owner] == 0) | (fixed[owner] == inventory.glosses.atom[units.gloss[unit]])
    kept = np.flatnonzero(weight)
    kept = kept[best(3 * owner[kept] + role[kept], np.log(weight[kept]), _HOMOGRAPHS, _RAREST)]
    return Matches(owner, owner, unit, role, _INEXACT * ~is_exact)[kept]


def _for_strange_morphemes(morphology: Morphology, words: Words, cuts: Array) -> list[Matches]:
    """A given morpheme that is not known is left blank or, as an affix, takes the gloss of one like it."""
    is_fixed = words.fixed_gloss[cuts] != 0
    found = [Matches.of(cuts, cuts + 1, BLANK, side, _UNKNOWN * ~is_fixed) for side in (PREFIX, SUFFIX)]
    found.append(Matches.of(cuts[is_fixed], cuts[is_fixed] + 1, BLANK, ROOT, 0.0))
    cuts = cuts[~is_fixed]
    forms = words.letters.strings(words.position[cuts], words.position[cuts + 1])
    for side in (PREFIX, SUFFIX) if forms else ():
        uses = morphology.uses[GIVEN, side] + morphology.listed[side]
        affixes = np.flatnonzero(uses)
        spans = morphology.counts.inventory.units.span_text[affixes]
        alike = process.cdist(forms, spans, scorer=Indel.normalized_similarity, score_cutoff=0.5)
        form, affix = np.nonzero(alike)
        cost = _LOOKALIKE - 12 * (1 - alike[form, affix].astype(np.float64))
        kept = best(form, cost + 0.3 * np.log(uses[affixes[affix]]), 4)
        found.append(Matches.of(cuts[form], cuts[form] + 1, affixes[affix], side, cost)[kept])
    return found

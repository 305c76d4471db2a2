"""Where in a word its root could be, and which root that is: a known one, one like a known one, or a new one."""

from dataclasses import dataclass

import numpy as np

from igtassist.igt.spelling import plain
from igtassist.models.ranking.arrays import Array, Rows, deduplicate, first_of_each, join, pack, top_k
from igtassist.models.ranking.candidates.affix_chains import BEAM
from igtassist.models.ranking.candidates.kinds import ParseKind
from igtassist.models.ranking.candidates.lattice import Lattice
from igtassist.models.ranking.candidates.similar_spellings import similar_spellings
from igtassist.models.ranking.candidates.words import TargetWords
from igtassist.models.ranking.counts.inventory import BLANK, View
from igtassist.models.ranking.counts.morphology import Morphology
from igtassist.models.ranking.counts.parses import MorphemeRole
from igtassist.models.ranking.counts.root_spelling import NewRootModel

_FIRST_ACCENT = ord("\N{COMBINING GRAVE ACCENT}")
_LAST_ACCENT = ord("\N{COMBINING LATIN SMALL LETTER X}")
_RESPELLING_COST = 3  # of any new spelling of a known root
_DIFFERENCE_COST = 14  # and more, for a likeness of 0
_MOST_SIMILAR_ROOTS = 5  # for one spelling


@dataclass
class Roots(Rows):
    """A row is a root that could fill the letters between two cuts of a word."""

    start: Array  # a cut
    end: Array
    allomorph: Array  # `BLANK` for a new root
    kind: Array
    score: Array  # of the root alone
    likeness: Array  # of those letters to the allomorph's, from 0 to 1


@dataclass
class RootSearch:
    """The search for roots in some words, with a method for each kind."""

    morphology: Morphology
    new_root_model: NewRootModel
    words: TargetWords
    lattice: Lattice
    reach: Array  # sides × cuts: the score of the best chain of affixes to there, or minus infinity
    limits: Array  # words × kinds

    def find(self) -> Roots:
        """The best roots of each kind."""
        known = self._best(self._known_roots())
        spans = self._new_roots()
        new = Roots.concatenate([self._best(spans), self._whole_words(spans)])
        new = new[first_of_each(pack(new.start, new.end))]
        # Where a new root is likely, so is a known root in a new spelling.
        similar = [self._similar_roots(new, view) for view in View]
        return Roots.concatenate([known, new, self._best(Roots.concatenate(similar))])

    def _limit(self, cut: Array, kind: Array | ParseKind) -> Array:
        """How many hypotheses of a kind the word of each cut may keep."""
        limit: Array = self.limits[self.words.cuts.word[cut], kind]
        return limit

    def _best(self, roots: Roots) -> Roots:
        """Of roots of one kind, those that score best in their word together with the affixes around them."""
        score = roots.score + self.reach[MorphemeRole.PREFIX, roots.start] + self.reach[MorphemeRole.SUFFIX, roots.end]
        is_reached = np.isfinite(score)
        roots = roots[is_reached]
        word = self.words.cuts.word[roots.start]
        return roots[top_k(word, score[is_reached], self._limit(roots.start, roots.kind), BEAM)]

    def _known_roots(self) -> Roots:
        found = self.lattice[self.lattice.role == MorphemeRole.ROOT]
        return Roots.of(
            start=found.start,
            end=found.end,
            allomorph=found.allomorph,
            kind=ParseKind.KNOWN_ROOT,
            score=found.score + self.morphology.root_score(self.words.cuts.view[found.start], found.allomorph),
            likeness=1.0,
        )

    def _new_roots(self) -> Roots:
        """Whatever letters the prefixes and the suffixes may leave between them."""
        cuts = self.words.cuts
        starts = np.flatnonzero(np.isfinite(self.reach[MorphemeRole.PREFIX]))
        starts = starts[(self._limit(starts, ParseKind.NEW_ROOT) > 0) & (cuts.given_gloss_hash[starts] == 0)]
        ends = np.flatnonzero(np.isfinite(self.reach[MorphemeRole.SUFFIX]))
        start_row, end_row = join(cuts.word[starts], cuts.word[ends])
        start = starts[start_row]
        end = ends[end_row]

        first_code = self.words.letters.codes[cuts.letter[start]]
        starts_with_accent = (first_code >= _FIRST_ACCENT) & (first_code <= _LAST_ACCENT)
        is_given = cuts.view[start] == View.SEGMENTATION
        is_possible = np.where(is_given, end == start + 1, (end > start) & ~starts_with_accent)
        start = start[is_possible]
        end = end[is_possible]
        score = self.new_root_model.score(cuts.letter[start], cuts.letter[end])
        return Roots.of(start=start, end=end, allomorph=BLANK, kind=ParseKind.NEW_ROOT, score=score, likeness=0.0)

    def _whole_words(self, new: Roots) -> Roots:
        """A word not seen before may have no affixes at all, however well its letters fit some."""
        word = self.words.cuts.word[new.start]
        is_whole = (new.start == self.words.first_cut[word]) & (new.end == self.words.last_cut[word])
        return new[is_whole & (self._limit(new.start, ParseKind.SIMILAR_ROOT) > 0)]

    def _similar_roots(self, spans: Roots, view: View) -> Roots:
        """For the spans of one view: the known roots that are spelled nearly like them."""
        cuts = self.words.cuts
        allomorphs = self.morphology.counts.inventory.allomorphs
        spans = spans[(cuts.view[spans.start] == view) & (self._limit(spans.start, ParseKind.SIMILAR_ROOT) > 0)]
        is_root = self.morphology.evidence(view, MorphemeRole.ROOT, slice(None)) > 0
        known = np.flatnonzero(is_root & (allomorphs.length > 0))
        if not len(spans) or not len(known):
            return spans[:0]

        start = cuts.letter[spans.start]
        end = cuts.letter[spans.end]
        span_hash = self.words.letters.hash_between(start, end)
        first, spelling_of_span = deduplicate(span_hash)
        spellings = self.words.letters.substrings(start[first], end[first])
        pairs = similar_spellings(list(map(plain, spellings)), list(map(plain, allomorphs.surface[known])))
        pairs = pairs[allomorphs.surface_hash[known[pairs.known]] != span_hash[first[pairs.new]]]
        score = self.morphology.root_score(view, known[pairs.known]) - _RESPELLING_COST
        score -= _DIFFERENCE_COST * (1 - pairs.likeness)

        best = top_k(pairs.new, score, _MOST_SIMILAR_ROOTS)
        span, index = join(spelling_of_span, pairs.new[best])
        pair = best[index]
        return Roots.of(
            start=spans.start[span],
            end=spans.end[span],
            allomorph=known[pairs.known[pair]],
            kind=ParseKind.SIMILAR_ROOT,
            score=score[pair],
            likeness=pairs.likeness[pair],
        )

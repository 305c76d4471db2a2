"""Where in a word its root could be, and which root that is: a known one, one like a known one, or a new one."""

from dataclasses import dataclass

import numpy as np

from igtassist.igt.spelling import plain
from igtassist.models.ranking.arrays import Array, Rows, deduplicate, first_of_each, ints, join, pack, top_k
from igtassist.models.ranking.candidates.affix_chains import BEAM
from igtassist.models.ranking.candidates.kinds import ParseKind
from igtassist.models.ranking.candidates.lattice import Lattice
from igtassist.models.ranking.candidates.similar_spellings import similar_spellings
from igtassist.models.ranking.candidates.words import TargetWords
from igtassist.models.ranking.counts.inventory import BLANK, View
from igtassist.models.ranking.counts.letters import hash_strings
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

    start_cut: Array
    end_cut: Array
    allomorph: Array  # `BLANK` for a new root
    kind: Array
    score: Array  # the log probability of the root alone, as `Morphology.root_score` gives it, less any costs
    likeness: Array  # of those letters to the allomorph's, from 0 to 1


@dataclass
class _Respellings(Rows):
    """A row is a known root that one of some spellings could be."""

    spelling: Array
    allomorph: Array
    likeness: Array
    score: Array


@dataclass
class RootSearch:
    """The search for roots in some words, with a method for each kind."""

    morphology: Morphology
    new_root_model: NewRootModel
    words: TargetWords
    lattice: Lattice
    reach: Array  # sides × cuts: the score of the best chain of affixes to there, or minus infinity
    limits: Array  # words × kinds
    is_unseen: Array  # for each word

    def find(self) -> Roots:
        """The best roots of each kind. `_best` keeps as many as the kind's limit allows."""
        every_span = self._new_roots()
        new = Roots.concatenate([self._best(every_span), self._whole_words(every_span)])
        new = new[first_of_each(pack(new.start_cut, new.end_cut))]
        of_each_kind = [
            self._best(self._known_roots()),
            new,
            # Where a new root is likely, so is a known root in a new spelling.
            self._best(self._similar_roots(new)),
        ]
        return Roots.concatenate(of_each_kind)

    def _limit(self, cut: Array, kind: Array | ParseKind) -> Array:
        """How many hypotheses of a kind the word of each cut may keep."""
        limit: Array = self.limits[self.words.cuts.word[cut], kind]
        return limit

    def _best(self, roots: Roots) -> Roots:
        """Of roots of one kind, those that score best in their word together with the affixes around them."""
        score = (
            roots.score
            + self.reach[MorphemeRole.PREFIX, roots.start_cut]
            + self.reach[MorphemeRole.SUFFIX, roots.end_cut]
        )
        is_reached = np.isfinite(score)
        roots = roots[is_reached]
        word = self.words.cuts.word[roots.start_cut]
        return roots[top_k(word, score[is_reached], self._limit(roots.start_cut, roots.kind), BEAM)]

    def _known_roots(self) -> Roots:
        found = self.lattice[self.lattice.role == MorphemeRole.ROOT]
        return Roots.of(
            start_cut=found.start_cut,
            end_cut=found.end_cut,
            allomorph=found.allomorph,
            kind=ParseKind.KNOWN_ROOT,
            score=found.score + self.morphology.root_score(self.words.cuts.view[found.start_cut], found.allomorph),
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
        starts_with_accent &= start != self.words.first_cut[cuts.word[start]]  # a stray one, with no letter before it
        is_given = cuts.view[start] == View.SEGMENTATION
        is_possible = np.where(is_given, end == start + 1, (end > start) & ~starts_with_accent)
        start = start[is_possible]
        end = end[is_possible]
        score = self.new_root_model.score(cuts.letter[start], cuts.letter[end])
        return Roots.of(
            start_cut=start, end_cut=end, allomorph=BLANK, kind=ParseKind.NEW_ROOT, score=score, likeness=0.0
        )

    def _whole_words(self, new: Roots) -> Roots:
        """A word not seen before may have no affixes at all, however well its letters fit some."""
        word = self.words.cuts.word[new.start_cut]
        is_whole = (new.start_cut == self.words.first_cut[word]) & (new.end_cut == self.words.last_cut[word])
        return new[is_whole & self.is_unseen[word]]

    def _similar_roots(self, spans: Roots) -> Roots:
        """The known roots that are spelled nearly like the letters of some spans."""
        spans = spans[self._limit(spans.start_cut, ParseKind.SIMILAR_ROOT) > 0]
        view_of_span = self.words.cuts.view[spans.start_cut]
        return Roots.concatenate([self._similar_in_view(spans[view_of_span == view], view) for view in View])

    def _similar_in_view(self, spans: Roots, view: View) -> Roots:
        letters = self.words.letters
        start = self.words.cuts.letter[spans.start_cut]
        end = self.words.cuts.letter[spans.end_cut]
        first, spelling_of_span = deduplicate(letters.hash_between(start, end))
        found = _roots_spelled_like(self.morphology, letters.substrings(start[first], end[first]), view)
        span, row = join(spelling_of_span, found.spelling)
        return Roots.of(
            start_cut=spans.start_cut[span],
            end_cut=spans.end_cut[span],
            allomorph=found.allomorph[row],
            kind=ParseKind.SIMILAR_ROOT,
            score=found.score[row],
            likeness=found.likeness[row],
        )


def _roots_spelled_like(morphology: Morphology, spellings: list[str], view: View) -> _Respellings:
    """The likeliest few for each spelling, without those that have exactly that one."""
    allomorphs = morphology.counts.inventory.allomorphs
    is_root = morphology.evidence(view, MorphemeRole.ROOT, slice(None)) > 0
    roots = np.flatnonzero(is_root & (allomorphs.length > 0))
    if not spellings or not len(roots):
        return _Respellings(spelling=ints([]), allomorph=ints([]), likeness=np.zeros(0), score=np.zeros(0))
    pairs = similar_spellings(list(map(plain, spellings)), list(map(plain, allomorphs.surface[roots])))
    allomorph = roots[pairs.known]
    score = morphology.root_score(view, allomorph) - _RESPELLING_COST
    score -= _DIFFERENCE_COST * (1 - pairs.likeness)
    found = _Respellings(spelling=pairs.new, allomorph=allomorph, likeness=pairs.likeness, score=score)
    found = found[allomorphs.surface_hash[found.allomorph] != hash_strings(spellings)[found.spelling]]
    return found[top_k(found.spelling, found.score, _MOST_SIMILAR_ROOTS)]

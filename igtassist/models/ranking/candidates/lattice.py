"""The known morphemes that are found in some words, wherever they fit."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from igtassist.models.ranking.arrays import Array, Rows, deduplicate, expand_ranges, hash_of, join, top_k
from igtassist.models.ranking.candidates.lifting import liftable_allomorphs
from igtassist.models.ranking.candidates.words import TargetWords
from igtassist.models.ranking.counts.inventory import BLANK, View
from igtassist.models.ranking.counts.morphology import Morphology
from igtassist.models.ranking.counts.parses import SIDES, MorphemeRole
from igtassist.models.ranking.counts.shapes import Shape

_LONGEST_MORPHEME = 24  # letters; it keeps the work for a long word from growing with its square
# Morphemes that are spelled alike.
_MOST_HOMOGRAPHS = 8  # for one spelling in one role
_HOMOGRAPH_BEAM = np.log(300)  # one that is so many times rarer than the commonest is passed over
_OTHER_ROLE_WEIGHT = 0.05  # what a use in any role counts for
_SHORTEST_IN_OTHER_ROLE = 3  # letters; shorter morphemes are found in every word by chance
_LEAST_SHORT_AFFIX_SHARE = 5e-5  # of the word types
_LOOSE_WEIGHT = 0.1  # for one that matches only without diacritics and apostrophes
_LOOSE_SCORE = -3.0
# A morpheme that a person has cut, and that is not known.
_BLANK_AFFIX_SCORE = -6.0  # it is left without a gloss
_SIMILAR_AFFIX_SCORE = -4.0  # it takes the gloss of a known affix that it resembles
_DIFFERENCE_COST = 12  # for a likeness of 0
_LEAST_LIKENESS = 0.5
_USES_WEIGHT = 0.3  # of the log of that affix's uses, in choosing among several
_MOST_SIMILAR_AFFIXES = 4


@dataclass
class Lattice(Rows):
    """A row is an allomorph that could fill the letters between two cuts of a word, in one role."""

    start_cut: Array
    end_cut: Array
    allomorph: Array
    role: Array
    score: Array  # 0 if it fits the letters exactly, and otherwise less


@dataclass
class _Spellings(Rows):
    """A row is some letters of a word, which may be a morpheme."""

    view: Array
    hash: Array
    plain_context: Array  # of the tally "allomorph by plain surface"
    given_gloss_hash: Array


@dataclass
class _Homographs(Rows):
    """A row is an allomorph that has one of some spellings, in one role. They are in order of spelling."""

    spelling: Array
    allomorph: Array
    role: Array
    score: Array


def build_lattice(morphology: Morphology, words: TargetWords, searched: Array) -> Lattice:
    """For the words whose rows are `searched`."""
    cuts = words.cuts
    start, end = _possible_spans(words, searched)
    view = cuts.view[start]
    plain_context = hash_of(view, words.letters.plain_hash_between(cuts.letter[start], cuts.letter[end]))
    known = np.flatnonzero(morphology.counts["allomorph by plain surface"].total(plain_context))
    spellings = _Spellings(
        view=view[known],
        hash=words.letters.hash_between(cuts.letter[start[known]], cuts.letter[end[known]]),
        plain_context=plain_context[known],
        given_gloss_hash=cuts.given_gloss_hash[start[known]],
    )
    first, numbers = deduplicate(hash_of(spellings.view, spellings.hash, spellings.given_gloss_hash))
    homographs = _homographs(morphology, spellings[first])
    span, row = join(numbers, homographs.spelling)
    lattice = Lattice(
        start_cut=start[known[span]],
        end_cut=end[known[span]],
        allomorph=homographs.allomorph[row],
        role=homographs.role[row],
        score=homographs.score[row],
    )
    unknown = start[(view == View.SEGMENTATION) & ~np.isin(start, lattice.start_cut)]
    guessed = [*_blanks(words, unknown), *_similar_affixes(morphology, words, unknown)]
    return Lattice.concatenate([lattice, *guessed, *_given_copies(morphology, words, start[view == View.SEGMENTATION])])


def _possible_spans(words: TargetWords, searched: Array) -> tuple[Array, Array]:
    """Every two cuts of a word that could bound a morpheme, as starts and ends."""
    cuts = words.cuts
    _, start = expand_ranges(words.first_cut[searched], words.last_cut[searched] - words.first_cut[searched])
    longest = np.where(cuts.view[start] == View.SEGMENTATION, 1, _LONGEST_MORPHEME)
    cuts_left = words.last_cut[cuts.word[start]] - start
    start_row, end = expand_ranges(start + 1, np.minimum(cuts_left, longest))
    return start[start_row], end


def _homographs(morphology: Morphology, spellings: _Spellings) -> _Homographs:
    """The likeliest allomorphs with each spelling, in each role."""
    inventory = morphology.counts.inventory
    allomorphs = inventory.allomorphs
    seen = morphology.counts["allomorph by plain surface"].outcomes(spellings.plain_context)
    spelling = np.tile(seen.asked, len(MorphemeRole))
    allomorph = np.tile(seen.outcome, len(MorphemeRole))
    role = np.repeat(list(MorphemeRole), len(seen.outcome))
    view = spellings.view[spelling]

    is_exact = allomorphs.surface_hash[allomorph] == spellings.hash[spelling]
    is_distinctive = is_exact & (allomorphs.length[allomorph] >= _SHORTEST_IN_OTHER_ROLE)
    may_change_role = is_distinctive | (view == View.SEGMENTATION)
    # What the dictionary calls an affix is no stem.
    may_change_role &= (role != MorphemeRole.ROOT) | ~morphology.is_listed[SIDES, :][:, allomorph].any(axis=0)
    in_other_roles = _OTHER_ROLE_WEIGHT * morphology.uses_in_any_role[view, allomorph] * may_change_role
    weight = morphology.evidence(view, role, allomorph) + in_other_roles
    # A morpheme that is only an apostrophe or a tone has no plain letters, and would match every other such mark.
    has_plain_letters = allomorphs.plain_surface_hash[allomorph] != 0
    weight *= np.where(is_exact, 1.0, _LOOSE_WEIGHT * has_plain_letters)
    given_gloss = spellings.given_gloss_hash[spelling]
    weight *= (given_gloss == 0) | (given_gloss == inventory.glosses.hash[allomorphs.gloss[allomorph]])

    # A large corpus has thousands of short affixes that only a word or two have, and they fit into every word.
    is_short_affix = (role != MorphemeRole.ROOT) & (allomorphs.length[allomorph] < _SHORTEST_IN_OTHER_ROLE)
    is_stray = is_short_affix & (view == View.SPELLING) & ~morphology.is_listed[role, allomorph]
    is_stray &= ~morphology.counts.trends.is_fresh(allomorphs.gloss[allomorph])
    possible = weight > is_stray * _LEAST_SHORT_AFFIX_SHARE * len(morphology.counts["word type"].keys)
    found = _Homographs(spelling, allomorph, role, score=_LOOSE_SCORE * ~is_exact)[possible]
    spelling_and_role = found.spelling * len(MorphemeRole) + found.role
    return found[top_k(spelling_and_role, np.log(weight[possible]), _MOST_HOMOGRAPHS, _HOMOGRAPH_BEAM)]


def _blanks(words: TargetWords, start: Array) -> list[Lattice]:
    """Given morphemes that are not known, as blank ones. As roots they need a gloss; `roots.py` has the others."""
    has_gloss = words.cuts.given_gloss_hash[start] != 0
    score = _BLANK_AFFIX_SCORE * ~has_gloss
    affixes = [
        Lattice.of(start_cut=start, end_cut=start + 1, allomorph=BLANK, role=side, score=score) for side in SIDES
    ]
    roots = Lattice.of(start_cut=start, end_cut=start + 1, allomorph=BLANK, role=MorphemeRole.ROOT, score=0.0)
    return [*affixes, roots[has_gloss]]


def _given_copies(morphology: Morphology, words: TargetWords, start: Array) -> Iterator[Lattice]:
    """Given morphemes that have no gloss and repeat the edge of their neighbour, as the known reduplicants."""
    cuts = words.cuts
    start = start[cuts.given_gloss_hash[start] == 0]
    length = cuts.letter[start + 1] - cuts.letter[start]
    for side, step in ((MorphemeRole.PREFIX, 1), (MorphemeRole.SUFFIX, -1)):
        copied = cuts.letter[start] + step * length
        word = cuts.word[start]
        inside = (length > 0) & (copied >= words.letters.starts[word]) & (copied + length <= words.letters.ends[word])
        own = words.letters.plain_hash_between(cuts.letter[start], cuts.letter[start + 1])[inside]
        copies = start[inside][own == words.letters.plain_hash_between(copied[inside], (copied + length)[inside])]
        for allomorph in liftable_allomorphs(morphology.counts, Shape.COPY, side):
            yield Lattice.of(start_cut=copies, end_cut=copies + 1, allomorph=allomorph, role=side, score=0.0)


def _similar_affixes(morphology: Morphology, words: TargetWords, start: Array) -> list[Lattice]:
    """Given morphemes that are not known and have no gloss, as the known affixes that they resemble."""
    start = start[words.cuts.given_gloss_hash[start] == 0]
    if not len(start):
        return []
    forms = words.letters.substrings(words.cuts.letter[start], words.cuts.letter[start + 1])
    found = []
    for side in SIDES:
        uses = morphology.evidence(View.SEGMENTATION, side, slice(None))
        affixes = np.flatnonzero(uses)
        surfaces = morphology.counts.inventory.allomorphs.surface[affixes]
        likeness = process.cdist(forms, surfaces, scorer=Indel.normalized_similarity, score_cutoff=_LEAST_LIKENESS)
        form, affix = np.nonzero(likeness)
        score = _SIMILAR_AFFIX_SCORE - _DIFFERENCE_COST * (1 - likeness[form, affix].astype(np.float64))
        similar = Lattice.of(
            start_cut=start[form], end_cut=start[form] + 1, allomorph=affixes[affix], role=side, score=score
        )
        preference = score + _USES_WEIGHT * np.log(uses[similar.allomorph])
        found.append(similar[top_k(form, preference, _MOST_SIMILAR_AFFIXES)])
    return found

"""Where in a word its root could be, and which root that is: a known one, one like a known one, or a new one."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from igtassist.igt.spelling import plain
from igtassist.models.ranking.arrays import Array, Rows, best, distinct, ints, join, objects
from igtassist.models.ranking.candidates.affixes import BEAM
from igtassist.models.ranking.candidates.words import Matches, Words
from igtassist.models.ranking.counts.inventory import BLANK, GIVEN, SPELLED
from igtassist.models.ranking.counts.morphology import Morphology, NewRoots
from igtassist.models.ranking.counts.parses import PREFIX, ROOT, SUFFIX

# How an analysis came about: the word had it; the word had it in another spelling; its root is known; its root is
# spelled like a known one; its root is new.
ATTESTED, LOOSE, BUILT, SIMILAR, NEW = KINDS = range(5)
_ALIKE = 0.6  # the least likeness of a root's new spelling to a known one
_WINDOW, _BLOCK = 600, 128  # known roots that a block of new spellings is compared with


@dataclass
class Roots(Rows):
    start: Array  # cuts
    end: Array
    unit: Array
    kind: Array
    score: Array  # of the root alone
    likeness: Array


def find_roots(
    morphology: Morphology, new_roots: NewRoots, words: Words, matches: Matches, reach: Array, most: Array
) -> Roots:
    """`reach` is the score of the best affixes to each place. `most` is words × kinds."""

    def promising(roots: Roots, kind: int) -> Roots:
        word = words.cut_word[roots.start]
        score = roots.score + reach[2 * roots.start + PREFIX] + reach[2 * roots.end + SUFFIX]
        possible = np.flatnonzero(np.isfinite(score))
        return roots[possible[best(word[possible], score[possible], most[word[possible], kind], BEAM)]]

    found = matches[matches.role == ROOT]
    scores = found.cost + morphology.root_score(words.cut_view[found.start], found.unit)
    known = promising(Roots.of(found.start, found.end, found.unit, BUILT, scores, 1.0), BUILT)

    starts = np.flatnonzero(np.isfinite(reach[PREFIX::2]) & (most[words.cut_word, NEW] > 0))
    ends = np.flatnonzero(np.isfinite(reach[SUFFIX::2]))
    one, other = join(words.cut_word[starts], words.cut_word[ends])
    start, end = starts[one], ends[other]
    code = words.letters.codes[words.position[start]]
    starts_with_letter = (code < 0x300) | (code > 0x36F)  # and not with a combining accent
    fits = np.where(words.cut_view[start] == GIVEN, end == start + 1, starts_with_letter)
    fits &= (end > start) & (words.fixed_gloss[start] == 0)
    start, end = start[fits], end[fits]
    places = Roots.of(start, end, BLANK, NEW, new_roots.score(words.position[start], words.position[end]), 0.0)
    new = promising(places, NEW)
    # A word with no affixes at all is always worth a thought, however well its letters fit some.
    word = words.cut_word[start]
    whole = places[(start == words.first_cut[word]) & (end == words.last_cut[word]) & (most[word, SIMILAR] > 0)]
    new = Roots.joined([new, whole])
    new = new[distinct(new.start * len(words.position) + new.end)[0]]
    similar = _respelled(morphology, words, new[most[words.cut_word[new.start], SIMILAR] > 0])
    return Roots.joined([known, new, promising(similar, SIMILAR)])


def _respelled(morphology: Morphology, words: Words, places: Roots) -> Roots:
    """Known roots in a spelling that they have not had."""
    units, bounds = morphology.counts.inventory.units, (words.position[places.start], words.position[places.end])
    view, span = words.cut_view[places.start], words.letters.span(*bounds)
    found = [places[:0]]
    for own_view in (SPELLED, GIVEN):
        own = np.flatnonzero(view == own_view)
        known = np.flatnonzero((morphology.uses[own_view, ROOT] + morphology.listed[ROOT]) * units.size)
        if not len(own) or not len(known):
            continue
        first, numbers = distinct(span[own])
        new_spans = words.letters.strings(bounds[0][own[first]], bounds[1][own[first]])
        spelling, root, alike = _alike(list(map(plain, new_spans)), list(map(plain, units.span_text[known])))
        differs = units.span[known[root]] != span[own[first]][spelling]
        spelling, root, alike = spelling[differs], known[root[differs]], alike[differs]
        scores = morphology.root_score(np.array([own_view]), root) - 3 - 14 * (1 - alike)
        kept = best(spelling, scores, 5)
        place, index = join(numbers, spelling[kept])
        place, index = own[place], kept[index]
        found.append(
            Roots.of(places.start[place], places.end[place], root[index], SIMILAR, scores[index], alike[index])
        )
    return Roots.joined(found)


def _alike(new: list[str], known: list[str]) -> tuple[Array, Array, Array]:
    """Pairs of a new and a known spelling, and their likeness.

    So that the work grows only with the new ones, a large dictionary is searched near each in alphabetical order, and
    again in the order of endings.
    """
    pairs = []
    for step in (1, -1) if len(known) > 2 * _WINDOW else (1,):
        ours, theirs = objects(word[::step] for word in new), objects(word[::step] for word in known)
        our_order, their_order = (ints(sorted(range(len(words)), key=words.__getitem__)) for words in (ours, theirs))
        at = np.searchsorted(theirs[their_order], ours[our_order])
        margin = _WINDOW // 2 if len(known) > 2 * _WINDOW else len(known)
        for block in np.split(np.arange(len(at)), np.flatnonzero(np.diff(at // _BLOCK)) + 1):
            middle = at[block[0]] // _BLOCK * _BLOCK
            rows, columns = our_order[block], their_order[max(middle - margin, 0) : middle + _BLOCK + margin]
            alike = process.cdist(ours[rows], theirs[columns], scorer=Indel.normalized_similarity, score_cutoff=_ALIKE)
            row, column = np.nonzero(alike)
            pairs.append((rows[row], columns[column], alike[row, column].astype(np.float64)))
    one, other, alike = map(np.concatenate, zip(*pairs, strict=True))
    once = distinct(one * len(known) + other)[0]
    return one[once], other[once], alike[once]

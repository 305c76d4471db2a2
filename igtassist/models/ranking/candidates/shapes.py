"""The analyses of a word that need no sentence. In a NEW one, a frame, the root has no gloss yet."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from igtassist.models.ranking.arrays import Array, best, distinct, highest, join, mix, places, starts_of, total
from igtassist.models.ranking.candidates.affixes import Chains, find_chains
from igtassist.models.ranking.candidates.roots import ATTESTED, KINDS, LOOSE, NEW, SIMILAR, Roots, find_roots
from igtassist.models.ranking.candidates.words import Words, matches
from igtassist.models.ranking.counts.inventory import GIVEN
from igtassist.models.ranking.counts.morphology import Morphology, NewRoots
from igtassist.models.ranking.counts.parses import PREFIX, SUFFIX, Links, Parses

# How many analyses of each kind are kept, by how often the word has been seen. Six times have shown them all.
_MOST = np.array(
    [[12, 12, 14, 8, 8], [12, 12, 8, 0, 2], [12, 12, 6, 0, 0], *[[12, 12, 4, 0, 0]] * 3, [12, 12, 0, 0, 0]]
)
_BEAM = np.array([13.0, 8.0])  # for a word not seen before, and for one seen


@dataclass
class Shapes:
    """In order of word."""

    words: Words
    new_roots: NewRoots
    seen: Array  # for each word, how often: as it is, and in any spelling
    loosely_seen: Array
    parses: Parses
    kind: Array
    score: Array  # the log probability of its morphemes
    likeness: Array  # of its root to the known one
    word_type: Array  # in the inventory, if it is attested
    uses: Array  # how often the word had these glosses
    loose_uses: Array

    @cached_property
    def behind(self) -> Array:
        """How far its score is from the word's best."""
        word = self.parses.word
        found: Array = np.maximum(self.score - highest(word, self.score, len(self.words), -np.inf)[word], -25.0)
        return found

    @cached_property
    def promise(self) -> Array:
        """A rough score, for what has to be decided before the network has ranked anything."""
        by_loose_use = np.where(self.loose_uses > 0, 2.5 + np.log(self.loose_uses + 1e-9), 0.0)
        return 0.4 * self.behind + np.where(self.uses > 0, 4 + np.log(self.uses + 1e-9), by_loose_use)

    @cached_property
    def root_gloss(self) -> Array:
        return self.parses.gloss[self.parses.at_root]


def find_shapes(morphology: Morphology, words: Words) -> Shapes:
    attested, kind, word_type, count = _attested(morphology, words)
    seen, loosely_seen = (
        total(attested.word, count * (kind == k), len(words)).astype(np.int64) for k in (ATTESTED, LOOSE)
    )
    most, new_roots = _MOST[np.minimum(seen, len(_MOST) - 1)], NewRoots(morphology.counts, words.letters)
    built, roots, built_score = _built(morphology, new_roots, words, most)
    link_start, links = attested.links
    attested_score = morphology.root_score(attested.view, attested.units[attested.at_root])
    attested_score += total(attested.owner[link_start], morphology.link_score(links), len(attested))

    parses, none = Parses.joined([attested, built]), np.zeros(len(built), np.int64)
    kind, count = np.concatenate([kind, roots.kind]), np.concatenate([count, none])
    score, word = np.concatenate([attested_score, built_score]), parses.word
    # Of analyses with the same glosses the best stays. Frames also differ in what they leave to the root.
    identity = mix(word, parses.line, parses.marks, (kind == NEW) * mix(*parses.root_bounds))
    floor = highest(built.word, built_score, len(words), -np.inf) - _BEAM[np.minimum(seen, 1)]
    is_whole = (kind == NEW) & (parses.sizes == 1) & (seen[word] == 0)
    order = np.flatnonzero((kind <= LOOSE) | (score > floor[word]) | is_whole)
    order = order[best(word[order], np.where(kind <= LOOSE, 100.0 * (2 - kind) + np.log1p(count), score)[order], 999)]
    first, numbers = distinct(identity[order])
    uses, loose_uses = (total(numbers, (count * (kind == k))[order], len(first)) for k in (ATTESTED, LOOSE))
    kept = order[first]
    is_good = is_whole[kept]
    is_good[best(word[kept] * len(KINDS) + kind[kept], -places(word[kept]), most[word[kept], kind[kept]])] = True
    kept = kept[is_good]
    likeness = np.concatenate([np.ones(len(attested)), roots.likeness])
    word_type = np.concatenate([word_type, none - 1])
    columns = kind[kept], score[kept], likeness[kept], word_type[kept], uses[is_good], loose_uses[is_good]
    return Shapes(words, new_roots, seen, loosely_seen, parses[kept], *columns)


def _attested(morphology: Morphology, words: Words) -> tuple[Parses, Array, Array, Array]:
    """The analyses that the words have had, with their kinds, word types and counts."""
    counts = morphology.counts
    rows = counts["type by word"].listing(mix(words.key)), counts["type by plain word"].listing(words.loose_key)
    word, word_type, count = map(np.concatenate, zip(*rows, strict=True))
    kind = np.repeat([ATTESTED, LOOSE], [len(row[0]) for row in rows])
    parses = Parses.of_types(counts.inventory, word_type, words.letters, word, words.view[word])
    # A person's segmentation and glosses must be kept.
    cut = np.minimum(words.first_cut[word[parses.owner]] + parses.place, words.last_cut[word[parses.owner]])
    clashes = (words.fixed_gloss[cut] != 0) & (words.fixed_gloss[cut] != parses.atom)
    clashes |= counts.inventory.units.span[parses.units] != parses.span
    clashes |= parses.bounds[0] != words.position[cut]
    fits = (total(parses.owner, clashes, len(parses)) == 0) & (parses.sizes == (words.last_cut - words.first_cut)[word])
    kept = np.flatnonzero(fits | (parses.view != GIVEN))
    return parses[kept], kind[kept], word_type[kept], count[kept]


def _built(morphology: Morphology, new_roots: NewRoots, words: Words, most: Array) -> tuple[Parses, Roots, Array]:
    """Analyses put together from a root and two chains of affixes, with their roots and scores."""
    searched = np.flatnonzero(most[:, LOOSE + 1 :].any(1))
    found = matches(morphology, words, searched)
    chains, kept = find_chains(morphology, words, searched, found)
    reach = highest(chains.place[kept], chains.score[kept], 2 * len(words.position), -np.inf)
    roots = find_roots(morphology, new_roots, words, found, reach, most)
    sides = []
    for side, cut in ((PREFIX, roots.start), (SUFFIX, roots.end)):
        root, index = join(2 * cut + side, chains.place[kept])
        chain = kept[index]
        links = Links.of(words.cut_view[cut[root]], side, True, roots.unit[root], chains.unit[chain])
        score = chains.own[chain] + morphology.link_score(links)
        top = best(root, score, np.where(roots.kind[root] == SIMILAR, 2, 4))
        sides.append((root[top], chain[top], score[top], places(root[top])))
    (root, prefixes, left, left_rank), (other_root, suffixes, right, right_rank) = sides
    one, other = join(root, other_root)
    one, other = (index[left_rank[one] + right_rank[other] < 4] for index in (one, other))
    root, word = root[one], words.cut_word[roots.start[root[one]]]
    score = roots.score[root] + left[one] + right[other]
    # Twice as many as are wanted, since some will turn out to have the same glosses.
    top = best(word * len(KINDS) + roots.kind[root], score, 2 * most[word, roots.kind[root]], _BEAM[0])
    is_bare = chains.size[prefixes[one]] + chains.size[suffixes[other]] == 0
    top = np.union1d(top, np.flatnonzero(is_bare))
    roots = roots[root[top]]
    return _spelled_out(morphology, words, chains, roots, prefixes[one[top]], suffixes[other[top]]), roots, score[top]


def _spelled_out(
    morphology: Morphology, words: Words, chains: Chains, roots: Roots, prefixes: Array, suffixes: Array
) -> Parses:
    place, sizes = chains.size[prefixes], chains.size[prefixes] + 1 + chains.size[suffixes]
    at_root = starts_of(sizes) + place
    units, lengths = np.zeros((2, sizes.sum()), np.int64)
    units[at_root], lengths[at_root] = roots.unit, words.position[roots.end] - words.position[roots.start]
    position = words.position[chains.place // 2]
    for step, chain in ((-1, prefixes), (1, suffixes)):
        at = at_root
        while (goes_on := chains.size[chain] > 0).any():
            at, chain = at[goes_on] + step, chain[goes_on]
            units[at], lengths[at] = chains.unit[chain], abs(position[chain] - position[chains.outer[chain]])
            chain = chains.outer[chain]
    word = words.cut_word[roots.start]
    return Parses(morphology.counts.inventory, words.letters, word, words.view[word], place, sizes, units, lengths)

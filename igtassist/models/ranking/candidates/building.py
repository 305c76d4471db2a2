"""Parses that are put together from a root, a chain of prefixes and a chain of suffixes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from igtassist.models.ranking.arrays import Array, Rows, join, places_in_runs, starts_of, top_k
from igtassist.models.ranking.candidates.affix_chains import Chains, ChainSearch
from igtassist.models.ranking.candidates.kinds import BUILT_KINDS, ParseKind, limits_for, word_and_kind
from igtassist.models.ranking.candidates.lattice import build_lattice
from igtassist.models.ranking.candidates.roots import Roots, RootSearch
from igtassist.models.ranking.candidates.words import TargetWords
from igtassist.models.ranking.counts.inventory import Inventory
from igtassist.models.ranking.counts.morphology import Morphology
from igtassist.models.ranking.counts.parses import MorphemeRole, Parses
from igtassist.models.ranking.counts.root_spelling import NewRootModel

PARSE_BEAM = 13.0  # how far behind the best a whole parse is still pursued
_CHAINS_FOR_A_ROOT = 4  # on each side; and the ranks of the two, counted from 0, must add up to less
_CHAINS_FOR_A_SIMILAR_ROOT = 2  # since there are many such roots, and most are wrong
_SPARE = 2  # times as many parses are built as are wanted, since some will turn out to have the same glosses


class BuiltParses(NamedTuple):
    """A row is a parse that the search has put together."""

    parses: Parses
    roots: Roots
    score: Array  # the log probability of all its morphemes


@dataclass
class _RootChains(Rows):
    """A row is a root with one chain on one side, in order of root and the best first."""

    root: Array
    chain: Array
    score: Array  # of the chain and of the transition to it from this root
    rank: Array


@dataclass
class _Combinations(Rows):
    """A row is a root with a chain on each side."""

    root: Array
    prefixes: Array
    suffixes: Array
    score: Array


def build_parses(
    morphology: Morphology, new_root_model: NewRootModel, words: TargetWords, word_uses: Array
) -> BuiltParses:
    """The likeliest parses of each kind that is built. `word_uses` says how often each word has been glossed."""
    limits = limits_for(word_uses)
    searched = np.flatnonzero(limits[:, BUILT_KINDS].any(axis=1))
    lattice = build_lattice(morphology, words, searched)
    affixes = ChainSearch(morphology, words, searched, lattice)
    roots = RootSearch(
        morphology, new_root_model, words, lattice, affixes.reach, limits, is_unseen=word_uses == 0
    ).find()
    combinations = _combine(roots, affixes)

    word = words.cuts.word[roots.start_cut[combinations.root]]
    kind = roots.kind[combinations.root]
    best = top_k(word_and_kind(word, kind), combinations.score, _SPARE * limits[word, kind], PARSE_BEAM)
    # A root that is the whole word always stays.
    affix_count = affixes.chains.size[combinations.prefixes] + affixes.chains.size[combinations.suffixes]
    combinations = combinations[np.union1d(best, np.flatnonzero(affix_count == 0))]

    roots = roots[combinations.root]
    parses = _as_parses(morphology.counts.inventory, words, affixes.chains, roots, combinations)
    return BuiltParses(parses, roots, combinations.score)


def _best_chains(roots: Roots, affixes: ChainSearch, side: MorphemeRole) -> _RootChains:
    cut = roots.start_cut if side == MorphemeRole.PREFIX else roots.end_cut
    root, chain = affixes.chains_to(cut, side)
    innermost = affixes.chains.allomorph[chain]
    from_root = affixes.transition_score(cut[root], side, roots.allomorph[root], innermost, from_root=True)
    score = affixes.chains.score[chain] + from_root
    most = np.where(roots.kind[root] == ParseKind.SIMILAR_ROOT, _CHAINS_FOR_A_SIMILAR_ROOT, _CHAINS_FOR_A_ROOT)
    best = top_k(root, score, most)
    return _RootChains(root[best], chain[best], score[best], rank=places_in_runs(root[best]))


def _combine(roots: Roots, affixes: ChainSearch) -> _Combinations:
    prefixes = _best_chains(roots, affixes, MorphemeRole.PREFIX)
    suffixes = _best_chains(roots, affixes, MorphemeRole.SUFFIX)
    prefix_row, suffix_row = join(prefixes.root, suffixes.root)
    is_promising = prefixes.rank[prefix_row] + suffixes.rank[suffix_row] < _CHAINS_FOR_A_ROOT
    prefixes = prefixes[prefix_row[is_promising]]
    suffixes = suffixes[suffix_row[is_promising]]
    score = roots.score[prefixes.root] + prefixes.score + suffixes.score
    return _Combinations(root=prefixes.root, prefixes=prefixes.chain, suffixes=suffixes.chain, score=score)


def _as_parses(
    inventory: Inventory, words: TargetWords, chains: Chains, roots: Roots, combinations: _Combinations
) -> Parses:
    """Write out the morphemes of each combination, from its root outwards. `roots` has a row for each."""
    root_place = chains.size[combinations.prefixes]
    size = root_place + 1 + chains.size[combinations.suffixes]
    root_morpheme = starts_of(size) + root_place
    allomorphs = np.zeros(size.sum(), np.int64)
    lengths = np.zeros(size.sum(), np.int64)
    allomorphs[root_morpheme] = roots.allomorph
    lengths[root_morpheme] = words.cuts.letter[roots.end_cut] - words.cuts.letter[roots.start_cut]

    letter_reached = words.cuts.letter[chains.cut]
    for step, chain in ((-1, combinations.prefixes), (1, combinations.suffixes)):
        morpheme = root_morpheme
        while (has_affix := chains.size[chain] > 0).any():
            morpheme = morpheme[has_affix] + step
            chain = chain[has_affix]
            shorter = chains.shorter[chain]
            allomorphs[morpheme] = chains.allomorph[chain]
            lengths[morpheme] = abs(letter_reached[chain] - letter_reached[shorter])
            chain = shorter

    word = words.cuts.word[roots.start_cut]
    return Parses(
        inventory=inventory,
        letters=words.letters,
        word=word,
        view=words.view[word],
        root_place=root_place,
        size=size,
        allomorphs=allomorphs,
        glosses=inventory.allomorphs.gloss[allomorphs],
        lengths=lengths,
    )

"""The likeliest chains of known affixes that spell each beginning and each end of a word."""

from dataclasses import dataclass

import numpy as np

from igtassist import limits
from igtassist.models.ranking.arrays import Array, Rows, best, join, mix
from igtassist.models.ranking.candidates.words import Matches, Words
from igtassist.models.ranking.counts.inventory import BLANK, SPELLED
from igtassist.models.ranking.counts.morphology import Morphology
from igtassist.models.ranking.counts.parses import EDGE, PREFIX, ROOT, SUFFIX, Links

BEAM = 11.0  # how far behind the best, in log probability, anything is still pursued
_CHAINS = 8  # for each place in a word
_SILENT = 4  # morphemes with no sound of their own, for each affix that they can stand before


@dataclass
class Chains(Rows):
    """Affixes from a word's edge inwards. Each chain is a shorter one with one more affix."""

    place: Array  # twice the cut that it reaches, plus its side
    unit: Array  # the innermost affix; EDGE in the empty chain
    outer: Array  # the shorter chain
    size: Array
    own: Array  # its score
    score: Array  # with the link from any root


def find_chains(morphology: Morphology, words: Words, searched: Array, matches: Matches) -> tuple[Chains, Array]:
    """All chains, and the indexes of the best for each place, in order of place."""
    affixes = matches[matches.role != ROOT]
    is_prefix = affixes.role == PREFIX
    outer_place = 2 * np.where(is_prefix, affixes.start, affixes.end) + affixes.role
    inner_place = 2 * np.where(is_prefix, affixes.end, affixes.start) + affixes.role
    order = np.argsort(outer_place, kind="stable")
    affixes, outer_place, inner_place = affixes[order], outer_place[order], inner_place[order]

    def linked(place: Array, from_root: bool, inner: Array | int, outer: Array | int) -> Array:
        return morphology.link_score(Links.of(words.cut_view[place // 2], place % 2, from_root, inner, outer))

    edges = np.concatenate([2 * words.first_cut[searched] + PREFIX, 2 * words.last_cut[searched] + SUFFIX])
    chains = Chains.of(edges, EDGE, EDGE, 0, 0.0, linked(edges, True, BLANK, EDGE))
    kept = newest = np.arange(len(chains))
    for size in range(1, limits.WORD_MORPHEMES):
        shorter, affix = join(chains.place[newest], outer_place)
        before_silent, silent = _silent_affixes(morphology, words, chains[newest])
        outer = newest[np.concatenate([shorter, before_silent])]
        if not len(outer):
            break
        place = np.concatenate([inner_place[affix], chains.place[newest[before_silent]]])
        unit = np.concatenate([affixes.unit[affix], silent])
        own = chains.own[outer] + np.concatenate([affixes.cost[affix], 0.0 * silent])
        own += linked(place, False, unit, chains.unit[outer])
        longer = Chains.of(place, unit, outer, size, own, own + linked(place, True, BLANK, unit))
        rivals = np.concatenate([chains.place[kept], place]), np.concatenate([chains.score[kept], longer.score])
        winners = best(*rivals, _CHAINS, BEAM)
        longer, kept = longer[winners[winners >= len(kept)] - len(kept)], kept[winners[winners < len(kept)]]
        newest = len(chains) + np.arange(len(longer))
        chains, kept = Chains.joined([chains, longer]), np.concatenate([kept, newest])
    return chains, kept[best(chains.place[kept], chains.score[kept], _CHAINS)]


def _silent_affixes(morphology: Morphology, words: Words, chains: Chains) -> tuple[Array, Array]:
    """Morphemes with no sound of their own, only where they have stood before, and never two in a row."""
    inventory = morphology.counts.inventory
    follows_sound = (chains.unit == EDGE) | (inventory.units.size[chains.unit] > 0)
    open_ = np.flatnonzero(follows_sound & (words.cut_view[chains.place // 2] == SPELLED))
    contexts, numbers = np.unique(
        mix(mix(SPELLED, chains.place[open_] % 2), 1, chains.unit[open_]), return_inverse=True
    )
    context, unit, count = morphology.counts["unit before a unit"].listing(contexts)
    kept = best(context, count, _SILENT)
    chain, index = join(numbers, context[kept])
    return open_[chain], unit[kept[index]]

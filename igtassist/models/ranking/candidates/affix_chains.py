"""A beam search for the likeliest chains of known affixes that spell each beginning and each end of a word."""

from dataclasses import dataclass

import numpy as np

from igtassist import limits
from igtassist.models.ranking.arrays import Array, Rows, group_max, join, top_k
from igtassist.models.ranking.candidates.lattice import Lattice
from igtassist.models.ranking.candidates.words import TargetWords
from igtassist.models.ranking.counts import events
from igtassist.models.ranking.counts.inventory import BLANK, WORD_EDGE, View
from igtassist.models.ranking.counts.morphology import Morphology
from igtassist.models.ranking.counts.parses import SIDES, MorphemeRole, Transitions

BEAM = 11.0  # how far behind the best a chain or a root is still pursued
_MOST_CHAINS = 8  # that reach one cut from one side
_MOST_EXTENSIONS = 12  # that are tried for one cut from one side, in one step
_UNSEEN_USES = 0.1
_MOST_SILENT_AFFIXES = 4  # for each affix that they can stand beside
_NO_CHAIN = -1


def _junction(cut: Array, side: Array | MorphemeRole) -> Array:
    """One group number for each cut and side. Chains with the same are rivals."""
    junction: Array = cut * len(SIDES) + side
    return junction


@dataclass
class Chains(Rows):
    """A row is a run of affixes from a word's edge inwards. It is a shorter chain with one more affix, or is empty."""

    side: Array
    cut: Array  # the one that it reaches
    allomorph: Array  # its innermost affix, or `WORD_EDGE` if it is empty
    shorter: Array  # the row of the chain without that affix
    size: Array  # in affixes
    score: Array  # of its affixes and the transitions between them
    score_with_root: Array  # and of the transition from any root

    @property
    def junction(self) -> Array:
        return _junction(self.cut, self.side)


@dataclass
class _Extensions(Rows):
    """A row is an affix that could lengthen a chain."""

    chain: Array
    allomorph: Array
    cut: Array  # which the chain then reaches
    score: Array


class ChainSearch:
    """The best chains to each cut of some words."""

    def __init__(self, morphology: Morphology, words: TargetWords, searched: Array, lattice: Lattice) -> None:
        self._morphology = morphology
        self._cuts = words.cuts
        affixes = lattice[lattice.role != MorphemeRole.ROOT]
        outer_cut = np.where(affixes.role == MorphemeRole.PREFIX, affixes.start_cut, affixes.end_cut)
        outer_junction = _junction(outer_cut, affixes.role)
        order = np.argsort(outer_junction, kind="stable")
        self._affixes = affixes[order]
        self._affix_junction = outer_junction[order]

        # `chains` has every chain that was ever among the best, since a longer one may be built on it.
        self.chains = self._empty_chains(words, searched)
        self._best = self._search()
        best = self.chains[self._best]
        self._best_junction = best.junction
        reach = group_max(best.junction, best.score_with_root, len(SIDES) * len(words.cuts), floor=-np.inf)
        # Sides × cuts: the score of the best chain to there, or minus infinity.
        self.reach = reach.reshape(-1, len(SIDES)).T

    def chains_to(self, cut: Array, side: MorphemeRole) -> tuple[Array, Array]:
        """Each of the best chains to some cuts, as the index of its cut among those, and its row in `chains`."""
        asked, index = join(_junction(cut, side), self._best_junction)
        return asked, self._best[index]

    def transition_score(
        self, cut: Array, side: Array | MorphemeRole, inner: Array | int, outer: Array | int, *, from_root: bool
    ) -> Array:
        """Of two allomorphs that meet at each cut."""
        view = self._cuts.view[cut]
        transitions = Transitions.of(view=view, side=side, from_root=from_root, inner=inner, outer=outer)
        return self._morphology.transition_score(transitions)

    def _empty_chains(self, words: TargetWords, searched: Array) -> Chains:
        side = np.repeat(SIDES, len(searched))
        cut = np.concatenate([words.first_cut[searched], words.last_cut[searched]])
        return Chains.of(
            side=side,
            cut=cut,
            allomorph=WORD_EDGE,
            shorter=_NO_CHAIN,
            size=0,
            score=0.0,
            score_with_root=self.transition_score(cut, side, BLANK, WORD_EDGE, from_root=True),
        )

    def _search(self) -> Array:
        """Lengthen the newest chains by one affix, for as long as that gives any that are among the best.

        Returns the rows of the best, in order of junction.
        """
        best = newest = np.arange(len(self.chains))
        for _ in range(1, limits.WORD_MORPHEMES):
            extensions = _Extensions.concatenate([self._spoken_affixes(newest), self._silent_affixes(newest)])
            if not len(extensions):
                break
            longer = self._extended(self._promising(extensions))
            junction = np.concatenate([self.chains.junction[best], longer.junction])
            score = np.concatenate([self.chains.score_with_root[best], longer.score_with_root])
            winners = top_k(junction, score, _MOST_CHAINS, BEAM)
            is_longer = winners >= len(best)
            longer = longer[winners[is_longer] - len(best)]
            newest = len(self.chains) + np.arange(len(longer))
            best = np.concatenate([best[winners[~is_longer]], newest])
            self.chains = Chains.concatenate([self.chains, longer])
        return best[top_k(self.chains.junction[best], self.chains.score_with_root[best], _MOST_CHAINS)]

    def _spoken_affixes(self, rows: Array) -> _Extensions:
        """The affixes of the lattice that start where these chains end."""
        chain, affix = join(self.chains.junction[rows], self._affix_junction)
        affixes = self._affixes[affix]
        inner_cut = np.where(affixes.role == MorphemeRole.PREFIX, affixes.end_cut, affixes.start_cut)
        return _Extensions(chain=rows[chain], allomorph=affixes.allomorph, cut=inner_cut, score=affixes.score)

    def _silent_affixes(self, rows: Array) -> _Extensions:
        """Affixes with no sound of their own, only where they have stood before, and never two in a row."""
        counts = self._morphology.counts
        outer = self.chains.allomorph[rows]
        follows_sound = (outer == WORD_EDGE) | (counts.inventory.allomorphs.length[outer] > 0)
        rows = rows[follows_sound & (self._cuts.view[self.chains.cut[rows]] == View.SPELLING)]
        context = events.outer_allomorph_context(View.SPELLING, self.chains.side[rows], self.chains.allomorph[rows])
        contexts, numbers = np.unique(context, return_inverse=True)
        seen = counts["silent affix by outer allomorph"].outcomes(contexts)
        commonest = top_k(seen.asked, seen.times, _MOST_SILENT_AFFIXES)
        chain, index = join(numbers, seen.asked[commonest])
        allomorph = seen.outcome[commonest[index]]
        return _Extensions.of(chain=rows[chain], allomorph=allomorph, cut=self.chains.cut[rows[chain]], score=0.0)

    def _promising(self, extensions: _Extensions) -> _Extensions:
        """The best few that reach each cut, by a score that is much quicker to work out than the real one."""
        side = self.chains.side[extensions.chain]
        uses = self._morphology.evidence(self._cuts.view[extensions.cut], side, extensions.allomorph)
        score = self.chains.score[extensions.chain] + extensions.score + np.log(uses + _UNSEEN_USES)
        return extensions[top_k(_junction(extensions.cut, side), score, _MOST_EXTENSIONS, BEAM)]

    def _extended(self, extensions: _Extensions) -> Chains:
        shorter = self.chains[extensions.chain]
        cut = extensions.cut
        allomorph = extensions.allomorph
        score = shorter.score + extensions.score
        score += self.transition_score(cut, shorter.side, allomorph, shorter.allomorph, from_root=False)
        return Chains(
            side=shorter.side,
            cut=cut,
            allomorph=allomorph,
            shorter=extensions.chain,
            size=shorter.size + 1,
            score=score,
            score_with_root=score + self.transition_score(cut, shorter.side, BLANK, allomorph, from_root=True),
        )

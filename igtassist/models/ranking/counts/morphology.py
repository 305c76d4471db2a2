"""How likely the parts of a word are: a root, and affixes outwards from it. This steers the search for hypotheses.

Every score here is a log probability. The numbers are not learned. The scores are features too, so a change to them
needs a new prior.
"""

from functools import cached_property

import numpy as np

from igtassist.models.ranking.arrays import Array, deduplicate, hash_of
from igtassist.models.ranking.counts import events
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.inventory import WORD_EDGE, View
from igtassist.models.ranking.counts.parses import SIDES, MorphemeRole, Transitions

_ENTRY_WEIGHT = 0.5  # what a dictionary entry counts for, beside a word type
_UNSEEN_WEIGHT = 0.1  # and what an allomorph counts for that has been in neither
# A morpheme may turn up in a role that it has never had, as a root does inside a compound.
_BORROWED_AS_AFFIX = 0.02
_BORROWED_AS_ROOT = 5 * _BORROWED_AS_AFFIX
# Imagined counts, which keep a small corpus from being too sure.
_EXTRA_WORDS = 4
_EXTRA_EDGES = 2  # of those words, the ones with no affix on a side
_EXTRA_FOR_ENTRIES = 10
_EXTRA_AFFIX_USES = 0.5


class Morphology:
    """A model of word structure, from the counts of word types."""

    def __init__(self, counts: Counts) -> None:
        self.counts = counts
        views = np.array(list(View))[:, None, None]
        roles = np.array(list(MorphemeRole))[:, None]
        allomorphs = np.arange(len(counts.inventory.allomorphs))
        # Views × roles × allomorphs: how many word types have it so.
        self.uses = counts["allomorph by role"].count(hash_of(views, roles), allomorphs)
        # Roles × allomorphs: whether a dictionary has it so.
        self.is_listed = counts["dictionary entry by role"].count(hash_of(roles), allomorphs) > 0
        root_uses = self.uses[View.SPELLING, MorphemeRole.ROOT].sum()
        self._all_roots = root_uses + _ENTRY_WEIGHT * self.is_listed[MorphemeRole.ROOT].sum() + 1

    @cached_property
    def uses_in_any_role(self) -> Array:
        """Views × allomorphs, in word types and dictionary entries."""
        uses: Array = self.uses.sum(axis=1) + self.is_listed.sum(axis=0)
        return uses

    @cached_property
    def _share_in_any_role(self) -> Array:
        shares: Array = (self.uses_in_any_role + _UNSEEN_WEIGHT) / (self._all_roots + _EXTRA_WORDS)
        return shares

    @cached_property
    def is_stem(self) -> Array:
        """Views × allomorphs: whether it has been a root, and has a lexeme."""
        inventory = self.counts.inventory
        is_root = (self.uses[:, MorphemeRole.ROOT] > 0) | self.is_listed[MorphemeRole.ROOT]
        is_stem: Array = is_root & (inventory.glosses.lexeme_count[inventory.allomorphs.gloss] > 0)
        return is_stem

    @property
    def compounds(self) -> int:
        """How often a word type has such a stem beside its root."""
        return int((self.uses[View.SPELLING, SIDES, :] * self.is_stem[View.SPELLING]).sum())

    def evidence(self, view: Array | View, role: Array | MorphemeRole, allomorph: Array | slice) -> Array:
        """How many word types have each allomorph in this role, and one more if a dictionary has."""
        evidence: Array = self.uses[view, role, allomorph] + self.is_listed[role, allomorph]
        return evidence

    def root_score(self, view: Array | View, allomorph: Array) -> Array:
        """Of each allomorph as the root of a word."""
        is_listed = self.is_listed[MorphemeRole.ROOT, allomorph]
        uses = self.uses[view, MorphemeRole.ROOT, allomorph] + _ENTRY_WEIGHT * is_listed
        if_borrowed = _BORROWED_AS_ROOT * self._share_in_any_role[view, allomorph]
        scores: Array = np.log(np.where(uses > 0, uses / self._all_roots, if_borrowed))
        return scores

    def transition_score(self, transitions: Transitions) -> Array:
        """Of each outer allomorph, or of the word's edge, after its inner one."""
        # Most transitions recur, so each different one is worked out once.
        first, numbers = deduplicate(hash_of(*vars(transitions).values()))
        scores: Array = np.log(self._transition_probability(transitions[first]))[numbers]
        return scores

    def _transition_probability(self, transitions: Transitions) -> Array:
        """That of the affix, times that of this allomorph of it."""
        counts = self.counts
        asked = events.of_transitions(counts.inventory, transitions)
        is_edge = transitions.outer == WORD_EDGE
        is_listed = self.is_listed[transitions.side, transitions.outer]

        affix_uses = counts["affix"].count(*asked["affix"])
        all_uses = counts["affix"].total(asked["affix"].context)
        if_seen = (affix_uses + _EXTRA_EDGES * is_edge) / (all_uses + _EXTRA_WORDS)
        if_listed = _ENTRY_WEIGHT / (all_uses + _EXTRA_FOR_ENTRIES)
        if_borrowed = _BORROWED_AS_AFFIX * self._share_in_any_role[transitions.view, transitions.outer]
        if_unseen = np.where(is_listed, if_listed, if_borrowed)
        of_affix = np.where(is_edge | (affix_uses > 0), if_seen, if_unseen)
        # Each context is narrower than the last, and falls back on it.
        for name in ("affix after a root or an affix", "affix after a gloss", "affix after an allomorph"):
            of_affix = counts[name].probability(*asked[name], fallback=of_affix)

        uses = self.uses[transitions.view, transitions.side, transitions.outer]
        weight_if_unused = np.where(is_listed, _ENTRY_WEIGHT, _UNSEEN_WEIGHT)
        weight = np.where(uses > 0, uses, weight_if_unused)
        anywhere = weight / (affix_uses + _EXTRA_AFFIX_USES)
        affix_uses_here = counts["affix after an allomorph"].count(*asked["affix after an allomorph"])
        uses_here = counts["allomorph after an allomorph"].count(*asked["allomorph after an allomorph"])
        of_allomorph = (uses_here + anywhere) / (affix_uses_here + 1)

        probability: Array = of_affix * np.where(~is_edge & (affix_uses > 0), of_allomorph, 1.0)
        return probability

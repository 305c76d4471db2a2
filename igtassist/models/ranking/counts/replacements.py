"""Glosses that have been given up for others: `PLUR` now stands where `PL` stood, and `PL` has not come since."""

from dataclasses import dataclass

import numpy as np

from igtassist.models.ranking.arrays import Array, Rows, deduplicate, group_min, group_sum, hash_of, join, top_k

_LEAST_OLD_USES = 2
_MOST_EARLIER_SHARE = 0.1  # of the old gloss's uses; a gloss that has always been beside it is just another sense
_LEAST_WEIGHT = 1.5  # one decision on a known word gives up to 2: by its form, and by its word
# A replacement is settled after so many decisions. It takes more if they are from other texts.
_FRESH_DECISIONS = 3
_OTHER_DECISIONS = 10


@dataclass
class MorphemeDecisions(Rows):
    """A row is a morpheme of a glossed token, the latest first."""

    subject: Array  # its form and its role
    place_in_word: Array  # a hash of its word and its place there
    gloss: Array
    age: Array


@dataclass
class _Successions(Rows):
    """A row is a decision that gave its subject a new gloss, and an old gloss of it that has not come since."""

    subject: Array
    old: Array
    new: Array
    age: Array
    share: Array  # that the old gloss had of the subject's other uses

    @property
    def pair(self) -> Array:
        return hash_of(self.old, self.new)


def _successions(decisions: MorphemeDecisions, subject: Array, last_use: Array) -> _Successions:
    """`subject` has a value for each decision, and `last_use` the age of each gloss's latest one."""
    _, subject_row = deduplicate(subject)
    # A *sense* is a subject with one gloss. Each decision is paired with the other senses of its subject.
    first, sense = deduplicate(hash_of(subject, decisions.gloss))
    uses = np.bincount(sense)
    rivals = np.flatnonzero(uses >= _LEAST_OLD_USES)
    rivals = rivals[np.argsort(subject_row[first[rivals]], kind="stable")]
    row, rival = join(subject_row, subject_row[first[rivals]])
    rival = rivals[rival]
    is_since = decisions.age[row] < last_use[decisions.gloss[first[rival]]]
    row = row[is_since]
    rival = rival[is_since]

    # The uses of the new sense that are left, without those since the rival's last, were made beside the rival.
    _, group = deduplicate(hash_of(sense[row], rival))
    earlier_uses = uses[sense[row]] - np.bincount(group)[group]
    other_uses = np.bincount(subject_row)[subject_row[row]] - uses[sense[row]]
    found = _Successions(
        subject=subject[row],
        old=decisions.gloss[first[rival]],
        new=decisions.gloss[row],
        age=decisions.age[row],
        share=uses[rival] / other_uses,
    )
    return found[earlier_uses <= _MOST_EARLIER_SHARE * uses[rival]]


class Replacements:
    """`successor` has, for each gloss, the one that has taken its place, or itself; `weight` has the evidence."""

    def __init__(self, decisions: MorphemeDecisions, is_label: Array, fresh_words: int) -> None:
        """`is_label` has a value for each gloss."""
        glosses = len(is_label)
        last_use = group_min(decisions.gloss, decisions.age, glosses, ceiling=np.inf)
        by_form = _successions(decisions, decisions.subject, last_use)
        # A form may have had several glosses. The whole word then tells which of them is being replaced.
        every = _Successions.concatenate([by_form, _successions(decisions, decisions.place_in_word, last_use)])
        first, pair = deduplicate(every.pair)
        weight = group_sum(pair, every.share)
        best = top_k(every.new[first], np.log(weight), 1)
        best = best[top_k(every.old[first[best]], np.log(weight[best]), 1)]
        best = best[weight[best] >= _LEAST_WEIGHT]
        pairs = every[first[best]]
        self.successor = np.arange(glosses)
        self.successor[pairs.old] = pairs.new
        self.weight = group_sum(pairs.old, weight[best], glosses)

        by_form = by_form[self.successor[by_form.old] == by_form.new]
        is_settled = group_sum(by_form.old, by_form.age < fresh_words, glosses) >= _FRESH_DECISIONS
        is_settled |= np.bincount(by_form.old, minlength=glosses) >= _OTHER_DECISIONS
        settled = by_form[is_settled[by_form.old]]
        self._settled_on = hash_of(settled.subject, settled.old)
        # A label that is altogether new is meant for all the morphemes that had the old one.
        older_uses = group_sum(decisions.gloss, decisions.age > last_use[self._predecessor[decisions.gloss]], glosses)
        self._is_settled_everywhere = is_settled & is_label & (older_uses[self.successor] == 0)

    @property
    def _predecessor(self) -> Array:
        predecessor = np.arange(len(self.successor))
        replaced = np.flatnonzero(self.weight)
        predecessor[self.successor[replaced]] = replaced
        return predecessor

    def settled(self, subject: Array, gloss: Array) -> Array:
        """For some morphemes: the gloss that has replaced theirs beyond doubt, or else their own."""
        is_settled = self._is_settled_everywhere[gloss] | np.isin(hash_of(subject, gloss), self._settled_on)
        return np.where(is_settled, self.successor[gloss], gloss)

"""What the history shows: how each word and morpheme has been glossed lately, and which labels are being given up."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from igtassist.models.ranking.arrays import (
    Array,
    Rows,
    deduplicate,
    group_max,
    group_min,
    group_sum,
    hash_of,
    ints,
    places_in_runs,
    run_starts,
    sizes_of,
    top_k,
)
from igtassist.models.ranking.counts.history import History
from igtassist.models.ranking.counts.inventory import Inventory, View
from igtassist.models.ranking.counts.letters import Letters
from igtassist.models.ranking.counts.parses import Parses
from igtassist.models.ranking.counts.replacements import MorphemeDecisions, Replacements
from igtassist.models.ranking.counts.tally import find_sorted

# What a decision counts for: a share of the next one on the same thing, or 1/e after so many words.
_FADING_BY_RANK = {"last two": 0.5, "last six": 0.85}
_FADING_BY_AGE = {"last page": 150, "last text": 1200}
WEIGHINGS = (*_FADING_BY_RANK, *_FADING_BY_AGE, "fresh")
_UNSEEN_USES = 0.3  # imagined, so that a new outcome is not infinitely surprising
_RECORD_FADING = 2000  # words


def _or_zero(values: Array, rows: Array) -> Array:
    """Some rows of a table, and zeros for the row -1."""
    return np.concatenate([values, np.zeros((1, *values.shape[1:]), values.dtype)])[rows]


@dataclass
class Streaks(Rows):
    """A row is a subject's *streak*: its latest decisions, as far back as they all had the same outcome."""

    outcome: Array
    length: Array
    surprise: Array  # minus the log of its probability by the earlier decisions; 0 if there are none
    usual: Array  # the commonest outcome of those, or its own if there are none
    age: Array  # of its latest decision
    # How often the subject's last outcome was repeated, and how often its commonest came back, when the two differed.
    repeats: Array
    returns: Array


class Decisions:
    """The decisions on some *subjects*, such as words. Each gave its subject an *outcome*, such as a gloss line."""

    def __init__(self, subject: Array, outcome: Array, age: Array, fresh_words: int) -> None:
        """The rows are the latest first."""
        order = np.argsort(subject, kind="stable")
        subject = subject[order]
        self._outcome = outcome[order]
        self._age = age[order]
        self._starts = run_starts(subject)
        self._subjects = subject[self._starts]
        self._sizes = sizes_of(self._starts, len(subject))
        self._subject_row = np.repeat(np.arange(len(self._starts)), self._sizes)
        self._rank = places_in_runs(subject)
        self._pairs, self._pair_row = np.unique(hash_of(subject, self._outcome), return_inverse=True)

        weights = [share**self._rank for share in _FADING_BY_RANK.values()]
        weights += [np.exp(-self._age / words) for words in _FADING_BY_AGE.values()]
        weights.append(np.where(self._age < fresh_words, 1.0, 0.0))
        self._of_subjects = np.stack([group_sum(self._subject_row, weight) for weight in weights], axis=1)
        self._of_pairs = np.stack([group_sum(self._pair_row, weight) for weight in weights], axis=1)

    def weighed(self, subject: Array, outcome: Array) -> tuple[Array, Array]:
        """Rows × `WEIGHINGS`: the decisions on each subject that had this outcome, and those that had another."""
        same = _or_zero(self._of_pairs, find_sorted(self._pairs, hash_of(subject, outcome)))
        every = _or_zero(self._of_subjects, find_sorted(self._subjects, subject))
        return same, np.maximum(every - same, 0)

    def streaks_of(self, subject: Array) -> Streaks:
        """All zeros for a subject that has had no decision."""
        row = find_sorted(self._subjects, subject)
        return Streaks(**{name: _or_zero(column, row) for name, column in vars(self.streaks).items()})

    @cached_property
    def streaks(self) -> Streaks:
        """One for each subject."""
        subject = self._subject_row
        latest = self._outcome[self._starts]
        differs = self._outcome != latest[subject]
        first_other = group_min(subject[differs], self._rank[differs], len(latest), ceiling=np.inf)
        length = np.minimum(first_other, self._sizes)

        is_earlier = self._rank >= length[subject]
        earlier_uses = group_sum(self._pair_row, is_earlier)[self._pair_row]
        share = (earlier_uses[self._starts] + _UNSEEN_USES) / (self._sizes - length + _UNSEEN_USES)
        is_repeat, is_return = self._record
        return Streaks(
            outcome=latest,
            length=length,
            surprise=-length * np.log(share),
            usual=self._outcome[top_k(subject, np.log1p(earlier_uses), 1)],
            age=self._age[self._starts],
            repeats=group_sum(subject, is_repeat),
            returns=group_sum(subject, is_return),
        )

    @cached_property
    def _record(self) -> tuple[Array, Array]:
        """For each decision after an unusual one: whether it repeated that, and whether it went back to the usual."""
        subject = self._subject_row
        uses = np.bincount(self._pair_row)[self._pair_row]
        commonest = self._outcome[top_k(subject, np.log(uses), 1)][subject]
        previous = np.roll(self._outcome, -1)
        follows_unusual = (self._rank + 1 < self._sizes[subject]) & (previous != commonest)
        return follows_unusual & (self._outcome == previous), follows_unusual & (self._outcome == commonest)

    @property
    def drift(self) -> float:
        """Over all subjects, the log odds that lately an unusual decision was repeated, and the usual not taken up."""
        weight = np.exp(-self._age / _RECORD_FADING)
        repeats, returns = (weight[happened].sum() + 1 for happened in self._record)
        return float(np.log(repeats / returns))


def morpheme_subjects(parses: Parses) -> Array:
    """For each morpheme, a hash of its form and its role, which is what a decision on its gloss is about."""
    morphemes = parses.morphemes
    return hash_of(parses.inventory.allomorphs.form_hash[morphemes.allomorph], morphemes.role)


class Trends:
    """The decisions of a history: on the gloss lines of words, and on the glosses of morphemes."""

    def __init__(self, inventory: Inventory, history: History) -> None:
        self.fresh_words = history.fresh_words
        word_types = ints(history.word_types)
        first, token_parse = deduplicate(word_types)
        letters = Letters([inventory.word_types[number][0] for number in word_types[first].tolist()])
        parses = Parses.of_word_types(inventory, word_types[first], letters, np.arange(len(first)), View.SPELLING)

        age = np.arange(len(word_types))
        self.words = Decisions(letters.hashes[token_parse], parses.gloss_line_hash[token_parse], age, self.fresh_words)
        self.word_types = Decisions(word_types, word_types, age, self.fresh_words)

        age, morpheme = parses.morphemes_of(token_parse)
        gloss = parses.morphemes.gloss[morpheme]
        subject = morpheme_subjects(parses)[morpheme]
        self.morphemes = Decisions(subject, gloss, age, self.fresh_words)
        self.glosses = Decisions(gloss, gloss, age, self.fresh_words)

        parse = parses.morphemes.parse
        place_in_word = hash_of(letters.hashes[parse], parses.size[parse], parses.morphemes.place)[morpheme]
        decisions = MorphemeDecisions(subject, place_in_word, gloss, age)
        self.replacements = Replacements(decisions, inventory.glosses.lexeme_count == 0, self.fresh_words)

    def is_fresh(self, gloss: Array) -> Array:
        """Whether each gloss was used in a fresh decision."""
        streaks = self.glosses.streaks_of(gloss)
        is_fresh: Array = (streaks.length > 0) & (streaks.age < self.fresh_words)
        return is_fresh

    def fresh_change(self, parses: Parses) -> Array:
        """For each parse: the greatest surprise of a fresh streak on any of its morphemes."""
        streaks = self.morphemes.streaks_of(morpheme_subjects(parses))
        is_change = (streaks.age < self.fresh_words) & (streaks.usual != streaks.outcome)
        return group_max(parses.morphemes.parse, streaks.surprise * is_change, len(parses))

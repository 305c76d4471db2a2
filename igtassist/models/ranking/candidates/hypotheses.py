"""The parses that a word could have, whatever its sentence: those that it has had, and those that can be built."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from igtassist.models.ranking.arrays import Array, Rows, best_first, deduplicate, group_max, group_sum, hash_of, top_k
from igtassist.models.ranking.candidates.building import PARSE_BEAM, BuiltParses, build_parses
from igtassist.models.ranking.candidates.kinds import ParseKind, limits_for, word_and_kind
from igtassist.models.ranking.candidates.lifting import put_back
from igtassist.models.ranking.candidates.words import TargetWords
from igtassist.models.ranking.counts.inventory import View
from igtassist.models.ranking.counts.morphology import Morphology
from igtassist.models.ranking.counts.parses import Parses
from igtassist.models.ranking.counts.root_spelling import NewRootModel
from igtassist.models.ranking.counts.trends import WEIGHINGS, Trends

_SEEN_WORD_BEAM = 8.0  # narrower than `PARSE_BEAM`, since such a word most likely has a parse that it has had
NO_WORD_TYPE = -1
_FURTHEST_BEHIND = -25.0  # all that are further behind are equally hopeless
_FRESH_WEIGHT = 10  # what a fresh use counts for, in choosing among parses that differ only in how they are written
_MOST_RELABELLED = 3  # hypotheses of a word
_RELABELLING_BEAM = 3.0
# The rough score.
_MORPHOLOGY_WEIGHT = 0.4
_ATTESTED_BONUS = 4
_LOOSELY_ATTESTED_BONUS = 2.5
_TINY = 1e-9  # keeps a logarithm finite


@dataclass
class Hypotheses(Rows):
    """A row is a *hypothesis*: a parse that one of the target words could have."""

    parses: Parses
    word: Array  # its row in `TargetWords`; that of its parse differs if some letters were lifted out
    kind: Array
    score: Array  # the log probability of its morphemes
    root_likeness: Array  # of its root's letters to those of the known root, from 0 to 1
    word_type: Array  # in the inventory, if it is attested
    # How often its word has had these glosses: as it is spelled, and with any diacritics and apostrophes.
    uses: Array
    loose_uses: Array
    uses_with_old_labels: Array  # how often it has had the parse that this one is relabelled from
    # How often its word has had any.
    word_uses: Array
    word_loose_uses: Array

    @classmethod
    def concatenate(cls, tables: Sequence[Self]) -> Self:
        names = [field.name for field in fields(cls) if field.name != "parses"]
        columns = {name: np.concatenate([getattr(table, name) for table in tables]) for name in names}
        return cls(parses=Parses.concatenate([table.parses for table in tables]), **columns)

    @cached_property
    def best_score(self) -> Array:
        """That of the best hypothesis for the same word."""
        return group_max(self.word, self.score, len(self.parses.letters.sizes), floor=-np.inf)[self.word]

    @cached_property
    def behind_best(self) -> Array:
        """How far its score is below the best one: 0 or less."""
        behind: Array = np.maximum(self.score - self.best_score, _FURTHEST_BEHIND)
        return behind

    @cached_property
    def rough_score(self) -> Array:
        """How promising it is, for what has to be decided before the network has ranked anything."""
        if_attested = _ATTESTED_BONUS + np.log(self.uses + _TINY)
        if_loosely_attested = _LOOSELY_ATTESTED_BONUS + np.log(self.loose_uses + _TINY)
        bonus = np.select([self.uses > 0, self.loose_uses > 0], [if_attested, if_loosely_attested], 0.0)
        rough_score: Array = _MORPHOLOGY_WEIGHT * self.behind_best + bonus
        return rough_score

    @property
    def is_bare_new_word(self) -> Array:
        """Whether it takes a word not seen before for one new root. No pruning removes that."""
        is_bare: Array = (self.kind == ParseKind.NEW_ROOT) & (self.parses.size == 1) & (self.word_uses == 0)
        return is_bare


def find_hypotheses(morphology: Morphology, new_root_model: NewRootModel, words: TargetWords) -> Hypotheses:
    """At least one for each word, in order of word."""
    attested = _attested(morphology, words)
    word_uses = group_sum(attested.word, attested.uses, len(words))
    word_loose_uses = group_sum(attested.word, attested.loose_uses, len(words))
    built = _with_lifted(morphology, words, build_parses(morphology, new_root_model, words, word_uses))
    likely = _prune_by_beam(_as_hypotheses(built, words, word_uses, word_loose_uses))
    hypotheses = _merge(morphology, words, attested, likely)
    return _keep_best_per_kind(_deduplicate(hypotheses), limits_for(word_uses))


def _attested(morphology: Morphology, words: TargetWords) -> Hypotheses:
    """The parses that the words have had. One that is attested is here again as loosely attested."""
    counts = morphology.counts
    exact = counts["word type by word"].outcomes(words.exact_context[: words.first_rest])
    loose = counts["word type by plain word"].outcomes(words.plain_context[: words.first_rest])
    word = np.concatenate([exact.asked, loose.asked])
    word_type = np.concatenate([exact.outcome, loose.outcome])
    times = np.concatenate([exact.times, loose.times])
    kind = np.repeat([ParseKind.ATTESTED, ParseKind.LOOSELY_ATTESTED], [len(exact.asked), len(loose.asked)])
    parses = Parses.of_word_types(counts.inventory, word_type, words.letters, word, words.view[word])

    fits = _keeps_what_is_given(parses, words)
    uses = times * fits * (kind == ParseKind.ATTESTED)
    loose_uses = times * fits * (kind == ParseKind.LOOSELY_ATTESTED)
    hypotheses = Hypotheses(
        parses=parses,
        word=word,
        kind=kind,
        score=_score(morphology, parses),
        root_likeness=np.ones(len(parses)),
        word_type=word_type,
        uses=uses,
        loose_uses=loose_uses,
        uses_with_old_labels=np.zeros(len(parses)),
        word_uses=group_sum(word, uses)[word],
        word_loose_uses=group_sum(word, loose_uses)[word],
    )
    return hypotheses[np.flatnonzero(fits)]


def _keeps_what_is_given(parses: Parses, words: TargetWords) -> Array:
    """Whether each parse has a person's segmentation and glosses, where its word has any."""
    morphemes = parses.morphemes
    word = parses.word[morphemes.parse]
    cut = np.minimum(words.first_cut[word] + morphemes.place, words.last_cut[word])
    given_gloss = words.cuts.given_gloss_hash[cut]
    differs = (given_gloss != 0) & (given_gloss != morphemes.gloss_hash)
    differs |= parses.inventory.allomorphs.surface_hash[morphemes.allomorph] != parses.surface_hashes
    differs |= morphemes.start != words.cuts.letter[cut]
    given_size = (words.last_cut - words.first_cut)[parses.word]
    is_same = (group_sum(morphemes.parse, differs, len(parses)) == 0) & (parses.size == given_size)
    keeps: Array = is_same | (parses.view == View.SPELLING)
    return keeps


def _score(morphology: Morphology, parses: Parses) -> Array:
    """The log probability of each parse's morphemes, as the search would have scored them."""
    score: Array = morphology.root_score(parses.view, parses.root.allomorph) + _affix_score(morphology, parses)
    return score


def _affix_score(morphology: Morphology, parses: Parses) -> Array:
    return group_sum(parses.transition_parse, morphology.transition_score(parses.transitions), len(parses))


def _with_lifted(morphology: Morphology, words: TargetWords, built: BuiltParses) -> BuiltParses:
    """The parses of whole words as they are, and those of rests with their infix or copy, where that fits."""
    if not len(words.liftings):
        return built
    whole = np.flatnonzero(built.parses.word < words.first_rest)
    rests = np.flatnonzero(built.parses.word >= words.first_rest)
    liftings = words.liftings[built.parses.word[rests] - words.first_rest]
    extents = morphology.counts["extent by lifted allomorph"]
    fitting, parses, place_score = put_back(extents, built.parses[rests], liftings)
    rests = rests[fitting]
    score = built.roots.score[rests] + _affix_score(morphology, parses) + place_score
    return BuiltParses(
        parses=Parses.concatenate([built.parses[whole], parses]),
        roots=built.roots[np.concatenate([whole, rests])],
        score=np.concatenate([built.score[whole], score]),
    )


def _as_hypotheses(built: BuiltParses, words: TargetWords, word_uses: Array, word_loose_uses: Array) -> Hypotheses:
    size = len(built.parses)
    word = words.whole_word[built.parses.word]
    return Hypotheses(
        parses=built.parses,
        word=word,
        kind=built.roots.kind,
        score=built.score,
        root_likeness=built.roots.likeness,
        word_type=np.full(size, NO_WORD_TYPE),
        uses=np.zeros(size),
        loose_uses=np.zeros(size),
        uses_with_old_labels=np.zeros(size),
        word_uses=word_uses[word],
        word_loose_uses=word_loose_uses[word],
    )


def _prune_by_beam(built: Hypotheses) -> Hypotheses:
    """Without those that are far behind the best of any kind."""
    beam = np.where(built.word_uses > 0, _SEEN_WORD_BEAM, PARSE_BEAM)
    is_in_beam = built.score > built.best_score - beam
    return built[np.flatnonzero(is_in_beam | built.is_bare_new_word)]


def _merge(morphology: Morphology, words: TargetWords, attested: Hypotheses, built: Hypotheses) -> Hypotheses:
    """For each word: the attested ones and the loosely attested, the relabelled, and the built, the best of each first.

    Of two attested ones with the same glosses, the one that has been used lately is the better.
    """
    trends = morphology.counts.trends
    lately, _ = trends.word_types.weighed(attested.word_type, attested.word_type)
    uses = attested.uses + attested.loose_uses + _FRESH_WEIGHT * lately[:, WEIGHINGS.index("fresh")]
    attested = attested[best_first(word_and_kind(attested.word, attested.kind), np.log1p(uses))]
    built = built[best_first(built.word, built.score)]
    with_known_root = Hypotheses.concatenate([attested, built[np.flatnonzero(built.kind == ParseKind.KNOWN_ROOT)]])
    every = Hypotheses.concatenate([attested, _relabelled(trends, words, with_known_root), built])
    return every[np.argsort(every.word, kind="stable")]


def _relabelled(trends: Trends, words: TargetWords, hypotheses: Hypotheses) -> Hypotheses:
    """The most promising of some hypotheses again, with the glosses that have lately replaced theirs."""
    hypotheses = hypotheses[top_k(hypotheses.word, hypotheses.rough_score, _MOST_RELABELLED, _RELABELLING_BEAM)]
    parses = hypotheses.parses
    successors = trends.replacements.successor[parses.glosses]
    glosses = np.where(words.given_glosses(parses) != 0, parses.glosses, successors)
    changes = group_sum(parses.morphemes.parse, glosses != parses.glosses, len(parses))
    relabelled = replace(
        hypotheses,
        parses=replace(parses, glosses=glosses),
        kind=np.full(len(parses), ParseKind.RELABELLED),
        uses=np.zeros(len(parses)),
        loose_uses=np.zeros(len(parses)),
        uses_with_old_labels=hypotheses.uses,
    )
    return relabelled[np.flatnonzero(changes)]


def _deduplicate(hypotheses: Hypotheses) -> Hypotheses:
    """Of a word's hypotheses with the same glosses the first stays, and gets the uses of all."""
    parses = hypotheses.parses
    # New roots have no gloss yet, so their letters tell them apart.
    new_root = (hypotheses.kind == ParseKind.NEW_ROOT) * hash_of(parses.root.start, parses.root.end)
    first, numbers = deduplicate(hash_of(hypotheses.word, parses.gloss_line_hash, parses.marks_hash, new_root))
    uses = group_sum(numbers, hypotheses.uses)
    loose_uses = group_sum(numbers, hypotheses.loose_uses)
    old_uses = group_sum(numbers, hypotheses.uses_with_old_labels)
    return replace(hypotheses[first], uses=uses, loose_uses=loose_uses, uses_with_old_labels=old_uses)


def _keep_best_per_kind(hypotheses: Hypotheses, limits: Array) -> Hypotheses:
    """The first few of each kind for each word, since they are in order already."""
    word = hypotheses.word
    kind = hypotheses.kind
    is_kept = hypotheses.is_bare_new_word
    is_kept[top_k(word_and_kind(word, kind), np.zeros(len(hypotheses)), limits[word, kind])] = True
    return hypotheses[np.flatnonzero(is_kept)]

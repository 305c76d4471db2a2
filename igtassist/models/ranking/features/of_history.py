"""Features of a hypothesis beside the linguist's latest decisions. `counts/trends.py` defines the terms."""

import numpy as np

from igtassist.models.ranking.arrays import Array, deduplicate, group_max, group_min, group_sum, hash_of
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.counts.inventory import BLANK
from igtassist.models.ranking.counts.trends import WEIGHINGS, Decisions, morpheme_subjects
from igtassist.models.ranking.features import Features

_MOST_SURPRISE = 20
_SURPRISE_SCALE = 3  # brings it near the range of the other features


def corpus(search: SearchResult) -> Features:
    """How much is fresh, and whether the project has lately kept to its changes."""
    trends = search.counts.trends
    yield "fresh words", np.log1p(trends.fresh_words)
    yield "drift of words", trends.words.drift
    yield "drift of morphemes", trends.morphemes.drift


def words(search: SearchResult) -> Features:
    """Whether the word has lately had these glosses, or others."""
    word = search.words.letters.hashes[search.hypotheses.word]
    yield from _lately("word", search.counts.trends.words, word, search.parses.gloss_line_hash)
    yield "uses with old labels", np.log1p(search.hypotheses.uses_with_old_labels)


def morphemes(search: SearchResult) -> Features:
    """The same for its root, and for its affixes together."""
    parses = search.parses
    subject = morpheme_subjects(parses)
    first, numbers = deduplicate(hash_of(subject, parses.glosses))
    is_affix = parses.morphemes.is_affix
    affix_parse = parses.morphemes.parse[is_affix]
    for name, values in _lately("morpheme", search.counts.trends.morphemes, subject[first], parses.glosses[first]):
        of_each = np.asarray(values)[numbers]
        yield f"{name}, of the root", of_each[parses.root_morpheme]
        yield f"{name}, of the affixes", group_sum(affix_parse, of_each[is_affix], len(parses))


def _lately(name: str, decisions: Decisions, subject: Array, outcome: Array) -> Features:
    same, others = decisions.weighed(subject, outcome)
    for column, weighing in enumerate(WEIGHINGS):
        yield f"{name}'s lead in the {weighing}", np.log1p(same[:, column]) - np.log1p(others[:, column])
    yield f"{name}'s uses in the last text", np.log1p(same[:, WEIGHINGS.index("last text")])

    streaks = decisions.streaks_of(subject)
    sign = np.where(streaks.outcome == outcome, 1, -1)
    surprise = sign * np.minimum(streaks.surprise, _MOST_SURPRISE) / _SURPRISE_SCALE
    is_fresh = (same + others)[:, WEIGHINGS.index("fresh")] > 0
    yield f"{name}'s surprising streak", surprise
    yield f"{name}'s surprising fresh streak", surprise * is_fresh
    yield f"{name}'s fresh change", sign * np.log1p(streaks.length) * is_fresh * (streaks.usual != streaks.outcome)
    yield f"{name}'s way of sticking", sign * (np.log1p(streaks.repeats) - np.log1p(streaks.returns))


def labels(search: SearchResult) -> Features:
    """Whether its glosses are in use, whatever their morphemes, or have been given up for others."""
    parses = search.parses
    trends = search.counts.trends
    parse = parses.morphemes.parse
    size = len(parses)
    successor = trends.replacements.successor
    given_up = np.log1p(trends.replacements.weight)
    taken_up = group_max(successor, given_up, len(successor))
    yield "gloss given up", group_max(parse, given_up[parses.glosses], size)
    yield "gloss taken up", group_max(parse, taken_up[parses.glosses], size)

    every_gloss = np.arange(len(successor))
    uses, _ = trends.glosses.weighed(every_gloss, every_gloss)
    is_known = parses.glosses != BLANK
    for weighing in ("last page", "fresh"):
        lately = np.log1p(uses[parses.glosses, WEIGHINGS.index(weighing)])
        yield f"root gloss's uses in the {weighing}", lately[parses.root_morpheme]
        yield f"rarest gloss's uses in the {weighing}", group_min(parse[is_known], lately[is_known], size, ceiling=3)

    in_dictionary = search.counts["dictionary gloss by form"]
    subject = morpheme_subjects(parses)
    is_listed = in_dictionary.count(subject, parses.glosses) > 0
    yield "morphemes in the dictionary", group_sum(parse, is_listed, size) / parses.size
    is_contradicted = (in_dictionary.total(subject) > 0) & ~is_listed
    yield "morphemes that the dictionary glosses otherwise", group_sum(parse, is_contradicted, size)

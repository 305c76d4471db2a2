"""Features of a hypothesis as a whole: its corpus, its kind, its earlier uses and its score in the search."""

import numpy as np

from igtassist.models.ranking.arrays import group_max, hash_of
from igtassist.models.ranking.candidates.kinds import ParseKind, word_and_kind
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.counts.inventory import View
from igtassist.models.ranking.counts.parses import MorphemeRole
from igtassist.models.ranking.features import Features

_EXTRA_USES = 0.5  # imagined, so that one use out of one is not certainty
_NO_SCORE = -99.0  # the best score of a kind that a word has none of
# Caps on differences of scores.
_JUST_BEHIND = -4
_FAR_BEHIND = -12
_FAR_AHEAD = 15


def corpus(search: SearchResult) -> Features:
    """What kind of corpus this is, which says how far to trust the rest. These are the same for all hypotheses."""
    counts = search.counts
    type_uses = counts["word type"].counts
    types_seen_once = (type_uses == 1).sum()
    allomorph_uses = search.morphology.uses[View.SPELLING]
    roots_seen_once = (allomorph_uses[MorphemeRole.ROOT] == 1).sum()
    yield "corpus is segmented", counts.inventory.segmented
    yield "corpus's size", np.log1p(counts.glossed_words)
    yield "corpus's share of word types seen once", types_seen_once / (counts.glossed_words + 1)
    yield "corpus's roots seen once, for such a word type", roots_seen_once / (types_seen_once + 1)
    yield "corpus's morphemes for a word type", allomorph_uses.sum() / (len(type_uses) + 1)
    yield "corpus's parses for a word", len(type_uses) / (counts["word type by word"].different_contexts + 1)
    aligned = counts["gloss aligned in a sentence"].grand_total
    yield "corpus's share of aligned glosses", aligned / (counts["gloss in a sentence"].grand_total + 1)


def kind(search: SearchResult) -> Features:
    """How the hypothesis came about, and from what."""
    for parse_kind in ParseKind:
        yield f"kind is {parse_kind.name}", search.hypotheses.kind == parse_kind
    yield "segmentation is given", search.parses.view == View.SEGMENTATION
    yield "word's length", np.log1p(search.parses.word_length)


def earlier_uses(search: SearchResult) -> Features:
    """How often the word has been glossed, and how often with these glosses."""
    hypotheses = search.hypotheses
    yield "word's uses", np.log1p(hypotheses.word_uses)
    yield "uses", np.log1p(hypotheses.uses)
    yield "share of uses", hypotheses.uses / (hypotheses.word_uses + _EXTRA_USES)
    yield "word's loose uses", np.log1p(hypotheses.word_loose_uses)
    yield "loose uses", np.log1p(hypotheses.loose_uses)
    yield "share of loose uses", hypotheses.loose_uses / (hypotheses.word_loose_uses + _EXTRA_USES)
    yield "uses by any word", np.log1p(search.counts["gloss line"].total(hash_of(search.parses.gloss_line_hash)))


def search_scores(search: SearchResult) -> Features:
    """How its score compares with those of the word's other hypotheses."""
    hypotheses = search.hypotheses
    yield "behind the best", hypotheses.behind_best
    yield "just behind the best", np.maximum(hypotheses.behind_best, _JUST_BEHIND)

    group = word_and_kind(hypotheses.word, hypotheses.kind)
    best = group_max(group, hypotheses.score, len(search.words) * len(ParseKind), floor=_NO_SCORE)
    yield "behind the best of its kind", np.maximum(hypotheses.score - best[group], _FAR_BEHIND)

    best_by_kind = best.reshape(-1, len(ParseKind)).T
    for rival in (ParseKind.KNOWN_ROOT, ParseKind.SIMILAR_ROOT):
        ahead = best_by_kind[rival] - best_by_kind[ParseKind.NEW_ROOT]
        yield f"best {rival.name} ahead of best NEW_ROOT", np.clip(ahead, -_FAR_AHEAD, _FAR_AHEAD)[hypotheses.word]

    # A word's two edges are scored too.
    yield "score for a letter", hypotheses.score / (search.parses.word_length + 2)

"""Features of a candidate in its sentence, and in the passages of the corpus that are like its text."""

import numpy as np

from igtassist.models.ranking.arrays import Array, group_sum, hash_of, scatter
from igtassist.models.ranking.candidates.kinds import ParseKind
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.counts import events
from igtassist.models.ranking.features import Features
from igtassist.models.ranking.features.passages import SimilarPassages

_WORST_ROUGH_SCORE = -12
_FIRST_WORD_CAPITAL = 0.3  # counts for less, since it may only start the sentence
_EXTRA_USES = 0.3  # imagined, so that a lift is finite


def overview(search: SearchResult) -> Features:
    """What the search made of the candidate and of its sentence."""
    tokens = search.text.tokens
    sentence = search.candidate_sentence
    yield "rough score", np.maximum(search.candidates.rough_score, _WORST_ROUGH_SCORE)
    capital = tokens.is_capitalised * np.where(tokens.place > 0, 1.0, _FIRST_WORD_CAPITAL)
    yield "token has a capital", capital[search.candidates.token]
    yield "sentence is translated", search.text.is_translated[sentence]
    yield "sentence's unclaimed words", np.log1p(search.draft.unclaimed_words)[sentence]
    yield "sentence's new roots", np.log1p(search.draft.new_roots)[sentence]


def same_words(search: SearchResult) -> Features:
    """For an attested candidate: how often the word had these glosses beside these very words, and how often others."""
    size = len(search.candidates)
    attested = _attested(search)
    token = search.candidates.token[attested]
    asked = events.of_same_words(search.text.tokens, token, search.summaries.gloss_line_hash[attested])
    uses = {name: search.counts[name].count(*asked[name]) for name in asked}
    for name in asked:
        yield name, scatter(attested, np.log1p(uses[name]), size)
    for name, (context, _) in asked.items():
        others = search.counts[name].total(context) - uses[name]
        yield f"other {name}", scatter(attested, np.log1p(others), size)


def similar_passages(search: SearchResult) -> Features:
    """Whether the passages that are most like this part of the text have these glosses."""
    size = len(search.candidates)
    passages = SimilarPassages(search.counts, search.text)
    attested = _attested(search)
    word = search.text.tokens.word_hash[search.candidates.token[attested]]
    gloss_line = search.summaries.gloss_line_hash[attested]
    sentence = search.candidate_sentence[attested]
    uses = passages.uses("passage by word and gloss line", hash_of(word, gloss_line), sentence)
    others = np.maximum(passages.uses("passage by word", hash_of(word), sentence) - uses, 0)
    yield "gloss line in similar passages", scatter(attested, np.log1p(uses), size)
    yield "other gloss lines in similar passages", scatter(attested, np.log1p(others), size)

    alignment = search.alignment
    gloss = hash_of(alignment.support.gloss)
    found = passages.uses("passage by gloss", gloss, alignment.support.sentence)
    by_chance = passages.uses_by_chance("passage by gloss", gloss, alignment.support.sentence)
    lift = np.log((found + _EXTRA_USES) / (by_chance + _EXTRA_USES))
    yield "root gloss in similar passages", lift[alignment.roots.support]
    yield "affixes in similar passages", group_sum(alignment.affixes.candidate, lift[alignment.affixes.support], size)


def neighbours(search: SearchResult) -> Features:
    """How much likelier its parts are beside its neighbours' parses in the draft."""
    asked = events.of_neighbours(search.text, search.draft.summaries, search.candidates.token, search.summaries)
    for name in asked:
        yield name, search.counts.lift(name, asked[name])


def _attested(search: SearchResult) -> Array:
    """The rows of the candidates whose word has had that parse."""
    return np.flatnonzero(search.hypotheses.kind[search.candidates.hypothesis] == ParseKind.ATTESTED)

"""What the network's two attentions read: features of each letter, and of each match in the translation."""

import numpy as np

from igtassist.models.ranking.arrays import group_sum
from igtassist.models.ranking.candidates.gloss_support import EXTRA_SENTENCES
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.counts import events
from igtassist.models.ranking.counts.parses import LetterState
from igtassist.models.ranking.counts.translations import NOWHERE
from igtassist.models.ranking.features import Features
from igtassist.models.ranking.features.table import FeatureMatrix

_EXTRA_LETTERS = 0.4  # imagined in each state, so that log odds are finite
# Divisors that bring logarithms near the range of the other features.
_ODDS_SCALE = 2
_LOG_SCALE = 3


def letter_features(search: SearchResult) -> FeatureMatrix:
    """For the hard attention. A row is a row of the target words' `Letters`."""
    return FeatureMatrix.of(_of_letters(search), len(search.words.letters))


def match_features(search: SearchResult) -> FeatureMatrix:
    """For the translation attention. A row is one of `WordAlignment.matches`."""
    _, matches = search.alignment.matches
    return FeatureMatrix.of(_of_matches(search), len(matches))


def _of_letters(search: SearchResult) -> Features:
    """How the glossed words are cut where they have the same letters."""
    letters = search.words.letters
    letter = np.arange(len(letters))
    yield "letter is first", letter == letters.starts[letters.string]
    yield "letter is last", letter + 1 == letters.ends[letters.string]
    for name, context in events.letter_state_contexts(letters, letter, search.words.view[letters.string]).items():
        seen = search.counts[name].outcomes(context)
        times = group_sum(seen.asked, seen.times, len(letters))
        for state in LetterState:
            in_state = group_sum(seen.asked, seen.times * ((seen.outcome & state) != 0), len(letters))
            odds = (in_state + _EXTRA_LETTERS) / (times - in_state + _EXTRA_LETTERS)
            yield f"{name} is {state.name}", np.log(odds) / _ODDS_SCALE


def _of_matches(search: SearchResult) -> Features:
    """Whether the word translates the gloss, and whether it does so for this token."""
    token_gloss, matches = search.alignment.matches
    support = search.alignment.support
    draft = search.draft
    position = matches.position
    together = matches.together
    yield "match's likeness", matches.likeness
    yield "match's Dice coefficient", matches.dice
    yield "gloss's probability by the word", together / (support.word_sentences[position] + EXTRA_SENTENCES)
    yield "word's probability by the gloss", together / (support.gloss_sentences[matches.support] + EXTRA_SENTENCES)
    yield "sentences with both", np.log1p(together) / _LOG_SCALE

    token = search.alignment.token_glosses.token[token_gloss]
    yield "rival claim on the word", draft.rival_claim(position, token)
    yield "word's novelty", draft.novelty[position] / _LOG_SCALE
    yield "size of the match's distortion", abs(search.text.distortion(token, position))
    for name, direction in (("left", -1), ("right", 1)):
        origin = search.text.tokens.neighbour(draft.summaries.position, direction, NOWHERE)[token]
        nearness = (origin != NOWHERE) / np.maximum(abs(position - origin), 1)
        yield f"nearness to the aligned word of the {name} token", nearness

    gloss = search.alignment.token_glosses.gloss[token_gloss]
    yield "gloss has a lexeme", search.glosses.lexeme_count[gloss] > 0

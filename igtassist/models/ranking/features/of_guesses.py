"""Features of a candidate beside what was guessed for the unglossed text. All are 0 if none was studied."""

import numpy as np

from igtassist.models.ranking.arrays import Array, hash_of, scatter
from igtassist.models.ranking.candidates.keys import CandidateKeys
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.counts.events import NamedEvents
from igtassist.models.ranking.counts.tally import ANY, Events
from igtassist.models.ranking.features import Features

_VOTE_SCALE = 5  # a fifth of a vote starts to count
_EXTRA_VOTES = 0.5  # imagined, so that a share of next to nothing is small


def of_guesses(keys: CandidateKeys) -> NamedEvents:
    """The events that are counted for a guess, and looked up for a candidate."""
    return {
        "gloss line by word": Events(hash_of(keys.word_hash), keys.gloss_line_hash),
        "lexeme by word": Events(hash_of(keys.word_hash), keys.lexeme_hash),
        "lexeme by root": Events(hash_of(keys.root_hash), keys.lexeme_hash),
        "word by root": Events(hash_of(keys.root_hash), keys.word_hash),
        "lexeme by root's start": Events(hash_of(keys.root_start_hash), keys.lexeme_hash),
        "root's start by lexeme": Events(hash_of(keys.lexeme_hash), keys.root_start_hash),
    }


def lemma_contexts(keys: CandidateKeys) -> dict[str, Array]:
    """The contexts in which each lemma of a guess's translation is counted. The outcome 0 counts the guesses."""
    return {
        "lemma by word": hash_of(keys.word_hash),
        "lemma by root": hash_of(keys.root_hash),
        "lemma by root's start": hash_of(keys.root_start_hash),
    }


def votes(search: SearchResult) -> Features:
    """How often the same was guessed in other sentences, and how often something else."""
    guesses = search.counts.guesses
    rows = np.flatnonzero(search.keys.is_unseen_word & (guesses.words > 0))
    keys = search.keys[rows]
    size = len(search.candidates)
    yield "words studied", np.log1p(guesses.words)
    for name, asked in of_guesses(keys).items():
        same, total = guesses[name].elsewhere(asked, keys.sentence_hash)
        yield f"guesses of {name}", scatter(rows, np.log1p(_VOTE_SCALE * same), size)
        yield f"other guesses of {name}", scatter(rows, np.log1p(_VOTE_SCALE * np.maximum(total - same, 0)), size)

    # The lexeme may not have been guessed there, and yet be in the translation wherever the root is.
    anywhere = guesses["lemma"].everywhere
    by_chance = anywhere.count(ANY, keys.lexeme_hash) / (anywhere.count(ANY, 0) + 1)
    for name, context in lemma_contexts(keys).items():
        together, _ = guesses[name].elsewhere(Events(context, keys.lexeme_hash), keys.sentence_hash)
        total, _ = guesses[name].elsewhere(Events.without_outcome(context), keys.sentence_hash)
        lift = np.log((together + _EXTRA_VOTES) / (total * by_chance + _EXTRA_VOTES))
        yield f"share of {name}", scatter(rows, together / (total + _EXTRA_VOTES), size)
        yield f"lift of {name}", scatter(rows, lift, size)

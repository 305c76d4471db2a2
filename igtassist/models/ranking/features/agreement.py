"""What the words of a text say about each other's candidates, once each has been scored alone.

A root has one gloss throughout a text, and a word of the translation usually glosses one root.
"""

from dataclasses import dataclass

import numpy as np

from igtassist.models.ranking.arrays import Array, Rows, group_max, group_softmax, group_sum, hash_of, sum_runs
from igtassist.models.ranking.candidates.kinds import GUESSED_ROOT_KINDS, ParseKind
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.counts.text import TokenTable
from igtassist.models.ranking.counts.translations import at_positions
from igtassist.models.ranking.features import Features
from igtassist.models.ranking.features.table import FeatureMatrix

_ROOT_START_LETTERS = 3  # roots that begin alike count as one, since where a new root ends is often in doubt
_VOTE_SCALE = 10  # a tenth of a vote starts to count
_EXTRA_VOTES = 0.02  # imagined, so that a share of next to nothing is small
_LEAST_PROBABILITY = 1e-6  # keeps a logarithm finite


@dataclass
class CandidateKeys(Rows):
    """A row is a candidate, reduced to what other candidates can agree with and what its confidence depends on."""

    target: Array
    sentence_hash: Array  # the same for a sentence that is repeated, which is no second opinion
    word_hash: Array
    gloss_line_hash: Array
    affixes_hash: Array
    root_hash: Array  # its letters
    root_start_hash: Array
    lexeme_hash: Array  # the root gloss's main one, or the whole gloss if it has none
    aligned_word_hash: Array  # in this sentence, or 0
    is_unseen_word: Array
    has_new_root: Array
    has_guessed_root: Array

    @classmethod
    def of_candidates(cls, search: SearchResult, rows: Array) -> "CandidateKeys":
        parses = search.parses
        tokens = search.text.tokens
        translations = search.text.translations
        glosses = search.glosses
        token = search.candidates.token[rows]
        hypothesis = search.candidates.hypothesis[rows]
        start_end = np.minimum(parses.root.end, parses.root.start + _ROOT_START_LETTERS)
        lexeme = np.where(glosses.lexeme_count > 0, glosses.main_lexeme_hash, glosses.hash)
        position = search.alignment.position[rows]
        kind = search.hypotheses.kind[hypothesis]
        return cls(
            target=search.candidate_target[rows],
            sentence_hash=_sentence_hashes(tokens)[token],
            word_hash=tokens.word_hash[token],
            gloss_line_hash=search.summaries.gloss_line_hash[rows],
            affixes_hash=parses.affixes_hash[hypothesis],
            root_hash=parses.root_surface_hash[hypothesis],
            root_start_hash=parses.letters.plain_hash_between(parses.root.start, start_end)[hypothesis],
            lexeme_hash=lexeme[search.candidates.root_gloss[rows]],
            aligned_word_hash=at_positions(translations.word_in_sentence_hash, position, otherwise=0),
            is_unseen_word=search.hypotheses.word_uses[hypothesis] == 0,
            has_new_root=kind == ParseKind.NEW_ROOT,
            has_guessed_root=np.isin(kind, GUESSED_ROOT_KINDS),
        )


def _sentence_hashes(tokens: TokenTable) -> Array:
    """For each token, a hash of all the words of its sentence."""
    has_tokens = tokens.sizes > 0
    hashes = sum_runs(tokens.starts[has_tokens], hash_of(tokens.place, tokens.word_hash))
    return np.repeat(hashes, tokens.sizes[has_tokens])


def agreement_features(keys: CandidateKeys, scores: Array) -> FeatureMatrix:
    """For the network's second pass. A row is one of these candidates, each of which votes with its probability."""
    return FeatureMatrix.of(_of_votes(keys, group_softmax(keys.target, scores)), len(keys))


def _of_votes(keys: CandidateKeys, probability: Array) -> Features:
    def votes(*same: Array) -> Array:
        """For each candidate, the summed probability of all that have the same keys."""
        _, group = np.unique(hash_of(*same), return_inverse=True)
        return group_sum(group, probability)[group]

    def votes_apart(*same: Array, other: Array) -> Array:
        """The same, of those that differ in `other`, on a log scale."""
        scaled: Array = np.log1p(_VOTE_SCALE * np.maximum(votes(*same) - votes(*same, other), 0))
        return scaled

    # The network adds its second score to this one, so it must stay the first.
    yield "log probability", np.log(probability + _LEAST_PROBABILITY)
    yield "probability", probability
    yield "target's best probability", group_max(keys.target, probability, len(probability))[keys.target]
    yield "probability of its lexeme", votes(keys.target, keys.lexeme_hash)
    yield "probability of its affixes", votes(keys.target, keys.affixes_hash)
    yield "probability of a new root", group_sum(keys.target, probability * keys.has_new_root)[keys.target]

    sentence = keys.sentence_hash
    word = keys.word_hash
    root = keys.root_hash
    root_start = keys.root_start_hash
    lexeme = keys.lexeme_hash
    yield "root's start in other sentences", votes_apart(root_start, other=sentence)
    yield "root's start and lexeme in other sentences", votes_apart(root_start, lexeme, other=sentence)
    yield "root's start and lexeme in other words", votes_apart(root_start, lexeme, other=word)
    yield "root in other sentences", votes_apart(root, other=sentence)
    yield "root in other words", votes_apart(root, other=word)
    yield "root and lexeme in other sentences", votes_apart(root, lexeme, other=sentence)
    yield "word in other sentences", votes_apart(word, other=sentence)
    yield "word and gloss line in other sentences", votes_apart(word, keys.gloss_line_hash, other=sentence)
    yield "lexeme for other roots", votes_apart(lexeme, other=root_start)

    is_aligned = keys.aligned_word_hash != 0
    yield "aligned word for other roots", votes_apart(keys.aligned_word_hash, other=root_start) * is_aligned
    share = votes(keys.aligned_word_hash, root_start) / (votes(keys.aligned_word_hash) + _EXTRA_VOTES)
    yield "root's share of its aligned word", share * is_aligned

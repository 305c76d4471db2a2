"""Knowing when not to guess. A root's gloss that nothing supports costs the linguist more than an empty one."""

from dataclasses import dataclass

import numpy as np

from igtassist.models.ranking.arrays import Array, Rows, deduplicate, group_sum, hash_of, top_k
from igtassist.models.ranking.candidates.kinds import GlossSource
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.ranker.doubts import DOUBTFUL, is_doubtful
from igtassist.models.ranking.ranker.shortlist import Shortlist

# A guessed root's gloss is left out below this confidence. On the dev sets, about one in ten of those was right.
_LEAST_IF_TRANSLATED = 0.05
_LEAST_IF_UNTRANSLATED = 0.4
_LEAST_FOR_AN_UNTRANSLATED_LOAN = 0.7  # a word that is glossed with itself says nothing, and looks like work
_TINY = 1e-12  # keeps a logarithm finite


@dataclass
class OfferedCandidates(Rows):
    """A row is a candidate that is offered to the linguist, in order of target and the best first."""

    candidate: Array
    confidence: Array
    omits_root_gloss: Array


def candidates_to_offer(search: SearchResult, shortlist: Shortlist, confidence: Array, most: int) -> OfferedCandidates:
    """Up to `most` for each target. Where the best is offered without its root's gloss, the guesses follow it."""
    keys = shortlist.keys
    best = top_k(keys.target, confidence, 1)
    _, lexeme_group = deduplicate(hash_of(keys.target, keys.lexeme_hash))
    lexeme_confidence = group_sum(lexeme_group, confidence)[lexeme_group[best]]
    is_translated = search.text.is_translated[search.candidate_sentence[shortlist.candidate[best]]]
    candidates = search.candidates[shortlist.candidate[best]]
    is_translated |= candidates.source == GlossSource.UNGLOSSED_TEXT  # elsewhere
    needed = np.where(is_translated, _LEAST_IF_TRANSLATED, _LEAST_IF_UNTRANSLATED)
    is_loan = (candidates.source == GlossSource.COPY) & ~search.glosses.is_capitalised[candidates.root_gloss]
    needed[is_loan & ~is_translated] = _LEAST_FOR_AN_UNTRANSLATED_LOAN
    unsupported = best[keys.has_guessed_root[best] & (lexeme_confidence < needed)]

    # Of two rows with the same confidence, the first stays in front.
    rows = np.concatenate([unsupported, np.arange(len(confidence))])
    offered = OfferedCandidates(
        candidate=shortlist.candidate[rows],
        confidence=confidence[rows],
        omits_root_gloss=np.arange(len(rows)) < len(unsupported),
    )
    offered = offered[top_k(keys.target[rows], np.log(offered.confidence + _TINY), most)]
    likely = np.flatnonzero(offered.confidence > DOUBTFUL)
    offered.confidence[likely[is_doubtful(search, offered.candidate[likely])]] = DOUBTFUL
    return offered

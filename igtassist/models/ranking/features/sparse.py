"""Sparse features: hashes of pairs such as "this gloss after that word".

They name words and glosses, so the prior has no weights for them. Only adaptation to a corpus gives them any.
"""

from dataclasses import dataclass

import numpy as np

from igtassist.models.ranking.arrays import Array, deduplicate, hash_of, join
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.features.sparse_templates import GlossedCandidates, contexts_of, features_of_candidates

_DROPPED_BITS = 40  # the 24 that are left are more than an adaptation has weights for, and take half the memory


@dataclass
class SparseFeatures:
    """The sparse features of some candidates.

    They come in *bundles*, since many candidates of a token share a gloss, and with it all that gloss's features.
    """

    # A row is a feature of a bundle, in order of bundle.
    feature_bundle: Array
    feature_hash: Array
    feature_value: Array
    # A row says that a candidate has a bundle, in order of candidate.
    member_candidate: Array
    member_bundle: Array

    def of_candidates(self, candidates: Array) -> "SparseFeatures":
        """Those of some of the candidates, which are numbered anew in this order."""
        member_candidate, members = join(candidates, self.member_candidate)
        bundles, member_bundle = np.unique(self.member_bundle[members], return_inverse=True)
        feature_bundle, features = join(bundles, self.feature_bundle)
        return SparseFeatures(
            feature_bundle=feature_bundle.astype(np.int32),
            feature_hash=self.feature_hash[features],
            feature_value=self.feature_value[features],
            member_candidate=member_candidate,
            member_bundle=member_bundle,
        )


def sparse_features(search: SearchResult, rows: Array) -> SparseFeatures:
    """For some candidates, which are numbered in this order."""
    glossed = GlossedCandidates(search, rows)
    shared = _in_context(search, glossed)
    shared_bundles = shared.member_bundle.max(initial=-1) + 1

    # Each candidate also has a bundle of its own.
    candidate, own_hash = features_of_candidates(search, glossed)
    by_candidate = np.argsort(candidate, kind="stable")
    every_candidate = np.arange(len(rows))

    feature_bundle = np.concatenate([shared.feature_bundle, shared_bundles + candidate[by_candidate]])
    feature_hash = np.concatenate([shared.feature_hash, own_hash[by_candidate]])
    feature_value = np.concatenate([shared.feature_value, np.ones(len(own_hash))])
    member_candidate = np.concatenate([shared.member_candidate, every_candidate])
    member_bundle = np.concatenate([shared.member_bundle, shared_bundles + every_candidate])
    member_order = np.argsort(member_candidate, kind="stable")
    # Those of a whole corpus are held at once during adaptation, so they are kept small.
    return SparseFeatures(
        feature_bundle=feature_bundle.astype(np.int32),
        feature_hash=(feature_hash >> _DROPPED_BITS).astype(np.int32),
        feature_value=feature_value.astype(np.float16),
        member_candidate=member_candidate[member_order],
        member_bundle=member_bundle[member_order],
    )


def _in_context(search: SearchResult, glossed: GlossedCandidates) -> SparseFeatures:
    """A bundle for each gloss at a token, and for each set of affixes there, which pairs it with each context."""
    token = glossed.candidates.token
    affixes = hash_of(search.parses.affixes_hash[glossed.candidates.hypothesis], glossed.pattern_hash)
    candidate = np.concatenate([glossed.morpheme_candidate, np.arange(len(token))])
    subject = np.concatenate([glossed.morpheme_gloss_hash, affixes])
    member_token = token[candidate]
    first, bundle = deduplicate(hash_of(member_token, subject))

    # What all of a token's candidates share cannot tell them apart.
    is_useful = np.bincount(bundle) != np.bincount(token)[member_token[first]]
    is_member = is_useful[bundle]
    new_number = np.cumsum(is_useful) - 1
    first = first[is_useful]

    tokens, token_numbers = np.unique(member_token[first], return_inverse=True)
    contexts = contexts_of(search, tokens)
    feature_bundle, context = join(token_numbers, contexts.asked)
    # Multiplying by an odd number loses none of the other hash, and is quicker than hashing both.
    odd_context = contexts.hash | 1
    return SparseFeatures(
        feature_bundle=feature_bundle,
        feature_hash=hash_of(subject[first])[feature_bundle] * odd_context[context],
        feature_value=contexts.value[context],
        member_candidate=candidate[is_member],
        member_bundle=new_number[bundle[is_member]],
    )

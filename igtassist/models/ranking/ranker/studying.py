"""From the ranked candidates of unglossed sentences to `Guesses`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from igtassist.models.examples import Example
from igtassist.models.ranking.arrays import Array, Rows, deduplicate, first_of_each, group_sum, hash_of, join, top_k
from igtassist.models.ranking.candidates.keys import CandidateKeys
from igtassist.models.ranking.candidates.search import SearchResult, find_candidates
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.guesses import Guesses, SoftTally
from igtassist.models.ranking.counts.letters import hash_strings
from igtassist.models.ranking.counts.tally import ANY, Events
from igtassist.models.ranking.features.of_guesses import lemma_contexts, of_guesses
from igtassist.models.ranking.ranker.ranker import Ranker

_LEAST_PROBABILITY = 0.02
# For the letters of one new root, the glosses that are proposed elsewhere.
_MOST_GLOSSES = 3
_LEAST_SUPPORT = 0.2


@dataclass
class _SentenceLemmas(Rows):
    """A row is a lemma of a sentence's translation. Each translated sentence also has the lemma 0."""

    sentence_hash: Array
    lemma_hash: Array


@dataclass
class Study:
    """What was made of the unseen words of some sentences."""

    words: int
    lemmas: _SentenceLemmas
    # A row of these is a candidate that has a chance.
    keys: CandidateKeys
    probability: Array
    root_gloss: Array  # its text


def study(counts: Counts, ranker: Ranker, examples: Sequence[Example]) -> Study:
    search = find_candidates(counts, examples)
    shortlist, _ = ranker.shortlist(search, on_gpu=False)
    return study_of(search, shortlist.candidate, ranker.confidences(shortlist))


def study_of(search: SearchResult, candidate: Array, probability: Array) -> Study:
    """From the probabilities of some candidates."""
    kept = search.keys.is_unseen_word[candidate] & (probability > _LEAST_PROBABILITY)
    text = search.text
    translations = text.translations
    translated = np.flatnonzero(text.is_translated)
    sentence = np.concatenate([translations.sentence, translated])
    lemma = np.concatenate([translations.vocabulary.lemma_hash[translations.word], np.zeros_like(translated)])
    return Study(
        words=len(search.targets),
        lemmas=_SentenceLemmas(text.tokens.sentence_hashes[sentence], lemma),
        keys=search.keys[candidate[kept]],
        probability=probability[kept],
        root_gloss=search.glosses.text[search.candidates.root_gloss[candidate[kept]]],
    )


def guesses_of(studies: Sequence[Study]) -> Guesses:
    keys = CandidateKeys.concatenate([study.keys for study in studies])
    probability = np.concatenate([study.probability for study in studies])
    tallies = {name: SoftTally.of(events, probability, keys.sentence_hash) for name, events in of_guesses(keys).items()}
    tallies |= _of_lemmas(_SentenceLemmas.concatenate([study.lemmas for study in studies]), keys, probability)

    root = keys.root_hash[keys.has_guessed_root]
    gloss = np.concatenate([study.root_gloss for study in studies])[keys.has_guessed_root]
    first, pair = deduplicate(hash_of(root, hash_strings(gloss.tolist())))
    support = group_sum(pair, probability[keys.has_guessed_root])
    _, root_number = np.unique(root[first], return_inverse=True)
    best = top_k(root_number, support, _MOST_GLOSSES)
    best = best[support[best] > _LEAST_SUPPORT]
    return Guesses(
        words=sum(study.words for study in studies),
        tallies=tallies,
        root_hash=root[first[best]],
        root_gloss=gloss[first[best]],
        root_support=support[best],
    )


def _of_lemmas(lemmas: _SentenceLemmas, keys: CandidateKeys, probability: Array) -> dict[str, SoftTally]:
    lemmas = lemmas[first_of_each(hash_of(lemmas.sentence_hash, lemmas.lemma_hash))]
    lemmas = lemmas[np.argsort(lemmas.sentence_hash, kind="stable")]
    anywhere = Events(np.repeat(ANY, len(lemmas)), lemmas.lemma_hash)
    tallies = {"lemma": SoftTally.of(anywhere, np.ones(len(lemmas)), lemmas.sentence_hash)}
    for name, context in lemma_contexts(keys).items():
        # Many of a token's candidates share a context, so they are added up before each lemma is paired with them.
        first, group = deduplicate(hash_of(keys.sentence_hash, context))
        weight = np.minimum(group_sum(group, probability), 1)
        row, lemma = join(keys.sentence_hash[first], lemmas.sentence_hash)
        events = Events(context[first[row]], lemmas.lemma_hash[lemma])
        tallies[name] = SoftTally.of(events, weight[row], lemmas.sentence_hash[lemma])
    return tallies

"""What each feature computes on one small corpus, as a number for each.

The prior's weights fit the features as they were when it was trained. It stores these numbers, and a test compares
them with today's. `invented_corpus.txt` is a made-up language with model-labelled glosses, in which every feature
shows. After a change to it or to this script, too, the prior must be trained again.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import prior_variations as variations

import igtassist
from igtassist.models.examples import Example, LexiconEntry, as_question, example_of
from igtassist.models.ranking.arrays import group_softmax
from igtassist.models.ranking.candidates.search import SearchResult, find_candidates
from igtassist.models.ranking.counts.corpus import count_corpus
from igtassist.models.ranking.counts.letter_alignment import LetterAligner
from igtassist.models.ranking.features.agreement import agreement_features
from igtassist.models.ranking.features.for_attention import letter_features, match_features
from igtassist.models.ranking.features.table import FeatureMatrix, candidate_features, hypothesis_features
from igtassist.models.ranking.ranker.folds import label_candidates
from igtassist.models.ranking.ranker.studying import guesses_of, study_of

CORPUS = Path(__file__).with_name("invented_corpus.txt")
# How many sentences are counted. The rest are the new text.
FEW_SENTENCES = 60
MANY_SENTENCES = 160
REVIEWED_UP_TO = 100
SHAPED_WORDS = 0.06
DRIFTING_GLOSSES = 0.3
DICTIONARY = [
    LexiconEntry("takar", "mat", category="n"),
    LexiconEntry("niko", "want", category="v"),
    LexiconEntry("tarid", "find", category="v"),
    LexiconEntry("i", "OBJ", lead="-"),
    LexiconEntry("u", "OBJ", lead="-"),
]


def searches() -> Iterator[SearchResult]:
    """For a corpus with morpheme lines and one without, and for one of many passages."""
    sentences = igtassist.read(CORPUS)[0].sentences
    for segmented, glossed in ((True, FEW_SENTENCES), (False, FEW_SENTENCES), (True, MANY_SENTENCES)):
        examples = [example_of(sentence, segmented=segmented) for sentence in sentences]
        counts = count_corpus(examples[:glossed], DICTIONARY, segmented=segmented)
        new = examples[glossed:]
        # Every other new sentence comes with its segmentation.
        yield label_candidates(counts, new, [segmented and number % 2 == 0 for number in range(len(new))]).search
    yield in_a_review([example_of(sentence, segmented=True) for sentence in sentences])


def in_a_review(examples: list[Example]) -> SearchResult:
    """With every shape of word, labels that have just changed, and guesses at the rest of the text."""
    random = np.random.default_rng(0)
    for shape in range(variations.SHAPES):
        examples = variations.changed(examples, variations.word_shape(examples, shape, SHAPED_WORDS, random))
    counts = count_corpus(examples[:FEW_SENTENCES], DICTIONARY, segmented=True)
    reviewed = variations.changed(examples[FEW_SENTENCES:REVIEWED_UP_TO], variations.drift(DRIFTING_GLOSSES, random))
    aligner = LetterAligner(counts.inventory.alignments(), counts.inventory.labels)
    counts = counts.with_word_types(aligner.align(reviewed)).revised([], reviewed)
    new = [as_question(example, keep_segmentation=False) for example in examples[REVIEWED_UP_TO:]]
    search = find_candidates(counts, new)
    probability = group_softmax(search.candidate_target, search.candidates.rough_score)
    study = study_of(search, np.arange(len(probability)), probability)
    return find_candidates(replace(counts, guesses=guesses_of([study])), new)


def feature_tables(search: SearchResult) -> dict[str, FeatureMatrix]:
    return {
        "hypotheses": hypothesis_features(search),
        "candidates": candidate_features(search),
        "letters": letter_features(search),
        "matches": match_features(search),
        "agreement": agreement_features(search.keys, search.candidates.rough_score),
    }


def probe() -> dict[str, float]:
    """For each feature, in order: a mean of its values, weighted by row so that it matters which row has which."""
    means: dict[str, float] = {}
    for search in searches():
        for table, features in feature_tables(search).items():
            weights = 1 + np.sin(np.arange(len(features.values))) ** 2
            for name, mean in zip(features.names, np.average(features.values, axis=0, weights=weights), strict=True):
                key = f"{table}: {name}"
                if not np.isfinite(mean):
                    raise ValueError(f"The feature {key!r} has values that are infinite or not numbers.")
                means[key] = means.get(key, 0.0) + float(mean)
    return means

"""Cross-validation: the glossed sentences are analysed as if they were new, so that the right candidates are known.

Each fold is analysed with its own counts taken out, so that unknown words come up as often as they will in use.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import NamedTuple

from igtassist.models.examples import Example, as_question
from igtassist.models.ranking.arrays import Array, hash_of, scatter
from igtassist.models.ranking.candidates.search import SearchResult, find_candidates, glossing_hash
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.history import History
from igtassist.models.ranking.counts.parses import Parses

# A small corpus is split again and again into larger folds, which turns more of its words into unknown ones.
_FOLDS_BY_SPLIT = (6, 3, 2, 4)
_ENOUGH_WORDS = 5_000  # splits are added until about so many words have been held out
_FOLD_WORDS = 3_500  # a larger corpus gets more folds, of about this size, which bounds the memory that each needs
_MOST_WORDS = 21_000  # that are held out. The counts take in every word, and past this adaptation has little to learn.


class Fold(NamedTuple):
    """A run of sentences that are held out together."""

    split: int  # the number of the division of the corpus that it is a part of
    start: int  # its first sentence's place in the corpus
    examples: Sequence[Example]
    earlier: Sequence[Example]  # the rest of the corpus, ending where the fold begins


@dataclass
class LabelledCandidates:
    """The candidates for some held-out sentences, and which of them a person's glosses agree with."""

    search: SearchResult
    is_right: Array  # for each candidate
    is_glossed: Array  # for each target: whether a person had glossed it


def folds_of(examples: Sequence[Example]) -> list[Fold]:
    """In order of split. A corpus of very few sentences has none."""
    if len(examples) < _FOLDS_BY_SPLIT[0]:
        return []
    words = sum(bool(token.parse) for example in examples for token in example.tokens)
    splits = max(_ENOUGH_WORDS // words, 1)
    # Of a large corpus, only the start of each fold is held out.
    held_out_share = min(_MOST_WORDS / words, 1)
    folds = []
    for split, fewest_folds in enumerate(_FOLDS_BY_SPLIT[:splits]):
        count = max(fewest_folds, min(words, _MOST_WORDS) // _FOLD_WORDS)
        for number in range(count):
            start = len(examples) * number // count
            end = len(examples) * (number + 1) // count
            size = ceil((end - start) * held_out_share)
            folds.append(Fold(split, start, examples[start : start + size], [*examples[end:], *examples[:start]]))
    return folds


def label_fold(counts: Counts, fold: Fold) -> LabelledCandidates:
    """`counts` are those of the whole corpus. If it has segmentations, every other sentence keeps its own."""
    others = replace(counts.plus(fold.examples, -1, fold.start), history=History())
    others = others.following(fold.earlier, fresh=False)
    takes_turn = [(number + fold.split) % 2 == 0 for number in range(len(fold.examples))]
    return label_candidates(others, fold.examples, [counts.inventory.segmented and turn for turn in takes_turn])


def label_candidates(counts: Counts, examples: Sequence[Example], segmented: Sequence[bool]) -> LabelledCandidates:
    """For glossed sentences that are not in the counts. `segmented` says which of them keep their segmentation."""
    unglossed = []
    for number, (example, is_segmented) in enumerate(zip(examples, segmented, strict=True)):
        # A segmented text may have its categories already, or not yet. Pairs of sentences take turns, since in a fold
        # only one of each pair is segmented.
        has_categories = (number // 2) % 2 == 0
        unglossed.append(as_question(example, keep_segmentation=is_segmented, keep_categories=has_categories))
    search = find_candidates(counts, unglossed)

    # Every token is a target now, so the rows of the two tables are the same.
    tokens = [token for example in examples for token in example.tokens]
    inventory = counts.inventory.with_words_of(tokens)
    glossed, word_types = inventory.glossed_tokens(tokens)
    view = search.words.view[search.targets.word[glossed]]
    gold = Parses.of_word_types(inventory, word_types, search.text.tokens.letters, glossed, view)
    gold_hash = scatter(glossed, hash_of(gold.gloss_line_hash, gold.marks_hash), len(tokens))
    candidate_hash = glossing_hash(search.candidates, search.hypotheses, search.glosses)
    return LabelledCandidates(
        search=search,
        is_right=candidate_hash == gold_hash[search.candidates.token],
        is_glossed=gold_hash != 0,
    )

"""Questions with known answers. Each block of sentences is asked about with its own counts taken out, so that unknown
words come up as often as they will in use."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np

from igtassist.models.examples import Example, as_question
from igtassist.models.ranking.arrays import Array, mix, scattered
from igtassist.models.ranking.candidates.choices import Candidates
from igtassist.models.ranking.counts.corpus import Counts, glossed_types
from igtassist.models.ranking.counts.parses import Parses
from igtassist.models.ranking.counts.text import Text
from igtassist.models.ranking.features.of_choices import ChoiceFacts

_FOLDS = (6, 3, 2, 4)  # for each round
_FEW_WORDS = 5_000  # rounds are added up to about this many words
_BLOCK_WORDS, _MOST_WORDS = 3_500, 36_000  # the counts take in every word; past this many the cues have little to learn


@dataclass
class Quiz:
    facts: ChoiceFacts
    is_right: Array  # for each choice
    has_answer: Array  # for each question: whether a person glossed the word


def quiz(counts: Counts, examples: Sequence[Example], segmented: Sequence[bool]) -> Quiz:
    """`segmented` says which of them keep their segmentation."""
    # A text that is segmented may have its categories already, or not yet.
    asked = [
        as_question(example, keep_segmentation=keep, keep_categories=number % 4 < 2)
        for number, (example, keep) in enumerate(zip(examples, segmented, strict=True))
    ]
    candidates = Candidates(counts, asked)
    text = Text(examples, counts.language)
    inventory = counts.inventory.with_words_of(text.tokens)
    tokens, types = glossed_types(inventory, text)
    view = np.array([bool(token.given) for token in candidates.text.tokens], np.int64)
    answers = Parses.of_types(inventory, types, text.keys, tokens, view[tokens])
    answer = scattered(tokens, mix(answers.line, answers.marks), len(text.tokens))
    is_right = candidates.identity(candidates.choices) == answer[candidates.choices.token]
    return Quiz(ChoiceFacts(candidates), is_right, answer != 0)


class Block(NamedTuple):
    round: int
    start: int  # in the corpus
    examples: Sequence[Example]


def blocks_of(examples: Sequence[Example]) -> list[Block]:
    """A small corpus is asked about again in larger blocks, which turns more of its words into unknown ones."""
    words = sum(bool(token.parse) for example in examples for token in example.tokens)
    if len(examples) < _FOLDS[0]:
        return []
    blocks = []
    for number, folds in enumerate(_FOLDS[: max(_FEW_WORDS // words, 1)]):
        folds = max(folds, min(words, _MOST_WORDS) // _BLOCK_WORDS)
        for fold in range(folds):
            start, end = (len(examples) * place // folds for place in (fold, fold + 1))
            # Of a large corpus, only the start of each block is hidden and asked about.
            end = start + ceil((end - start) * min(_MOST_WORDS / words, 1))
            blocks.append(Block(number, start, examples[start:end]))
    return blocks


def quiz_on(counts: Counts, block: Block) -> Quiz:
    """In a corpus that has segmentations, every other sentence keeps its own."""
    without = counts.plus(block.examples, -1, block.start)
    return quiz(
        without, block.examples, [counts.segmented and (n + block.round) % 2 == 0 for n in range(len(block.examples))]
    )

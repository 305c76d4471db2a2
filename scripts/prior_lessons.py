"""The lessons that the prior is trained on. Each takes one language for a random kind of project, at some stage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import prior_variations as variations

import igtassist
from igtassist.models.examples import Example, as_question, example_of
from igtassist.models.ranking.counts.corpus import Counts, count_corpus
from igtassist.models.ranking.counts.letter_alignment import LetterAligner
from igtassist.models.ranking.ranker.folds import label_candidates
from igtassist.models.ranking.ranker.ranker import Ranker
from igtassist.models.ranking.ranker.studying import guesses_of, study
from igtassist.models.ranking.ranker.training import LabelledInputs

# How many lessons of each kind a language gives.
NEW_TEXTS = 18
REVIEWS = 14
STUDIED_TEXTS = 9
FULL_SIZE_FROM = 0.85  # this far through the lessons of a kind, all that the language has is counted
# Words.
FEWEST_COUNTED = 150
NEW_TEXT = (300, 1200)
MOST_NEW_SHARE = 1 / 3
ASKED_AT_ONCE = (20, 160)  # in a review
UNASKED = 80  # at most so many are reviewed between two questions
# The shares of lessons that are like each kind of project.
WHOLE_WORD_GLOSSES = 0.3
GIVEN_SEGMENTATION = 0.22
UNTRANSLATED = 0.07
WITH_DICTIONARY = 0.18
WITH_SHAPE = 0.35
WITH_LABEL_FOR_NAMES = 0.15
DRIFT_IN_CORPUS = 0.15  # its later part has other labels, as the new text has
OTHER_ANNOTATOR = 0.08  # its last part has other labels, and the new text has not
DRIFT_IN_REVIEW = 0.3
SLIPS_IN_REVIEW = 0.3
# In those projects, the least and the greatest share.
WORDS_WITH_SHAPE = (0.01, 0.12)
DRIFTING_GLOSSES = (0.02, 0.3)


class Language:
    def __init__(self, path: Path) -> None:
        sentences = [sentence for text in igtassist.read(path) for sentence in text.sentences]
        self.examples = {
            segmented: [example for s in sentences if (example := example_of(s, segmented=segmented)).tokens]
            for segmented in (True, False)
        }


def split(examples: list[Example], words: float) -> tuple[list[Example], list[Example]]:
    """The first sentences that have so many words, and the others."""
    end = np.searchsorted(np.cumsum([len(example.tokens) for example in examples]), words) + 1
    return examples[:end], examples[end:]


def words_in(examples: Sequence[Example]) -> int:
    return sum(len(example.tokens) for example in examples)


@dataclass
class Project:
    """A corpus, its dictionary, a new text, and further text that nobody has glossed."""

    counts: Counts
    new_text: list[Example]
    unglossed: list[Example]
    keeps_segmentation: bool

    @classmethod
    def random(cls, language: Language, size: float, drift: float, random: np.random.Generator) -> "Project":
        """`size` goes from 0 for the fewest counted words to 1 for all. `drift` is the chance of new labels."""
        kind = random.random()
        segmented = kind > WHOLE_WORD_GLOSSES
        start = random.integers(len(language.examples[segmented]))
        examples = language.examples[segmented][start:] + language.examples[segmented][:start]
        if random.random() < UNTRANSLATED:
            examples = [example._replace(translation=()) for example in examples]
        if random.random() < WITH_LABEL_FOR_NAMES:
            examples = variations.changed(examples, variations.one_label_for_names)
        if segmented and random.random() < WITH_SHAPE:
            number = random.integers(variations.SHAPES)
            shape = variations.word_shape(examples, number, random.uniform(*WORDS_WITH_SHAPE), random)
            examples = variations.changed(examples, shape)

        new_text, others = split(examples, min(random.uniform(*NEW_TEXT), MOST_NEW_SHARE * words_in(examples)))
        corpus, unglossed = split(others, FEWEST_COUNTED * (words_in(others) / FEWEST_COUNTED) ** size)
        corpus, new_text = _with_drift(corpus, new_text, drift, random)
        listed = [*new_text, *others] if segmented else language.examples[True]
        dictionary = variations.random_dictionary(listed, corpus, random) if random.random() < WITH_DICTIONARY else []
        counts = count_corpus(corpus, dictionary, segmented=segmented)
        return cls(counts, new_text, unglossed, keeps_segmentation=kind > 1 - GIVEN_SEGMENTATION)

    def lesson(self, examples: Sequence[Example]) -> LabelledInputs:
        return LabelledInputs.of(label_candidates(self.counts, examples, [self.keeps_segmentation] * len(examples)))


def _with_drift(
    corpus: list[Example], new_text: list[Example], chance: float, random: np.random.Generator
) -> tuple[list[Example], list[Example]]:
    """`chance` is that of labels changing right before the new text."""
    change = variations.drift(np.exp(random.uniform(*np.log(DRIFTING_GLOSSES))), random)
    older, newer = split(corpus, words_in(corpus) * random.uniform(0.5, 0.95))
    when = random.random()
    if when < OTHER_ANNOTATOR:
        return older + variations.changed(newer, change), new_text
    if when > 1 - chance:
        older, newer = corpus, []
    elif when > OTHER_ANNOTATOR + DRIFT_IN_CORPUS:
        return corpus, new_text
    # The invented labels are as often the old ones as the new ones.
    if random.random() < 0.5:
        return variations.changed(older, change) + newer, new_text
    return older + variations.changed(newer, change), variations.changed(new_text, change)


def _sizes(lessons: int) -> Iterator[float]:
    return (min(number / lessons / FULL_SIZE_FROM, 1) for number in range(1, lessons + 1))


def _review(project: Project, random: np.random.Generator) -> Iterator[LabelledInputs]:
    """A few sentences at a time are asked about, and then learned."""
    text = project.new_text
    if random.random() < SLIPS_IN_REVIEW:
        text = variations.changed(text, variations.slips(random))
    aligner = LetterAligner(project.counts.inventory.alignments(), project.counts.inventory.labels)
    reviewed, text = split(text, random.uniform(0, UNASKED))
    while text:
        project.counts = project.counts.with_word_types(aligner.align(reviewed)).revised([], reviewed)
        asked, text = split(text, np.exp(random.uniform(*np.log(ASKED_AT_ONCE))))
        yield project.lesson(asked)
        unasked, text = split(text, random.uniform(0, UNASKED))
        reviewed = asked + unasked


def first_lessons(path: Path, seed: Sequence[int]) -> list[LabelledInputs]:
    """New texts and reviews, from small corpora to large ones."""
    language = Language(path)
    random = np.random.default_rng(seed)
    lessons = []
    for size in _sizes(NEW_TEXTS):
        project = Project.random(language, size, 0, random)
        lessons.append(project.lesson(project.new_text))
    for size in _sizes(REVIEWS):
        lessons += _review(Project.random(language, size**0.5, DRIFT_IN_REVIEW, random), random)
    return lessons


def studied_lessons(path: Path, seed: Sequence[int], ranker: Ranker) -> list[LabelledInputs]:
    """New texts in projects that are mostly unglossed, after `ranker` has guessed at those."""
    language = Language(path)
    random = np.random.default_rng(seed)
    lessons = []
    for number in range(STUDIED_TEXTS):
        project = Project.random(language, random.uniform(0.2, 0.75), 0, random)
        # The new text itself may be all that is unglossed, or a part of it, or come later.
        unglossed = [project.new_text, project.new_text + project.unglossed, project.unglossed][(number + 2) // 3 % 3]
        questions = [as_question(example, keep_segmentation=project.keeps_segmentation) for example in unglossed]
        if questions:
            project.counts = replace(project.counts, guesses=guesses_of([study(project.counts, ranker, questions)]))
        lessons.append(project.lesson(project.new_text))
    return lessons

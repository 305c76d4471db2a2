"""Train the prior that ships with the default engine.

    python scripts/train_prior.py FOLDER [--leave-out NAME]... [--output FILE]

FOLDER has a glossed, segmented text for each language; docs/prior.md lists the shipped prior's. Each lesson counts
one stretch of a language and asks about another, as a corpus of that size would be asked about a new text.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

import igtassist
from igtassist.igt.leipzig import is_label
from igtassist.models.examples import Entry, Example, example_of
from igtassist.models.ranking.counts.corpus import count_corpus
from igtassist.models.ranking.ranker import prior
from igtassist.models.ranking.ranker.lessons import quiz
from igtassist.models.ranking.ranker.training import Lesson, train_network

LESSONS = 20  # for each language
EPOCHS = 2  # with more, left-out languages do worse
FEWEST_WORDS, ASKED_WORDS = 150, (300, 1400)
# The shares of lessons that are like each kind of project.
WHOLE_WORD_GLOSSES, GIVEN_SEGMENTATION, UNTRANSLATED, WITH_DICTIONARY = 0.35, 0.25, 0.07, 0.15


def dictionary_of(examples: Sequence[Example], random: np.random.Generator) -> list[Entry]:
    """Some of the language's morphemes, as a dictionary would list them."""
    entries = {}
    for parse in (token.parse for example in examples for token in example.tokens if token.parse):
        stem = max(range(len(parse)), key=lambda index: (not is_label(parse[index].gloss), len(parse[index].form)))
        for index, part in enumerate(parse):
            trail = parse[index + 1].lead if index < stem else ""
            entries[Entry(part.form, part.gloss, part.lead if index > stem else "", trail)] = None
    share = random.uniform(0.2, 0.95)
    return [entry for entry in entries if entry.form and random.random() < share]


def lessons_of(path: Path, seed: Sequence[int]) -> list[Lesson]:
    sentences = [sentence for text in igtassist.read(path) for sentence in text.sentences]
    forms = {segmented: [example_of(s, segmented=segmented) for s in sentences] for segmented in (False, True)}
    random, lessons = np.random.default_rng(seed), []
    for number in range(LESSONS):
        kind = random.random()
        examples = [example for example in forms[kind > WHOLE_WORD_GLOSSES] if example.tokens]
        if random.random() < UNTRANSLATED:
            examples = [example._replace(translation=()) for example in examples]
        start = random.integers(len(examples))
        examples = examples[start:] + examples[:start]
        words = np.cumsum([len(example.tokens) for example in examples])
        asked = min(random.uniform(*ASKED_WORDS), words[-1] / 3)
        known = FEWEST_WORDS * ((words[-1] - asked) / FEWEST_WORDS) ** min((number + 1) / (LESSONS - 3), 1)
        split, end = np.searchsorted(words, [asked, asked + known]) + 1
        entries = dictionary_of(forms[True], random) if random.random() < WITH_DICTIONARY else []
        counts = count_corpus(examples[split:end], entries, segmented=kind > WHOLE_WORD_GLOSSES)
        lessons.append(Lesson.of_quiz(quiz(counts, examples[:split], [kind > 1 - GIVEN_SEGMENTATION] * split)))
    return lessons


def show_progress(stage: str, done: int, total: int) -> None:
    if done % 500 == 0:
        print(f"{stage}: {done} of {total}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--leave-out", action="append", default=[], metavar="NAME", help="a language to try settings on"
    )
    parser.add_argument("--output", type=Path, default=prior.PATH)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    paths = [path for path in sorted(options.folder.glob("*.txt")) if path.stem not in options.leave_out]
    found = Parallel(-1)(delayed(lessons_of)(path, (options.seed, number)) for number, path in enumerate(paths))
    lessons = [lesson for of_language in found for lesson in of_language]
    print(f"{len(paths)} languages, {sum(lesson.has_answer.sum() for lesson in lessons)} questions", flush=True)
    prior.save(train_network(lessons, EPOCHS, options.seed, show_progress), options.output)


if __name__ == "__main__":
    main()

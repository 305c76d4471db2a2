"""Train the prior that ships with the default engine.

    python scripts/train_prior.py FOLDER [--leave-out NAME]... [--output FILE]

FOLDER has a glossed, segmented text for each language: docs/prior.md says how to get the shipped prior's. Each fold
counts one run of a language's sentences and holds out another, as a corpus of that size would meet a new text.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from feature_probe import probe
from joblib import Parallel, delayed

import igtassist
from igtassist.igt.leipzig import is_label
from igtassist.models import extras
from igtassist.models.examples import Example, LexiconEntry, Parse, example_of
from igtassist.models.ranking.counts.corpus import count_corpus
from igtassist.models.ranking.ranker import prior
from igtassist.models.ranking.ranker.folds import label_candidates

if TYPE_CHECKING:
    from igtassist.models.ranking.ranker.training import LabelledInputs

FOLDS = 20  # for each language
GROWING_FOLDS = 17  # each counts more words than the last; the rest count all that the language has
EPOCHS = 2  # with more, left-out languages do worse
FEWEST_COUNTED_WORDS = 150
HELD_OUT_WORDS = (300, 1400)
MOST_HELD_OUT_SHARE = 1 / 3
# The shares of folds that are like each kind of project.
WHOLE_WORD_GLOSSES = 0.35
GIVEN_SEGMENTATION = 0.25
UNTRANSLATED = 0.07
WITH_DICTIONARY = 0.15
DICTIONARY_COVERAGE = (0.2, 0.95)
STEPS_BETWEEN_REPORTS = 500


def entries_of(parse: Parse) -> list[LexiconEntry]:
    """A word's morphemes as a dictionary would list them. The stem is the longest that is not glossed by a label."""
    stem = max(range(len(parse)), key=lambda place: (not is_label(parse[place].gloss), len(parse[place].form)))
    prefixes = [
        LexiconEntry(part.form, part.gloss, trail=parse[place + 1].lead) for place, part in enumerate(parse[:stem])
    ]
    suffixes = [LexiconEntry(part.form, part.gloss, lead=part.lead) for part in parse[stem + 1 :]]
    return [*prefixes, LexiconEntry(parse[stem].form, parse[stem].gloss), *suffixes]


def random_dictionary(examples: Sequence[Example], random: np.random.Generator) -> list[LexiconEntry]:
    """Some of the language's morphemes."""
    parses = [token.parse for example in examples for token in example.tokens if token.parse]
    entries = dict.fromkeys(entry for parse in parses for entry in entries_of(parse))
    coverage = random.uniform(*DICTIONARY_COVERAGE)
    return [entry for entry in entries if entry.form and random.random() < coverage]


def random_split(
    examples: list[Example], size: float, random: np.random.Generator
) -> tuple[list[Example], list[Example]]:
    """Sentences to hold out, and the next ones to count. `size` goes from 0 for the fewest words to 1 for all."""
    start = random.integers(len(examples))
    examples = examples[start:] + examples[:start]
    words_so_far = np.cumsum([len(example.tokens) for example in examples])
    all_words = words_so_far[-1]
    held_out = min(random.uniform(*HELD_OUT_WORDS), MOST_HELD_OUT_SHARE * all_words)
    counted = FEWEST_COUNTED_WORDS * ((all_words - held_out) / FEWEST_COUNTED_WORDS) ** size
    middle, end = np.searchsorted(words_so_far, [held_out, held_out + counted]) + 1
    return examples[:middle], examples[middle:end]


def folds_of_language(path: Path, seed: Sequence[int]) -> list["LabelledInputs"]:
    """From small corpora to large ones, each like a random kind of project."""
    from igtassist.models.ranking.ranker.training import LabelledInputs

    sentences = [sentence for text in igtassist.read(path) for sentence in text.sentences]
    with_morphemes = [example_of(sentence, segmented=True) for sentence in sentences]
    with_word_glosses = [example_of(sentence, segmented=False) for sentence in sentences]
    random = np.random.default_rng(seed)
    folds = []
    for number in range(1, FOLDS + 1):
        kind_of_project = random.random()
        is_segmented = kind_of_project > WHOLE_WORD_GLOSSES
        keeps_segmentation = kind_of_project > 1 - GIVEN_SEGMENTATION
        examples = [example for example in (with_morphemes if is_segmented else with_word_glosses) if example.tokens]
        if random.random() < UNTRANSLATED:
            examples = [example._replace(translation=()) for example in examples]
        size = min(number / GROWING_FOLDS, 1)
        held_out, counted = random_split(examples, size, random)
        dictionary = random_dictionary(with_morphemes, random) if random.random() < WITH_DICTIONARY else []
        counts = count_corpus(counted, dictionary, segmented=is_segmented)
        folds.append(LabelledInputs.of(label_candidates(counts, held_out, [keeps_segmentation] * len(held_out))))
    return folds


def show_progress(stage: str, done: int, total: int) -> None:
    if done % STEPS_BETWEEN_REPORTS == 0:
        print(f"{stage}: {done} of {total}", flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--leave-out", action="append", default=[], metavar="NAME", help="a language to test on")
    parser.add_argument("--output", type=Path, default=prior.PATH, help="by default, the engine's own prior")
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    extras.require("neural", "Training a prior")
    from igtassist.models.ranking.ranker.training import train_network

    paths = [path for path in sorted(options.folder.glob("*.txt")) if path.stem not in options.leave_out]
    if not paths:
        sys.exit(f"There is no .txt file to train on in {options.folder}.")
    measured = probe()  # first, so that a faulty feature fails at once
    print("Finding the candidates for each language", flush=True)
    tasks = [delayed(folds_of_language)(path, (options.seed, n)) for n, path in enumerate(paths)]
    folds = [fold for of_language in Parallel(n_jobs=-1)(tasks) for fold in of_language]
    print(f"{len(paths)} languages, {sum(fold.is_glossed.sum() for fold in folds)} held-out words", flush=True)
    prior.save(train_network(folds, EPOCHS, options.seed, show_progress), measured, options.output)
    print(f"Wrote {options.output}")


if __name__ == "__main__":
    try:
        main()
    except igtassist.IgtError as error:
        sys.exit(str(error))

"""Train the prior that ships with the default engine.

    python scripts/train_prior.py FOLDER [--leave-out NAME]... [--output FILE]

FOLDER has a glossed, segmented text for each language: docs/prior.md says how to get the shipped prior's. Each lesson
counts one run of a language's sentences and holds out another: `prior_lessons.py` says how.
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from feature_probe import probe
from joblib import Parallel, delayed

import igtassist
from igtassist.models import extras
from igtassist.models.ranking.ranker import prior
from igtassist.models.ranking.ranker.network import Network
from igtassist.models.ranking.ranker.ranker import Ranker

if TYPE_CHECKING:
    from igtassist.models.ranking.ranker.training import LabelledInputs

EPOCHS = 3  # more gain nothing on left-out languages
ROUGH_STEP = 3  # one lesson of so many is enough for the rough prior
STEPS_BETWEEN_REPORTS = 500


def of_each_language(
    lessons_of: Callable[[Path, Sequence[int]], list["LabelledInputs"]], paths: list[Path], seed: int
) -> list["LabelledInputs"]:
    tasks = [delayed(lessons_of)(path, (seed, number)) for number, path in enumerate(paths)]
    return [lesson for lessons in Parallel(n_jobs=-1)(tasks) for lesson in lessons]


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
    import prior_lessons

    from igtassist.models.ranking.ranker.training import train_network

    paths = [path for path in sorted(options.folder.glob("*.txt")) if path.stem not in options.leave_out]
    if not paths:
        sys.exit(f"There is no .txt file to train on in {options.folder}.")
    measured = probe()  # first, so that a faulty feature fails at once
    print("Finding the candidates for each language", flush=True)
    lessons = of_each_language(prior_lessons.first_lessons, paths, options.seed)
    # The prior must learn how far to trust its own guesses, so a rough one is trained first to make those.
    rough = Ranker(Network(train_network(lessons[::ROUGH_STEP], 1, options.seed, show_progress)))
    print("Studying the unglossed text of each language", flush=True)
    lessons += of_each_language(partial(prior_lessons.studied_lessons, ranker=rough), paths, options.seed + 1)
    print(f"{len(paths)} languages, {sum(lesson.is_glossed.sum() for lesson in lessons)} held-out words", flush=True)
    prior.save(train_network(lessons, EPOCHS, options.seed, show_progress), measured, options.output)
    print(f"Wrote {options.output}")


if __name__ == "__main__":
    try:
        main()
    except igtassist.IgtError as error:
        sys.exit(str(error))

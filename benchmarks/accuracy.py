"""Rebuild the accuracy tables of docs/accuracy.md.

    python benchmarks/accuracy.py DATA [--hundred DIR] [--languages DIR] [--arapaho FILE] [--only PATTERN]...

DATA is the shared task's `data/` folder. Each run is kept in --results, so the command can be stopped and
started again. Files go through `suggest` and `evaluate`, exactly as a user's would. The settings `review`
and `tenth` are those of `in_use.py`, and are also run with igtassist 0.2.0, which is taken from the git history.
"""

import argparse
import fnmatch
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from joblib import Parallel, delayed
from timing import ROOT, released

import igtassist
from igtassist.igt import leipzig
from igtassist.igt.model import SURE, words_of
from igtassist.models.settings import Settings
from igtassist.project.project import Project
from igtassist.workflows.evaluate import score_files
from igtassist.workflows.suggest import Request, suggest_files
from igtassist.workflows.train import train_model

SMALL, BASE = "sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-uncased"
MULTILINGUAL = {
    SMALL: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    BASE: "google-bert/bert-base-multilingual-cased",
}
NOT_ENGLISH = ("usp", "abaza")
LITTLE = ("hundred.lez", "hundred.ntu")
PARTS = ("hundred.git", "hundred.lez", "hundred.ntu", "hundred.usp", "track1.lez", "track1.ntu")
MEANS = ("hundred.*", "languages.*", "track?.[!a]*")  # the sets that count towards a mean
RELEASED = "c73053b"
IN_USE = {"review": ("usp",), "tenth": ("ddo", "ntu", "usp")}  # the shared task's languages in each, beside the five
# Each system's settings, and the data sets that it runs on.
SYSTEMS = {
    "default": (Settings(), ("*",)),
    "lookup": (Settings("lookup"), ("hundred.*", "languages.*", "track?.*")),
    RELEASED: (Settings(), ("review.*", "tenth.*", *MEANS)),
    "no-prior": (Settings(prior=False), MEANS),
    "no-adaptation": (Settings(adaptation=False), MEANS),
    "no-hard-attention": (Settings(hard_attention=False), MEANS),
    "no-translation-attention": (Settings(translation_attention=False), MEANS),
    "small-encoder": (Settings(translation_encoder=SMALL), PARTS),
    "base-encoder": (Settings(translation_encoder=BASE), PARTS),
    "hard-attention": (Settings("hard-attention"), ("track1.lez", "track1.ntu", *LITTLE)),
    "translation-attention": (Settings("translation-attention"), LITTLE),
    "translation-attention-bert-x5": (Settings("translation-attention", BASE, ensemble=5), LITTLE),
    "translation-attention-t5": (Settings("translation-attention", "google-t5/t5-small"), LITTLE),
    "baseline": (Settings("baseline"), ("track1.git",)),
}


class DataSet(NamedTuple):
    train: Path
    gold: dict[str, Path]  # by split


def question(gold: Path, target: Path) -> Path:
    """What the system sees: the shared task's covered file, or else the text and its translation."""
    if gold.name.endswith("-uncovered"):
        return Path(shutil.copyfile(gold.with_name(gold.name.replace("-uncovered", "-covered")), target))
    return without(gold, "mpg", target)


def data_sets(options: argparse.Namespace) -> dict[str, DataSet]:
    found = {}
    for dev in sorted(options.data.glob("*/*-dev-track?-uncovered")):
        code, _, track, _ = dev.name.split("-")
        gold = {"dev": dev, "test": dev.with_name(dev.name.replace("-dev-", "-test-"))}
        train = dev.with_name(dev.name.replace("-dev-", "-train-"))
        if code == "arp" and not train.exists() and options.arapaho:
            train = options.arapaho
        if train.exists():
            found[f"{track}.{code}"] = DataSet(train, gold)
        if (
            track == "track1"
            and options.hundred
            and (few := options.hundred / f"{code}-train-track1-uncovered").exists()
        ):
            found[f"hundred.{code}"] = DataSet(few, gold)
    for train in sorted(options.languages.glob("*-train.txt")) if options.languages else ():
        name = train.name.removesuffix("-train.txt")
        found[f"languages.{name}"] = DataSet(train, {"test": train.with_name(f"{name}-test.txt")})
        found |= {f"{setting}.{name}": found[f"languages.{name}"] for setting in IN_USE}
    for setting, codes in IN_USE.items():
        found |= {f"{setting}.{code}": found[f"track2.{code}"] for code in codes if f"track2.{code}" in found}
    return found


def without(source: Path, markers: str, target: Path) -> Path:
    target.write_text(re.sub(rf"(?m)^\\[{markers}]( .*)?\n", "", source.read_text("utf-8") + "\n"), "utf-8")
    return target


def calibration(gold: Path, predicted: Path) -> dict[str, float]:
    """Expected calibration error over ten equal bins, and how the words not flagged `unsure` fared."""
    pairs = zip(*(words_of(igtassist.read(path)) for path in (gold, predicted)), strict=True)
    rows = [(w.confidence, leipzig.gloss_of(w) == leipzig.gloss_of(g)) for g, w in pairs if w.confidence is not None]
    gaps = [sum(sure + 0.005 - right for sure, right in rows if min(int(10 * sure), 9) == n) for n in range(10)]
    sure = [right for confidence, right in rows if confidence >= SURE]
    return {
        "calibration_error": sum(map(abs, gaps)) / len(rows),
        "sure_share": len(sure) / len(rows),
        "sure_word_accuracy": sum(sure) / max(len(sure), 1),
    }


def in_a_process(source: Path, *arguments: object) -> str:
    """What Python prints with the igtassist of that folder, and an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"IGTASSIST_CACHE": cache, "PYTHONPATH": str(source)}
        return subprocess.check_output([sys.executable, *map(str, arguments)], cwd=source, env=environment, text=True)


def run_in_use(system: str, name: str, data: DataSet, result: Path) -> None:
    script = Path(__file__).with_name("in_use.py").absolute()
    setting = name.partition(".")[0]
    with tempfile.TemporaryDirectory() as folder:
        source = released(Path(folder), RELEASED) if system == RELEASED else ROOT
        scores = {
            split: json.loads(in_a_process(source, script, setting, data.train.absolute(), gold.absolute()))
            for split, gold in data.gold.items()
        }
    result.write_text(json.dumps(scores))


def run(system: str, name: str, data: DataSet, result: Path) -> None:
    settings = SYSTEMS[system][0]
    if name.endswith(NOT_ENGLISH) and settings.translation_encoder:
        settings = replace(settings, translation_encoder=MULTILINGUAL[settings.translation_encoder])
    with tempfile.TemporaryDirectory() as folder:
        os.environ["IGTASSIST_CACHE"] = folder
        train = data.train if not name.startswith("track1") else without(data.train, "mp", Path(folder, "train.txt"))
        start = time.perf_counter()
        if system == RELEASED:
            source = released(Path(folder), RELEASED)
            in_a_process(source, "-m", "igtassist", "train", train.absolute(), "-o", Path(folder, "model"))
        else:
            model, _ = train_model(Project([train], engine=settings))
        scores: dict[str, object] = {"seconds": time.perf_counter() - start}
        for split, gold in data.gold.items():
            predicted = question(gold, Path(folder, f"{split}.txt"))
            if system == RELEASED:
                in_a_process(source, "-m", "igtassist", "suggest", predicted, "--model", Path(folder, "model"))
            else:
                report = suggest_files(Project([predicted], model=model), Request())
                assert not report.failed, report.failed
            scores[split] = score_files(gold, predicted, Project([], [train])) | calibration(gold, predicted)
    result.write_text(json.dumps(scores))


def table(results: Path, setting: str, split: str, measure: str) -> None:
    rows: dict[str, dict[str, float]] = {}
    for system in SYSTEMS:
        for path in sorted(results.glob(f"{system}.{setting}.*.json")):
            if measure in (scores := json.loads(path.read_text()).get(split, {})):
                rows.setdefault(system, {})[path.name.split(".")[2]] = 100 * scores[measure]
    rows = {
        system: row for system, row in rows.items() if system in ("default", RELEASED) or measure == "word_accuracy"
    }
    names = sorted({name for row in rows.values() for name in row})
    # The Arapaho figures on the two tracks may come from reconstructed data, so they stay out of the mean.
    averaged = [name for name in names if name != "arp" or setting == "hundred"]
    if rows:
        print(
            f"\n{setting}, {split}: {measure} in percent\n\n| system | {' | '.join(names)} | mean "
            f"|\n|{' --- |' * (len(names) + 2)}"
        )
    for system, row in rows.items():
        mean = (
            f"{sum(row[name] for name in averaged) / len(averaged):.1f}"
            if averaged and row.keys() >= set(averaged)
            else ""
        )
        print(f"| {system} | {' | '.join(f'{row[name]:.1f}' if name in row else '' for name in names)} | {mean} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--hundred", type=Path, help="the folder of 100-sentence training sets")
    parser.add_argument("--languages", type=Path, help="a folder of NAME-train.txt and NAME-test.txt files")
    parser.add_argument("--arapaho", type=Path, help="a training file for Arapaho, if DATA has none")
    parser.add_argument("--only", action="append", help="runs to make, as in 'default.track1.*' (default: all)")
    parser.add_argument("--splits", nargs="*", default=["dev", "test"], help="the tables to print")
    parser.add_argument("--results", type=Path, default=Path(__file__).parent / "results")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    options.results.mkdir(parents=True, exist_ok=True)
    runs = [
        (system, name, data, result)
        for system, (_, wanted) in SYSTEMS.items()
        for name, data in data_sets(options).items()
        if any(fnmatch.fnmatch(name, pattern) for pattern in wanted)
        and any(fnmatch.fnmatch(f"{system}.{name}", pattern) for pattern in options.only or ["*"])
        and not (result := options.results / f"{system}.{name}.json").exists()
    ]
    Parallel(options.jobs)(
        delayed(run_in_use if name.startswith(tuple(IN_USE)) else run)(system, name, *rest)
        for system, name, *rest in runs
    )
    for split in options.splits:
        for measure in (
            "word_accuracy",
            "morpheme_accuracy",
            "unseen_word_accuracy",
            "calibration_error",
            "sure_word_accuracy",
            "sure_share",
        ):
            for setting in ("track1", "track2", "hundred", "languages", *IN_USE):
                table(options.results, setting, split, measure)


if __name__ == "__main__":
    main()

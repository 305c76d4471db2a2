"""The public Python API. Options are named as on the command line, and those left out come from `igtassist.toml`."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

from igtassist.converters import registry
from igtassist.converters.whole import whole_texts
from igtassist.errors import FileError, FormatError, IgtError
from igtassist.igt.model import Text
from igtassist.models.settings import silent
from igtassist.project import cache, corpus, settings_file
from igtassist.project.corpus import Paths
from igtassist.project.project import Project
from igtassist.workflows.check import CheckReport, check_glosses
from igtassist.workflows.conversion import Conversion, ConvertReport
from igtassist.workflows.convert import convert_files
from igtassist.workflows.correct import CorrectReport, correct_file
from igtassist.workflows.evaluate import Trial, evaluate_corpus
from igtassist.workflows.merge.merge import MergeRequest, merge_into
from igtassist.workflows.merge.report import MergeReport
from igtassist.workflows.new_files import NewFile
from igtassist.workflows.publishing.choice import Choice, lines_named
from igtassist.workflows.revising import findings as inconsistencies
from igtassist.workflows.revising.findings import Finding
from igtassist.workflows.revising.inventory import LEVELS, Item, explain, items_of
from igtassist.workflows.revising.lexicon import LexiconReport, add_to_lexicon, write_lexicon
from igtassist.workflows.revising.replace import ReplaceReport, replace_in
from igtassist.workflows.revising.replacements import Replacement
from igtassist.workflows.revising.texts import Texts
from igtassist.workflows.reword import of_translation, of_words, reword_file
from igtassist.workflows.settle import SettleReport, accept_files, reject_files
from igtassist.workflows.suggest import Request, SuggestReport, suggest_files
from igtassist.workflows.train import train_model
from igtassist.workflows.undo import UndoReport, undo_files

if TYPE_CHECKING:
    from igtassist.models.glosser import Glosser


class Reading(TypedDict, total=False):
    """How files are to be read."""

    gloss_lang: str | None
    encoding: str | None
    tiers: Mapping[str, str] | None


def _opened(paths: Paths, reading: Reading, **given: object) -> Project:
    if unknown := reading.keys() - Reading.__annotations__.keys():
        raise TypeError(f"There is no option called {min(unknown)!r}.")
    tiers = reading.get("tiers")
    tier = None if tiers is None else [settings_file.tier_setting(f"{role}={name}") for role, name in tiers.items()]
    return Project.open(paths, {**reading, "tier": tier, **given})


def read(paths: Paths, **reading: Unpack[Reading]) -> list[Text]:
    """The texts in files or folders. Raises IgtError if a file cannot be read."""
    project = _opened(paths, reading)
    sources = corpus.read_all(project.paths, project.reading_of)
    return [text for source in sources for text in whole_texts(source.document, source.path.parent)]


def write(texts: Sequence[Text], path: str | Path, *, to: str = "", overwrite: bool = False) -> None:
    """Write texts to a new file, in the format `to` or else the one that the file's name says."""
    target = Path(path)
    named = registry.by_file_name(target.name)
    if not to and not named:
        remedy = f"Pass to= one of: {', '.join(registry.WRITABLE)}."
        raise FileError(target, "its name does not say which format to write.", remedy)
    with _about(target):
        NewFile.of(texts, target, to or (named.name if named else "")).save(overwrite=overwrite)


def train(
    paths: Paths | Text | Iterable[Text],
    *,
    lexicon: Paths | None = None,
    engine: str | None = None,
    seed: int | None = None,
    device: str | None = None,
    gloss_lang: str | None = None,
) -> "Glosser":
    """A model trained on what people have glossed in files, folders or texts. Raises IgtError as `read` does."""
    given = {"lexicon": lexicon, "engine": engine, "seed": seed, "device": device, "gloss_lang": gloss_lang}
    items = [paths] if isinstance(paths, str | os.PathLike | Text) else list(paths)
    project = Project.open([item for item in items if not isinstance(item, Text)], given)
    model, outcome = train_model(project, study=True, texts=[item for item in items if isinstance(item, Text)])
    if outcome.failed:
        raise FileError.of(outcome.failed[0])
    return model


def save(model: "Glosser", folder: str | Path) -> None:
    from igtassist.models import store

    store.save(model, Path(folder))


def load(folder: str | Path, *, device: str = "auto") -> "Glosser":
    return cache.saved_model(Path(folder), device, silent)


def suggest(
    paths: Paths,
    *,
    train: Paths | None = None,
    lexicon: Paths | None = None,
    model: "Glosser | str | Path | None" = None,
    output: str | Path | None = None,
    overwrite: bool = False,
    min_confidence: float | None = None,
    refresh: bool = False,
    dry_run: bool = False,
    engine: str | None = None,
    seed: int | None = None,
    device: str | None = None,
    gloss_lang: str | None = None,
) -> SuggestReport:
    """Fill files as `igtassist suggest` does. Files that fail are in the report's `failed`."""
    given = {"train": train, "lexicon": lexicon, "model": model, "min_confidence": min_confidence}
    given |= {"engine": engine, "seed": seed, "device": device, "gloss_lang": gloss_lang}
    request = Request(output, overwrite=overwrite, dry_run=dry_run, refresh=refresh)
    return suggest_files(Project.open(paths, given), request)


def accept(paths: Paths, *, min_confidence: float = 0.0) -> SettleReport:
    return accept_files(Project.open(paths), min_confidence=min_confidence)


def reject(paths: Paths) -> SettleReport:
    return reject_files(Project.open(paths))


def correct(path: str | Path, texts: Sequence[Text], **reading: Unpack[Reading]) -> CorrectReport:
    """Write the analyses that were changed in `texts` into the file that they were read from, as a person's work.

    The options must be those that it was read with. A word that the file cannot hold is in the report's `refused`.
    """
    with _about(Path(path)):
        return correct_file(Path(path), texts, _opened(path, reading))


def respell(
    path: str | Path, sentence: int, word: int, spelling: str, *, count: int = 1, **reading: Unpack[Reading]
) -> None:
    """Give `count` words of a sentence another spelling, in which a space parts two words. Both count from 0."""
    change = partial(of_words, position=word, count=count, typed=spelling)
    with _about(Path(path)):
        reword_file(Path(path), _opened(path, reading), sentence, change)


def set_translation(
    path: str | Path, sentence: int, translation: str, *, language: str | None = None, **reading: Unpack[Reading]
) -> None:
    """Correct a sentence's first translation, or the one in a language."""
    change = partial(of_translation, typed=translation, language=language)
    with _about(Path(path)):
        reword_file(Path(path), _opened(path, reading), sentence, change)


@contextmanager
def _about(path: Path) -> Iterator[None]:
    try:
        yield
    except FormatError as error:
        raise FileError.of(error.at(path)) from error


def merge(
    glossed: str | Path,
    into: str | Path,
    *,
    output: str | Path | None = None,
    overwrite: bool = False,
    replace: bool = False,
    all_lines: bool = False,
    text: str | None = None,
    train: Paths | None = None,
    dry_run: bool = False,
    **reading: Unpack[Reading],
) -> MergeReport:
    """Bring a text's analyses back into the ELAN file that it came from. Raises IgtError if that cannot be done."""
    request = MergeRequest(
        output=Path(output) if output else None,
        overwrite=overwrite,
        dry_run=dry_run,
        replace=replace,
        all_lines=all_lines,
        titles=[text] if text else [],
    )
    report = merge_into(_opened(into, reading, train=train), Path(glossed), request)
    if report.failed:
        raise FileError.of(report.failed[0])
    return report


def undo(paths: Paths) -> UndoReport:
    """Take back the last command or review that changed these files, as `igtassist undo` does."""
    return undo_files(paths)


def check(paths: Paths, *, quick: bool = False, **reading: Unpack[Reading]) -> CheckReport:
    """What was understood of each file, and what is inconsistent in the glosses. `quick` leaves the glosser out."""
    return check_glosses(_opened(paths, reading), quick=quick)[0]


def fix(
    paths: Paths, findings: Iterable[Finding], *, skip: Collection[str] = (), **reading: Unpack[Reading]
) -> ReplaceReport:
    """Accept the fixes of some findings of `check`, in all their files or in none. `skip` has the ids of places."""
    return inconsistencies.fix(Texts.read(_opened(paths, reading)), _checked(findings), skip=skip)


def dismiss(paths: Paths, findings: Iterable[Finding]) -> None:
    """Have `check` leave these findings out from now on."""
    inconsistencies.dismiss(Project.open(paths), _checked(findings))


def _checked(findings: Iterable[Finding]) -> list[Finding]:
    found = list(findings)
    if not all(isinstance(finding, Finding) for finding in found):
        raise TypeError("Pass the findings themselves, and not their ids.")
    return found


def evaluate(
    paths: Paths,
    *,
    folds: int | None = None,
    predictions: str | Path | None = None,
    train: Paths | None = None,
    lexicon: Paths | None = None,
    engine: str | None = None,
    seed: int | None = None,
    device: str | None = None,
    **reading: Unpack[Reading],
) -> Trial:
    """Hold out glossed sentences and gloss them anew, as `igtassist evaluate` does."""
    project = _opened(paths, reading, train=train, lexicon=lexicon, engine=engine, seed=seed, device=device)
    return evaluate_corpus(project, folds=folds, predictions=Path(predictions) if predictions else None)


def convert(
    paths: Paths,
    output: str | Path,
    *,
    to: str,
    overwrite: bool = False,
    update: bool = False,
    split: bool = False,
    strict: bool = False,
    join: bool = False,
    sentences: str | Sequence[str] = (),
    text: str | Sequence[str] = (),
    speaker: str | Sequence[str] = (),
    lines: str | Sequence[str] = (),
    reviewed_only: bool = False,
    title: str = "",
    sound: bool = True,
    jobs: int | None = None,
    lexicon: Paths | None = None,
    language: str | None = None,
    **reading: Unpack[Reading],
) -> ConvertReport:
    """Write files or folders anew in another format. Files that fail are in the report's `failed`."""
    choice = Choice(_listed(sentences), _listed(text), _listed(speaker), lines_named(_listed(lines)), reviewed_only)
    conversion = Conversion(to, overwrite, split, strict, update, join, choice, title, sound)
    project = _opened(paths, reading, lexicon=lexicon, language=language)
    return convert_files(project, Path(output), conversion, jobs=jobs)


def _listed(given: str | Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(map(str, given))


def inventory(paths: Paths, of: str, **reading: Unpack[Reading]) -> list[Item]:
    """The "labels", "morphemes" or "words" of the language with the most glosses. Raises IgtError as `read` does."""
    if of not in LEVELS:
        raise IgtError(f"There is no inventory of {of!r}. Choose one of: {', '.join(LEVELS)}.")
    texts = Texts.read(_opened(paths, reading))
    if texts.outcome.failed:
        raise FileError.of(texts.outcome.failed[0])
    items = [item for language in texts.languages[:1] for item in items_of(language, LEVELS[of])]
    if of == "labels":
        explain(items, texts.explanations())
    return items


def replace(
    paths: Paths,
    kind: str,
    old: str,
    new: str,
    *,
    morph: str = "",
    text: str | Sequence[str] | None = None,
    speaker: str | Sequence[str] | None = None,
    skip: Collection[str] = (),
    dry_run: bool = False,
    **reading: Unpack[Reading],
) -> ReplaceReport:
    """Replace a "label", "gloss", "category", "spelling" or "analysis" throughout, in all files or in none."""
    replacement = Replacement.of(kind, old, new, morph)
    titles, speakers = ([own] if isinstance(own, str) else own for own in (text, speaker))
    texts = Texts.read(_opened(paths, reading, text=titles, speaker=speakers))
    return replace_in(texts, replacement, skip=skip, dry_run=dry_run)


def lexicon(
    paths: Paths,
    output: str | Path | None = None,
    *,
    add_to: str | Path | None = None,
    overwrite: bool = False,
    dry_run: bool = False,
    **reading: Unpack[Reading],
) -> LexiconReport:
    """Write the morphemes that people have confirmed as a new dictionary, or add the missing ones to one."""
    if bool(output) == bool(add_to):
        raise IgtError("Give either an output, or a dictionary to add to.")
    texts = Texts.read(_opened(paths, reading))
    if output:
        return write_lexicon(texts, Path(output), overwrite=overwrite, dry_run=dry_run)
    return add_to_lexicon(texts, Path(add_to or ""), dry_run=dry_run)

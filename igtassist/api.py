"""The public Python API. Options are named as on the command line, and those left out come from `igtassist.toml`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from igtassist.converters import registry
from igtassist.converters.whole import whole_texts
from igtassist.errors import FileError, FormatError
from igtassist.igt.model import Text
from igtassist.models.settings import silent
from igtassist.project import cache, corpus, settings_file
from igtassist.project.corpus import Paths
from igtassist.project.project import Project
from igtassist.workflows.correct import CorrectReport, correct_file
from igtassist.workflows.new_files import NewFile
from igtassist.workflows.settle import SettleReport, accept_files, reject_files
from igtassist.workflows.suggest import Request, SuggestReport, suggest_files
from igtassist.workflows.train import train_model
from igtassist.workflows.undo import UndoReport, undo_files

if TYPE_CHECKING:
    from igtassist.models.glosser import Glosser


def _to_read(paths: Paths, gloss_lang: str | None, encoding: str | None, tiers: Mapping[str, str] | None) -> Project:
    tier = None if tiers is None else [settings_file.tier_setting(f"{role}={name}") for role, name in tiers.items()]
    return Project.open(paths, {"gloss_lang": gloss_lang, "encoding": encoding, "tier": tier})


def read(
    paths: Paths, *, gloss_lang: str | None = None, encoding: str | None = None, tiers: Mapping[str, str] | None = None
) -> list[Text]:
    """The texts in files or folders. Raises IgtError if a file cannot be read."""
    project = _to_read(paths, gloss_lang, encoding, tiers)
    sources = corpus.read_all(project.paths, project.reading_of)
    return [text for source in sources for text in whole_texts(source.document, source.path.parent)]


def write(texts: Sequence[Text], path: str | Path, *, to: str = "", overwrite: bool = False) -> None:
    """Write texts to a new file, in the format `to` or else the one that the file's name says."""
    target = Path(path)
    named = registry.by_file_name(target.name)
    if not to and not named:
        remedy = f"Pass to= one of: {', '.join(registry.WRITABLE)}."
        raise FileError(target, "its name does not say which format to write.", remedy)
    try:
        NewFile.of(texts, target, to or (named.name if named else "")).save(overwrite=overwrite)
    except FormatError as error:
        raise FileError.of(error.at(target)) from error


def train(
    paths: Paths,
    *,
    lexicon: Paths | None = None,
    engine: str | None = None,
    seed: int | None = None,
    device: str | None = None,
    gloss_lang: str | None = None,
) -> "Glosser":
    """A model trained on what people have glossed in files or folders. Raises IgtError if a file cannot be read."""
    given = {"lexicon": lexicon, "engine": engine, "seed": seed, "device": device, "gloss_lang": gloss_lang}
    model, outcome = train_model(Project.open(paths, given), study=True)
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


def correct(
    path: str | Path,
    texts: Sequence[Text],
    *,
    gloss_lang: str | None = None,
    encoding: str | None = None,
    tiers: Mapping[str, str] | None = None,
) -> CorrectReport:
    """Write the analyses that were changed in `texts` into the file that they were read from, as a person's work.

    The options must be those that it was read with. A word that the file cannot hold is in the report's `refused`.
    """
    try:
        return correct_file(Path(path), texts, _to_read(path, gloss_lang, encoding, tiers))
    except FormatError as error:
        raise FileError.of(error.at(Path(path))) from error


def undo(paths: Paths) -> UndoReport:
    """Take back the last command or review that changed these files, as `igtassist undo` does."""
    return undo_files(paths)

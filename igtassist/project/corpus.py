"""Finding the files that the user means, and reading them as one corpus."""

import glob
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from igtassist import files
from igtassist.collector import paused_collector
from igtassist.converters.document import Document, Fillable, ReadOptions
from igtassist.converters.opening import format_of, read_document
from igtassist.converters.roles import names, precedents
from igtassist.converters.tables.cldf_dataset import Dataset, dataset_files
from igtassist.errors import FileError, FormatError, IgtError
from igtassist.messages import remedies
from igtassist.messages.problems import Problem, ProblemKind
from igtassist.models.settings import Progress, silent
from igtassist.project import batches, outputs, settings_file
from igtassist.project.outcome import Outcome
from igtassist.project.replacing import BACKUPS
from igtassist.project.restoring import Restoration, restore

ReadingOf = Callable[[Path], ReadOptions]  # how each file is to be read
Paths = Iterable[str | os.PathLike[str]] | str | os.PathLike[str]
# Ours, ELAN's automatic backups, and what editors leave behind.
_SIDE_FILE = re.compile(r".*(\.bak|\.(notes|import)\.flextext|\.eaf\.\d{3}|\.tmp|~)|\._.*|~\$.*", re.IGNORECASE)
# The same after a browser or a sync program has added to the name: `s.notes (1).flextext`.
_RENAMED_SIDE_FILE = re.compile(r".*\.((notes|import)(?![a-z]).+\.flextext|bak(?![a-z]).+)", re.IGNORECASE)
_NEVER_READ = ("backups and igtassist's own side files are never read.", "Rename it to use it.")


class Input(NamedTuple):
    path: Path
    relative: Path  # its place in a mirrored folder
    named: bool  # by the user, and not just found in a folder


@dataclass(eq=False)
class Source:
    input: Input
    document: Document
    restoration: Restoration | None = None  # what its journal has added to the document

    @property
    def path(self) -> Path:
        return self.input.path

    def follow_journal(self, outcome: Outcome) -> None:
        """Give the document the decisions that its file lacks."""
        if isinstance(self.document, Fillable) and (restoration := restore(self.path, self.document)):
            self.document, self.restoration = restoration.document, restoration
            outcome.notes += restoration.notes

    def reread(self, options: ReadOptions) -> None:
        """Read the same bytes in another way. A FLEx project keeps none, and is streamed again."""
        old = self.document
        with paused_collector():
            self.document = type(old)(old.data, options) if old.data else read_document(self.path, options)


def as_paths(paths: Paths) -> list[Path]:
    """With wildcards expanded, which Windows leaves to each program."""
    found = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        matches = [] if os.path.lexists(path) else sorted(glob.glob(str(path.expanduser()), recursive=True))  # noqa: PTH207
        found += [Path(match) for match in matches] or [path]
    return found


def find(
    paths: Paths,
    outcome: Outcome,
    *,
    outside: Path | None = None,
    beside: Collection[Path] = (),
    with_copies: bool = False,
    to_fill: bool = False,
) -> list[Input]:
    """Each file once. `outside` is an output folder, whose contents are no input.

    An untouched copy that igtassist made of one of these files, or of one `beside` them, is only taken if it is named.
    `to_fill` also takes the copy that stands in for a file which cannot be filled, and `with_copies` takes them all.
    """
    found: dict[Path, Input] = {}
    roots = as_paths(paths)
    for root in roots:
        if not os.path.lexists(root):
            outcome.failed.append(Problem(root, "there is no such file or folder.", "Check the name."))
        elif not root.is_dir() and (_SIDE_FILE.fullmatch(root.name) or _RENAMED_SIDE_FILE.fullmatch(root.name)):
            outcome.skipped.append(Problem(root, *_NEVER_READ))
        elif not root.is_dir():
            earlier = found.get(root.resolve(), Input(root, Path(root.name), True))
            found[root.resolve()] = earlier._replace(named=True)
        else:
            above = Path(root.resolve().name) if len(roots) > 1 else Path()
            for path in _walk(root, outside, outcome):
                found.setdefault(path.resolve(), Input(path, above / path.relative_to(root), False))
    batches.recover(found, outcome)
    if not with_copies:
        _pass_over_copies(found, beside, outcome, to_fill=to_fill)
    _pass_over_side_tables(found, outcome)
    return list(found.values())


def _pass_over_copies(found: dict[Path, Input], beside: Collection[Path], outcome: Outcome, *, to_fill: bool) -> None:
    """They would count a text twice, and bring back what has since been changed in it."""
    unnamed = [path for path, item in found.items() if not item.named and path not in beside]
    for copy, source in outputs.sources_of(unnamed, {*found, *beside}).items():
        if source in found and _stands_in(copy, found[source], to_fill=to_fill):
            continue
        detail = f"igtassist made it from {source.name}, and nobody has changed it since."
        outcome.skipped.append(Problem(found.pop(copy).path, detail, remedies.NAME_IT, ProblemKind.COPY))


def _stands_in(copy: Path, source: Input, *, to_fill: bool) -> bool:
    """Whether a copy is needed, since its source is not read from a folder, or is up to date and cannot be filled."""
    try:
        own, theirs = format_of(copy), format_of(source.path)
        is_current = source.path.stat().st_mtime <= copy.stat().st_mtime
    except (FormatError, OSError):
        return True  # so that reading says what is wrong
    # A CLDF dataset is found in a folder by its table of examples.
    is_unread = theirs.named_only and not theirs.streamed and not source.named
    return is_unread or (to_fill and own.patch and not theirs.patch and is_current)


def _pass_over_side_tables(found: dict[Path, Input], outcome: Outcome) -> None:
    """The languages, senses or values of a CLDF dataset are neither texts nor word lists by themselves."""
    for metadata in [item for item in found.values() if item.path.suffix.lower() == ".json"]:
        # Metadata that is named brings its examples itself.
        tables = dataset_files(metadata.path) if metadata.named else _side_tables(metadata.path)
        for table in tables:
            item = found.get(table.resolve())
            if item and item is not metadata and (metadata.named or not item.named):
                del found[table.resolve()]
                detail = f"it is a part of the CLDF dataset {metadata.path.name}."
                outcome.skipped.append(Problem(item.path, detail, kind=ProblemKind.COPY))


def _side_tables(path: Path) -> list[Path]:
    """If a file is a dataset's metadata: its tables other than that of examples."""
    with suppress(FormatError, OSError):
        if format_of(path).streamed:
            return [table.path for table in Dataset(path).tables if table.component != "ExampleTable"]
    return []


def _walk(root: Path, outside: Path | None, outcome: Outcome) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        outcome.failed.append(Problem(Path(error.filename), "this folder cannot be read.", "Check its permissions."))

    excluded = {path.resolve() for path in (outside, *files.app_folders()) if path}
    for folder, folders, file_names in os.walk(root, onerror=unreadable):
        visible = (Path(folder, name) for name in sorted(folders) if name[0] != "." and name != BACKUPS)
        inner = [path for path in visible if path.resolve() not in excluded]
        folders[:] = [path.name for path in inner if not path.is_symlink()]
        for link in filter(Path.is_symlink, inner):
            outcome.skipped.append(Problem(link, "it is a link to a folder elsewhere.", remedies.NAME_IT))
        for path in (
            Path(folder, name) for name in sorted(file_names) if name[0] != "." and not _SIDE_FILE.fullmatch(name)
        ):
            if _RENAMED_SIDE_FILE.fullmatch(path.name):
                outcome.skipped.append(Problem(path, *_NEVER_READ))
            elif path.is_file() and path.name != settings_file.NAME:
                yield path


def load(inputs: Sequence[Input], reading_of: ReadingOf, outcome: Outcome, progress: Progress = silent) -> list[Source]:
    sources = []
    for done, item in enumerate(inputs):
        progress("Reading", done, len(inputs))
        with outcome.attempt(item.path, named=item.named):
            sources.append(Source(item, read_document(item.path, reading_of(item.path), named=item.named)))
    # An empty or tiny tier says little about itself, but the corpus's other files know tiers like it.
    surveys = {source: survey for source in sources if (survey := source.document.survey)}
    shown = precedents.from_the_others([survey.precedents for survey in surveys.values()]) if len(surveys) > 1 else ()
    for (source, survey), others in zip(surveys.items(), shown, strict=False):
        source.document.options = replace(source.document.options, precedents=others)
        with outcome.attempt(source.path):
            if survey.differs_with(others):
                source.reread(source.document.options)
    for source in sources:
        with outcome.attempt(source.path):
            source.follow_journal(outcome)
    return sources


def check_tiers(documents: Sequence[Document]) -> None:
    """A misspelled --tier would otherwise leave the roles to be guessed."""
    surveys = (document.survey for document in documents if document.survey)
    known = list(dict.fromkeys(p.track.name for survey in surveys for p in survey.profiles if p.track.name))
    typed = (rule for document in documents if not document.options.tiers_optional for rule in document.options.tiers)
    for role, pattern in dict.fromkeys(typed):
        if not any(names.told_role(name, [(role, pattern)]) for name in known):
            there = f"There are: {', '.join(known[:40])}." if known else "These files declare their roles themselves."
            kind = " or ".join(dict.fromkeys(document.track_noun for document in documents))
            raise IgtError(f"{role}={pattern} matches no {kind}. {there}", remedies.CORRECT_TIER)


def read_all(paths: Paths, reading_of: ReadingOf) -> list[Source]:
    """For work that needs every file: the first that fails raises its error."""
    outcome = Outcome()
    sources = load(find(paths, outcome), reading_of, outcome)
    if outcome.failed or (outcome.skipped and not sources):
        raise FileError.of((outcome.failed + outcome.skipped)[0])
    check_tiers([source.document for source in sources])
    return sources

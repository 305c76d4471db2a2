"""Finding the files that the user means, and reading them as one corpus."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from igtassist import files
from igtassist.converters.clues import forced
from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.opening import read_document, read_lexicon
from igtassist.errors import FileError, FormatError, IgtError, NotATextError
from igtassist.igt.model import Lexicon
from igtassist.models.settings import Progress, silent

Paths = Iterable[str | os.PathLike[str]] | str | os.PathLike[str]
# Ours, ELAN's automatic backups, and what editors leave behind.
_SIDE_FILE = re.compile(r".*(\.bak|\.(notes|import)\.flextext|\.eaf\.\d{3}|\.tmp|~)|\._.*|~\$.*", re.IGNORECASE)


class Input(NamedTuple):
    path: Path
    relative: Path  # its place in a mirrored folder
    named: bool  # by the user, and not just found in a folder


class Note(NamedTuple):
    """Why a file, or a part of one, was skipped or failed."""

    path: Path
    reason: str

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


@dataclass
class Outcome:
    skipped: list[Note] = field(default_factory=list)
    failed: list[Note] = field(default_factory=list)

    @contextmanager
    def attempt(self, source: Input) -> Iterator[None]:
        """One bad file does not stop a batch."""
        try:
            with files.explained(source.path, "read"):
                yield
        except FormatError as error:
            passed_over = isinstance(error, NotATextError) and not source.named
            (self.skipped if passed_over else self.failed).append(Note(source.path, str(error)))
        except FileError as error:
            self.failed.append(Note(error.path, error.cause))
        except (LookupError, TypeError, ValueError, AttributeError, AssertionError, RecursionError) as error:
            self.failed.append(Note(source.path, f"igtassist failed on it ({error!r:.120}). Please report this."))


@dataclass(eq=False)
class Source:
    input: Input
    document: Document

    @property
    def path(self) -> Path:
        return self.input.path

    def reread(self, options: ReadOptions) -> Document:
        """The same bytes, read in another way. A FLEx project keeps none, and is streamed again."""
        document = self.document
        return type(document)(document.data, options) if document.data else read_document(self.path, options)


def as_paths(paths: Paths) -> list[Path]:
    """With wildcards expanded, which Windows leaves to each program."""
    found = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        matches = [] if os.path.lexists(path) else sorted(glob.glob(str(path.expanduser()), recursive=True))  # noqa: PTH207
        found += [Path(match) for match in matches] or [path]
    return found


def find(paths: Paths, outcome: Outcome, *, outside: Path | None = None) -> list[Input]:
    """Each file once. `outside` is an output folder, whose contents are no input."""
    found: dict[Path, Input] = {}
    roots = as_paths(paths)
    for root in roots:
        if not os.path.lexists(root):
            outcome.failed.append(Note(root, "there is no such file or folder. Check the name."))
        elif not root.is_dir() and _SIDE_FILE.fullmatch(root.name):
            outcome.skipped.append(
                Note(root, "backups and igtassist's own side files are never read. Rename it to use it.")
            )
        elif not root.is_dir():
            found.setdefault(root.resolve(), Input(root, Path(root.name), True))
        else:
            above = Path(root.resolve().name) if len(roots) > 1 else Path()
            for path in _walk(root, outside, outcome):
                found.setdefault(path.resolve(), Input(path, above / path.relative_to(root), False))
    return list(found.values())


def _walk(root: Path, outside: Path | None, outcome: Outcome) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        outcome.failed.append(Note(Path(error.filename), "this folder cannot be read. Check its permissions."))

    excluded = outside.resolve() if outside else None
    for folder, folders, names in os.walk(root, onerror=unreadable):
        folders[:] = sorted(name for name in folders if name[0] != "." and Path(folder, name).resolve() != excluded)
        paths = (Path(folder, name) for name in sorted(names) if name[0] != "." and not _SIDE_FILE.fullmatch(name))
        yield from (path for path in paths if path.is_file())


def load(inputs: Sequence[Input], options: ReadOptions, outcome: Outcome, progress: Progress = silent) -> list[Source]:
    sources = []
    for done, item in enumerate(inputs):
        progress("Reading", done, len(inputs))
        with outcome.attempt(item):
            sources.append(Source(item, read_document(item.path, options)))
    # An empty tier says nothing about itself, but the corpus's glossed files know tiers like it.
    known = {name: role for source in reversed(sources) for name, role in source.document.known_roles.items()}
    for source in sources:
        if (
            known
            and source.document.format in ("eaf", "toolbox", "backslash")
            and (source.document.doubt or not source.document.known_roles)
        ):
            with outcome.attempt(source.input):
                source.document = source.reread(options=replace(options, known_roles=known))
    return sources


def check_tiers(documents: Sequence[Document], options: ReadOptions) -> None:
    """A misspelled --tier would otherwise leave the roles to be guessed."""
    names = list(dict.fromkeys(name for document in documents for name in document.names))
    for role, pattern in options.tiers:
        if names and not options.tiers_optional and not any(forced(name, [(role, pattern)]) for name in names):
            raise IgtError(f"--tier {role}={pattern} matches no tier or marker. There are: {', '.join(names[:40])}.")


def read_all(paths: Paths, reading: ReadOptions) -> list[Document]:
    """For work that needs every file: the first that fails raises its error."""
    outcome = Outcome()
    sources = load(find(paths, outcome), reading, outcome)
    if outcome.failed or (outcome.skipped and not sources):
        raise FileError(*(outcome.failed + outcome.skipped)[0])
    return [source.document for source in sources]


def load_lexicon(path: Path, options: ReadOptions) -> Lexicon:
    try:
        with files.explained(path, "read"):
            lexicon = read_lexicon(path, options)
    except FormatError as error:
        raise FileError(path, str(error)) from error
    if not lexicon.entries:
        language = f" in the language {options.gloss_language!r}" if options.gloss_language else ""
        raise FileError(path, f"it has no entries with a gloss{language}.")
    return lexicon

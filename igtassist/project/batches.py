"""Changing many files, all or none of them, even if igtassist is killed half-way.

A list of the files lies among the backups of each of their folders while the work goes on. Each change is in its
journal before its file is replaced. Deleting the first folder's list finishes the work. Whoever finds a list whose
writer is gone takes the changes back, unless that first one has been deleted.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from igtassist import files
from igtassist.errors import FileError
from igtassist.messages.problems import Problem, ProblemKind
from igtassist.project import renamed_labels, replacing
from igtassist.project.journal import Change, Journal, digest
from igtassist.project.outcome import Outcome
from igtassist.project.undoing import FileUndone, undo_changes

_UNFINISHED = ".unfinished"
_TAKEN_BACK = "igtassist was stopped while it was changing {:,} files together, so it has taken all of that back."

_HALF_DONE = (
    "the change could be neither finished nor taken back, so only some of the files have it.",
    "Check the disk and its free space. igtassist takes the change back when it next reads these files.",
)


class Item(NamedTuple):
    """One file's proved content."""

    path: Path
    old: bytes
    new: bytes
    change: Change


def commit(items: Sequence[Item], finish: Callable[[], None] = lambda: None) -> list[Path]:
    """Replace all the files and then do `finish`, or else raise with nothing changed. Returns the backups."""
    for item in items:
        replacing.check_changeable(item.path, item.old)
    paths, name = [item.path.resolve() for item in items], items[0].change.command.id
    lists = _lists(paths, name)
    for path in lists:
        with files.explained(path.parent, "written"):
            replacing.make_folder(path.parent)
    with _lock(lists[0]):
        try:
            for path in reversed(lists):
                names = [_way_to(own, path.parent) for own in paths]
                files.write_together({path: msgspec.msgpack.encode(names)})
            # Whatever needs more room on the disk is written before the first file is replaced.
            backups = list(map(_prepare, items))
            for item in items:
                replacing.change(item.path, item.old, item.new, backup=False)
            finish()
        except BaseException:
            try:
                _take_back(paths, name)
            except FileError as error:
                raise FileError(error.problem.path, *_HALF_DONE, ProblemKind.HALF_DONE) from error
            _remove(lists)
            raise
        _remove(lists)
    return backups


def _prepare(item: Item) -> Path:
    """Write a file's backup and its journal."""
    backup = replacing.back_up(item.path, item.old)
    item.change.backup, item.change.backup_digest = backup.name, digest(item.old)
    item.change.held(item.new)
    Journal(item.path).write(item.change)
    return backup


def recover(paths: Iterable[Path], outcome: Outcome) -> None:
    """Settle whatever was left half done among these files."""
    for folder in {path.resolve().parent for path in paths}:
        for found in sorted((folder / replacing.BACKUPS).glob("*" + _UNFINISHED)):
            with outcome.attempt(found):
                _recover(found, outcome)


def _recover(found: Path, outcome: Outcome) -> None:
    from filelock import Timeout

    with suppress(FileNotFoundError, Timeout):  # its writer has just finished, or is still at work
        names = msgspec.msgpack.decode(found.read_bytes(), type=list[bytes])
        paths = [files.absolute(found.parent / os.fsdecode(name)) for name in names]
        lists = _lists(paths, found.stem)
        with _lock(lists[0]):
            if lists[0].exists():
                _take_back(paths, found.stem)
                detail = _TAKEN_BACK.format(len(paths))
                outcome.notes.append(Problem(found.parents[1], detail, "Do it again.", ProblemKind.RESTORED))
            _remove([*lists, found])


def _take_back(paths: Iterable[Path], name: str) -> None:
    for path in filter(Path.exists, paths):
        journal = Journal(path)
        files.clear_temporary_files(path, locked=True)
        for change in [change for change in journal.history() if change.command.id == name]:
            if digest(path) != change.backup_digest:
                undo_changes(FileUndone(path), [change])
            renamed_labels.forget(path, change.renamed)
            journal.remove(change)


def _lists(paths: Iterable[Path], name: str) -> list[Path]:
    return list(dict.fromkeys(path.parent / replacing.BACKUPS / (name + _UNFINISHED) for path in paths))


def _way_to(path: Path, folder: Path) -> bytes:
    """Relative where it can be, so that the corpus can be moved."""
    with suppress(ValueError):  # they are on different drives
        return os.fsencode(Path(os.path.relpath(path, folder)).as_posix())
    return os.fsencode(path)


def _remove(lists: Iterable[Path]) -> None:
    for path in lists:
        with files.explained(path, "removed"):
            path.unlink(missing_ok=True)


@contextmanager
def _lock(first: Path) -> Iterator[None]:
    """The system lifts it when its holder dies. It lies with the files, since a colleague may share those."""
    from filelock import FileLock

    path = first.with_suffix(".lock")
    with FileLock(path, timeout=0):
        yield
    with suppress(OSError):
        path.unlink()

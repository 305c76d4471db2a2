"""A file under review. Its decisions go into its journal first, and then into the file as soon as they can."""

import time
from collections.abc import Callable, Mapping
from concurrent.futures import BrokenExecutor, Executor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from igtassist import files
from igtassist.converters.document import Fillable, ReadOptions
from igtassist.converters.registry import FORMATS
from igtassist.errors import FileError, FormatError
from igtassist.igt.edits import Edit
from igtassist.igt.model import Place, Word
from igtassist.messages.problems import Problem
from igtassist.project import replacing, transaction
from igtassist.project.corpus import Source
from igtassist.project.journal import Change, Command, Journal, digest
from igtassist.project.transaction import Refusal
from igtassist.workflows import for_flex, saving

_LARGE = 2**19  # bytes from which patching a file would hold up the keys, and is left to another process
# Seconds for which another program's save must rest: if the file ends as it did, and if it may be cut short.
_SETTLING, _PATIENCE = 0.3, 15.0

Decisions = Mapping[Place, Word]  # each word as it is to be


class Contents(NamedTuple):
    """What is to be written for some decisions."""

    data: bytes
    refused: list[Refusal]
    notes: bytes | None
    importable: bytes | None


def contents_for(kind: type[Fillable], data: bytes, options: ReadOptions, edits: list[Edit]) -> Contents:
    """A file is always made from the original and all the decisions, so undoing one leaves no trace."""
    document = kind(data, options)
    draft = transaction.draft(document, edits) if edits else transaction.Draft(document, document, [])
    return Contents(
        draft.new.data, draft.refused, for_flex.notes_of(draft.new), for_flex.import_of(draft.new, draft.edits)
    )


@cache
def _worker() -> Executor:
    """Our own, since joblib fails if its shared one was started by someone else."""
    from joblib.externals.loky import ProcessPoolExecutor

    worker: Executor = ProcessPoolExecutor(1, timeout=120)
    return worker


def stop_worker() -> None:
    if _worker.cache_info().currsize:
        _worker().shutdown()
        _worker.cache_clear()


def _in_another_process(work: Callable[..., Contents], *arguments: object) -> Contents:
    try:
        return _worker().submit(work, *arguments).result()
    except (BrokenExecutor, KeyboardInterrupt):  # Ctrl-C reaches that process too
        _worker.cache_clear()
        return work(*arguments)


def _last_line(data: bytes) -> bytes:
    return data[-400:].rstrip().rpartition(b"\n")[2]


class ReviewedFile:
    """A decision is first only in `decisions`, then kept in the journal, and at last `written` to the file."""

    def __init__(self, source: Source, document: Fillable, usual_lines: set[str], command: Command) -> None:
        self.source, self.path, self.usual_lines, self._command = source, source.path, usual_lines, command
        self.original = document  # as it was when the sitting began
        self.restored = source.restoration.change if source.restoration else None  # what the journal had added to it
        self.decisions: dict[Place, Word] = {}
        self.version = self.saved_version = 0  # of the decisions
        self.refused: list[Refusal] = []
        self.trouble: Problem | None = None
        self.changed_on_disk = False  # by another program, which has finished
        self.written: Decisions = {}  # those that the file itself holds
        self.backup: Path | None = None
        self.for_flex: Path | None = None
        self._kept: Decisions = {}  # those that the journal holds
        self._change: Change | None = None
        self._contents: tuple[Decisions, Contents] | None = None
        self._on_disk = document.data
        self._stamp: files.Stamp | None = None
        self._foreign_since: float | None = None  # when another program last wrote to it
        self._endings = {_last_line(document.data)}

    def edits(self, decisions: Decisions) -> list[Edit]:
        return [Edit(place, self.original.word(place), word) for place, word in decisions.items()]

    def keep(self, decisions: Decisions) -> None:
        """Once this returns, no crash and no other program can lose the decisions."""
        steps = []
        for place in {**self._kept, **decisions}:
            old, new = (its.get(place) or self.original.word(place) for its in (self._kept, decisions))
            if old is not new:
                steps.append(Edit(place, old, new))
        if not steps:
            return
        journal = Journal(self.path)
        change = self._change = self._change or self._begin(journal)
        earlier = change.edits
        change.edits, change.held_since = earlier + steps, 0.0
        try:
            journal.write(change)
        except FileError:
            change.edits = earlier
            raise
        self._kept = decisions

    def _begin(self, journal: Journal) -> Change:
        """The backup is made now, since `undo` needs it even if the decisions get into the file some other time."""
        change = journal.begin(self._command, self.original)
        change.backup_digest = digest(self.original.data)
        with suppress(FileError):  # then it is made with the first write
            self.backup = replacing.back_up(self.path, self.original.data)
            change.backup = self.backup.name
        return change

    def write(self, *, at_once: bool = False) -> None:
        """Bring the file up to date with the journal, unless another program has changed it."""
        if self._is_foreign():
            return
        saving.put_back(self.source)
        if not self._change or self.written is self._kept:
            return
        decisions = self._kept
        contents = self._contents_for(decisions, at_once=at_once)
        if contents.importable and not self.for_flex:
            self.for_flex = for_flex.import_name(self.path)
            self._change.side_file = self.for_flex.name
        self.backup = transaction.commit(self.path, self._on_disk, contents.data, self._change) or self.backup
        self._on_disk, self.refused = contents.data, contents.refused
        self._endings.add(_last_line(contents.data))
        self._write_side_files(contents)
        self.written = decisions

    def _contents_for(self, decisions: Decisions, *, at_once: bool) -> Contents:
        if not self._contents or self._contents[0] is not decisions:
            original = self.original
            arguments = (type(original), original.data, original.as_read, self.edits(decisions))
            is_quick = at_once or len(original.data) < _LARGE
            try:
                contents = contents_for(*arguments) if is_quick else _in_another_process(contents_for, *arguments)
            except FormatError as error:
                raise FileError.of(error.at(self.path)) from error
            self._contents = decisions, contents
        return self._contents[1]

    def _write_side_files(self, contents: Contents) -> None:
        if FORMATS[self.original.format].side_files:
            for_flex.put_notes(self.path, contents.notes)
        if contents.importable and self.for_flex:
            files.write_together({self.for_flex: contents.importable}, made_from=self.path)
        elif self.for_flex:
            for_flex.remove_import(self.path, self.for_flex.name)

    def _is_foreign(self) -> bool:
        """Whether another program has changed the file. It may take its time, so it is waited for."""
        expected = self.source.restoration.on_disk if self.source.restoration else self._on_disk
        try:
            stamp = files.stamp(self.path)
            if stamp == self._stamp and self._foreign_since is None:
                return False
            data = self.path.read_bytes()
        except OSError:  # some programs lock or delete the file while they save it
            stamp, data = None, b""
        if data == expected:
            self._stamp, self._foreign_since, self.changed_on_disk = stamp, None, False
            return False
        if stamp != self._stamp or self._foreign_since is None:
            self._stamp, self._foreign_since = stamp, time.monotonic()
        is_whole = _last_line(data) in self._endings
        if time.monotonic() - self._foreign_since >= (_SETTLING if is_whole else _PATIENCE):
            self._check_readable(data)
            self.changed_on_disk = True
        return True

    def _check_readable(self, data: bytes) -> None:
        try:
            type(self.original)(data, self.original.as_read)
        except (FormatError, LookupError) as error:
            raise FileError(self.path, "another program has left it missing or unreadable for now.") from error

    @property
    def is_behind(self) -> bool:
        """Whether there are decisions that the file itself lacks."""
        return self.decisions != self.written or (self._foreign_since is not None and bool(self._kept))

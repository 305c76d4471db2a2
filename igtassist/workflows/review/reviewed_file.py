"""A file under review. Its decisions go into its journal first, and then into the file as soon as they can."""

import time
from collections.abc import Callable, Mapping
from concurrent.futures import BrokenExecutor, Executor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from igtassist import files
from igtassist.converters.advice import HOW_TO_IMPORT
from igtassist.converters.document import Fillable, ReadOptions
from igtassist.converters.registry import FORMATS
from igtassist.errors import FileError, FormatError
from igtassist.igt.edits import Edit
from igtassist.igt.model import Place, Word
from igtassist.igt.rewording import Rewording
from igtassist.messages.numbers import count
from igtassist.messages.summary import FileResult
from igtassist.project import replacing, transaction
from igtassist.project.corpus import Source
from igtassist.project.journal import Change, Command, Journal, digest
from igtassist.project.transaction import Refusal
from igtassist.workflows import for_flex, saving
from igtassist.workflows.review.under_review import UnderReview, Work
from igtassist.workflows.summaries import FOR_FLEX

_LARGE = 2**19  # bytes from which patching a file would hold up the keys, and is left to another process
# Seconds for which another program's save must rest: if the file ends as it did, and if it may be cut short.
_SETTLING, _PATIENCE = 0.3, 15.0


class Wording(NamedTuple):
    """A file as it was when the sitting began, with the rewordings that have been made since, and no decisions."""

    data: bytes
    rewordings: tuple[Rewording, ...] = ()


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


class ReviewedFile(UnderReview):
    original: Fillable  # its wording, as it is read

    def __init__(self, source: Source, document: Fillable, usual_lines: set[str], command: Command) -> None:
        super().__init__(source, document, usual_lines, command)
        self.wording = Wording(document.data)
        self.for_flex: Path | None = None
        self._at_first = document.data
        self._contents: tuple[Work, Contents] | None = None
        self._on_disk = document.data
        self._stamp: files.Stamp | None = None
        self._foreign_since: float | None = None  # when another program last wrote to it
        self._endings = {_last_line(document.data)}

    @property
    def work(self) -> Work:
        return Work(self.original, self.wording.rewordings, dict(self.decisions))

    def reword(self, wording: Wording, number: int, decided: Mapping[int, Word], document: Fillable | None) -> None:
        """Go over to a wording in which one sentence differs, and has these decisions. It may come ready read."""
        self.original = document or type(self.original)(wording.data, self.original.as_read)
        self.wording = wording
        self.decisions = {place: word for place, word in self.decisions.items() if place.sentence != number}
        self.decisions |= {Place(number, index): word for index, word in decided.items()}

    def _begin(self, journal: Journal, work: Work) -> Change:
        """The backup is made now, since `undo` needs it even if the decisions get into the file some other time."""
        assert isinstance(work.original, Fillable)
        change = journal.begin(self._command, work.original)
        change.backup_digest = digest(self._at_first)
        with suppress(FileError):  # then it is made with the first write
            self.backup = replacing.back_up(self.path, self._at_first)
            change.backup = self.backup.name
        return change

    def write(self, *, at_once: bool = False) -> None:
        """Bring the file up to date with the journal, unless another program has changed it."""
        if self._is_foreign():
            return
        saving.put_back(self.source)
        if not self._change or self.written is self._kept:
            return
        work = self._kept
        contents = self._contents_for(work, at_once=at_once)
        if contents.importable and not self.for_flex:
            self.for_flex = for_flex.import_name(self.path)
            self._change.side_file = self.for_flex.name
        self.backup = transaction.commit(self.path, self._on_disk, contents.data, self._change) or self.backup
        self._on_disk, self.refused = contents.data, contents.refused
        self._endings.add(_last_line(contents.data))
        self._write_side_files(contents)
        self.written = work

    def _contents_for(self, work: Work, *, at_once: bool) -> Contents:
        if not self._contents or self._contents[0] is not work:
            original = work.original
            assert isinstance(original, Fillable)
            arguments = (type(original), original.data, original.as_read, work.edits)
            is_quick = at_once or len(original.data) < _LARGE
            try:
                contents = contents_for(*arguments) if is_quick else _in_another_process(contents_for, *arguments)
            except FormatError as error:
                raise FileError.of(error.at(self.path)) from error
            self._contents = work, contents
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
        is_written = (self.wording.rewordings, self.decisions) == (self.written.rewordings, self.written.decisions)
        return not is_written or (self._foreign_since is not None and bool(self._kept.size))

    @property
    def result(self) -> FileResult | None:
        if not self.backup or not self.written.size:
            return None
        done = f"saved {count(self.written.size, 'decision')}."
        if self.for_flex:
            return FileResult(self.path, done, [HOW_TO_IMPORT], {"Backup": self.backup, FOR_FLEX: self.for_flex})
        return FileResult(self.path, done, [], {"Backup": self.backup})

"""A file under review. Its decisions end up in it or, where that cannot be, in a copy."""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from igtassist import files
from igtassist.converters.document import Fillable, ReadOptions
from igtassist.converters.flex.importing import write_import
from igtassist.errors import FileError, FormatError
from igtassist.igt.model import Place
from igtassist.project import replacing
from igtassist.workflows import for_flex
from igtassist.workflows.deciding import Decision, decided

_LARGE = 2**19  # bytes from which patching a file would hold up the keys, and is left to another process


class Draft(NamedTuple):
    """What is to be written for some decisions."""

    decisions: dict[Place, Decision]
    data: bytes
    misfits: set[Place]
    notes: bytes | None
    for_flex: bytes | None


def draft(
    kind: type[Fillable], data: bytes, options: ReadOptions, decisions: dict[Place, Decision], usual_lines: set[str]
) -> Draft:
    """A file is always made from the original and all the decisions, so undoing one leaves no trace."""
    document, misfits = decided(kind, data, options, decisions, usual_lines)
    accepted = {place for place, decision in decisions.items() if decision.accepted} - misfits
    is_for_flex = document.format == "flextext" and accepted
    importable = write_import(for_flex.accepted_texts(document, accepted)) if is_for_flex else None
    return Draft(decisions, document.data, misfits, for_flex.notes_of(document), importable)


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


def _in_another_process(work: Callable[..., Draft], *arguments: object) -> Draft:
    try:
        return _worker().submit(work, *arguments).result()
    except (BrokenExecutor, KeyboardInterrupt):  # Ctrl-C reaches that process too
        _worker.cache_clear()
        return work(*arguments)


@dataclass(eq=False)
class ReviewedFile:
    path: Path
    original: Fillable  # as it was when the sitting began
    usual_lines: set[str]
    decisions: dict[Place, Decision] = field(default_factory=dict)
    version: int = 0  # of the decisions
    saved: dict[Place, Decision] = field(default_factory=dict)
    saved_version: int = 0
    misfits: set[Place] = field(default_factory=set)
    backup: Path | None = None
    for_flex: Path | None = None
    rescue: Path | None = None  # a copy with the decisions that the file itself has not taken
    trouble: str = ""
    changed_on_disk: bool = False

    def __post_init__(self) -> None:
        self.on_disk = self.original.data
        self._stamp: files.Stamp | None = None
        self._draft: Draft | None = None
        self._rescued: Draft | None = None

    def watch(self) -> None:
        """Notice a change by another program before the user has done more work on top of it."""
        with files.explained(self.path, "read"):
            if self._stamp != (stamp := files.stamp(self.path)):
                self.changed_on_disk = self.path.read_bytes() != self.on_disk
                self._stamp = stamp

    def _drafted(self, decisions: dict[Place, Decision], *, at_once: bool) -> Draft:
        if not self._draft or self._draft.decisions != decisions:
            original = self.original
            arguments = (type(original), original.data, original.as_read, decisions, self.usual_lines)
            try:
                is_quick = at_once or len(original.data) < _LARGE
                self._draft = draft(*arguments) if is_quick else _in_another_process(draft, *arguments)
            except FormatError as error:
                raise FileError.of(error.at(self.path)) from error
        return self._draft

    def save(self, decisions: dict[Place, Decision], *, at_once: bool = False) -> None:
        new = self._drafted(decisions, at_once=at_once)
        if new.data != self.on_disk:
            self.backup = replacing.change(self.path, self.on_disk, new.data, backup=not self.backup) or self.backup
            self.on_disk = new.data
        self.saved, self.misfits = decisions, new.misfits
        self.drop_rescue()
        if self.original.format == "flextext":
            for_flex.put_notes(self.path, new.notes)
        if new.for_flex:
            self.for_flex = self.for_flex or for_flex.import_name(self.path)
            files.write_together({self.for_flex: new.for_flex}, made_from=self.path)
        elif self.for_flex:
            with files.explained(self.for_flex, "removed"):
                self.for_flex.unlink(missing_ok=True)
            self.for_flex = None

    def keep_in_copy(self, decisions: dict[Place, Decision], *, at_once: bool = False) -> None:
        """Among the backups, where it is never taken for input or, if that folder is closed to us, in the cache."""
        new = self._drafted(decisions, at_once=at_once)
        if new is self._rescued:
            return
        ending, model = ".reviewed" + self.path.suffix, self.path if self.path.exists() else None
        copy = self.rescue or files.free_name(self.path.parent / replacing.BACKUPS / self.path.stem, ending)
        try:
            files.write_together({copy: new.data}, made_from=model)
        except FileError:
            copy = files.free_name(files.private_folder("reviewed") / self.path.stem, ending)
            files.write_together({copy: new.data})
        copy.chmod(copy.stat().st_mode | 0o200)  # it is there because its model may be read-only
        self.rescue, self._rescued = copy, new

    def drop_rescue(self) -> None:
        if self.rescue:
            with suppress(OSError):
                self.rescue.unlink()
                self.rescue.parent.rmdir()  # if it is empty
        self.rescue = self._rescued = None

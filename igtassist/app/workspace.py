"""An open project, and all that can be done with it. This knows no HTTP, and calls the commands' own workflows."""

import gc
import shutil
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import platformdirs

from igtassist import files
from igtassist.app.jobs import Job
from igtassist.converters.advice import HOW_TO_IMPORT
from igtassist.converters.document import OTHER_ROLES
from igtassist.converters.opening import NOT_A_TEXT
from igtassist.errors import IgtError
from igtassist.models.settings import Progress, silent
from igtassist.plugins import installer
from igtassist.project import recent, settings_file
from igtassist.project.dictionaries import load_lexicons
from igtassist.project.journal import Action, Command
from igtassist.project.outcome import Outcome
from igtassist.workflows import summaries
from igtassist.workflows.check import CheckReport, check_files
from igtassist.workflows.convert import Conversion, convert_files
from igtassist.workflows.evaluate import try_corpus
from igtassist.workflows.options import LEARNING, SELECTING, Options
from igtassist.workflows.review.opening import open_sitting
from igtassist.workflows.review.sitting import Sitting
from igtassist.workflows.settle import accept_files, reject_files
from igtassist.workflows.suggest import Request, suggest_files
from igtassist.workflows.undo import take_back, undo_files

PROJECTS = "projects"
_EXAMPLE = "turkish.eaf"


@dataclass
class Result:
    """What the last piece of work came to."""

    title: str = ""
    lines: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    made: Path | None = None  # a new file or folder


def _result(title: str, lines: Iterable[str], outcome: Outcome, made: Path | None = None) -> Result:
    skipped = (note for note in outcome.skipped if note.reason != NOT_A_TEXT)
    return Result(title, list(lines), [str(note) for note in (*outcome.failed, *skipped, *outcome.notes)], made)


def _harm(before: CheckReport, after: CheckReport) -> str:
    was_read = {file.path for file in before.files}
    lost = (str(note) for note in (*after.failed, *after.skipped) if note.path in was_read)
    was_fine = {file.path for file in before.files if OTHER_ROLES not in file.problems}
    locked = (f"{f.path}: {OTHER_ROLES}" for f in after.files if f.path in was_fine and OTHER_ROLES in f.problems)
    return next(lost, "") or next(locked, "")


def own_folder() -> Path:
    """For the example and for exports, which must not lie among a project's files, where they would be read."""
    return platformdirs.user_documents_path() / "igtassist"


def example() -> Path:
    """A copy to try things on."""
    package, copy = Path(__file__).parents[1], own_folder() / "example" / _EXAMPLE
    with files.explained(copy, "written"):
        copy.parent.mkdir(parents=True, exist_ok=True)
        if not copy.exists():
            # In a checkout the examples stand beside the package.
            shutil.copyfile(
                next(filter(Path.exists, (f / "examples" / _EXAMPLE for f in (package, package.parent)))), copy
            )
    return copy


class Workspace:
    """Each method that takes a `Progress` is a piece of work for `start`."""

    def __init__(self) -> None:
        self.paths: list[Path] = []
        self.report: CheckReport | None = None
        self.result = Result()
        self.job: Job | None = None
        self.sitting: Sitting | None = None
        self.sittings = 0  # so far; a request that was meant for an earlier one must not reach this one
        self.projects = 0  # opened so far, for the same reason
        self.reviewed: dict[Path, list[str]] = {}  # what the last sitting on each file has written
        self.troubles: list[str] = []  # and what the last one could not
        self._given: Mapping[str, Any] = {}
        self._command = Command.start(Action.REVIEW)  # that the latest sitting is part of
        self._starting = threading.Lock()

    @property
    def busy(self) -> bool:
        return bool(self.job and self.job.running)

    def start(self, title: str, work: Callable[[Progress], object]) -> None:
        def run(progress: Progress) -> None:
            self._end_review()
            work(progress)

        def failed(message: str) -> None:
            self.result = Result(problems=[message])

        with self._starting:
            if self.busy:
                raise IgtError("Wait for the work that is going on, or cancel it.")
            self.result = Result()
            self.job = Job(title, run, failed)

    def close(self) -> None:
        """Stop any work, and save what is left."""
        if self.job:
            self.job.cancelled = True
            self.job.wait()
        self._end_review()

    def written(self, within: list[Path] | None = None) -> list[str]:
        """What reviewing has saved: in these files and folders, or anywhere."""
        own = (path for path in self.reviewed if within is None or any(map(path.is_relative_to, within)))
        return list(dict.fromkeys(line for path in own for line in self.reviewed[path]))

    @property
    def settings_path(self) -> Path:
        folder = self.paths[0] if self.paths[0].is_dir() else self.paths[0].parent
        return settings_file.find(self.paths) or folder / settings_file.NAME

    @property
    def _options(self) -> Options:
        """Read anew for each piece of work, since the user may have edited `igtassist.toml`."""
        return Options(self.paths, LEARNING | SELECTING | {"min_confidence": None} | dict(self._given))

    def choose(self, paths: list[Path], given: Mapping[str, Any] | None = None) -> None:
        """`given` are options that were typed, which overrule the project's own."""
        self.paths, self._given, self.report = [path.absolute() for path in paths], given or {}, None
        self.projects += 1

    def open(self, paths: list[Path], progress: Progress) -> None:
        self.choose(paths)
        self.check(progress)

    def check(self, progress: Progress) -> None:
        self.report = None
        self.report = self._checked(progress)
        recent.remember(PROJECTS, self.paths)

    def _checked(self, progress: Progress) -> CheckReport:
        options = self._options
        return check_files(self.paths, options.reading, progress, lexicon=options.get("lexicon", ()))

    def change_setting(self, key: str, value: str, progress: Progress, *, remove: bool = False) -> None:
        """A setting with which fewer files can be read or filled is taken back."""
        path, before = self.settings_path, self.report
        if key == "lexicon" and not remove:
            senses = sum(len(own.entries) for own in load_lexicons(Path(value), self._options.reading))
            self.result = Result("Dictionary", [f"{Path(value).name} has {summaries.count(senses, 'sense')}."])
        with files.explained(path, "read"):
            old = path.read_bytes() if path.exists() else None
        settings_file.change(path, key, value, remove=remove)
        try:
            self.check(progress)
            if before and self.report and not remove and (harm := _harm(before, self.report)):
                raise IgtError(harm)
        except IgtError as error:
            if remove or not before:
                raise
            if old is None:
                path.unlink()
            else:
                files.write_together({path: old})
            self.report = before
            raise IgtError(f"That choice was not kept. {error}") from error

    def evaluate(self, progress: Progress) -> None:
        trial = try_corpus(self.paths, self._options.learning, progress)
        self.result = _result("How good the suggestions will be", summaries.describe_trial(trial), trial)

    def _request(self, **fields: Any) -> Request:
        options = self._options
        return Request(min_confidence=options.get("min_confidence", 0.0), selection=options.selection, **fields)

    def fill(self, progress: Progress, *, refresh: bool = False) -> None:
        try:
            report = suggest_files(self.paths, self._options.learning, self._request(refresh=refresh), progress)
        finally:
            self._recount()
        made = next((file.written for file in report.files if file.written != file.path), None)
        self.result = _result("Suggestions", summaries.describe_suggesting(report), report, made)

    def fill_copy(self, path: Path, progress: Progress) -> None:
        """For a file that is never written to: a new FLEx backup, or a copy in ELAN's format."""
        suffix = ".fwbackup" if path.suffix.lower() == ".fwbackup" else ".eaf"
        copy, learning = files.free_name(path.with_suffix(""), ".igtassist" + suffix), self._options.learning
        learning = replace(learning, train=[*self.paths, *self._options.get("train", ())])
        report = suggest_files([path], learning, self._request(output=copy), progress)
        lines = list(summaries.describe_suggesting(report))
        if copy.exists() and not report.filled and suffix == ".fwbackup":
            copy.unlink()
            lines = ["There is no word to add a guess for, so no new backup was made."]
        self.result = _result("Suggestions", lines, report, copy if copy.exists() else None)
        self._recount()

    def accept(self, min_confidence: float, progress: Progress) -> None:
        options = self._options
        lexicon = options.get("lexicon", ())
        report = accept_files(
            self.paths, options.selection, options.reading, min_confidence=min_confidence, lexicon=lexicon
        )
        self.result = _result("Accepted", summaries.describe_settling(report, "accept", dry_run=False), report)
        self._recount()

    def reject(self, progress: Progress) -> None:
        report = reject_files(self.paths, self._options.selection, self._options.reading)
        self.result = _result("Taken out", summaries.describe_settling(report, "remove", dry_run=False), report)
        self._recount()

    def undo(self, progress: Progress) -> None:
        report = undo_files(self.paths)
        self.result = _result("Undone", summaries.describe_undoing(report), report)
        self.reviewed = {}
        self._recount()

    def _recount(self) -> None:
        """Files have changed, so this cannot be cancelled."""
        with suppress(IgtError):
            self.report = self._checked(silent)

    def export(self, to: str, progress: Progress) -> None:
        options = self._options
        folder = files.free_name(own_folder() / "exports" / f"{self.paths[0].stem} {to}", "")
        with files.explained(folder, "written"):
            folder.mkdir(parents=True)
        conversion = Conversion(to, options.reading, language=options.get("language", ""))
        try:
            report = convert_files(self.paths, folder, conversion, progress=progress)
        finally:
            with suppress(OSError):
                folder.rmdir()  # if it is empty
        made = folder if report.converted else None
        self.result = _result("Exported", summaries.describe_conversion(report, folder), report, made)

    def install(self, program: str, folder: Path | None, progress: Progress) -> None:
        plugin = installer(program)
        self.result = Result("Plugin", [f"Installed in {plugin.install(folder)}. {plugin.NEXT_STEP}"])

    def uninstall(self, program: str, folder: Path | None, progress: Progress) -> None:
        removed = [f"Removed {path}." for path in installer(program).uninstall(folder)]
        self.result = Result("Plugin", removed or ["It is not installed there."])

    def review(self, progress: Progress, *, after: Sitting | None = None, notices: Sequence[str] = ()) -> Outcome:
        """`after` is the sitting that this one goes on from, as part of the same review."""
        options = self._options
        if not after:
            self._command = Command.start(Action.REVIEW)
        sitting, outcome = open_sitting(self.paths, options.learning, options.selection, self._command, progress)
        changed = [file.path.name for file in after.files if file.changed_on_disk] if after else []
        sitting.notices += [f"Another program changed {name}, so it was read again." for name in changed]
        sitting.notices += [*notices, *_result("", (), outcome).problems]
        sitting.resume(recent.place_in(self.paths))
        self.troubles = []
        for file in sitting.files if after else ():
            if file.source.restoration:
                file.source.restoration.is_a_change = False
        sitting.save(at_once=True)
        sitting.after_saving = lambda: self._after_saving(sitting)
        sitting.start()
        recent.remember(PROJECTS, self.paths)
        gc.collect()
        gc.freeze()  # a key must not wait for a scan of the whole corpus
        self.sittings += 1
        self.sitting = sitting
        return outcome

    def _after_saving(self, sitting: Sitting) -> None:
        recent.keep_place(self.paths, sitting.bookmark)
        if any(file.changed_on_disk for file in sitting.files) and not sitting.is_closed:
            with suppress(IgtError):
                self.start("Another program has changed a file", partial(self.review, after=sitting))

    def withdraw(self, sitting: Sitting, progress: Progress) -> None:
        """Take out the decisions that the journal had put back when a sitting began, and go on with the review."""
        refused = []
        for file in sitting.files:
            if file.restored and file.restored.edits:
                self.reviewed.pop(file.path, None)
                refused += take_back(file.path, [file.restored]).refused
        self.review(progress, after=sitting, notices=[f"Not taken out: {refusal}" for refusal in refused])

    def _end_review(self) -> None:
        sitting, self.sitting = self.sitting, None
        if not sitting:
            return
        gc.unfreeze()
        sitting.close()
        recent.keep_place(self.paths, sitting.bookmark)
        for file in sitting.files:
            if file.backup and file.written:
                saved = summaries.count(len(file.written), "decision")
                self.reviewed[file.path] = [f"{file.path}: saved {saved}. Backup: {file.backup}"]
                if file.for_flex:
                    self.reviewed[file.path] += [f"  To import into FLEx: {file.for_flex}", HOW_TO_IMPORT]
        waiting = "your decisions are kept, and go into it when igtassist next opens it for a review."
        self.troubles = [file.trouble or f"{file.path}: {waiting}" for file in sitting.files if file.is_behind]
        self.troubles += [file.trouble for file in sitting.files if file.refused and not file.is_behind]
        self.report = None

"""An open project, the work that is going on in it, and its review. This knows no HTTP."""

import gc
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from igtassist import files
from igtassist.app import actions, settings, watching
from igtassist.app.jobs import Job
from igtassist.app.results import Result
from igtassist.app.revising.revision import Revision
from igtassist.app.settings import SettingChange
from igtassist.collector import release_memory
from igtassist.errors import FileError, IgtError, NothingToLearnError
from igtassist.messages.problems import Message, Problem
from igtassist.messages.summary import FileResult, Summary
from igtassist.models.settings import Progress, silent
from igtassist.project import recent, settings_change
from igtassist.project.journal import Action, Command
from igtassist.project.outcome import Outcome
from igtassist.project.project import Project
from igtassist.workflows import flex_backup
from igtassist.workflows.check import CheckReport, check_files
from igtassist.workflows.review.opening import open_sitting
from igtassist.workflows.review.sitting import Sitting
from igtassist.workflows.undo import take_back

PROJECTS = "projects"
ProjectAction = Callable[[Project, Progress], Result]  # as in `actions.py`


class Workspace:
    """Each method that takes a `Progress` is a piece of work for `start`."""

    def __init__(self) -> None:
        self.paths: list[Path] = []
        self.report: CheckReport | None = None
        self.result = Result()
        self.job: Job | None = None
        self.sitting: Sitting | None = None
        self.revision: Revision | None = None  # while the revising screen is in use
        self.sittings = 0  # so far; a request that was meant for an earlier one must not reach this one
        self.projects = 0  # opened so far, for the same reason
        self.asks_for_lines = False  # the review waits to be told which lines the project keeps
        self.reviewed: dict[Path, FileResult] = {}  # what the last sitting on each file has written
        self.troubles: list[Problem] = []  # and what the last one could not
        self._given: Mapping[str, Any] = {}
        self._stamps: dict[Path, files.Stamp] | None = None  # of the files as they were last read
        self._command = Command.start(Action.REVIEW)  # that the latest sitting is part of
        self._starting = threading.Lock()

    @property
    def project(self) -> Project:
        """Opened anew each time, since the user may have edited `igtassist.toml`."""
        return Project.open(self.paths, self._given)

    @property
    def busy(self) -> bool:
        return bool(self.job and self.job.running)

    def start(self, title: str, work: Callable[[Progress], object]) -> None:
        def run(progress: Progress) -> None:
            self._end_review()
            self.result, self.asks_for_lines = Result(), False
            work(progress)

        self._begin(title, run)

    def _begin(self, title: str, work: Callable[[Progress], object]) -> None:
        def failed(error: Message | Problem) -> None:
            self.result = Result(error=error)

        with self._starting:
            if self.busy:
                raise IgtError("Wait for the work that is going on, or cancel it.")
            self.job = Job(title, work, failed)

    def close(self) -> None:
        """Stop any work, and save what is left."""
        if self.job:
            self.job.cancelled = True
            self.job.wait()
        self._end_review()

    def written(self, within: list[Path] | None = None) -> Summary:
        """What reviewing has saved: in these files and folders, or anywhere."""
        own = (path for path in self.reviewed if within is None or any(map(path.is_relative_to, within)))
        return Summary(files=[self.reviewed[path] for path in own])

    def choose(self, paths: list[Path], given: Mapping[str, Any] | None = None) -> None:
        """`given` are options that were typed, which overrule the project's own."""
        self.paths, self._given = list(map(files.absolute, paths)), given or {}
        self.report = self._stamps = self.revision = None
        self.projects += 1

    def open(self, paths: list[Path], progress: Progress) -> None:
        self.choose(paths)
        self.check(progress)

    def check(self, progress: Progress) -> None:
        self.report, self._stamps = None, watching.stamps(self.paths)
        self.report = check_files(self.project, progress)
        recent.remember(PROJECTS, self.paths)

    def notice_changes(self) -> bool:
        """Start reading the project again if its files have changed. The last result stays, unless it is an error."""
        if self.busy or self.sitting or self._stamps is None or self._stamps == watching.stamps(self.paths):
            return False
        if self.result.error:
            self.result = Result()
        self._begin("Reading the files that have changed", self.check)
        return True

    def perform(self, action: ProjectAction, progress: Progress) -> None:
        self.result = action(self.project, progress)
        if action is actions.undo:
            self.reviewed = {}
        if action is actions.undo and self.revision:
            self._revise_anew()
        elif self.report is None or self._stamps != watching.stamps(self.paths):
            with suppress(IgtError):
                self.check(silent)  # files have changed, so this cannot be cancelled

    def revise(self, progress: Progress) -> None:
        """Read the project for the revising screen, unless it is still as it was read."""
        stamps, earlier = watching.stamps(self.paths), self.revision
        if not earlier or earlier.stamps != stamps:
            self.revision = None
            self.revision = Revision.read(self.project, stamps, earlier, progress)
        if self.revision and not self.result.title:
            self.result = Result(outcome=Outcome(failed=self.revision.texts.outcome.failed))

    def do_revising(self, work: Callable[[Progress], Result], progress: Progress) -> None:
        try:
            self.result = work(progress)
        finally:
            self._revise_anew()

    def _revise_anew(self) -> None:
        """Files may have changed, so this cannot be cancelled."""
        if self._stamps != watching.stamps(self.paths):
            self.report = None
        with suppress(IgtError):
            self.revise(silent)

    def change_settings(self, change: SettingChange, progress: Progress, *, added: Path | None = None) -> None:
        """A change is taken back if it is cancelled, or if fewer files can be read or filled with it."""
        before, given = self.report, self._given
        try:
            with settings_change.on_trial(change):
                self._store(change)
                self.check(progress)
                if self.report and (problem := settings.harm(before or CheckReport(), self.report, added)):
                    raise FileError.of(problem)
        except BaseException as error:
            self.report, self._given, self._stamps = before, given, watching.stamps(self.paths)
            if not isinstance(error, IgtError):
                raise
            self.result = Result("That choice was not kept", error=error.told)

    def remove_setting(self, change: SettingChange, progress: Progress) -> None:
        """This always holds, since it may be one of several steps that mend a project."""
        self._store(change)
        self.check(progress)

    def _store(self, change: SettingChange) -> None:
        for owner, values in change.items():
            settings_change.store(owner, values)
            # The newer choice prevails over an option that was typed.
            self._given = {name: value for name, value in self._given.items() if name not in values}

    def gloss_by_hand(self, progress: Progress) -> None:
        """Begin the review, in a copy if the project has no file that can be written to."""
        texts = self.report.files if self.report else []
        if texts and not any(file.fillable or file.path.suffix.lower() == flex_backup.SUFFIX for file in texts):
            self.choose([actions.copy_for_glossing(self.project, progress, path=texts[0].path)])
        self.review(progress)

    def keep_lines(self, lines: Sequence[str], gloss_language: str, progress: Progress) -> None:
        """Take the answer to the first day's question, and open the review."""
        answer: dict[str, Any] = {"lines": list(lines)}
        if gloss_language.strip():
            answer["gloss_lang"] = gloss_language.strip()
        self._store(dict.fromkeys(self.paths, answer))
        self.review(progress)

    def review(self, progress: Progress, *, after: Sitting | None = None, notices: Sequence[str] = ()) -> Outcome:
        """`after` is the sitting that this one goes on from, as part of the same review."""
        self.revision = None  # the two would hold the corpus twice
        if not after:
            self._command = Command.start(Action.REVIEW)
        try:
            sitting, outcome = open_sitting(self.project, self._command, progress, self._given.get("output"))
        except NothingToLearnError:
            self.check(progress)
            self.asks_for_lines = True
            return Outcome()
        changed = [file.path.name for file in after.files if file.changed_on_disk] if after else []
        sitting.notices += [f"Another program changed {name}, so it was read again." for name in changed]
        problems = (*outcome.warnings, *outcome.notes)
        sitting.notices += [*notices, *(f"{problem.path.name}: {problem.message.for_app}" for problem in problems)]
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
        release_memory()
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
            if file.restored and file.restored.size:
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
        self.reviewed |= {file.path: result for file in sitting.files if (result := file.result)}
        waiting = "your decisions are kept, and go into it when igtassist next opens it for a review."
        self.troubles = [file.trouble or Problem(file.path, waiting) for file in sitting.files if file.is_behind]
        self.troubles += [
            file.trouble for file in sitting.files if file.trouble and file.refused and not file.is_behind
        ]
        self.report = None

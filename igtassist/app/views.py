"""What the start and project screens are told, as JSON."""

import os
from contextlib import suppress
from pathlib import Path

from igtassist.app import actions, browsing
from igtassist.app.browsing import Offers
from igtassist.app.results import Result
from igtassist.app.review.views import Json, word_lines
from igtassist.app.workspace import PROJECTS, Workspace
from igtassist.choices import ROLES
from igtassist.errors import IgtError
from igtassist.messages.problems import Message, Problem, ProblemKind
from igtassist.messages.summary import FileResult, Summary
from igtassist.project import recent, settings_change
from igtassist.project.outcome import Outcome
from igtassist.project.project import Project
from igtassist.project.settings_file import key_of
from igtassist.version import VERSION
from igtassist.workflows import flex_backup
from igtassist.workflows.check import CheckReport, FileCheck
from igtassist.workflows.check_dictionaries import DictionaryCheck
from igtassist.workflows.summaries import UNDONE
from igtassist.workflows.undo import last_command

_PROBLEMS = 30  # that are listed for a file
_OTHER_FILES = 200  # that are named, of those that are no texts
_OPENED = (".eaf", flex_backup.SUFFIX)  # the new files that can be opened as projects
_SAMPLE_WORDS, _SAMPLE_LETTERS = 30, 300
_COUNTS = ("format", "sentences", "words", "glossed", "suggested", "guesses", "doubtful", "language", "gloss_language")


class Views:
    """Each path that the page is told of is offered to it, so that it can name that in a request."""

    def __init__(self, workspace: Workspace, offers: Offers) -> None:
        self._workspace, self._offers = workspace, offers

    def state(self) -> Json:
        workspace = self._workspace
        if (job := workspace.job) and job.running:
            return {"job": {"title": job.title, "stage": job.stage, "done": job.done, "total": job.total}}
        return {
            "job": None,
            "version": VERSION,
            "recent": [list(map(self._named, paths)) for paths in recent.recalled(PROJECTS)],
            "project": self._project() if workspace.paths else None,
            "title": ", ".join(path.name for path in workspace.paths),
            "sitting": workspace.sitting and workspace.sittings,
            "isRevising": bool(workspace.revision),
            "asksForLines": workspace.asks_for_lines,
            "reviewed": self._summary(workspace.written(workspace.paths)),
            "projectNumber": workspace.projects,
            "result": self._result(workspace.result),
        }

    def folder(self, path: Path, kind: str) -> Json:
        found = browsing.listing(path, kind)
        return {
            "places": list(map(self._named, browsing.places())),
            "folder": self._named(path),
            "parent": found.parent and self._named(found.parent),
            "folders": list(map(self._named, found.folders)),
            "files": list(map(self._named, found.files)),
            "leftOut": found.left_out,
        }

    def undoable(self) -> Json:
        """What would be taken back, so that the user can be asked about just that."""
        command, changed = last_command(self._workspace.paths, Outcome())
        return {
            "what": command and UNDONE[command.action],
            "isOwnWork": bool(command and command.action.is_deciding),
            "files": [self._in_project(path)["name"] for path in changed],
        }

    def message(self, told: Message | Problem) -> Json:
        message, path = (told.message, told.path) if isinstance(told, Problem) else (told, None)
        buttons = [button._asdict() for button in message.buttons]
        return {"file": path and self._in_project(path), "text": message.for_app, "buttons": buttons}

    def _named(self, path: Path) -> Json:
        return {"id": self._offers.offer(path), "name": path.name or str(path), "path": str(path)}

    def _in_project(self, path: Path) -> Json:
        """A file with as much of its path as tells it from the project's others."""
        paths = self._workspace.paths
        with suppress(ValueError):  # it lies elsewhere, or the project is on several drives
            root = Path(os.path.commonpath(paths))
            folder = root.parent if path == root or root.is_file() else root
            return self._named(path) | {"name": str(path.relative_to(folder))}
        return self._named(path)

    def _result(self, result: Result) -> Json:
        errors = [*filter(None, [result.error]), *self._workspace.troubles]
        return {
            "title": result.title,
            "cancelled": result.outcome.cancelled,
            **self._summary(result.summary),
            **self._outcome(result.outcome),
            "errors": list(map(self.message, errors)),
            "made": result.made and self._named(result.made) | {"opens": result.made.name.endswith(_OPENED)},
        }

    def _summary(self, summary: Summary) -> Json:
        return {
            "opening": list(map(self.message, summary.opening)),
            "tables": [table._asdict() for table in summary.tables],
            "files": list(map(self._file_result, summary.files)),
            "closing": list(map(self.message, summary.closing)),
        }

    def _file_result(self, result: FileResult) -> Json:
        return {
            "file": self._in_project(result.path),
            "done": result.done,
            "remarks": list(map(self.message, result.remarks)),
            "made": [{"label": label, **self._in_project(path)} for label, path in result.made.items()],
        }

    def _outcome(self, outcome: Outcome) -> Json:
        """Only what may be wrong is a warning. Recordings, copies and the like are listed apart."""
        others = [note for note in outcome.skipped if note.is_harmless]
        others.sort(key=lambda note: note.kind is ProblemKind.OTHER_KIND)
        return {
            "failed": list(map(self.message, outcome.failed)),
            "skipped": [self.message(note) for note in outcome.skipped if not note.is_harmless],
            "notes": list(map(self.message, outcome.notes)),
            "others": list(map(self.message, others[:_OTHER_FILES])),
            "otherCount": len(others),
        }

    def _project(self) -> Json:
        workspace, report = self._workspace, self._workspace.report or CheckReport()
        project, stored = Project(workspace.paths), {}
        with suppress(IgtError):  # then reading the project has failed with the same message
            project = workspace.project
            stored = project.stored_settings()
        return {
            "names": list(map(self._named, workspace.paths)),
            "files": [self._file(file, project) for file in report.files] if workspace.report else None,
            "dictionaries": list(map(self._dictionary, report.dictionaries)),
            "learnedFrom": {"files": len(report.learned_from), "glossed": sum(report.learned_from.values())},
            **self._outcome(report),
            "settings": {key_of(name): setting.value for name, setting in stored.items()},
            "settingsPath": str(settings_change.file_for(workspace.paths[0])),
            "generalSettings": next((str(own.file) for own in stored.values() if not own.owner), None),
            "roles": ROLES,
        }

    def _file(self, file: FileCheck, project: Project) -> Json:
        sample = file.sample and {
            "words": [
                {"form": word.form} | word_lines(word, file.labels) for word in file.sample.words[:_SAMPLE_WORDS]
            ],
            "translation": file.sample.translation()[:_SAMPLE_LETTERS],
        }
        copy = file.path.with_suffix(actions.COPY_ENDING)
        return {
            **self._in_project(file.path),
            **{name: getattr(file, name) for name in _COUNTS},
            "fill": _way_to_fill(file),
            # A backup that only lies in a folder is learned from.
            "isReviewable": file.fillable or (_way_to_fill(file) == "backup" and file.path in project.paths),
            "copy": self._named(copy) if copy.is_file() else None,
            "sample": sample,
            "tiers": _tiers(file, project),
            "problems": list(map(self.message, file.problems[:_PROBLEMS])),
            "moreProblems": max(len(file.problems) - _PROBLEMS, 0),
        }

    def _dictionary(self, dictionary: DictionaryCheck) -> Json:
        return {
            "name": dictionary.path.name,
            "entries": dictionary.amount,
            "sample": dictionary.example,
            "problems": list(map(self.message, dictionary.problems)),
        }


def _way_to_fill(file: FileCheck) -> str:
    if file.path.suffix.lower() == flex_backup.SUFFIX:
        return "backup"
    if file.fillable:
        return "in place"
    return "copy" if file.sentences else ""


def _tiers(file: FileCheck, project: Project) -> list[Json]:
    """Each with the role that it was found to have, and the one that the user has given it."""
    found = {name.removeprefix("\\"): role for role, names in reversed(file.roles.items()) for name in names}
    told = {}
    with suppress(IgtError):
        told = {pattern: role for role, pattern in reversed(project.reading_of(file.path).tiers)}
    return [
        {
            "name": tier.name,
            "role": found.get(tier.name.removeprefix("\\"), ""),
            "told": told.get(tier.name, ""),
            "sample": file.tier_samples[tier.name],
        }
        for tier in file.explanation
    ]

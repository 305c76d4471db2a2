"""What the start and project screens are told, as JSON."""

from contextlib import suppress
from pathlib import Path

from igtassist.app import browsing
from igtassist.app.browsing import Offers
from igtassist.app.review.views import Json, word_lines
from igtassist.app.wording import for_the_app
from igtassist.app.workspace import PROJECTS, Workspace
from igtassist.choices import ROLES
from igtassist.converters.opening import NOT_A_TEXT
from igtassist.errors import IgtError
from igtassist.project import recent, settings_file
from igtassist.version import VERSION
from igtassist.workflows import summaries
from igtassist.workflows.check import FileCheck
from igtassist.workflows.check_dictionaries import DictionaryCheck

_PROBLEMS = 30  # that are listed for a file
_COUNTS = ("format", "sentences", "words", "glossed", "suggested", "guesses", "doubtful", "language", "gloss_language")


def named(path: Path, offers: Offers) -> Json:
    return {"id": offers.offer(path), "name": path.name or str(path), "path": str(path)}


def _way_to_fill(file: FileCheck) -> str:
    if file.path.suffix.lower() == ".fwbackup":
        return "backup"
    return "in place" if file.fillable else "copy" if file.sentences else ""


def _file(file: FileCheck, offers: Offers) -> Json:
    sample = file.sample and {
        "words": [{"form": word.form} | word_lines(word, file.labels) for word in file.sample.words[:30]],
        "translation": file.sample.translation()[:300],
    }
    roles = {name.removeprefix("\\"): role for role, names in reversed(file.roles.items()) for name in names}
    return {
        **named(file.path, offers),
        **{name: getattr(file, name) for name in _COUNTS},
        "fill": _way_to_fill(file),
        "copy": named(copy, offers) if (copy := file.path.with_suffix(".igtassist.eaf")).is_file() else None,
        "sample": sample,
        "tiers": [
            {
                "name": its.name,
                "role": roles.get(its.name.removeprefix("\\"), ""),
                "sample": file.tier_samples[its.name],
            }
            for its in file.explanation
        ],
        "problems": list(map(for_the_app, file.problems[:_PROBLEMS])),
        "moreProblems": max(len(file.problems) - _PROBLEMS, 0),
    }


def _dictionary(dictionary: DictionaryCheck) -> Json:
    return {
        "name": dictionary.path.name,
        "entries": summaries.describe_entries(dictionary),
        "sample": summaries.describe_entry(dictionary),
        "problems": list(map(for_the_app, dictionary.problems)),
    }


def _project(workspace: Workspace, offers: Offers) -> Json:
    report, path, settings = workspace.report, workspace.settings_path, {}
    with suppress(IgtError):  # then reading the project has failed with the same message
        settings = settings_file.as_written(path)
    notes = [*report.failed, *(n for n in report.skipped if n.reason != NOT_A_TEXT), *report.notes] if report else []
    return {
        "names": [named(path, offers) for path in workspace.paths],
        "files": [_file(file, offers) for file in report.files] if report else None,
        "dictionaries": list(map(_dictionary, report.dictionaries)) if report else [],
        "notes": [for_the_app(str(note)) for note in notes],
        "settings": settings,
        "settingsPath": str(path),
        "roles": ROLES,
    }


def state(workspace: Workspace, offers: Offers) -> Json:
    if (job := workspace.job) and job.running:
        return {"job": {"title": job.title, "stage": job.stage, "done": job.done, "total": job.total}}
    result = workspace.result
    return {
        "job": None,
        "version": VERSION,
        "recent": [[named(path, offers) for path in paths] for paths in recent.recalled(PROJECTS)],
        "project": _project(workspace, offers) if workspace.paths else None,
        "title": ", ".join(path.name for path in workspace.paths),
        "sitting": workspace.sitting and workspace.sittings,
        "reviewed": list(map(for_the_app, workspace.written(workspace.paths))),
        "projectNumber": workspace.projects,
        "result": {
            "title": result.title,
            "lines": [line for line in map(for_the_app, result.lines) if line.strip()],
            "problems": list(map(for_the_app, (*result.problems, *workspace.troubles))),
            "made": result.made and named(result.made, offers) | {"opens": result.made.suffix == ".eaf"},
        },
    }


def folder(path: Path, kind: str, offers: Offers) -> Json:
    found = browsing.listing(path, kind)
    return {
        "places": [named(place, offers) for place in browsing.places()],
        "folder": named(path, offers),
        "parent": found.parent and named(found.parent, offers),
        "folders": [named(inner, offers) for inner in found.folders],
        "files": [named(file, offers) for file in found.files],
        "leftOut": found.left_out,
    }

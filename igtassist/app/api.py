"""What the page can ask for. Work is only started here; the page then asks for the state until it has ended."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from igtassist import files
from igtassist.app import actions, browsing, choosing, settings
from igtassist.app.browsing import Offers
from igtassist.app.review import api as review
from igtassist.app.review.views import Json
from igtassist.app.revising import api as revising
from igtassist.app.views import Views
from igtassist.app.workspace import ProjectAction, Workspace
from igtassist.choices import KEPT_LINES
from igtassist.converters.registry import WRITABLE
from igtassist.errors import IgtError
from igtassist.models.settings import Progress
from igtassist.plugins import PROGRAMS
from igtassist.project.settings_file import PATH_KEYS
from igtassist.workflows.conversion import Conversion

_ON_A_PROJECT = ("run", "setting", "lines")


def _one_of(value: str, known: tuple[str, ...]) -> str:
    return known[known.index(value)]


class Api:
    def __init__(self, workspace: Workspace, stop: Callable[[], None]) -> None:
        self._workspace, self._stop, self._offers = workspace, stop, Offers()
        self._views = Views(workspace, self._offers)
        self.calls: dict[str, Callable[[Json], Json | None]] = {
            "state": lambda request: None,
            "changes": lambda request: {"changed": workspace.notice_changes()},
            "undoable": lambda request: self._views.undoable(),
            "browse": self._browse,
            "open": self._open,
            "setting": self._setting,
            "lines": self._lines,
            "run": self._run,
            "look": self._look,
            "plugin": self._plugin,
            "show": self._show,
            "cancel": self._cancel,
            "quit": self._quit,
            **{name: partial(self._review, name) for name in review.CALLS},
        }

    def answer(self, name: str, request: Json) -> Json:
        try:
            if name in _ON_A_PROJECT and request.get("project") not in (None, self._workspace.projects):
                raise IgtError("Nothing was done, because another tab has opened the project that is shown below.")
            return self.calls[name](request) or self._views.state()
        except IgtError as error:
            return {"error": self._views.message(error.told)}

    def _review(self, name: str, request: Json) -> Json:
        sitting, number = self._workspace.sitting, self._workspace.sittings
        if not sitting or request.get("sitting", number) != number:
            return {"gone": True}
        return review.answer(sitting, name, request)

    def _look(self, request: Json) -> Json:
        revision = self._workspace.revision
        return (
            revising.look(revision, request, self._offers) if revision and not self._workspace.busy else {"gone": True}
        )

    def _path(self, request: Json) -> Path | None:
        return self._offers.taken(request["id"]) if request.get("id") else None

    def _browse(self, request: Json) -> Json:
        near = list(map(files.folder_of, self._workspace.paths))
        start = next(filter(os.path.isdir, (*near, *browsing.places())), Path.cwd())
        return self._views.folder(self._path(request) or start, request["kind"])

    def _open(self, request: Json) -> None:
        paths = [actions.example()] if request.get("example") else list(map(self._offers.taken, request["ids"]))
        self._workspace.start(f"Reading {paths[0].name}", partial(self._workspace.open, paths))

    def _setting(self, request: Json) -> None:
        """Its `id` names the file or folder to add or, with a role, the file for which that was chosen."""
        workspace, key = self._workspace, _one_of(request["key"], settings.KEYS)
        added = self._offers.taken(request["id"]) if key in PATH_KEYS and not request.get("remove") else None
        value = str(added or request["value"])
        remove = bool(request.get("remove")) or not value.strip()
        if key == "tier":
            change = self._role_change(self._path(request), value, remove=remove)
        else:
            change = settings.change_of(workspace.paths, key, value, remove=remove)
        if remove:
            workspace.start("Reading again", partial(workspace.remove_setting, change))
        else:
            workspace.start("Reading again", partial(workspace.change_settings, change, added=added))

    def _role_change(self, file: Path | None, rule: str, *, remove: bool) -> settings.SettingChange:
        paths, report = self._workspace.paths, self._workspace.report
        if file and not any(map(file.is_relative_to, paths)):  # it is only learned from
            return settings.role_change([file], [], rule, remove=remove)
        members = [its.path for its in report.files] + [its.path for its in report.failed] if report else []
        return settings.role_change(paths, members, rule, remove=remove)

    def _lines(self, request: Json) -> None:
        lines = [_one_of(line, KEPT_LINES) for line in request["lines"]]
        work = partial(self._workspace.keep_lines, lines, str(request.get("glossLanguage", "")))
        self._workspace.start("Getting the review ready", work)

    def _run(self, request: Json) -> None:
        workspace, name = self._workspace, request["name"]
        if name == "check":
            workspace.start("Reading", workspace.check)
        elif name == "review":
            workspace.start("Getting the review ready", workspace.review)
        elif name == "revise":
            workspace.start("Reading", workspace.revise)
        elif name == "revising":
            if not workspace.revision:
                raise IgtError("Nothing was done, because another tab has gone on to other work.")
            title, work = revising.work(workspace.revision, request, self._offers)
            workspace.start(title, partial(workspace.do_revising, work))
        elif name == "by-hand":
            workspace.start("Getting the review ready", workspace.gloss_by_hand)
        elif name == "withdraw" and workspace.sitting:
            workspace.start("Taking decisions out", partial(workspace.withdraw, workspace.sitting))
        else:
            title, action = self._action(request)
            workspace.start(title, partial(workspace.perform, action))

    def _action(self, request: Json) -> tuple[str, ProjectAction]:
        """A button's work, with its title."""
        if request["name"] == "copy":
            return "Making suggestions", partial(actions.fill_copy, path=self._offers.taken(request["id"]))
        if request["name"] == "merge":
            original, glossed = self._offers.taken(request["id"]), self._offers.taken(request["glossed"])
            replaces = bool(request.get("replace"))
            return "Merging", partial(actions.merge, original=original, glossed=glossed, replaces=replaces)
        if request["name"] == "export":
            return "Exporting", partial(actions.export, conversion=Conversion(_one_of(request["to"], WRITABLE)))
        if request["name"] == "publish":
            return "Publishing", partial(actions.export, conversion=choosing.publishing_of(request))
        plain: dict[str, tuple[str, ProjectAction]] = {
            "evaluate": ("Trying igtassist on your own glosses", actions.evaluate),
            "fill": ("Making suggestions", actions.fill),
            "refresh": ("Making suggestions anew", partial(actions.fill, refresh=True)),
            "accept": ("Accepting", partial(actions.accept, with_lift=bool(request.get("lift")))),
            "reject": ("Taking suggestions out", actions.reject),
            "undo": ("Undoing", actions.undo),
        }
        return plain[request["name"]]

    def _plugin(self, request: Json) -> None:
        program, folder = _one_of(request["program"], PROGRAMS), self._path(request)

        def work(progress: Progress) -> None:
            self._workspace.result = (
                actions.uninstall(program) if request.get("remove") else actions.install(program, folder)
            )

        self._workspace.start("Plugin", work)

    def _show(self, request: Json) -> None:
        """Only ever a folder, in the system's file manager: a file would be run."""
        path = self._offers.taken(request["id"])
        folder = path if path.is_dir() and path.suffix.lower() != ".app" else path.parent
        click.launch(str(folder))

    def _cancel(self, request: Json) -> None:
        if self._workspace.job:
            self._workspace.job.cancelled = True

    def _quit(self, request: Json) -> Json:
        self._workspace.close()
        answer = self._views.state()
        self._stop()
        return answer

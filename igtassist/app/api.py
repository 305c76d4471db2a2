"""What the page can ask for. Work is only started here; the page then asks for the state until it has ended."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from igtassist.app import browsing, views
from igtassist.app.browsing import Offers
from igtassist.app.review import api as review
from igtassist.app.review.views import Json
from igtassist.app.wording import for_the_app
from igtassist.app.workspace import Workspace, example
from igtassist.converters.registry import WRITABLE
from igtassist.errors import IgtError
from igtassist.igt.model import SURE
from igtassist.plugins import PROGRAMS

_PATH_SETTINGS, _TYPED_SETTINGS = ("train", "lexicon"), ("tier", "encoding", "gloss-lang", "language")


def _one_of(value: str, known: tuple[str, ...]) -> str:
    return known[known.index(value)]


class Api:
    def __init__(self, workspace: Workspace, stop: Callable[[], None]) -> None:
        self._workspace, self._stop, self._offers = workspace, stop, Offers()
        self.calls: dict[str, Callable[[Json], Json | None]] = {
            "state": lambda request: None,
            "browse": self._browse,
            "open": self._open,
            "setting": self._setting,
            "run": self._run,
            "plugin": self._plugin,
            "show": self._show,
            "cancel": self._cancel,
            "quit": self._quit,
            **{name: partial(self._review, name) for name in review.CALLS},
        }

    def answer(self, name: str, request: Json) -> Json:
        try:
            if name in ("run", "setting") and request.get("project") not in (None, self._workspace.projects):
                raise IgtError("Nothing was done, because another tab has opened this project meanwhile.")
            return self.calls[name](request) or views.state(self._workspace, self._offers)
        except IgtError as error:
            return {"error": for_the_app(str(error))}

    def _review(self, name: str, request: Json) -> Json:
        sitting, number = self._workspace.sitting, self._workspace.sittings
        if not sitting or request.get("sitting", number) != number:
            return {"gone": True}
        return review.answer(sitting, name, request)

    def _browse(self, request: Json) -> Json:
        near = [path if path.is_dir() else path.parent for path in self._workspace.paths]
        start = next(filter(os.path.isdir, (*near, *browsing.places())), Path.cwd())
        folder = self._offers.taken(request["id"]) if request.get("id") else start
        return views.folder(folder, request["kind"], self._offers)

    def _open(self, request: Json) -> None:
        paths = [example()] if request.get("example") else [self._offers.taken(name) for name in request["ids"]]
        self._workspace.start(f"Reading {paths[0].name}", partial(self._workspace.open, paths))

    def _setting(self, request: Json) -> None:
        key, remove = _one_of(request["key"], _PATH_SETTINGS + _TYPED_SETTINGS), bool(request.get("remove"))
        value = self._offers.taken(request["id"]) if key in _PATH_SETTINGS and not remove else request["value"]
        self._workspace.start("Reading again", partial(self._workspace.change_setting, key, str(value), remove=remove))

    def _run(self, request: Json) -> None:
        workspace, name = self._workspace, request["name"]
        if name == "copy":
            workspace.start("Making suggestions", partial(workspace.fill_copy, self._offers.taken(request["id"])))
        elif name == "withdraw" and workspace.sitting:
            workspace.start("Taking decisions out", partial(workspace.withdraw, workspace.sitting))
        elif name == "export":
            workspace.start("Exporting", partial(workspace.export, _one_of(request["to"], WRITABLE)))
        else:
            plain: dict[str, tuple[str, Callable[..., object]]] = {
                "check": ("Reading", workspace.check),
                "evaluate": ("Trying igtassist on your own glosses", workspace.evaluate),
                "fill": ("Making suggestions", workspace.fill),
                "refresh": ("Making suggestions anew", partial(workspace.fill, refresh=True)),
                "review": ("Getting the review ready", workspace.review),
                "accept": ("Accepting", partial(workspace.accept, SURE)),
                "reject": ("Taking suggestions out", workspace.reject),
                "undo": ("Undoing", workspace.undo),
            }
            workspace.start(*plain[name])

    def _plugin(self, request: Json) -> None:
        work = self._workspace.uninstall if request.get("remove") else self._workspace.install
        folder = self._offers.taken(request["id"]) if request.get("id") else None
        self._workspace.start("Plugin", partial(work, _one_of(request["program"], PROGRAMS), folder))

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
        answer = views.state(self._workspace, self._offers)
        self._stop()
        return answer

"""The commands around the glosser: app, review, plugin and cache."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from igtassist.cli import options, output
from igtassist.cli.output import say
from igtassist.messages.numbers import count
from igtassist.plugins import PROGRAMS, installer

if TYPE_CHECKING:
    from igtassist.app.workspace import Workspace

_port = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port to use on this computer. [default: any free one]",
)
_no_browser = click.option("--no-browser", is_flag=True, help="Only print the page's address.")


@click.command(short_help="Do the whole job in your browser.")
@click.argument("paths", metavar="[PATH...]", nargs=-1, type=options.PATH)
@_port
@_no_browser
def app(paths: tuple[Path, ...], port: int, no_browser: bool) -> None:
    """Open igtassist in your browser, with the project in PATH if you name one. Nothing leaves this computer."""
    from igtassist.app.workspace import Workspace
    from igtassist.project.corpus import as_paths

    workspace = Workspace()
    if paths:
        workspace.start("Reading", partial(workspace.open, as_paths(paths)))
    _serve(workspace, port, no_browser=no_browser)


def _serve(workspace: "Workspace", port: int, *, no_browser: bool, failed: bool = False) -> None:
    import threading
    import webbrowser

    from igtassist.app.server import AppServer

    server = AppServer(workspace, port)
    sys.setswitchinterval(0.0002)  # a key must not wait, at each of its steps, for the work in the background
    say(server.address)
    say("igtassist is at that address. When you have finished, press Quit there, or Ctrl-C here.", err=True)
    if not no_browser:
        # Some systems wait until the browser is closed.
        threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
    server.run()
    output.say_summary(workspace.written())
    for trouble in workspace.troubles:
        say(f"Error: {trouble}", err=True)
    click.get_current_context().exit(int(failed or bool(workspace.troubles)))


@click.command(short_help="Go through suggestions in your browser.")
@options.paths
@click.option(
    "-o", "--output", type=options.PATH, help="The new backup, for a FLEx backup. [default: NAME.reviewed.fwbackup]"
)
@_port
@_no_browser
@options.extra_training
@options.lexicon
@options.saved_model
@options.selection
@options.reading
@options.engine
def review(**values: Any) -> None:
    """Open a page on which to accept and correct suggestions for PATH, from the keyboard.

    Decisions are saved into the files as you go, and each correction improves the other suggestions. A FLEx backup
    never changes: what you confirm goes into a new one.
    """
    from igtassist.app.workspace import Workspace

    workspace = Workspace()
    workspace.choose(list(options.open_project().paths), options.typed())
    with output.progress_bar() as progress:
        outcome = workspace.review(progress)
    for note in (*outcome.skipped, *outcome.failed):
        say(f"Skipped {note}", err=True)
    _serve(workspace, values["port"], no_browser=values["no_browser"], failed=bool(outcome.failed))


@click.group(short_help="Add igtassist to ELAN or FlexTools, or remove it.")
def plugin() -> None:
    """Add igtassist to ELAN's Recognizers tab (elan) or to FlexTools (flex), or remove it."""


_program = click.argument("program", type=click.Choice(PROGRAMS, case_sensitive=False))
_folder = click.option(
    "--dir", "folder", type=options.PATH, help="ELAN's `extensions` or FlexTools' `Modules` folder, if it is not found."
)


@plugin.command()
@_program
@_folder
def install(program: str, folder: Path | None) -> None:
    """Install ELAN's recognizer, or the FlexTools modules."""
    say(f"Installed in {installer(program).install(folder)}. {installer(program).NEXT_STEP}")


@plugin.command()
@_program
@_folder
def uninstall(program: str, folder: Path | None) -> None:
    """Remove ELAN's recognizer, or the FlexTools modules."""
    removed = installer(program).uninstall(folder)
    say("\n".join(f"Removed {path}." for path in removed) or "It is not installed there.")


@click.command(short_help="Show or clear the models kept between runs.")
@click.argument("action", type=click.Choice(["show", "clear"]), default="show")
def cache(action: str) -> None:
    """Show or clear the trained models that are kept between runs. They hold your glossed sentences."""
    from igtassist import files
    from igtassist.project import cache as kept

    if action == "clear":
        kept.clear()
    sizes = [size for _, size in kept.models()]
    say(
        f"{files.cache_folder()}: {count(len(sizes), 'model')}, {sum(sizes) / 2**20:.0f} MB of at most "
        f"{kept.LIMIT / 2**20:.0f} MB."
    )

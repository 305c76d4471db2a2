"""The commands around the glosser: review, plugin and cache."""

import gc
import sys
from pathlib import Path
from typing import Any

import click

from igtassist.cli import options, output
from igtassist.cli.files_commands import HOW_TO_IMPORT
from igtassist.cli.output import count, say
from igtassist.plugins import PROGRAMS, installer


@click.command(short_help="Go through suggestions in your browser.")
@options.paths
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port to use on this computer. [default: any free one]",
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@options.extra_training
@options.lexicon
@options.saved_model
@options.selection
@options.reading
@options.engine
def review(**values: Any) -> None:
    """Open a page on which to accept and correct suggestions for PATH, from the keyboard.

    Decisions are saved into the files as you go, and each correction improves the other suggestions.
    """
    import webbrowser

    from igtassist.review.server import ReviewServer
    from igtassist.review.sitting import open_sitting

    given = options.Given(values)
    with output.progress_bar() as progress:
        sitting, outcome = open_sitting(given["paths"], given.learning, given.selection, progress)
    for note in (*outcome.skipped, *outcome.failed):
        say(f"Skipped {note}", err=True)
    server = ReviewServer(sitting, given["port"])
    # A keystroke must wait neither for a scan of the whole model nor, at each of its steps, for the saving thread.
    gc.freeze()
    sys.setswitchinterval(0.0002)
    say(server.address)
    say("The review page is at that address. Press Ctrl-C here when you have finished.", err=True)
    if not given["no_browser"]:
        webbrowser.open(server.address)
    server.run()
    for file in sitting.files:
        if file.backup:
            say(f"{file.path}: saved {count(len(file.saved), 'decision')}. Backup: {file.backup}")
        if file.for_flex:
            say(f"  To import into FLEx: {file.for_flex}")
        if file.trouble:
            say(f"Error: {file.trouble}", err=True)
    if any(file.for_flex for file in sitting.files):
        say("\n" + HOW_TO_IMPORT)
    click.get_current_context().exit(int(bool(outcome.failed) or any(file.trouble for file in sitting.files)))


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

"""Printing: results to stdout, progress and trouble to stderr."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from igtassist.messages.numbers import count
from igtassist.messages.problems import ProblemKind
from igtassist.messages.summary import Summary, Table
from igtassist.models.settings import Progress

if TYPE_CHECKING:
    from igtassist.igt.model import Sentence
    from igtassist.project.outcome import Outcome

_LISTED = 8


def harmless(text: str) -> str:
    """A file's control characters must not steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def say(text: str = "", *, err: bool = False) -> None:
    click.echo(harmless(text), err=err)


def say_json(content: Any) -> None:
    click.echo(json.dumps(content, ensure_ascii=False, indent=2, default=str))


def say_summary(summary: Summary) -> None:
    for message in summary.opening:
        say(str(message))
    for table in summary.tables:
        say_table(table)
    for file in summary.files:
        say(f"{file.path}: {file.done}")
        for remark in file.remarks:
            say(f"  {remark}")
        for label, path in file.made.items():
            say(f"  {label}: {path}")
    for message in summary.closing:
        say(f"\n{message}")


def say_table(table: Table) -> None:
    from rich.cells import cell_len

    rows = [table.headings, *table.rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    say()
    for row in rows:
        cells = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        say("  " + "   ".join(cells).rstrip())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal. In a log, one line when training starts."""
    if not sys.stderr.isatty():
        announced: list[str] = []

        def announce(stage: str, done: int, total: int) -> None:
            if stage in ("Training", "Counting") and not announced:
                announced.append(stage)
                say("Training…", err=True)

        yield announce
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=max(total, 1))


def notes_json(outcome: "Outcome") -> dict[str, Any]:
    return {
        name: [vars(note) | {"reason": note.reason} for note in notes]
        for name, notes in (("skipped", outcome.skipped), ("failed", outcome.failed), ("notes", outcome.notes))
    }


def finish(outcome: "Outcome") -> None:
    """Say what was skipped and what failed, and exit with 1 if anything did."""
    others = [note.path.name for note in outcome.skipped if note.kind is ProblemKind.OTHER_KIND]
    if others:
        listed = others if len(others) <= _LISTED else [*others[:_LISTED], "…"]
        say(f"Skipped {count(len(others), 'file')} of other kinds: {', '.join(listed)}", err=True)
    for note in outcome.skipped:
        if note.kind is not ProblemKind.OTHER_KIND:
            say(f"Skipped {note}", err=True)
    for note in outcome.notes:
        say(f"Note: {note}", err=True)
    for note in outcome.failed:
        say(f"Error: {note}", err=True)
    if outcome.failed:
        click.get_current_context().exit(1)


def interlinear(sentence: "Sentence", width: int = 76) -> list[str]:
    from rich.cells import cell_len

    from igtassist.igt import leipzig

    blocks: list[list[str]] = [["", "", ""]]
    for word in sentence.words[:40]:
        cells = [
            " ".join(text.split())[:60]
            for text in (word.form, leipzig.segmentation(word.morphemes), leipzig.gloss_of(word))
        ]
        size = max(map(cell_len, cells)) + 2
        if cell_len(blocks[-1][0]) + size > width and blocks[-1][0]:
            blocks.append(["", "", ""])
        blocks[-1] = [line + cell + " " * (size - cell_len(cell)) for line, cell in zip(blocks[-1], cells, strict=True)]
    lines = [line.rstrip() for block in blocks for line in block if line.strip()]
    if sentence.translations:
        lines.append(f"‘{' '.join(sentence.translation().split())[:300]}’")
    return lines

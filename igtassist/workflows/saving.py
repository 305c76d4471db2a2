"""Writing what a command has drafted into the file, and keeping the files for FLEx beside it in step."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from igtassist import files
from igtassist.errors import FileError
from igtassist.project import batches, renamed_labels, restoring, transaction
from igtassist.project.corpus import Source
from igtassist.project.journal import Change, Command, Journal
from igtassist.project.outcome import Outcome
from igtassist.project.renamed_labels import Renaming
from igtassist.project.transaction import Draft
from igtassist.workflows import for_flex


@dataclass
class Saved:
    """The files that were written."""

    written: Path | None = None
    backup: Path | None = None
    notes: Path | None = None  # the notes-only file for FLEx


def put_back(source: Source) -> None:
    """Before anything else is written to a file, it gets the decisions that the journal has added to it."""
    if not (restoration := source.restoration):
        return
    was_missing = restoration.document.data != restoration.on_disk
    # Decisions that have never been in the file have had no file to import into FLEx either.
    never_held = [change for change in restoration.changes if not change.held_since]
    importable = for_flex.import_of(restoration.document, restoration.change.edits) if never_held else None
    side_file = for_flex.import_name(source.path)
    if importable:
        never_held[-1].side_file = side_file.name
    restoration.put_back()
    if was_missing:
        for_flex.keep_notes(source.path, restoration.document)
    if importable:
        files.write_together({side_file: importable}, made_from=source.path)
    source.restoration = None


def save(source: Source, draft: Draft, command: Command, side_file: Path | None = None) -> Saved:
    """Write a draft into its file. `side_file` has been made for this change, and goes if that is undone."""
    put_back(source)
    saved = Saved()
    if draft.new.data != draft.old.data:
        change = _change_of(source, draft, command)
        change.side_file = side_file.name if side_file else ""
        saved.backup = transaction.commit(source.path, draft.old.data, draft.new.data, change)
        saved.written = source.path
        restoring.make_way(source.path, change)
    saved.notes = for_flex.keep_notes(source.path, draft.new)
    return saved


def save_together(
    drafts: Mapping[Source, Draft],
    command: Command,
    outcome: Outcome,
    renaming: Renaming | None = None,
    owners: Sequence[Path] = (),
) -> list[Path]:
    """Write all the drafts or none. `owners` are the files and folders whose settings are to have the `renaming`."""
    items = []
    for source, draft in drafts.items():
        put_back(source)
        change = _change_of(source, draft, command)
        change.amends, change.renamed = restoring.amended(source.path, change), list(renaming or ())
        items.append(batches.Item(source.path, draft.old.data, draft.new.data, change))

    def remember() -> None:
        if renaming:
            for owner in owners:
                renamed_labels.remember(owner, renaming)

    backups = batches.commit(items, remember)
    for item, draft in zip(items, drafts.values(), strict=True):
        try:
            restoring.make_way(item.path, item.change)
            for_flex.keep_notes(item.path, draft.new)
        except FileError as error:  # the change itself has been made
            outcome.notes.append(error.problem)
    return backups


def _change_of(source: Source, draft: Draft, command: Command) -> Change:
    change = Journal(source.path).begin(command, draft.new)
    change.edits, change.rewordings = draft.edits, draft.rewordings
    if not command.action.is_deciding:
        with suppress(OSError):  # then writing fails too, and says why
            change.worked_on = Journal(source.path).last_worked_on()
    return change

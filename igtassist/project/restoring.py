"""Bringing back decisions that a file lacks: after a stale save by another program, a read-only spell or a crash."""

import time
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from igtassist.converters.document import Fillable
from igtassist.igt import leipzig
from igtassist.igt.edits import Edit, net
from igtassist.igt.model import Place
from igtassist.igt.rewording import Rewording
from igtassist.messages import remedies
from igtassist.messages.numbers import listed
from igtassist.messages.problems import Problem, ProblemKind
from igtassist.project import renaming, rewording, transaction
from igtassist.project.journal import Action, Change, Command, Journal, Reading
from igtassist.project.places import moves
from igtassist.project.replay import Conflict, replay, replay_rewordings
from igtassist.project.word_finder import WordFinder

# A program that had the file open may bring back a decision that was undone. But the linguist may also make it anew
# there, and that must not be undone again. So the undoing is insisted on only for a short while.
_TAKEN_BACK_SECONDS = 3600
_LISTED = 5


@dataclass
class Restoration:
    """What the journal has added to a file as it was read. Only `put_back` writes it."""

    path: Path
    on_disk: bytes
    document: Fillable  # with the decisions in it
    change: Change  # its edits are those decisions
    changes: list[Change]  # the journal's open ones
    conflicts: list[Conflict] = field(default_factory=list)  # that the user has not been shown
    is_a_change: bool = True  # of its own, for `undo`; it is not when a review goes on after another program's save

    @property
    def notes(self) -> list[Problem]:
        found = []
        reworded = [its.as_edit for its in self.change.rewordings]
        if edits := [*reworded, *self.change.edits]:
            names = listed(list(map(transaction.named, edits)), _LISTED)
            detail = f"decisions of yours were missing from it, and are applied again: {names}."
            found.append(Problem(self.path, detail, remedies.WITHDRAW_RESTORED, ProblemKind.RESTORED))
        if self.conflicts:
            decided = listed([with_decision(conflict.edit) for conflict in self.conflicts], _LISTED)
            detail = f"words that you had decided on have been changed or removed since, and are left alone: {decided}."
            found.append(Problem(self.path, detail, "Correct them again if that was not meant.", ProblemKind.CONFLICT))
        return found

    def put_back(self) -> None:
        """Write the decisions into the file, and note in the journal that it holds them."""
        if self.document.data != self.on_disk:
            write = transaction.commit if self.is_a_change else transaction.write
            write(self.path, self.on_disk, self.document.data, self.change)
        self.on_disk = self.document.data
        for change in self.changes:
            told = [conflict.edit.place for conflict in self.conflicts if conflict.change is change]
            if told or not change.held_since or not change.is_open:
                change.told += told
                change.held_since = change.held_since or time.time()
                Journal(self.path).update(change)
        self.changes = []


def with_decision(edit: Edit) -> str:
    """A word's name, and what the user had made of it."""
    if edit.new.declined:
        decided = "rejected its suggestion"
    elif edit.new.form != edit.old.form:
        decided = f"“{edit.new.form}”"
    else:
        decided = f"{leipzig.segmentation(edit.new.morphemes)} ‘{leipzig.gloss_of(edit.new)}’".strip()
    return f"{transaction.named(edit)} (you had {decided})"


def _taken_back(change: Change) -> set[Place]:
    return {edit.place for edit in change.edits} - {edit.place for edit in net(change.edits)}


def _insisted_on(change: Change) -> list[Edit]:
    """The edits that still come back."""
    is_fresh = not change.held_since or time.time() - change.held_since < _TAKEN_BACK_SECONDS
    dropped = {*change.withdrawn, *(() if is_fresh else _taken_back(change))}
    return [edit for edit in change.decisions if edit.place not in dropped]


def _rewordings_insisted_on(change: Change) -> list[Rewording]:
    decided = (its for its in change.rewordings if change.command.action.is_deciding or its.place in change.amends)
    return [its for its in decided if its.place not in change.withdrawn]


def restore(path: Path, document: Fillable) -> Restoration | None:
    """None if the file's journal has no open part."""
    renaming.follow(path)
    journal = Journal(path)
    if not (changes := journal.open_changes()):
        return None
    found = Restoration(path, document.data, document, journal.begin(Command.start(Action.RESTORE)), changes)

    def other_reading(change: Change) -> Reading | None:
        return None if change.reading.suits(document) else change.reading

    for reading, group in groupby((change for change in changes if change.is_open), other_reading):
        steps = [(change, _insisted_on(change)) for change in group]
        options = steps[-1][0].reading.applied_to(document.options)
        current = type(document)(found.document.data, options) if reading else found.document
        wordings = [(change, _rewordings_insisted_on(change)) for change, _ in steps]
        rewordings, conflicts = replay_rewordings(current, wordings)
        draft = rewording.draft(current, rewordings)
        edits, of_edits = replay(draft.new, steps)
        conflicts += of_edits
        found.conflicts += [conflict for conflict in conflicts if conflict.edit.place not in conflict.change.told]
        if edits:
            # Read once more, with the corpus's names for any tiers that the edits have to make.
            draft = draft.followed_by(transaction.draft(type(document)(draft.new.data, options), edits))
        found.conflicts += [Conflict(steps[-1][0], *refusal) for refusal in draft.refused]
        if edits or rewordings:
            earlier = found.change
            found.change = journal.begin(earlier.command, draft.new)
            found.change.edits = earlier.edits + draft.edits
            found.change.rewordings = earlier.rewordings + draft.rewordings
            found.document = type(document)(draft.new.data, document.options)
    return found


def make_way(path: Path, later: Change) -> None:
    """Earlier edits must not come back over what a command has just written."""
    journal = Journal(path)
    changes = [change for change in journal.open_changes() if change.number < later.number]
    finder = WordFinder(changes, later.text)
    accepted = {edit.place for edit in later.edits if edit.new.glossed and edit.old.suggested}
    for change in changes:
        places = _taken_back(change)
        if later.command.action is Action.ACCEPT:
            places |= _places_among(change, accepted, finder)
        _withdraw(journal, change, places)


def amended(path: Path, later: Change) -> list[Place]:
    """The places at which a command has changed open decisions, so that its changes must come back with those.

    Where it has reworded such a sentence, that is the rewording and all its edits there.
    """
    changes = [change for change in Journal(path).open_changes() if change.is_open]
    finder = WordFinder([*changes, later], later.text)
    decided = {finder.find(change, edit.place) for change in changes for edit in _insisted_on(change)}
    sentences = {finder.sentence_of(c, its.sentence) for c in changes for its in _rewordings_insisted_on(c)}
    sentences |= {place.sentence for place in decided if place}
    reworded = {its.place for its in later.rewordings if its.sentence in sentences}
    numbers = {place.sentence for place in reworded}
    edited = {edit.place for edit in later.edits if edit.place in decided or edit.place.sentence in numbers}
    return sorted(reworded | edited)


def withdraw(path: Path, restoration: Change) -> list[Change]:
    """Note that the decisions that were put back are not to come back again. Returns the changes that had them."""
    journal, restored = Journal(path), {edit.place for edit in restoration.edits}
    changes, reworded = journal.open_changes(), {its.sentence for its in restoration.rewordings}
    finder = WordFinder((change for change in changes if change.number < restoration.number), restoration.text)
    affected = []
    for change in reversed(changes):
        if change.number > restoration.number:
            moved = moves(change.text, restoration.text)
            restored -= {moved(edit.place) for edit in net(change.edits)}  # these have been decided anew
            continue
        places = {its.place for its in change.rewordings if finder.sentence_of(change, its.sentence) in reworded}
        if places := places | _places_among(change, restored, finder):
            affected.append((change, places))
    for change, places in affected:  # only now, since the finder passes over what is withdrawn
        _withdraw(journal, change, places)
    return [change for change, _ in affected]


def _places_among(change: Change, places: set[Place], finder: WordFinder) -> set[Place]:
    """The change's own places that have become some places of a later one."""
    return {edit.place for edit in change.edits if finder.find(change, edit.place) in places}


def _withdraw(journal: Journal, change: Change, places: set[Place]) -> None:
    if new := places.difference(change.withdrawn):
        change.withdrawn += sorted(new)
        journal.update(change)

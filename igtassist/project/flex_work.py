"""What one version of a FLEx project lacks of the work that its reviews have done.

What has been done to a token in FLEx always stays. That includes taking a decision out again, so a version must be told
from one that has never had it. It is known to have received a sitting by the objects that the sitting has made.
"""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from igtassist.converters.flex.project.confirming import Confirmer
from igtassist.converters.flex.project.decisions import Decision, has_lost_a_sense, lacks_only_entries, main_lines
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.new_morphemes import EntryChoice, MorphemeKey, key_of
from igtassist.errors import FileError
from igtassist.igt.edits import Edit, same
from igtassist.igt.model import Place, Word
from igtassist.messages import remedies
from igtassist.project.flex_reviews import reviews_of
from igtassist.project.journal import Change
from igtassist.project.places import moves, outlines


@dataclass
class KeptWork:
    """The decisions and the choices of entries that are still to go into a version."""

    decisions: dict[Place, Decision] = field(default_factory=dict)
    choices: dict[MorphemeKey, EntryChoice] = field(default_factory=dict)
    conflicts: list[Edit] = field(default_factory=list)  # for tokens that have been changed or removed in FLEx
    taken_over: int = 0  # of the decisions, those from other backups of which it has nothing yet
    sittings: list[int] = field(default_factory=list)  # the numbers of the changes that all this comes from


class _Noted(NamedTuple):
    """An edit in a journal."""

    edit: Edit
    sitting: int  # its change's number
    position: int  # among that one's edits
    is_own: bool  # it was made on this very backup


class _History(NamedTuple):
    """All that has been decided for one token, in order."""

    notes: list[_Noted]

    @property
    def first(self) -> Word:
        return self.notes[0].edit.old

    @property
    def decided(self) -> Word:
        return self.notes[-1].edit.new

    @property
    def has_come_to_nothing(self) -> bool:
        """Whether it was undone, or leaves nothing that a project could hold."""
        return self.decided.declined or not self.decided.statuses or same(self.first, self.decided)

    def has_passed(self, held: Word) -> bool:
        """Whether a token is as it has been at some time in the reviews."""
        versions = (version for note in self.notes for version in (note.edit.old, note.edit.new))
        return any(main_lines(held) == main_lines(its) or lacks_only_entries(held, its) for its in versions)


class _Journals:
    """The sittings on a project's backups, with their words found again in one version."""

    def __init__(self, project: ProjectDocument, undone: Container[int]) -> None:
        self.sittings: list[int] = []
        self.choices: list[tuple[int, EntryChoice]] = []  # each after its sitting
        self.overruled: set[str] = set()  # the rejected analyses that have been confirmed knowingly
        self.found: dict[Place, list[_Noted]] = {}
        self.lost: dict[tuple[int, Place], list[_Noted]] = {}  # by their sittings, and their places then
        self._received: dict[int, int] = {}  # for a sitting: how many of its edits the version has had
        self._wholly_received: set[int] = set()
        path, now = project.objects.path.resolve(), outlines(project.sentences)
        then, moved = now, moves(now, now)
        for backup, change in reviews_of(project.objects.project, path):
            if change.number in undone or not change.backup_review:
                continue
            _check_language(project, change)
            self.sittings.append(change.number)
            self.choices += [(change.number, choice) for choice in change.backup_review.entries]
            self.overruled.update(change.backup_review.overruled)
            if received := _received_edits(project, change):
                self._received[change.number] = received
                self._wholly_received.update(change.backup_review.follows)
            if change.text != then:  # the sittings on one backup share their text
                then, moved = change.text, moves(change.text, now)
            for index, edit in enumerate(change.edits):
                note = _Noted(edit, change.number, index, backup == path)
                if place := moved(edit.place):
                    self.found.setdefault(place, []).append(note)
                else:
                    self.lost.setdefault((change.number, edit.place), []).append(note)

    def is_received(self, history: _History) -> bool:
        last = history.notes[-1]
        return last.sitting in self._wholly_received or last.position < self._received.get(last.sitting, 0)


def _received_edits(project: ProjectDocument, change: Change) -> int:
    """Those up to the last that has left an object of its own in a project. They arrive together."""
    records, received = project.objects.records, 0
    for index, edit in enumerate(change.edits):
        decision = Decision(edit.place, edit.new, (change.number, index))
        if decision.analysis_guid in records or decision.gloss_guid in records:
            received = index + 1
    return received


def _check_language(project: ProjectDocument, change: Change) -> None:
    if (language := change.reading.gloss_language) != project.gloss_language and not change.is_void:
        detail = f"its project has been reviewed with glosses in {language!r}, and not in {project.gloss_language!r}."
        raise FileError(project.objects.path, detail, remedies.set_gloss_language(language))


def kept_work(confirmer: Confirmer, undone: Container[int] = ()) -> KeptWork:
    """`undone` are the numbers of changes that are to be left out."""
    project = confirmer.project
    journals = _Journals(project, undone)
    work, open_histories = KeptWork(sittings=journals.sittings), []
    left_alone = list(map(_History, journals.lost.values()))
    for place, notes in journals.found.items():
        history = _History(sorted(notes, key=lambda note: (note.sitting, note.position)))
        held, last = project.chosen(place), history.notes[-1]
        is_received = journals.is_received(history)
        if is_received and has_lost_a_sense(project, place):
            continue
        if not _is_missing(held, history, is_received=is_received):
            if main_lines(held) != main_lines(history.decided):
                left_alone.append(history)
        elif confirmer.tokens.rejected_for(place, history.decided) not in ("", *journals.overruled):
            left_alone.append(history)  # its analysis has been rejected in FLEx since
        else:
            word = replace(history.decided, form=held.form)
            work.decisions[place] = Decision(place, word, (last.sitting, last.position))
            work.taken_over += not last.is_own and not lacks_only_entries(held, word)
            open_histories.append(history)
    # What FLEx's user has done since they took their work home needs no mention.
    told = (history for history in left_alone if not history.has_come_to_nothing and not journals.is_received(history))
    work.conflicts = [history.notes[-1].edit for history in told]
    work.choices = _open_choices(journals.choices, open_histories)
    return work


def _is_missing(held: Word, history: _History, *, is_received: bool) -> bool:
    """Whether a token, which the project holds so, is still to get its last decision."""
    decided = history.decided
    is_untouched = main_lines(held) == main_lines(history.first)
    if decided.declined:
        return is_untouched  # a project cannot hold a rejection, so the review goes on showing it
    if lacks_only_entries(held, decided):
        return True
    if is_received or not decided.statuses:
        return False
    if is_untouched:
        return not history.has_come_to_nothing
    # An earlier decision may have gone home, and have been corrected here since.
    return main_lines(held) != main_lines(decided) and history.has_passed(held)


def _open_choices(
    choices: Iterable[tuple[int, EntryChoice]], histories: Iterable[_History]
) -> dict[MorphemeKey, EntryChoice]:
    """A choice holds while a word that it was made for is still to go home. After that the linguist is asked anew."""
    waiting_since: dict[MorphemeKey, int] = {}
    for note in (note for history in histories for note in history.notes):
        for key in (key_of(morpheme.marked, morpheme.gloss) for morpheme in note.edit.new.morphemes):
            waiting_since[key] = min(note.sitting, waiting_since.get(key, note.sitting))
    found = {}
    for sitting, choice in sorted(choices, key=lambda pair: pair[0]):
        key = key_of(choice.morph, choice.gloss)
        if key in waiting_since and waiting_since[key] <= sitting:
            found[key] = choice
    return found

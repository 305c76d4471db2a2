"""Edits from the journal, carried over to a file that another program may have changed since."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from igtassist.converters.document import CHANGED_SINCE, Fillable
from igtassist.igt import slots
from igtassist.igt.edits import Edit, net, same
from igtassist.igt.model import Place, Word
from igtassist.igt.spelling import nfc
from igtassist.project.journal import Change
from igtassist.project.places import moves, outlines

GONE = "its sentence is no longer in the text, or no longer has this word."


class Conflict(NamedTuple):
    """An edit whose word someone else has changed."""

    change: Change
    edit: Edit
    reason: str


def replay(document: Fillable, steps: Iterable[tuple[Change, Iterable[Edit]]]) -> tuple[list[Edit], list[Conflict]]:
    """The edits that bring each word to where its steps end, from whichever point on their way it is at."""
    now = outlines(document.sentences)
    ways: dict[Place, list[Word]] = {}
    last: dict[Place, Conflict] = {}
    conflicts: list[Conflict] = []
    for change, edits in steps:
        moved, edits = moves(change.text, now), list(edits)
        conflicts += [Conflict(change, edit, GONE) for edit in net(edits) if moved(edit.place) is None]
        for edit in edits:
            if place := moved(edit.place):
                ways.setdefault(place, []).extend((edit.old, edit.new))
                last[place] = Conflict(change, edit, CHANGED_SINCE)
    found = []
    for place, way in ways.items():
        word = document.word(place)
        # The other program may have changed how accents are encoded, which changes no analysis.
        new = _at_the_end(place, _composed(word), list(map(_composed, way)))
        if new is None:
            conflicts.append(last[place])
        elif not same(_composed(word), new):
            found.append(Edit(place, word, slots.spelled_as(new, [word, *reversed(way)])))
    return found, conflicts


def _at_the_end(place: Place, word: Word, way: list[Word]) -> Word | None:
    """`way` is each version that the word has had. None if it is at none of them, in the slots that they differ in."""
    *earlier, end = way
    if any(same(word, version) for version in way):
        return replace(end, form=word.form)
    if same(way[0], end):
        return word  # all was taken back, so there is nothing to be in conflict with
    edits = (Edit(place, version, end) for version in earlier if not same(version, end))
    return next(filter(None, (edit.applied_to(word) for edit in edits)), None)


def _composed(word: Word) -> Word:
    return slots.respelled(word, lambda _, value: nfc(value))

"""Edits from the journal, carried over to a file that another program may have changed since."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from igtassist.converters.document import CHANGED_SINCE, Fillable
from igtassist.igt import slots
from igtassist.igt.edits import Edit, net, same
from igtassist.igt.model import Place, Sentence, Word
from igtassist.igt.rewording import Rewording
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


def replay_rewordings(
    document: Fillable, steps: Iterable[tuple[Change, Sequence[Rewording]]]
) -> tuple[list[Rewording], list[Rewording]]:
    """Those that bring each sentence to where its steps end, and those that fit no sentence as it is."""
    found: list[Rewording] = []
    unfit: list[Rewording] = []
    reworded: dict[int, Sentence] = {}
    for change, rewordings in steps:
        numbers = _sentences_now(change, document) if rewordings else {}
        for rewording in rewordings:
            number = numbers.get(rewording.sentence)
            if number is not None and rewording.expects(sentence := reworded.get(number, document.sentences[number])):
                reworded[number] = rewording.applied_to(sentence)
                found.append(replace(rewording, sentence=number))
            else:
                unfit.append(rewording)
    # Steps that lead back to where a sentence is now would be taken again at each reading.
    differing = {n for n, sentence in reworded.items() if outlines([sentence]) != outlines([document.sentences[n]])}
    return [rewording for rewording in found if rewording.sentence in differing], unfit


def _sentences_now(change: Change, document: Fillable) -> dict[int, int]:
    """Where each sentence that a change has reworded is, with its new words or with its old ones."""
    before, now = list(change.text), outlines(document.sentences)
    for rewording in reversed(change.rewordings):
        before[rewording.sentence] = structs.replace(before[rewording.sentence], words=rewording.wording)
    numbers = {}
    for text in (before, change.text):
        moved = moves(text, now)
        for number in {rewording.sentence for rewording in change.rewordings}:
            places = (moved(Place(number, index)) for index in range(len(text[number].words)))
            if place := next(filter(None, places), None):
                numbers[number] = place.sentence
    return numbers

"""Edits from the journal, carried over to a file that another program may have changed since."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from igtassist.converters.document import CHANGED_SINCE, Fillable
from igtassist.igt import slots
from igtassist.igt.edits import Edit, net, same
from igtassist.igt.model import Place, Word
from igtassist.igt.rewording import Rewording, wording_of
from igtassist.igt.spelling import nfc
from igtassist.project.journal import Change
from igtassist.project.places import Outline, outlines
from igtassist.project.word_finder import WordFinder, text_before

GONE = "its sentence is no longer in the text, or no longer has this word."


class Conflict(NamedTuple):
    """An edit whose word someone else has changed."""

    change: Change
    edit: Edit
    reason: str


def replay(document: Fillable, steps: Sequence[tuple[Change, Iterable[Edit]]]) -> tuple[list[Edit], list[Conflict]]:
    """The edits that bring each word to where its steps end, from whichever point on their way it is at."""
    finder = WordFinder((change for change, _ in steps), outlines(document.sentences))
    ways: dict[Place, list[Word]] = {}
    last: dict[Place, Conflict] = {}
    conflicts: list[Conflict] = []
    for change, edits in steps:
        edits = [edit for edit in edits if not finder.is_regrouped(change, edit.place)]
        conflicts += [Conflict(change, edit, GONE) for edit in net(edits) if not finder.find(change, edit.place)]
        for edit in edits:
            if place := finder.find(change, edit.place):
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
    document: Fillable, steps: Sequence[tuple[Change, Sequence[Rewording]]]
) -> tuple[list[Rewording], list[Conflict]]:
    """The rewordings that bring each sentence to where its steps end, from whichever point on their way it is at."""
    changes, sentences = [change for change, _ in steps], list(document.sentences)
    found: list[Rewording] = []
    last: dict[int, tuple[Change, Rewording]] = {}  # of each sentence
    conflicts: list[Conflict] = []
    now = outlines(sentences) if any(rewordings for _, rewordings in steps) else []
    for change, rewordings in steps:
        numbers = _sentences_now(change, changes, now) if rewordings else {}
        for rewording in rewordings:
            if (number := numbers.get(rewording.sentence)) is None:
                conflicts.append(Conflict(change, rewording.as_edit, GONE))
                continue
            last[number] = change, rewording
            if rewording.expects(sentence := sentences[number]):
                found.append(replace(rewording, sentence=number, wording=wording_of(sentence.words)))
                sentences[number] = found[-1].applied_to(sentence)
                [now[number]] = outlines([sentences[number]])
    for number, (change, rewording) in last.items():
        if not rewording.is_made_in(sentences[number]):
            conflicts.append(Conflict(change, rewording.as_edit, CHANGED_SINCE))
    # Steps that lead back to where a sentence is now would be taken again at each reading.
    differing = {number for number in last if [now[number]] != outlines([document.sentences[number]])}
    return [rewording for rewording in found if rewording.sentence in differing], conflicts


def _sentences_now(change: Change, changes: Sequence[Change], now: Sequence[Outline]) -> dict[int, int]:
    """Where each sentence that a change has reworded is, with its old words or with any later ones."""
    finder, before = WordFinder(changes, now), structs.replace(change, text=text_before(change), rewordings=[])
    unworded, numbers = WordFinder([], now), {}
    for number in {rewording.sentence for rewording in change.rewordings}:
        for found in (unworded.sentence_of(before, number), finder.sentence_of(change, number)):
            if found is not None:
                numbers[number] = found
    return numbers

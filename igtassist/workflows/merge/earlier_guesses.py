"""Telling the guesses that a merge has written from those that a person has corrected since."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from igtassist.igt import slots
from igtassist.igt.model import Status, Word
from igtassist.igt.slots import Slot
from igtassist.igt.spelling import nfc
from igtassist.project.journal import Action, Journal

_Content = tuple[str, frozenset[tuple[Slot, str]]]


def _content(word: Word) -> _Content:
    return nfc(word.form), frozenset((slot, nfc(value)) for slot, value in slots.values(word).items())


class EarlierGuesses:
    """Those in a file's journal. The flag `guess` alone says little, since people leave it when they correct a word."""

    def __init__(self, path: Path) -> None:
        self._journal = Journal(path)

    @cached_property
    def _contents(self) -> set[_Content]:
        """Most files hold no guess, and their journals need not be read."""
        merges = (change for change in self._journal.history() if change.command.action is Action.MERGE)
        written = (edit.new for change in merges for edit in change.edits)
        return {_content(word) for word in written if Status.GUESS in word.statuses}

    def judged(self, word: Word) -> Word:
        """The word, in doubt if it is flagged as a guess and is none of these."""
        if Status.GUESS in word.statuses and _content(word) not in self._contents:
            return replace(word, doubtful=True)
        return word

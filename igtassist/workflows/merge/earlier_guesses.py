"""Telling the guesses that a merge has written from those that a person has corrected since."""

from dataclasses import replace
from pathlib import Path

from igtassist.igt import slots
from igtassist.igt.model import Status, Word
from igtassist.igt.slots import Slot
from igtassist.igt.spelling import nfc
from igtassist.project.journal import Action, Journal


def _content(word: Word) -> tuple[str, frozenset[tuple[Slot, str]]]:
    return nfc(word.form), frozenset((slot, nfc(value)) for slot, value in slots.values(word).items())


class EarlierGuesses:
    """Those in a file's journal. The flag `guess` alone says little, since people leave it when they correct a word."""

    def __init__(self, path: Path) -> None:
        merges = (change for change in Journal(path).history() if change.command.action is Action.MERGE)
        written = (edit.new for change in merges for edit in change.edits)
        self._contents = {_content(word) for word in written if Status.GUESS in word.statuses}

    def judged(self, word: Word) -> Word:
        """The word, in doubt if it is flagged as a guess and is none of these."""
        if Status.GUESS in word.statuses and _content(word) not in self._contents:
            return replace(word, doubtful=True)
        return word

"""A word in its sentence, with what it is to become: the unit of a preview, and of a finding."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from igtassist.errors import IgtError
from igtassist.igt import leipzig, slots
from igtassist.igt.edits import Edit
from igtassist.igt.model import Place, Word
from igtassist.igt.slots import Slot
from igtassist.project.index import IndexedSentence


@dataclass(frozen=True)
class Occurrence:
    entry: IndexedSentence
    position: int  # among the sentence's words and punctuation
    new: Word | None = None  # None where igtassist does not know what is right

    @property
    def path(self) -> Path:
        return self.entry.address.path

    @property
    def place(self) -> Place:
        return Place(self.entry.address.number, self.position)

    @property
    def id(self) -> str:
        """Its file, and the numbers of its sentence and its word, counted from 1."""
        return f"{self.path.as_posix()}:{self.place.sentence + 1}:{self.position + 1}"

    @property
    def where(self) -> str:
        return self.entry.where

    @property
    def old(self) -> Word:
        return self.entry.sentence.words[self.position]

    @property
    def differences(self) -> list[tuple[str, str, str]]:
        """Each line that changes, with its old value and its new one."""
        old, new = _lines(self.old), _lines(self.new or self.old)
        return [(line, old.get(line, ""), new.get(line, "")) for line in old | new if old.get(line) != new.get(line)]

    @property
    def edit(self) -> Edit:
        return Edit(self.place, self.old, self.new or self.old)


def chosen(places: Sequence[Occurrence], skip: Collection[str]) -> Sequence[Occurrence]:
    """Without those whose ids are to be skipped. A slip in an id must not let its word be changed."""
    if not skip:
        return places
    skipped = {name.replace("\\", "/") for name in ([skip] if isinstance(skip, str) else skip)}
    if unknown := skipped - {place.id for place in places}:
        raise IgtError(f"{min(unknown)} is not one of the places that would change, so nothing was changed.")
    return [place for place in places if place.id not in skipped]


def _lines(word: Word) -> dict[str, str]:
    """As they stand under the word, with the values of its morphemes joined."""
    values = slots.values(word)
    lines = {"word": word.form}
    for slot, value in values.items():
        if slot.morpheme is None:
            lines[slot.line] = value
        elif slot.line not in lines:
            own = [values.get(Slot(slot.line, index), leipzig.EMPTY) for index in range(len(word.morphemes))]
            lines[slot.line] = leipzig.join(word.morphemes, own)
    return lines

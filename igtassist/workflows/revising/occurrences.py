"""A word in its sentence, with what it is to become: the unit of a preview, and of a finding."""

from dataclasses import dataclass
from pathlib import Path

from igtassist.igt.edits import Edit
from igtassist.igt.model import Place, Word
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
    def edit(self) -> Edit:
        return Edit(self.place, self.old, self.new or self.old)

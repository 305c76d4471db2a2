"""Between a word as its file writes it and as igtassist knows it.

A file may repeat punctuation on its morphs, or keep several in one cell. Readers, writers and the record of our
suggestions all deal in cells as they are written. Everything else sees morphemes, without punctuation.
"""

from collections.abc import Sequence
from dataclasses import replace

from igtassist.igt import joined, leipzig, punctuation, slots
from igtassist.igt.edits import Edit
from igtassist.igt.model import Morpheme, Sentence, Status, Word
from igtassist.igt.orthography import Orthography


class Notation:
    """How one file writes its analyses."""

    def __init__(self, sentences: Sequence[Sentence], orthography: Orthography, *, of_entries: bool = False) -> None:
        """`of_entries`: each cell is a dictionary's entry, and so one morpheme, whatever stands beside its word."""
        self._orthography, self._of_entries = orthography, of_entries
        self._unbroken: set[str] = set()
        self._brackets = "<>"
        for word in (word for sentence in sentences for word in sentence.words):
            for cell in (m for m in word.morphemes if m.gloss and joined.is_joined(m.form)):
                parts = joined.parts_of(cell)
                if len(parts) == 1:
                    self._unbroken.add(cell.form)
                elif any(part.inside is not None for part in parts):
                    self._brackets = next(pair for pair in leipzig.INFIX_BRACKETS if pair[0] in cell.form)

    def _parts(self, cell: Morpheme) -> list[Morpheme]:
        return [cell] if self._of_entries else joined.parts_of(cell, self._unbroken)

    def _punctuation(self, words: Sequence[Word], index: int) -> punctuation.Repeated:
        if self._of_entries:
            words, index = [words[index]], 0
        return punctuation.repeated_in(words, index, self._orthography)

    def read(self, words: Sequence[Word], index: int) -> Word:
        """One of a sentence's written words as it is meant. That is the very word, if it has nothing to take apart."""
        word = words[index]
        if repeated := self._punctuation(words, index):
            word = repeated.taken_from(word)
        if word.misaligned or not any(joined.is_joined(cell.form) for cell in word.morphemes):
            return word
        parts = [part for cell in word.morphemes for part in self._parts(cell)]
        return word if len(parts) == len(word.morphemes) else replace(word, morphemes=parts)

    def written(self, words: Sequence[Word], edit: Edit, *, in_cells: bool) -> Word:
        """What is to be written for an edit of one of these written words. Its cells and punctuation stay if they can.

        `in_cells`: the layout has a cell for each morph, and not one hyphenated token for the word.
        """
        old = words[edit.place.word]
        repeated = self._punctuation(words, edit.place.word)
        new = slots.copy(edit.new)
        if not edit.recuts:
            new.morphemes = self._in_old_cells(new.morphemes, repeated.taken_from(old).morphemes)
            return repeated.put_on(new)
        if not self._of_entries and (in_cells or self._brackets != "<>"):
            new.morphemes = joined.with_infixes_in_hosts(new.morphemes, self._brackets)
        # Punctuation that an earlier release suggested goes with its morphemes.
        return repeated.without_cells().put_on(new) if old.segmentation_status is Status.HUMAN else new

    def _in_old_cells(self, morphemes: Sequence[Morpheme], cells: Sequence[Morpheme]) -> list[Morpheme]:
        found, start = [], 0
        for cell in cells:
            end = start + len(self._parts(cell))
            found.append(joined.cell_of(morphemes[start:end], self._brackets, cell))
            start = end
        return found

    def cell_numbers(self, words: Sequence[Word], index: int) -> list[int | None]:
        """For each cell of a written word, the place of its first morpheme once it is read, if it has one."""
        repeated = self._punctuation(words, index)
        places: list[int | None] = [None] * len(repeated.opening)
        start = 0
        for cell in repeated.taken_from(words[index]).morphemes:
            places.append(start)
            start += len(self._parts(cell))
        return places + [None] * len(repeated.closing)

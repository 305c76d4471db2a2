"""What all files under review share. A decision goes into the file's journal first, and is written afterwards."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from igtassist.converters.document import Reviewable
from igtassist.converters.flex.project.new_morphemes import EntryChoice
from igtassist.igt.edits import Edit
from igtassist.igt.model import Place, Word
from igtassist.igt.rewording import Rewording
from igtassist.messages.problems import Problem
from igtassist.messages.summary import FileResult
from igtassist.project.corpus import Source
from igtassist.project.journal import BackupReview, Change, Command, Journal
from igtassist.project.places import outlines
from igtassist.project.transaction import Refusal

Decisions = Mapping[Place, Word]  # each word as it is to be


class Work(NamedTuple):
    """All that a sitting has done to a file at one moment. The saving goes by this, while the sitting goes on."""

    original: Reviewable
    rewordings: tuple[Rewording, ...]
    decisions: Decisions
    entries: tuple[EntryChoice, ...] = ()  # for the new morphemes of a FLEx project

    @property
    def size(self) -> int:
        return len(self.rewordings) + len(self.decisions)

    @property
    def edits(self) -> list[Edit]:
        return [Edit(place, self.original.word(place), word) for place, word in self.decisions.items()]


class UnderReview(ABC):
    """A decision is first only in `decisions`, then kept in the journal, and at last `written`."""

    def __init__(self, source: Source, document: Reviewable, usual_lines: set[str], command: Command) -> None:
        self.source, self.path, self.usual_lines, self._command = source, source.path, usual_lines, command
        self.original = document
        self.restored = source.restoration.change if source.restoration else None  # what the journal had added to it
        self.decisions: dict[Place, Word] = {}
        self.version = self.saved_version = 0  # of the decisions
        self.refused: list[Refusal] = []
        self.trouble: Problem | None = None
        self.changed_on_disk = False  # by another program, which has finished
        self.backup: Path | None = None  # of what has been replaced
        self.written = Work(document, (), {})
        self._kept = self.written  # what the journal holds
        self._change: Change | None = None

    @property
    @abstractmethod
    def work(self) -> Work:
        """A copy, which later decisions leave as it is."""

    def keep(self, work: Work) -> None:
        """Once this returns, no crash and no other program can lose the work."""
        # The decisions in a sentence that has been reworded are noted anew, at their words' new places.
        pairs = zip_longest(self._kept.rewordings, work.rewordings)
        reworded = {its.sentence for pair in pairs if pair[0] is not pair[1] for its in pair if its}
        kept = {place: word for place, word in self._kept.decisions.items() if place.sentence not in reworded}
        steps = []
        for place in {**kept, **work.decisions}:
            old, new = (its.get(place) or work.original.word(place) for its in (kept, work.decisions))
            if old is not new:
                steps.append(Edit(place, old, new))
        if not steps and not reworded and work.entries == self._kept.entries:
            return
        journal = Journal(self.path)
        self._change = self._change or self._begin(journal, work)
        edits = [edit for edit in self._change.edits if edit.place.sentence not in reworded] + steps
        change = structs.replace(self._change, edits=edits, rewordings=list(work.rewordings), held_since=0.0)
        if reworded:
            change.text = outlines(work.original.sentences)
        change.backup_review = self._backup_review(change, work)
        journal.write(change)
        self._change, self._kept = change, work

    def _backup_review(self, change: Change, work: Work) -> BackupReview | None:
        """What the journal keeps besides the edits, if this is a FLEx backup."""
        return None

    @abstractmethod
    def _begin(self, journal: Journal, work: Work) -> Change:
        """The sitting's change, with no edits yet."""

    @abstractmethod
    def write(self, *, at_once: bool = False) -> None:
        """Write what the journal holds. Unless that is wanted `at_once`, it must not hold up the keys."""

    @property
    @abstractmethod
    def is_behind(self) -> bool:
        """Whether there are decisions that have not been written."""

    @property
    @abstractmethod
    def result(self) -> FileResult | None:
        """What has been written, if anything."""

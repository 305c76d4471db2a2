"""Our records in one file, brought together with its words. Each format only says where it keeps them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

from igtassist.converters.patching import matching, record, trust
from igtassist.converters.patching.matching import Claim
from igtassist.converters.patching.record import IN_DOUBT, Entry, SentenceRecord
from igtassist.igt import slots
from igtassist.igt.edits import Edit
from igtassist.igt.model import Place, Sentence, Status

Record = TypeVar("Record", bound=SentenceRecord)
Holder = TypeVar("Holder")
Entries = dict[int, dict[int, Entry]]  # by sentence and by word


@dataclass
class Note(Generic[Holder]):
    """Where one sentence keeps its record. It has several such notes or lines after two sentences have been joined."""

    holders: list[Holder] = field(default_factory=list)
    remark: str = ""  # what someone has typed into them

    def add(self, holder: Holder, *remarks: str) -> None:
        self.holders.append(holder)
        self.remark = " ".join(filter(None, (self.remark, *remarks)))


class Recorded(Generic[Record]):
    """Making one sets the statuses of the words that the records speak of."""

    def __init__(self, sentences: Sequence[Sentence], claims: Sequence[Claim[Record]]) -> None:
        self._sentences = sentences
        matches = matching.match(sentences, claims)
        self.entries: dict[Place, Entry] = trust.judge(sentences, matches)
        # The records that still describe their sentences.
        self.records: dict[int, Record] = {
            claim.home: claim.record
            for claim in reversed(claims)
            if claim.home is not None and claim.record.describes(sentences[claim.home].words)
        }
        # A doubt may rest on other words, so it is put on record before those can change.
        doubted = {
            place.sentence
            for place, entry in matches.certain.items()
            if self.entries[place].percent == IN_DOUBT != entry.percent
        }
        # Those of sentences whose lines do not align just now, so that their words cannot be told apart.
        self.set_aside: dict[int, Record] = {
            claim.home: claim.record for claim in claims if claim.home is not None and sentences[claim.home].problem
        }
        moved = {place.sentence for place in self.entries} - self.records.keys()
        # The sentences whose records are renewed whenever the file is written.
        self.outdated = matches.displaced | doubted | moved

    def doubt(self, flagged: Iterable[Place]) -> None:
        """Leave unreviewed those of these words whose flags no record explains."""
        for place in flagged:
            word = self._sentences[place.sentence].words[place.word]
            if word.statuses and place not in self.entries:
                self.entries[place] = trust.doubt(word, None, slots.with_status(word, Status.GUESS) or None)

    def after(self, edits: Iterable[Edit]) -> Entries:
        """The entries that the file is to have once these edits are in it."""
        entries = dict(self.entries)
        for edit in edits:
            old = entries.pop(edit.place, None)
            if new := record.entry_of(edit.new, self._attested):
                new.undo = dict(old.undo) if old else {}
                entries[edit.place] = new
        grouped: Entries = {}
        for place, entry in entries.items():
            grouped.setdefault(place.sentence, {})[place.word] = entry
        return grouped

    @cached_property
    def _attested(self) -> set[tuple[str, str, int]]:
        return trust.uses_in(word for sentence in self._sentences for word in sentence.words if word.glossed)

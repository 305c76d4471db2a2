"""The `\\rev` lines, which flag a record's words and hold our record of them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from igtassist.converters.lines import shapes
from igtassist.converters.lines.bundle import GLOSS, MORPH
from igtassist.converters.lines.edits import row_for
from igtassist.converters.patching import flag_text, matching, record, trust, version_1
from igtassist.converters.patching.matching import Claim
from igtassist.converters.patching.record import GUESS, Entry, SentenceRecord
from igtassist.converters.patching.version_1 import OldEntry
from igtassist.converters.roles import names
from igtassist.converters.roles.names import Role
from igtassist.converters.sfm.fields import REVIEW, Field
from igtassist.converters.sfm.markers import Markers
from igtassist.converters.sfm.reader import Source
from igtassist.igt import slots
from igtassist.igt.leipzig import EMPTY
from igtassist.igt.model import Place, Sentence, Status
from igtassist.igt.slots import SEGMENTATION


class ToolboxRecord(SentenceRecord, omit_defaults=True, kw_only=True):
    roles: dict[str, str] = {}  # noqa: RUF012 (of markers whose names do not say it)
    was: dict[str, str] = {}  # noqa: RUF012 (the shapes of the lines that we changed, by `field_name`)
    beneath: int = 0  # tokens on other lines that may speak of its morphemes


class _Version1(Struct):
    roles: dict[str, str] = {}
    words: dict[str, OldEntry] = {}
    was: dict[str, tuple[str | None, str | None]] = {}
    beneath: int = 0


def field_name(marker: str, part: int | str) -> str:
    return f"{marker} {part}".removesuffix(" 0").replace(" ", "/")


def recorded_roles(fields: Iterable[Field]) -> dict[str, str]:
    """Suggestions can only be told from edits on the lines that they were written to."""
    roles: dict[str, str] = {}
    for f in fields:
        if f.marker == REVIEW and '"roles"' in f.value and (stored := record.find(f.value)):
            own = stored.read(_Version1 if stored.version == 1 else ToolboxRecord)
            roles = getattr(own, "roles", {}) | roles
    return roles


def tokens_beneath(item: Source, markers: Markers, entries: Iterable[Entry]) -> int:
    """Tokens on the lines that may say something about single morphemes, apart from those that we wrote to."""
    written = {slot.line for entry in entries for slot in entry.prints}
    written |= {row_for(line, has_morph_line=False) for line in written} | {MORPH, GLOSS}
    others = markers.used - {marker for line, marker in markers.lines.items() if line not in written}
    analytic = (None, Role.CATEGORY, Role.GLOSS, Role.CITATION)
    return sum(
        EMPTY not in token
        for f in item.fields
        if f.marker not in others and names.suggested_role(f.marker) in analytic
        for token in f.value.split()
    )


@dataclass
class Review:
    """What one sentence's lines say. It has several after two records have been joined."""

    fields: list[Field] = field(default_factory=list)
    record: ToolboxRecord | None = None  # if it still describes the sentence
    remark: str = ""  # typed into our line


class Recorded:
    """All `\\rev` lines, brought together with the words. This sets the words' statuses."""

    def __init__(self, sources: Sequence[Source], sentences: Sequence[Sentence], markers: Markers) -> None:
        self.reviews: dict[int, Review] = {}
        self._markers, self._claims = markers, list[Claim]()
        self._lost: list[tuple[int, Collection[int]]] = []  # flags with no record that can be used
        for number, item in enumerate(sources):
            for f in item.fields:
                if f.marker == REVIEW:
                    self._read(f, number, sentences[number])
                elif f.marker in (*markers.flags, *markers.notes) and flag_text.looks_like_ours(f.value.split(" ")[0]):
                    flag_text.doubt_carried_flags(
                        sentences[number],
                        f.value.split()[0] if f.marker in markers.flags and ":" not in f.value else f.value,
                    )
        matches = matching.match(sentences, self._claims)
        entries = trust.judge(sentences, matches)
        for number, flagged in self._lost:
            for index, word in enumerate(sentences[number].words):
                if (
                    index + 1 in flagged
                    and word.statuses
                    and (sentences[number].problem or (number, index) not in entries)
                ):
                    entries[Place(number, index)] = trust.doubt(word)
        self.entries = {place: entry for place, entry in entries.items() if not sentences[place.sentence].problem}
        on_record = {place.sentence for place in self.entries}
        # Sentences whose lines are out of date, and are renewed whenever the file is written to.
        outdated = matches.displaced | (self.reviews.keys() - on_record)
        self.outdated = {number for number in outdated if not sentences[number].problem}
        for number, review in self.reviews.items():
            own = {
                i: self.entries[p]
                for i in range(len(sentences[number].words))
                if (p := Place(number, i)) in self.entries
            }
            if review.record and tokens_beneath(sources[number], markers, own.values()) > review.record.beneath:
                _keep_segmentations(sentences[number], own)

    def _read(self, f: Field, number: int, sentence: Sentence) -> None:
        stored = record.find(f.value)
        flagged = flag_text.flagged_numbers(f.value, beside_record=stored is not None)
        if stored is None and (not flagged or f.value.lower().startswith(GUESS)):
            for index in (flag - 1 for flag in flagged if 0 < flag <= len(sentence.words)):
                slots.mark_as_guess(sentence.words[index])
            return
        review = self.reviews.setdefault(number, Review())
        review.fields.append(f)
        remarks = (
            review.remark,
            flag_text.remark_in_lists(stored.before if stored else f.value),
            stored.after if stored else "",
        )
        review.remark = " ".join(filter(None, remarks))
        own = stored and (
            self._migrated(stored.read(_Version1), sentence, flagged)
            if stored.version == 1
            else stored.read(ToolboxRecord)
        )
        if not own or sentence.problem:
            self._lost.append((number, flagged if own or _fits(flagged, sentence) else range(len(sentence.words) + 1)))
        if not own:
            return
        is_unchanged = own.text == record.digest(word.form for word in sentence.words)
        # Once words have come or gone, the numbers may have been put right by hand.
        if is_unchanged or len(flagged) < len(own.words):
            own.words = [entry for entry in own.words if entry.number in flagged]
        self._claims.append(Claim(own, number))
        review.record = own if is_unchanged else review.record

    def _migrated(self, old: _Version1 | None, sentence: Sentence, flagged: set[int]) -> ToolboxRecord | None:
        if old is None:
            return None
        live = {key: entry for key, entry in old.words.items() if key.partition(".")[0] in map(str, flagged)}
        entries = version_1.migrated(sentence.words, live)
        if len(entries) < len(live):
            return None
        flagged.clear()
        flagged.update(index + 1 for index in entries)
        new = ToolboxRecord(roles=old.roles, beneath=old.beneath)
        new.set_entries(sentence.words, entries)
        for part, tails in old.was.items():
            lines = zip((self._markers.lines.get(MORPH), self._markers.lines.get(GLOSS)), tails, strict=True)
            new.was |= {
                field_name(marker, part): shapes.shape_of(tail) for marker, tail in lines if marker and tail is not None
            }
        return new


def _fits(flagged: Collection[int], sentence: Sentence) -> bool:
    return all(number <= len(sentence.words) for number in flagged)


def _keep_segmentations(sentence: Sentence, entries: dict[int, Entry]) -> None:
    """Someone has added something under our morphemes, so these are no longer ours to take away."""
    for index, entry in entries.items():
        if SEGMENTATION in entry.prints and sentence.words[index].segmentation_status is Status.SUGGESTED:
            sentence.words[index].segmentation_status = Status.HUMAN

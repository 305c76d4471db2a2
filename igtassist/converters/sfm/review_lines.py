"""The `\\rev` lines, which flag a record's words and hold our record of them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

from igtassist.converters.lines import shapes
from igtassist.converters.lines.bundle import GLOSS, MORPH
from igtassist.converters.lines.fitting import row_for
from igtassist.converters.patching import flag_text, record, version_1
from igtassist.converters.patching.matching import Claim
from igtassist.converters.patching.record import GUESS, Entry, SentenceRecord
from igtassist.converters.patching.recorded import Note, Recorded
from igtassist.converters.patching.version_1 import OldEntry
from igtassist.converters.roles import names
from igtassist.converters.roles.names import Role
from igtassist.converters.sfm.fields import REVIEW, Field
from igtassist.converters.sfm.markers import Markers
from igtassist.converters.sfm.reader import Source
from igtassist.igt import slots
from igtassist.igt.leipzig import EMPTY
from igtassist.igt.model import Place, Sentence, Status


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


def recorded_roles(fields: Sequence[Field]) -> dict[str, str]:
    """Suggestions can only be told from edits on the lines that they were written to."""
    roles: dict[str, str] = {}
    for f in fields:
        if f.marker == REVIEW and '"roles"' in f.value and (stored := record.find(f.value)):
            own = stored.read(_Version1 if stored.version == 1 else ToolboxRecord)
            roles = getattr(own, "roles", {}) | roles
    return _implied_roles(fields, roles.values()) | roles


def _implied_roles(fields: Sequence[Field], recorded: Collection[str]) -> dict[str, str]:
    """A record leaves out the marker of a line that it has written to, if no other marker is named for that line."""
    markers = dict.fromkeys(f.marker for f in fields)
    roles = {}
    for line in (MORPH, GLOSS):
        named = [marker for marker in markers if names.suggested_role(marker) == line]
        if len(named) == 1 and line not in recorded and line in _written_lines(fields):
            roles[named[0]] = line
    return roles


def _written_lines(fields: Iterable[Field]) -> Iterator[str]:
    """The line of each of our suggestions."""
    for f in fields:
        stored = record.find(f.value) if f.marker == REVIEW else None
        own = stored.read(ToolboxRecord) if stored and stored.version > 1 else None
        for entry in own.words if own else ():
            yield from (slot.line for slot in entry.prints)


def tokens_beneath(fields: Iterable[tuple[str, str]], markers: Markers, entries: Iterable[Entry]) -> int:
    """Tokens on the lines that may say something about single morphemes, apart from those that we wrote to.

    `fields` are a record's markers, each with its value.
    """
    written = {slot.line for entry in entries for slot in entry.prints}
    written |= {row_for(line, has_morph_line=False) for line in written} | {MORPH, GLOSS}
    others = markers.used - {marker for line, marker in markers.lines.items() if line not in written}
    analytic = (None, Role.CATEGORY, Role.GLOSS, Role.CITATION)
    return sum(
        EMPTY not in token
        for marker, value in fields
        if marker not in others and names.suggested_role(marker) in analytic
        for token in value.split()
    )


def lists_guesses(f: Field) -> bool:
    """Whether a field is what `convert` makes of another program's guesses: `\\rev guess: 1 3`."""
    return f.marker == REVIEW and f.value.lower().startswith(GUESS) and record.START not in f.value


class ReviewLines:
    """Reading them sets the words' statuses."""

    def __init__(self, sources: Sequence[Source], sentences: Sequence[Sentence], markers: Markers) -> None:
        self.notes: dict[int, Note[Field]] = {}
        self._markers, self._claims = markers, list[Claim[ToolboxRecord]]()
        self._unexplained: list[Place] = []  # flagged, with no record that can be used
        for number, item in enumerate(sources):
            for f in item.fields:
                if f.marker == REVIEW:
                    self._read(f, number, sentences[number])
                elif f.marker in (*markers.flags, *markers.notes) and flag_text.looks_like_ours(f.value.split(" ")[0]):
                    is_one_word = f.marker in markers.flags and ":" not in f.value
                    flag_text.doubt_carried_flags(sentences[number], f.value.split()[0] if is_one_word else f.value)
        self.recorded = recorded = Recorded(sentences, self._claims)
        # Where lines do not align, the words are all in doubt, and the record stays as it is until they do.
        misaligned = {number for number, sentence in enumerate(sentences) if sentence.problem}
        recorded.doubt(place for place in self._unexplained if place.sentence not in misaligned)
        for number, index in (place for place in self._unexplained if place.sentence in misaligned):
            slots.mark_as_guess(sentences[number].words[index], doubtful=True)
        recorded.entries = {place: its for place, its in recorded.entries.items() if place.sentence not in misaligned}
        entries = recorded.after(())
        recorded.outdated = (recorded.outdated | (self.notes.keys() - entries.keys())) - misaligned
        for number, own in entries.items():
            if self.added_beneath(sources[number], recorded.records.get(number), own):
                for word in (sentences[number].words[index] for index in own):
                    if word.segmentation_status is Status.SUGGESTED:
                        word.segmentation_status = Status.HUMAN

    def added_beneath(self, item: Source, own: ToolboxRecord | None, entries: Mapping[int, Entry]) -> int:
        """How many tokens someone has added under our morphemes, which are then no longer ours to take away."""
        fields = ((f.marker, f.value) for f in item.fields)
        return max(tokens_beneath(fields, self._markers, entries.values()) - own.beneath, 0) if own else 0

    def _read(self, f: Field, number: int, sentence: Sentence) -> None:
        stored, size = record.find(f.value), len(sentence.words)
        flagged = flag_text.flagged_numbers(f.value, beside_record=stored is not None)
        if stored is None and (not flagged or lists_guesses(f)):
            for index in (flag - 1 for flag in flagged if 0 < flag <= size):
                slots.mark_as_guess(sentence.words[index])
            return
        before, after = (stored.before, stored.after) if stored else (f.value, "")
        self.notes.setdefault(number, Note()).add(f, flag_text.remark_in_lists(before), after)
        own = None
        if stored and stored.version == 1:
            own = self._migrated(stored.read(_Version1), sentence, flagged)
        elif stored:
            own = stored.read(ToolboxRecord)
        if not own or sentence.problem:
            is_usable = own or max(flagged, default=0) <= size
            self._unexplained += [Place(number, i) for i in range(size) if i + 1 in flagged or not is_usable]
        if own:
            # Once words have come or gone, the numbers may have been put right by hand.
            if own.describes(sentence.words) or len(flagged) < len(own.words):
                own.words = [entry for entry in own.words if entry.number in flagged]
            self._claims.append(Claim(own, number))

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

"""A backslash-marked file, and filling it in place."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

from igtassist.converters.document import NO_ROOM, OTHER_ROLES, Fillable, ReadOptions, Template
from igtassist.converters.encoding import Replacement, decode, edited
from igtassist.converters.legend import Legend
from igtassist.converters.lines import fitting, shapes
from igtassist.converters.lines.bundle import CORRECTED, GLOSS, MORPH, UNKNOWN, word_line_for
from igtassist.converters.lines.rewriting import TEXT, line_of, reworded
from igtassist.converters.patching import flag_text, record
from igtassist.converters.patching.record import GUESS, Entry
from igtassist.converters.patching.recorded import Note
from igtassist.converters.roles import names, reporting
from igtassist.converters.sfm import extras, review_lines, rewording
from igtassist.converters.sfm.fields import LEGEND, REVIEW, Field, read_fields, usual_marker
from igtassist.converters.sfm.markers import is_like_a_text, markers_of, survey_of
from igtassist.converters.sfm.reader import END, MEDIA, SPEAKER, START, Part, Reader
from igtassist.converters.sfm.review_lines import ReviewLines, ToolboxRecord, field_name
from igtassist.converters.sfm.sound import Clip, clip_in
from igtassist.errors import FormatError
from igtassist.igt import slots
from igtassist.igt.edits import Edit, by_sentence
from igtassist.igt.leipzig import EMPTY
from igtassist.igt.model import Analysis, Line, Original, Place, Status, Word
from igtassist.igt.rewording import Rewording


class SfmDocument(Fillable):
    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._text, self._codec = decode(data, options.encoding)
        self._fields = fields = read_fields(self._text)
        legend = Legend.of(next((f.value for f in fields[:5] if f.marker == LEGEND), ""), options)
        options = legend.applied_to(options)
        self._taken = list(dict.fromkeys(f.marker for f in fields))
        pinned = review_lines.recorded_roles(fields)
        if reporting.overturns(dict.fromkeys(self._taken, pinned), options.tiers, pinned):
            options, self.doubt = replace(options, tiers=()), OTHER_ROLES
        self.survey = survey = survey_of(fields, options.guidance(pinned))
        survey.check_options()
        self._markers = markers_of(survey)
        reader = Reader(self._text, fields, self._markers, is_unicode=self._codec.startswith("utf"))
        self.format, self.texts, self._sources = reader.format, reader.texts, reader.sources
        self._style, self._newline = reader.style, reader.newline
        for text in self.texts:
            text.language, text.gloss_language = legend.language, legend.glosses or survey.gloss_language
        starts = extras.starts_of(fields, self._sources, self.texts)
        for f in (f for f in fields if f.marker == MEDIA and f.value.strip() and self.texts):
            self.texts[max(bisect_right(starts, f.start) - 1, 0)].media.append(f.value.strip())
        self._learn_orthography()
        self._reviews = ReviewLines(self._sources, self.sentences, self._markers)
        self.recorded, self.gloss_counts = self._reviews.recorded, Counter(survey.gloss_sizes)
        self._read_notation()
        self.doubt = self.doubt or reporting.doubt(survey)
        self.is_proven = bool(self.entries) or is_like_a_text(survey)
        self._describe(fields, survey.spellings)

    def _describe(self, fields: list[Field], spellings: list[str]) -> None:
        markers = self._markers
        lines = [(markers.text, TEXT), (markers.text, "word")][: 2 - (CORRECTED in markers.lines)]
        lines += [(marker, line) for line, marker in markers.lines.items()]
        lines += [(marker, "translation") for marker in markers.translations]
        lines += [(marker, "spelling") for marker in spellings]
        self.roles = reporting.listed(("\\" + marker, line) for marker, line in lines)
        filled = dict.fromkeys(f.marker for f in fields if f.value.strip())
        self.templates = {(self.format, line): Template(m) for line, m in markers.lines.items() if m in filled}
        used = markers.used | {START, END, SPEAKER, MEDIA, *spellings}
        self.unread = [f"\\{marker} lines" for marker in filled if marker not in used and marker[0] != "_"]

    @property
    def as_read(self) -> ReadOptions:
        """A line of word glosses becomes that of the morphemes' glosses once there are morphemes."""
        options = super().as_read
        return replace(options, pinned={**options.pinned, **{m: line for line, m in self._markers.lines.items()}})

    def name_of(self, number: int, line: str) -> str:
        markers = self._markers
        names = {TEXT: markers.text, "word": markers.text, "id": markers.reference, **markers.lines}
        names |= {f"translation:{tag}": marker for marker, tag in markers.translations.items()}
        return "\\" + names[line] if names.get(line) else ""

    def clip_of(self, number: int) -> Clip | None:
        """The sound that a sentence's own record names."""
        sentence = self.sentences[number]
        clip = clip_in(self._sources[number].fields, self._markers.used)
        if clip and clip.start is None:
            return Clip(clip.link, sentence.start, sentence.end)
        return clip

    def attach_extras(self) -> None:
        extras.attach(self._fields, self._sources, self._markers, self.texts)

    def originals(self) -> list[Original]:
        starts = extras.starts_of(self._fields, self._sources, self.texts)
        return extras.originals(self.format, self._text, starts, self._sources, self._markers) if starts else []

    def translation_language(self, number: int) -> str:
        return next(iter(self._markers.translations.values()), "")

    def unpaired_lines(self, number: int) -> list[tuple[str, str]]:
        return [line for part in self._sources[number].parts for line in part.bundle.unpaired()]

    def gloss_lines(self) -> list[str] | None:
        if self._style.columns:
            return None
        return [" ".join(part.bundle.lines.get(GLOSS, "").strip() for part in item.parts) for item in self._sources]

    @cached_property
    def lines(self) -> set[str]:
        """A marker that only a few records have is no line that the file keeps."""
        parts = [part for item in self._sources for part in item.parts]
        glossed = [part for part in parts if part.bundle.lines.get(GLOSS, "").strip()] or parts
        counts = Counter(marker for part in glossed for marker in part.fields)
        found = {line for line, marker in self._markers.lines.items() if 3 * counts[marker] >= len(glossed)}
        return found if MORPH in self._markers.lines else found | set(map(word_line_for, found))

    def _marker(self, line: str, part: Part | None = None) -> str:
        """A line's marker: the file's own, the corpus's, or the usual one."""
        if line == TEXT or line.startswith(UNKNOWN):
            return part.head if part and line == TEXT else line.removeprefix(UNKNOWN)
        if line in self._markers.lines:
            return self._markers.lines[line]
        template = self.options.templates.get((self.format, line))
        usual = usual_marker(line, short=self.format == "backslash")
        candidates = (
            *([template.name] if template else []),
            usual,
            *(f"{usual}{n}" for n in range(2, len(self._taken) + 3)),
        )
        return next(marker for marker in candidates if marker not in self._taken)

    def _is_encodable(self, text: str) -> bool:
        return self._codec.startswith("utf") or text.encode(self._codec, "ignore").decode(self._codec) == text

    def _has_room(self, line: str, part: Part, word: Word) -> bool:
        if line == CORRECTED and part.head != self._markers.text:
            return False  # that line holds the words themselves here
        if self.format == "toolbox" or line in self.lines or (self.format, line) in self.options.templates:
            return True
        # The shared task's programs know a line by its first letter, so no other can be added there.
        return line in (MORPH, GLOSS, Line.CATEGORY) or (line == Line.WORD_GLOSS and not word.morphemes)

    def _part_at(self, place: Place) -> Part:
        return next(part for part in reversed(self._sources[place.sentence].parts) if part.first <= place.word)

    def _has_morph_cells(self, place: Place) -> bool:
        return self._part_at(place).bundle.style.columns

    def _fit(self, place: Place, word: Word, analysis: Analysis) -> Analysis | None:
        part = self._part_at(place)
        as_word, main = analysis.as_word(), slots.main_line(analysis)

        def kept(line: str, value: str) -> str:
            return value if line == main or (self._has_room(line, part, as_word) and self._is_encodable(value)) else ""

        return fitting.fit_in(part.bundle, word, slots.changed(analysis, kept), self._spaced)

    def _refusals(self, number: int, edits: Mapping[int, Edit]) -> dict[int, str]:
        found: dict[int, str] = {}
        for part in self._sources[number].parts:
            own = _within(part, edits)
            reasons = {index: reason for index, edit in own.items() if (reason := self._refusal(part, edit))}
            reasons |= fitting.refusals(part.bundle, {i: edit for i, edit in own.items() if i not in reasons})
            found |= {part.first + index: reason for index, reason in reasons.items()}
        return found

    def _refusal(self, part: Part, edit: Edit) -> str:
        old = slots.values(edit.old)
        for slot, value in slots.values(edit.new).items():
            if not self._is_encodable(value):
                return f"the file's encoding, {self._codec}, cannot hold “{value}”."
            if slot not in old and not self._has_room(slot.line, part, edit.new):
                return NO_ROOM
        return ""

    def _apply(self, edits: Sequence[Edit]) -> bytes:
        grouped, before, after = by_sentence(edits), self.recorded.after(()), self.recorded.after(edits)
        replacements: list[Replacement] = []
        for number in grouped.keys() | self.recorded.outdated:
            item, own, old = self._sources[number], grouped.get(number, {}), self.recorded.records.get(number)
            new = ToolboxRecord(was=dict(old.was) if old else {})
            values = {f.start: (f.marker, f.value) for f in item.fields}  # as they are to be
            added: dict[str, str] = {}
            for index, part in enumerate(item.parts):
                tails = self._tails(part, index, _within(part, own), new.was)
                replacements += self._line_edits(part, tails)
                for line, tail in tails.items():
                    marker = self._marker(line, part)
                    f = part.fields.get(marker)
                    values[f.start if f else -len(values)] = marker, tail or ""
                    added |= {} if f or line == TEXT or line.startswith(UNKNOWN) else {line: marker}
            entries = after.get(number, {})
            if entries:
                markers = replace(self._markers, lines=self._markers.lines | added) if added else self._markers
                new.beneath = review_lines.tokens_beneath(values.values(), markers, entries.values())
                new.beneath -= self._reviews.added_beneath(item, old, before.get(number, {}))
                new.roles = self._roles(entries)
                new.set_entries(self.sentences[number].words, entries)
            replacements += self._review_edits(number, new, entries)
            replacements += self._guess_edits(number, own)
        return self._edited(replacements)

    def _rewording_refusal(self, change: Rewording) -> str:
        texts = [word.form for word in change.new] + ([change.translation.new] if change.translation else [])
        if unfit := next((text for text in texts if not self._is_encodable(text)), ""):
            return f"the file's encoding, {self._codec}, cannot hold “{unfit}”."
        return rewording.refusal(self._sources[change.sentence], self._markers, change)

    def reword(self, changes: Sequence[Rewording]) -> bytes:
        replacements: list[Replacement] = []
        for change in changes:
            item = self._sources[change.sentence]
            replacements += rewording.beside_bundles(item, self._markers, change, self._newline)
            for part, own in rewording.by_part(item, change):
                lines = reworded(part.bundle, own)
                replacements += self._line_edits(part, {line: " " + text for line, text in lines.items()})
        return self._edited(replacements)

    def besides(self, changes: Sequence[Rewording]) -> list[object]:
        touched, aligned = set[Field](), set[Field]()
        for change in changes:
            item = self._sources[change.sentence]
            touched.update(rewording.touched(item, self._markers, change))
            aligned.update(item.fields)
        found: list[object] = [self._text[: self._fields[0].start]]
        for f in (f for f in self._fields if f not in touched):
            # The lines under the words get other spaces and placeholders.
            found.append((f.typed_marker, f.value.replace(EMPTY, "").split() if f in aligned else f.value))
        return found

    def _edited(self, replacements: Sequence[Replacement]) -> bytes:
        if self._text.encode(self._codec) != self.data:
            raise FormatError(f"text in {self._codec} cannot be changed safely. Save the file as UTF-8.")
        return edited(self._text, replacements).encode(self._codec)

    def _tails(self, part: Part, index: int, edits: Mapping[int, Edit], was: dict[str, str]) -> dict[str, str | None]:
        """What is to follow the marker of each line that changes. `was` gets the shapes that suggestions disturb."""
        if not edits:
            return {}
        bundle = part.bundle
        named = {line: field_name(self._marker(line, part), index) for line in (TEXT, *bundle.lines)}
        tails = fitting.patched(bundle, edits, {line: was[name] for line, name in named.items() if name in was})
        if any(edit.new.suggested for edit in edits.values()):
            suggested = ((word, slots.with_status(word, Status.SUGGESTED)) for word in bundle.words)
            ours = {line_of(slot, word, bundle) for word, own in suggested for slot in own}
            for line in (line for line in tails if line not in ours):
                if (f := part.fields.get(self._marker(line, part))) and not (ours and named[line] in was):
                    was[named[line]] = shapes.shape_of(self._text[f.opened : f.end])
        return tails

    def _line_edits(self, part: Part, tails: Mapping[str, str | None]) -> Iterator[Replacement]:
        """`tails` are what is to follow each line's marker. None takes the line out."""
        usual = [CORRECTED, MORPH, *([Line.CATEGORY] if self.format == "backslash" else []), GLOSS]
        order = [*self._markers.lines]
        for place, line in enumerate(usual):
            if line not in order:
                order.insert(max((order.index(earlier) + 1 for earlier in usual[:place]), default=0), line)
        anchor = part.fields.get(part.head)
        for line in dict.fromkeys((TEXT, *order, *tails)):
            marker, tail = self._marker(line, part), tails.get(line)
            old = part.fields.get(marker)
            if old and line in tails:
                yield self._removal(old) if tail is None else (old.opened, old.end, tail)
            elif tail is not None and anchor:
                yield anchor.end, anchor.end, f"{self._newline}\\{marker}{tail}"
            anchor = max(filter(None, (anchor, old)), key=lambda f: f.end, default=None)

    def _removal(self, f: Field) -> Replacement:
        before = self._text[max(f.start - 40, 0) : f.start]
        return f.start - len(before) + len(re.sub(r"(\r\n|\r|\n)[ \t]*\Z", "", before)), f.end, ""

    def _review_edits(self, number: int, new: ToolboxRecord, entries: Mapping[int, Entry]) -> Iterator[Replacement]:
        note = self._reviews.notes.get(number) or Note()
        text = f"{flag_text.lists(entries)} {record.dumps(new)} {note.remark}".strip() if entries else note.remark
        kept = note.holders[:1] if text else []
        yield from (self._removal(f) for f in note.holders[len(kept) :])
        if kept:
            yield kept[0].opened, kept[0].end, " " + text
        elif text:
            end = self._sources[number].fields[-1].end
            yield end, end, f"{self._newline}\\{REVIEW} {text}"

    def _guess_edits(self, number: int, edits: Mapping[int, Edit]) -> Iterator[Replacement]:
        """Take the words that are no longer guesses off the list of those."""
        decided = {index + 1 for index, edit in edits.items() if Status.GUESS not in edit.new.statuses}
        for f in filter(review_lines.lists_guesses, self._sources[number].fields):
            listed = flag_text.flagged_numbers(f.value, beside_record=False)
            if listed & decided:
                left = " ".join(map(str, sorted(listed - decided)))
                yield (f.opened, f.end, f" {GUESS}: {left}") if left else self._removal(f)

    def _roles(self, entries: Mapping[int, Entry]) -> dict[str, str]:
        """Those of the markers that we have written to whose names do not say what they hold."""
        roles = {}
        written = dict.fromkeys(slot.line for entry in entries.values() for slot in entry.prints)
        has_morph_line = MORPH in written or MORPH in self._markers.lines
        rows = {
            fitting.row_for(line, has_morph_line=line in self._markers.lines or (has_morph_line and MORPH in written))
            for line in written
        }
        pins = {self._markers.text: TEXT} | {self._marker(line): line for line in sorted(rows)}
        named = Counter(names.suggested_role(marker) for marker in {*self._taken, *pins})
        for marker, line in pins.items():
            # A name that says the same, and that no other marker could be taken for, needs no record.
            is_plain = (
                names.suggested_role(marker) == line.replace(CORRECTED, "word")
                and named[names.suggested_role(marker)] == 1
                and line not in (Line.CITATION, Line.HOMOGRAPH, Line.TYPE)  # which look much like other lines
            )
            if not is_plain and not (":" in line and marker in self._taken):
                roles[marker] = line
        return roles

    def keeps_the_rest(self, new: Self, edits: Sequence[Edit]) -> bool:
        numbers = {edit.place.sentence for edit in edits}
        return list(self._remainder(numbers)) == list(new._remainder(numbers))

    def _remainder(self, edited_sentences: set[int]) -> Iterator[object]:
        read: dict[int, bool] = {}  # for the start of each interlinear line of those: whether its words may change
        for number in edited_sentences:
            for part in self._sources[number].parts:
                for line in (TEXT, *part.bundle.lines):
                    if f := part.fields.get(self._marker(line, part)):
                        is_analysis = line != TEXT and line[0] != UNKNOWN and not part.bundle.is_unreadable(line)
                        read[f.start] = is_analysis
        notes = self._reviews.notes.values()
        remarks = {f.start: "" if index else note.remark for note in notes for index, f in enumerate(note.holders)}
        yield self._text[: self._fields[0].start]
        for f in self._fields:
            if f.marker == REVIEW:
                yield from () if review_lines.lists_guesses(f) else remarks.get(f.start, f.value).split()
            elif f.start not in read:
                yield f.typed_marker, f.value
            elif not read[f.start]:
                yield f.typed_marker, f.value.split()  # the spaces between its cells keep the columns aligned


def _within(part: Part, edits: Mapping[int, Edit]) -> dict[int, Edit]:
    """Those of a sentence's edits that are in one of its bundles, by their word's position there."""
    size = len(part.bundle.words)
    return {index - part.first: edit for index, edit in edits.items() if 0 <= index - part.first < size}

"""A backslash-marked file, and filling it in place."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from igtassist.converters.document import OTHER_ROLES, Fillable, ReadOptions, Template, Verdict, by_sentence
from igtassist.converters.encoding import Edit, decode, edited
from igtassist.converters.legend import Legend
from igtassist.converters.lines import edits, shapes
from igtassist.converters.lines.bundle import CORRECTED, GLOSS, MORPH, UNKNOWN, word_line_for
from igtassist.converters.lines.rewriting import TEXT, line_of, rewritten
from igtassist.converters.patching import flag_text, record, trust
from igtassist.converters.patching.record import Entry
from igtassist.converters.roles import names, reporting
from igtassist.converters.sfm import extras, review_lines
from igtassist.converters.sfm.fields import LEGEND, REVIEW, Field, read_fields, usual_marker
from igtassist.converters.sfm.markers import markers_of, survey_of
from igtassist.converters.sfm.reader import END, MEDIA, SPEAKER, START, Part, Reader
from igtassist.converters.sfm.review_lines import Recorded, Review, ToolboxRecord, field_name
from igtassist.errors import FormatError
from igtassist.igt import slots
from igtassist.igt.model import Analysis, Line, Original, Place, Status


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
        self._apply_orthography()
        self._recorded = Recorded(self._sources, self.sentences, self._markers)
        self.entries, self.gloss_counts = self._recorded.entries, Counter(survey.gloss_sizes)
        self.doubt = self.doubt or reporting.doubt(survey)
        self._describe(fields)

    def _describe(self, fields: list[Field]) -> None:
        markers = self._markers
        lines = [(markers.text, TEXT), (markers.text, "word")][: 2 - (CORRECTED in markers.lines)]
        lines += [(marker, line) for line, marker in markers.lines.items()]
        lines += [(marker, "translation") for marker in markers.translations]
        self.roles = reporting.listed(("\\" + marker, line) for marker, line in lines)
        filled = dict.fromkeys(f.marker for f in fields if f.value.strip())
        self.templates = {(self.format, line): Template(m) for line, m in markers.lines.items() if m in filled}
        used = markers.used | {START, END, SPEAKER, MEDIA}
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

    def attach_extras(self) -> None:
        extras.attach(self._fields, self._sources, self._markers, self.texts)

    def originals(self) -> list[Original]:
        starts = extras.starts_of(self._fields, self._sources, self.texts)
        return extras.originals(self.format, self._text, starts, self._sources, self._markers) if starts else []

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

    def _fit(self, fills: Mapping[Place, Analysis]) -> dict[Place, Analysis]:
        found: dict[Place, Analysis] = {}
        for number, places in by_sentence(fills).items():
            for part in self._sources[number].parts:
                own = {
                    i: fit for i, place in _within(part, places).items() if (fit := self._writable(part, fills[place]))
                }
                found |= {Place(number, part.first + i): fit for i, fit in edits.fitted(part.bundle, own).items()}
        return found

    def _writable(self, part: Part, analysis: Analysis) -> Analysis | None:
        def is_encodable(text: str) -> bool:
            return self._codec.startswith("utf") or text.encode(self._codec, "ignore").decode(self._codec) == text

        def kept(line: str, value: str) -> str:
            is_known = line in self.lines or (self.format, line) in self.options.templates
            # The shared task's programs know a line by its first letter, so no other can be added there.
            has_room = self.format == "toolbox" or is_known or line in (slots.main_line(analysis), Line.CATEGORY)
            is_the_head = line == CORRECTED and part.head != self._markers.text
            return value if has_room and is_encodable(value) and not is_the_head else ""

        main = analysis.gloss if not analysis.morphemes else "".join(m.form + m.gloss for m in analysis.morphemes)
        return slots.changed(analysis, kept) if is_encodable(main) else None

    def fill(self, fills: Mapping[Place, Analysis], asides: Mapping[Place, str]) -> bytes:
        changes: list[Edit] = []
        grouped, entries = by_sentence(fills), dict(self.entries)
        shapes_of: dict[int, dict[str, str]] = {}
        for number, places in grouped.items():
            review = self._recorded.reviews.get(number)
            shapes_of[number] = was = dict(review.record.was) if review and review.record else {}
            for index, part in enumerate(self._sources[number].parts):
                words = {}
                for position, place in _within(part, places).items():
                    words[position], _, entries[place] = self.merged(place, fills[place])
                lines = rewritten(part.bundle, words) if words else {}
                ours = {
                    line_of(s, w, part.bundle)
                    for w in part.bundle.words
                    for s in slots.with_status(w, Status.SUGGESTED)
                }
                for line in lines:
                    f = part.fields.get(self._marker(line, part))
                    if f and (not ours or (line not in ours and field_name(f.marker, index) not in was)):
                        was[field_name(f.marker, index)] = shapes.shape_of(self._text[f.opened : f.end])
                changes += self._line_edits(part, {line: " " + text for line, text in lines.items()})
        return self._edited([*changes, *self._review_edits(set(grouped), entries, shapes_of)])

    def settle(self, verdicts: Mapping[Place, Verdict]) -> bytes:
        changes: list[Edit] = []
        grouped = by_sentence(verdicts)
        for number, places in grouped.items():
            review = self._recorded.reviews.get(number)
            recorded = review.record.was if review and review.record else {}
            for index, part in enumerate(self._sources[number].parts):
                own = _within(part, places).items()
                words = {i: trust.without_ours(self.word(p)) for i, p in own if verdicts[p] is not Verdict.ACCEPT}
                named = {line: field_name(self._marker(line, part), index) for line in (TEXT, *part.bundle.lines)}
                was = {line: recorded[name] for line, name in named.items() if name in recorded}
                changes += self._line_edits(part, edits.cleared(part.bundle, words, was) if words else {})
        staying = {p: entry for p, entry in self.entries.items() if verdicts.get(p, Verdict.DECLINE) is Verdict.DECLINE}
        if not verdicts and self.entries:
            return self.data
        return self._edited([*changes, *self._review_edits(set(grouped), staying, {})])

    def _line_edits(self, part: Part, tails: Mapping[str, str | None]) -> Iterator[Edit]:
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

    def _removal(self, f: Field) -> Edit:
        before = self._text[max(f.start - 40, 0) : f.start]
        return f.start - len(before) + len(re.sub(r"(\r\n|\r|\n)[ \t]*\Z", "", before)), f.end, ""

    def _review_edits(
        self, touched: set[int], entries: Mapping[Place, Entry], shapes_of: Mapping[int, dict[str, str]]
    ) -> Iterator[Edit]:
        grouped = by_sentence(entries)
        for number in touched | self._recorded.outdated:
            review = self._recorded.reviews.get(number) or Review()
            own = {place.word: entries[place] for place in grouped.get(number, ())}
            text = review.remark
            if own:
                was = shapes_of.get(number, review.record.was if review.record else {})
                text = f"{flag_text.lists(own)} {record.dumps(self._record(number, own, was, review))} {text}".strip()
            kept = review.fields[:1] if text else []
            yield from (self._removal(f) for f in review.fields[len(kept) :])
            if kept:
                yield kept[0].opened, kept[0].end, " " + text
            elif text:
                end = self._sources[number].fields[-1].end
                yield end, end, f"{self._newline}\\{REVIEW} {text}"

    def _record(self, number: int, entries: dict[int, Entry], was: dict[str, str], review: Review) -> ToolboxRecord:
        beneath = review_lines.tokens_beneath(self._sources[number], self._markers, entries.values())
        new = ToolboxRecord(was=was, beneath=min(beneath, review.record.beneath) if review.record else beneath)
        new.set_entries(self.sentences[number].words, entries)
        written = dict.fromkeys(slot.line for entry in entries.values() for slot in entry.prints)
        has_morph_line = MORPH in written or MORPH in self._markers.lines
        rows = {
            edits.row_for(line, has_morph_line=line in self._markers.lines or (has_morph_line and MORPH in written))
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
                new.roles[marker] = line
        return new

    def _edited(self, changes: list[Edit]) -> bytes:
        if self._text.encode(self._codec) != self.data:
            raise FormatError(f"text in {self._codec} cannot be changed safely. Save the file as UTF-8.")
        return edited(self._text, changes).encode(self._codec)


def _within(part: Part, places: list[Place]) -> dict[int, Place]:
    return {place.word - part.first: place for place in places if 0 <= place.word - part.first < len(part.bundle.words)}

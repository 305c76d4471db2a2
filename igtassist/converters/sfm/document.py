"""Reading a backslash-marked file, and filling it in place."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from igtassist.converters import clues, line_edits, record
from igtassist.converters.document import Fillable, Place, ReadOptions, Verdict, by_sentence
from igtassist.converters.encoding import decode
from igtassist.converters.lines import Bundle, Style
from igtassist.converters.record import GUESS, SUGGESTED, UNSURE, Entry
from igtassist.converters.sfm.fields import REVIEW, TITLE, Field, infer, read_fields
from igtassist.errors import FormatError
from igtassist.igt import Analysis, Sentence, Text

_FLAGS = re.compile(f"\\b({SUGGESTED}|{UNSURE}|{GUESS}):?([\\d\\s]*)", re.IGNORECASE)
# Toolbox files exported by ELAN, and ours, carry these.
START, END, SPEAKER = "elanbegin", "elanend", "elanparticipant"


@dataclass
class _Part:
    """One bundle of a record. A long sentence is wrapped into several."""

    fields: dict[str, Field]
    first: int  # its first word's position in the sentence
    bundle: Bundle


@dataclass
class _Record:
    fields: list[Field]
    parts: list[_Part] = field(default_factory=list)
    review: Field | None = None
    was: dict[str, Any] = field(default_factory=dict)  # by part


class SfmDocument(Fillable):
    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._text, self._codec = decode(data, options.encoding)
        fields = read_fields(self._text)
        self._markers = markers = infer(fields, options)
        self.format = "backslash" if markers.text == "t" and fields[0].marker != "_sh" else "toolbox"
        self._newline = match.group() if (match := re.search(r"\r\n|\r|\n", self._text)) else "\n"
        self._style = self._find_style(fields)
        self._counted = (0, 1)  # an offset and its line number, so that counting never starts over
        self._records: list[_Record] = []
        for title, groups in self._split(fields):
            self.texts.append(Text(title, [self._read(_Record(group)) for group in groups]))
        self._describe(fields)

    def _find_style(self, fields: list[Field]) -> Style:
        lines = clues.sample([f.value for f in fields if f.marker == self._markers.morph and f.value.strip()])
        loose = clues.share(t[0] in "-=" or t[-1] in "-=" for line in lines for t in line.split())
        inner = clues.hyphenated(lines)
        if self.format == "backslash" or inner > loose:
            tabbed = clues.share("\t" in f.value.strip() for f in fields[:500] if f.marker == self._markers.word) > 0.5
            return Style(separator="\t" if tabbed else " ")
        votes = 0
        for above, below in pairwise(fields[:3000]):
            for vote, style in ((1, Style(in_bytes=True)), (-1, Style(in_bytes=False))):
                if above.marker == self._markers.morph:
                    one, other = (
                        {style.width(f.value[: m.start()]) for m in re.finditer(r"\S+", f.value)}
                        for f in (above, below)
                    )
                    votes += vote * (one == other)
        return Style(columns=True, in_bytes=votes >= 0)

    def _split(self, fields: list[Field]) -> list[tuple[str, list[list[Field]]]]:
        """Texts, each with its title and its sentences' fields."""
        markers = self._markers
        texts: list[tuple[str, list[list[Field]]]] = [("", [[]])]
        has_text = False
        # Where the text line is not the first of its block, only blank lines show where a block starts.
        leads = (
            not markers.reference and next((f.marker for f in fields if f.marker[0] != "_"), "") in markers.translations
        )
        for f in fields:
            groups = texts[-1][1]
            if f.marker == TITLE and not (self.format == "backslash" and markers.reference):
                texts.append((" ".join(f.value.split()), [[]]))
                has_text = False
                continue
            repeats = f.marker == markers.text and has_text and not (markers.reference and self.format == "toolbox")
            if f.marker == markers.reference or repeats or (leads and f.after_blank_line):
                groups.append([])
                has_text = False
            groups[-1].append(f)
            has_text = has_text or f.marker == markers.text
        with_text = [
            (title, [g for g in groups if any(f.marker in (markers.text, markers.word) for f in g)])
            for title, groups in texts
        ]
        return [text for text in with_text if text[1]]

    def _read(self, item: _Record) -> Sentence:
        markers, number = self._markers, len(self._records)
        self._records.append(item)

        def joined(marker: str) -> str:
            return " ".join(token for f in item.fields if f.marker == marker for token in f.value.split())

        sentence = Sentence(joined(markers.text), id=joined(markers.reference), speaker=joined(SPEAKER))
        sentence.start, sentence.end = _milliseconds(joined(START)), _milliseconds(joined(END))
        for marker, language in markers.translations.items():
            if translation := joined(marker):
                sentence.translations[f"{language}-x-{marker}" if language in sentence.translations else language] = (
                    translation
                )
        sentence.notes = [
            " ".join(f.value.split()) for f in item.fields if f.marker in markers.notes and f.value.strip()
        ]
        head = markers.word if joined(markers.word) else markers.text
        groups: list[dict[str, Field]] = [{}]
        for f in item.fields:
            if f.marker == head and head in groups[-1]:
                groups.append({})
            if f.marker in groups[-1] and f.marker in (markers.morph, markers.gloss):
                sentence.problem = f"it has two \\{f.marker} lines under one \\{head} line"
            groups[-1].setdefault(f.marker, f)
        for group in groups:
            text, morphs, glosses, categories = (
                group[m].value if m in group else "" for m in (head, markers.morph, markers.gloss, markers.category)
            )
            item.parts.append(_Part(group, len(sentence.words), Bundle(text, morphs, glosses, categories, self._style)))
            sentence.words += item.parts[-1].bundle.words
            sentence.problem = sentence.problem or item.parts[-1].bundle.problem
        if sentence.problem:
            sentence.id = sentence.id or f"line {self._line_of(item.fields[0])}"
        for f in item.fields:
            if f.marker == REVIEW:
                self._read_flags(f, item, sentence, number)
        return sentence

    def _line_of(self, f: Field) -> int:
        start, line = self._counted
        self._counted = (f.start, line + self._text.count(self._newline[-1], start, f.start))
        return self._counted[1]

    def _read_flags(self, f: Field, item: _Record, sentence: Sentence, number: int) -> None:
        content = record.find(f.value)
        flagged = {
            int(n) for _, numbers in _FLAGS.findall(f.value.partition("{")[0]) for n in numbers.split() if len(n) < 9
        }
        if content is None or sentence.problem:
            for position, word in enumerate(sentence.words, 1):
                if position in flagged:
                    record.mark_as_guess(word)
            return
        live = {
            key.partition(".")[2]: e
            for key, e in content["words"].items()
            if key.partition(".")[0] in map(str, flagged)
        }
        for position, entry in record.match(sentence.words, live).items():
            record.judge(sentence.words[position], entry)
            self.entries[Place(number, position)] = entry
            item.review, item.was = f, content.get("was", {})

    def _describe(self, fields: list[Field]) -> None:
        markers = self._markers
        roles = {
            "text": markers.text,
            "word": markers.word,
            "morph": markers.morph,
            "gloss": markers.gloss,
            "category": markers.category,
        }
        self.roles = {role: ["\\" + marker] for role, marker in roles.items() if marker}
        self.roles["translation"] = ["\\" + marker for marker in markers.translations]
        if any(word.glossed for sentence in self.sentences for word in sentence.words):
            self.known_roles = {names[0]: role for role, names in reversed(self.roles.items()) if names}
        used = {
            *roles.values(),
            *markers.translations,
            *markers.notes,
            markers.reference,
            REVIEW,
            TITLE,
            START,
            END,
            SPEAKER,
        }
        others = dict.fromkeys(
            f.marker for f in fields if f.marker not in used and f.marker[0] != "_" and f.value.strip()
        )
        self.unread = [f"\\{marker} lines" for marker in others]

    def gloss_lines(self) -> list[str] | None:
        if self._style.columns:
            return None
        return [" ".join(part.bundle.glosses.strip() for part in item.parts) for item in self._records]

    def _marker(self, role: str) -> str:
        """The marker for a new line: the file's own, the corpus's, or the usual one."""
        own = self._markers.morph if role == "morph" else self._markers.gloss
        usual = {"morph": ("mb", "m"), "gloss": ("ge", "g")}[role][self.format == "backslash"]
        known = [name[1:] for name, its in self.options.known_roles.items() if its == role and name[0] == "\\"]
        known = [m for m in known if (len(m) == 1) == (self.format == "backslash")]
        taken = {f.marker for item in self._records for f in item.fields}
        return own or next(m for m in (*known, usual, role, role + "2") if m not in taken)

    def fit(self, fills: Mapping[Place, Analysis]) -> dict[Place, Analysis]:
        fills, found = super().fit(fills), dict[Place, Analysis]()
        for number, places in by_sentence(fills).items():
            for part in self._records[number].parts:
                own = {i: fills[place] for i, place in _within(part, places).items() if self._encodable(fills[place])}
                found |= {
                    Place(number, part.first + i): fit
                    for i, fit in line_edits.fitted(part.bundle, own, pinned=self._has_more_lines(part)).items()
                }
        return found

    def _has_more_lines(self, part: _Part) -> bool:
        """Whether lines that we do not rewrite, such as categories, stand in columns under the morphemes."""
        size, ours = (
            len(part.bundle.morphs.split()),
            (self._markers.text, self._markers.word, self._markers.morph, self._markers.gloss),
        )
        others = (f for marker, f in part.fields.items() if marker not in ours and f.value.strip())
        return self._style.columns and any(
            f.marker == self._markers.category or ("  " in f.value and len(f.value.split()) == size) for f in others
        )

    def _encodable(self, analysis: Analysis) -> bool:
        text = analysis.gloss + "".join(m.form + m.gloss for m in analysis.morphemes)
        return text.encode(self._codec, "ignore").decode(self._codec) == text

    def fill(self, fills: Mapping[Place, Analysis], asides: Mapping[Place, str]) -> bytes:
        edits: list[tuple[int, int, str]] = []
        markers, on_record = (self._marker("morph"), self._marker("gloss")), by_sentence(self.entries)
        for number, places in by_sentence(fills).items():
            item = self._records[number]
            entries, was = ({place.word: self.entries[place] for place in on_record.get(number, ())}, dict(item.was))
            for index, part in enumerate(item.parts):
                changes = {}
                for position, place in _within(part, places).items():
                    changes[position], entries[place.word] = record.merge(self.word(place), fills[place])
                if changes:
                    old = [part.fields.get(marker) for marker in markers]
                    was.setdefault(str(index), [self._text[f.opened : f.end] if f else None for f in old])
                    lines = part.bundle.rewritten(changes)
                    edits += self._line_edits(
                        part, markers, [" " + line if line.strip() else "" for line in lines], None
                    )
            edits.append(self._review_edit(number, entries, was))
        return self._edited(edits)

    def settle(self, verdicts: Mapping[Place, Verdict]) -> bytes:
        edits: list[tuple[int, int, str]] = []
        markers, on_record = (self._markers.morph, self._markers.gloss), by_sentence(self.entries)
        for number, places in by_sentence(verdicts).items():
            item = self._records[number]
            for index, part in enumerate(item.parts):
                raw: Any = item.was.get(str(index))
                was = raw and [line and line[1:] for line in raw]
                lines = line_edits.settled(part.bundle, {i: verdicts[p] for i, p in _within(part, places).items()}, was)
                tails = [raw[row] if was and line == was[row] else f" {line}" for row, line in enumerate(lines)]
                edits += self._line_edits(part, markers, tails, raw)
            staying = [place for place in on_record[number] if verdicts.get(place, Verdict.DECLINE) is Verdict.DECLINE]
            edits.append(self._review_edit(number, {place.word: self.entries[place] for place in staying}, item.was))
        return self._edited(edits)

    def _line_edits(
        self, part: _Part, markers: tuple[str, str], tails: list[Any], was: Any
    ) -> list[tuple[int, int, str]]:
        """Give the morpheme and gloss fields these texts after their markers. None removes a field."""
        edits = []
        anchor = part.fields.get(self._markers.word) or part.fields[self._markers.text]
        for row, (marker, tail) in enumerate(zip(markers, tails, strict=True)):
            old = part.fields.get(marker)
            if old and tail is None:
                edits.append(self._removal(old))
            elif old and (tail[1:] != old.value if tail.strip() or was else False):
                edits.append((old.opened, old.end, tail))
            elif not old and tail and tail.strip():
                if row and self.format == "backslash":
                    anchor = max(anchor, part.fields.get(self._markers.category, anchor), key=lambda f: f.end)
                edits.append((anchor.end, anchor.end, f"{self._newline}\\{marker}{tail}"))
            anchor = old or anchor
        return edits

    def _removal(self, f: Field) -> tuple[int, int, str]:
        before = self._text[max(f.start - 40, 0) : f.start]
        return f.start - len(before) + len(re.sub(r"(\r\n|\r|\n)[ \t]*\Z", "", before)), f.end, ""

    def _review_edit(self, number: int, entries: dict[int, Entry], was: dict[str, Any]) -> tuple[int, int, str]:
        item, keys = self._records[number], record.word_keys(self.sentences[number].words)
        if item.review and not entries:
            return self._removal(item.review)
        lists = [
            (flag, [str(i + 1) for i in sorted(entries) if entries[i].flag == flag]) for flag in (SUGGESTED, UNSURE)
        ]
        flags = "; ".join(f"{flag}: {' '.join(numbers)}" for flag, numbers in lists if numbers)
        words = {f"{i + 1}.{keys[i]}": entries[i].to_json() for i in sorted(entries)}
        line = f"\\{REVIEW} {flags} {record.dumps({'words': words, 'was': was})}"
        if item.review:
            return item.review.start, item.review.end, line
        return item.fields[-1].end, item.fields[-1].end, self._newline + line

    def _edited(self, edits: list[tuple[int, int, str]]) -> bytes:
        if self._text.encode(self._codec) != self.data:
            raise FormatError(f"text in {self._codec} cannot be changed safely. Save the file as UTF-8.")
        pieces, done = [], 0
        for start, end, new in sorted(edits, key=lambda edit: edit[0]):
            pieces += [self._text[done:start], new]
            done = end
        return "".join([*pieces, self._text[done:]]).encode(self._codec)


def _within(part: _Part, places: list[Place]) -> dict[int, Place]:
    return {place.word - part.first: place for place in places if 0 <= place.word - part.first < len(part.bundle.words)}


def _milliseconds(time: str) -> int | None:
    """From seconds, or from hours:minutes:seconds."""
    if not re.fullmatch(r"(\d{1,3}:){0,2}\d{1,7}(\.\d{1,9})?", time):
        return None
    return round(1000 * sum(float(part) * 60**power for power, part in enumerate(reversed(time.split(":")))))

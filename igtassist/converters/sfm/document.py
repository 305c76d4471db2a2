"""A backslash-marked file, and filling it in place."""

import re
from collections.abc import Mapping
from dataclasses import replace

from igtassist.converters import clues
from igtassist.converters.document import (
    LOST_RECORD,
    OTHER_ROLES,
    Fillable,
    Place,
    ReadOptions,
    Verdict,
    by_sentence,
    with_roles,
)
from igtassist.converters.encoding import Edit, decode, edited
from igtassist.converters.lines import edits as line_edits
from igtassist.converters.lines.rewriting import rewritten
from igtassist.converters.patching import record
from igtassist.converters.patching.record import SUGGESTED, UNSURE, Entry
from igtassist.converters.sfm.fields import REVIEW, TITLE, Field, infer, read_fields
from igtassist.converters.sfm.reader import END, SPEAKER, START, Part, Reader, Tails
from igtassist.errors import FormatError
from igtassist.igt.model import Analysis


class SfmDocument(Fillable):
    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._text, self._codec = decode(data, options.encoding)
        fields = read_fields(self._text)
        self.names = list(dict.fromkeys(f.marker for f in fields))
        self.as_read = self._with_recorded_roles(fields)
        self._markers = infer(fields, self.as_read)
        reader = Reader(self._text, fields, self._markers)
        self.format, self.texts, self._sources = reader.format, reader.texts, reader.sources
        self._style, self._newline = reader.style, reader.newline
        self.entries = {Place(n, i): entry for n, item in enumerate(self._sources) for i, entry in item.entries.items()}
        self._describe(fields)
        if lost := sum(item.lost_flags for item in self._sources):
            self.problems.append(LOST_RECORD.format(lost))

    def _with_recorded_roles(self, fields: list[Field]) -> ReadOptions:
        """Suggestions can only be told from edits on the lines that they were written to."""
        records = (record.find(f.value) for f in fields if f.marker == REVIEW)
        pinned: dict[str, str] = next((found.get("roles", {}) for found in records if found), {})
        clash = any(clues.overturns(marker, pinned, self.options.tiers, pinned) for marker in self.names)
        self.doubt = OTHER_ROLES if clash else ""
        return with_roles(replace(self.options, tiers=()) if clash else self.options, pinned)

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
        return [" ".join(part.bundle.glosses.strip() for part in item.parts) for item in self._sources]

    def _marker(self, role: str) -> str:
        """The marker for a new line: the file's own, the corpus's, or the usual one."""
        own = self._markers.morph if role == "morph" else self._markers.gloss
        usual = {"morph": ("mb", "m"), "gloss": ("ge", "g")}[role][self.format == "backslash"]
        known = [name[1:] for name, its in self.options.known_roles.items() if its == role and name[0] == "\\"]
        known = [m for m in known if (len(m) == 1) == (self.format == "backslash")]
        taken = {f.marker for item in self._sources for f in item.fields}
        return own or next(m for m in (*known, usual, role, role + "2") if m not in taken)

    def fit(self, fills: Mapping[Place, Analysis]) -> dict[Place, Analysis]:
        fills, found = super().fit(fills), dict[Place, Analysis]()
        for number, places in by_sentence(fills).items():
            for part in self._sources[number].parts:
                own = {i: fills[place] for i, place in _within(part, places).items() if self._encodable(fills[place])}
                found |= {
                    Place(number, part.first + i): fit
                    for i, fit in line_edits.fitted(part.bundle, own, pinned=self._has_more_lines(part)).items()
                }
        return found

    def _has_more_lines(self, part: Part) -> bool:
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
        edits: list[Edit] = []
        markers = (self._marker("morph"), self._marker("gloss"))
        for number, places in by_sentence(fills).items():
            item = self._sources[number]
            entries, was = dict(item.entries), dict(item.was)
            for index, part in enumerate(item.parts):
                changes = {}
                for position, place in _within(part, places).items():
                    changes[position], entries[place.word] = record.merge(self.word(place), fills[place])
                if changes:
                    old = self._tails(part, markers)
                    was.setdefault(str(index), old)
                    edits += self._line_edits(part, markers, _as_tails(rewritten(part.bundle, changes), old))
            edits.append(self._review_edit(number, markers, entries, was))
        return self._edited(edits)

    def settle(self, verdicts: Mapping[Place, Verdict]) -> bytes:
        edits: list[Edit] = []
        markers = (self._markers.morph, self._markers.gloss)
        for number, places in by_sentence(verdicts).items():
            item = self._sources[number]
            for index, part in enumerate(item.parts):
                was = item.was.get(str(index))
                own = {position: verdicts[place] for position, place in _within(part, places).items()}
                if lines := line_edits.settled(part.bundle, own, was and [tail and tail[1:] for tail in was]):
                    edits += self._line_edits(part, markers, _as_tails(lines, was or self._tails(part, markers)))
            gone = {place.word for place in places if verdicts[place] is not Verdict.DECLINE}
            staying = {position: entry for position, entry in item.entries.items() if position not in gone}
            edits.append(self._review_edit(number, markers, staying, item.was))
        return self._edited(edits)

    def _tails(self, part: Part, markers: tuple[str, str]) -> Tails:
        return [self._text[f.opened : f.end] if (f := part.fields.get(marker)) else None for marker in markers]

    def _line_edits(self, part: Part, markers: tuple[str, str], tails: Tails) -> list[Edit]:
        edits = []
        anchor = part.fields.get(self._markers.word) or part.fields[self._markers.text]
        for marker, tail in zip(markers, tails, strict=True):
            old = part.fields.get(marker)
            if old:
                edits.append(self._removal(old) if tail is None else (old.opened, old.end, tail))
            elif tail is not None:
                if marker == markers[1] and self.format == "backslash":  # where categories come before glosses
                    anchor = max(anchor, part.fields.get(self._markers.category, anchor), key=lambda f: f.end)
                edits.append((anchor.end, anchor.end, f"{self._newline}\\{marker}{tail}"))
            anchor = old or anchor
        return edits

    def _removal(self, f: Field) -> Edit:
        before = self._text[max(f.start - 40, 0) : f.start]
        return f.start - len(before) + len(re.sub(r"(\r\n|\r|\n)[ \t]*\Z", "", before)), f.end, ""

    def _review_edit(
        self, number: int, markers: tuple[str, str], entries: dict[int, Entry], was: dict[str, Tails]
    ) -> Edit:
        item, words = self._sources[number], self.sentences[number].words
        if item.review and not entries:
            return (
                (item.review.opened, item.review.end, " " + item.remark) if item.remark else self._removal(item.review)
            )
        keys, order = record.word_keys(words), sorted(entries)
        lists = [(flag, [str(i + 1) for i in order if entries[i].flag == flag]) for flag in (SUGGESTED, UNSURE)]
        flags = "; ".join(f"{flag}: {' '.join(numbers)}" for flag, numbers in lists if numbers)
        content = {
            "roles": {self._markers.word: "word", self._markers.text: "text", markers[0]: "morph", markers[1]: "gloss"},
            "words": {keys[i]: entries[i].to_json() for i in order},
            "was": was,
            "beneath": item.beneath or None,
        }
        line = f"\\{REVIEW} {flags} {record.dumps(content)} {item.remark}".strip()
        if item.review:
            return item.review.start, item.review.end, line
        return item.fields[-1].end, item.fields[-1].end, self._newline + line

    def _edited(self, edits: list[Edit]) -> bytes:
        if self._text.encode(self._codec) != self.data:
            raise FormatError(f"text in {self._codec} cannot be changed safely. Save the file as UTF-8.")
        return edited(self._text, edits).encode(self._codec)


def _as_tails(lines: line_edits.Lines, old: Tails) -> Tails:
    """A line that is as it was, or is blank, gets its old tail again, with its own spacing."""
    return [
        tail if not (line or "").strip() or line == (tail or "")[1:] else f" {line}"
        for line, tail in zip(lines, old, strict=True)
    ]


def _within(part: Part, places: list[Place]) -> dict[int, Place]:
    return {place.word - part.first: place for place in places if 0 <= place.word - part.first < len(part.bundle.words)}

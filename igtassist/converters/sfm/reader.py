"""Reading a backslash-marked file's sentences, keeping hold of the fields behind each."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from igtassist.converters import clues
from igtassist.converters.lines.bundle import Bundle
from igtassist.converters.lines.columns import Style
from igtassist.converters.patching import record
from igtassist.converters.patching.record import CONFIRMED, GUESS, SEGMENTATION, SUGGESTED, UNSURE, Entry
from igtassist.converters.sfm.fields import REVIEW, TITLE, Field, Markers
from igtassist.igt.model import Sentence, Status, Text

_FLAGS = re.compile(r"([^\W\d]*)[:?\s]*((?:\d{1,6}[\s,]*)+)")
_OUR_FLAGS = re.compile(rf"\b({SUGGESTED}|{UNSURE}|{CONFIRMED}):[\d\s,]*;?", re.IGNORECASE)
# Toolbox files exported by ELAN, and ours, carry these.
START, END, SPEAKER = "elanbegin", "elanend", "elanparticipant"
# What follows the morpheme and gloss markers of a bundle. None stands for a field that is not there.
Tails = list[str | None]


@dataclass
class Part:
    """One bundle of a record. A long sentence is wrapped into several."""

    fields: dict[str, Field]
    first: int  # its first word's position in the sentence
    bundle: Bundle


@dataclass
class Source:
    fields: list[Field]
    parts: list[Part] = field(default_factory=list)
    review: Field | None = None  # ours
    entries: dict[int, Entry] = field(default_factory=dict)
    was: dict[str, Tails] = field(default_factory=dict)  # by part, before we wrote to it
    beneath: int = 0  # tokens under its morphemes, on lines other than the gloss line, when we first wrote to it
    remark: str = ""  # typed into our line
    lost_flags: int = 0  # ours, but not on record


class Reader:
    def __init__(self, text: str, fields: list[Field], markers: Markers) -> None:
        self._text, self._markers = text, markers
        self.format = "backslash" if markers.text == "t" and fields[0].marker != "_sh" else "toolbox"
        self.newline = match.group() if (match := re.search(r"\r\n|\r|\n", text)) else "\n"
        self.style = self._find_style(fields)
        self._counted = (0, 1)  # an offset and its line number, so that counting never starts over
        self.sources: list[Source] = []
        self.texts = [
            Text(title, [self._read(Source(group)) for group in groups]) for title, groups in self._split(fields)
        ]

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

    def _read(self, item: Source) -> Sentence:
        markers = self._markers
        self.sources.append(item)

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
            item.parts.append(Part(group, len(sentence.words), Bundle(text, morphs, glosses, categories, self.style)))
            sentence.words += item.parts[-1].bundle.words
            sentence.problem = sentence.problem or item.parts[-1].bundle.problem
        if sentence.problem:
            sentence.id = sentence.id or f"line {self._line_of(item.fields[0])}"
        item.beneath = beneath = sum(len(f.value.split()) for f in item.fields if self._annotates(f.marker))
        for f in item.fields:
            if f.marker == REVIEW:
                _read_flags(f, item, sentence)
        if beneath > item.beneath:
            _keep_segmentations(item, sentence)
        return sentence

    def _annotates(self, marker: str) -> bool:
        """Whether a line may say something about single morphemes, as categories and further glosses do."""
        markers = self._markers
        known = (
            markers.text,
            markers.word,
            markers.morph,
            markers.gloss,
            markers.reference,
            REVIEW,
            START,
            END,
            SPEAKER,
        )
        return (
            marker not in known
            and clues.hint(marker) in ("", "category", "gloss", "citation")
            and marker not in markers.translations
        )

    def _line_of(self, f: Field) -> int:
        start, line = self._counted
        self._counted = (f.start, line + self._text.count(self.newline[-1], start, f.start))
        return self._counted[1]


def _read_flags(f: Field, item: Source, sentence: Sentence) -> None:
    content = record.find(f.value)
    flagged = {
        number
        for label, numbers in _FLAGS.findall(f.value.partition("{")[0].lower())
        # Without our record, the line may be the linguist's own.
        if (label != CONFIRMED if content else label in (SUGGESTED, UNSURE, GUESS))
        for number in re.findall(r"\d+", numbers)
    }
    if content is None or sentence.problem:
        for number, word in enumerate(sentence.words, 1):
            if str(number) in flagged:
                record.mark_as_guess(word)
        item.lost_flags = 0 if sentence.problem or f.value.lower().startswith(GUESS) else len(flagged)
        return
    live = {key: entry for key, entry in content["words"].items() if key.partition(".")[0] in flagged}
    if entries := record.match(sentence.words, live):
        item.review, item.entries, item.was = f, entries, content.get("was", {})
        before, after = record.around(f.value)
        item.beneath, item.remark = (
            int(content.get("beneath", 0)),
            " ".join([*_OUR_FLAGS.sub("", before).split(), after]).strip(),
        )
    for position, entry in entries.items():
        record.judge(sentence.words[position], entry)


def _keep_segmentations(item: Source, sentence: Sentence) -> None:
    """Someone has added something under our morphemes, so these are no longer ours to take away."""
    for position, entry in item.entries.items():
        if SEGMENTATION in entry.slots and sentence.words[position].morphemes:
            sentence.words[position].segmentation_status = Status.HUMAN


def _milliseconds(time: str) -> int | None:
    """From seconds, or from hours:minutes:seconds."""
    if not re.fullmatch(r"(\d{1,3}:){0,2}\d{1,7}(\.\d{1,9})?", time):
        return None
    return round(1000 * sum(float(part) * 60**power for power, part in enumerate(reversed(time.split(":")))))

"""Reading a backslash-marked file's sentences, keeping hold of the fields behind each."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from igtassist.converters import times
from igtassist.converters.lines.bundle import CORRECTED, GLOSS, MORPH, UNKNOWN, Bundle, has_loose_affix
from igtassist.converters.lines.columns import Style
from igtassist.converters.patching import flag_text
from igtassist.converters.roles import measures
from igtassist.converters.sfm.fields import TITLE, Field
from igtassist.converters.sfm.markers import Markers
from igtassist.igt.model import Sentence, Text
from igtassist.igt.sampling import sample

# Toolbox files exported by ELAN, and ours, carry these.
START, END, SPEAKER, MEDIA = "elanbegin", "elanend", "elanparticipant", "elanmediaurl"


@dataclass
class Part:
    """One bundle of a record. A long sentence is wrapped into several."""

    fields: dict[str, Field]
    first: int  # its first word's position in the sentence
    head: str  # the marker of its words
    bundle: Bundle


@dataclass
class Source:
    fields: list[Field]
    parts: list[Part] = field(default_factory=list)


class Reader:
    def __init__(self, text: str, fields: list[Field], markers: Markers, *, is_unicode: bool) -> None:
        self._text, self._markers = text, markers
        is_shared_task = markers.text == "t" and fields[0].marker != "_sh" and not self._has_a_token_a_morph(fields)
        self.format = "backslash" if is_shared_task else "toolbox"
        self.newline = match.group() if (match := re.search(r"\r\n|\r|\n", text)) else "\n"
        self.style = self._find_style(fields, is_unicode)
        self._counted = (0, 1)  # an offset and its line number, so that counting never starts over
        self.sources: list[Source] = []
        self.texts = [
            Text(title, [self._read(Source(group)) for group in groups]) for title, groups in self._split(fields)
        ]

    def _has_a_token_a_morph(self, fields: list[Field]) -> bool:
        """As in Toolbox's columns. The shared task's format has a token for each word."""
        markers = (self._markers.text, self._markers.lines.get(MORPH))
        pairs = [(one, other) for one, other in pairwise(fields) if (one.marker, other.marker) == markers]
        lines = [(text.value.split(), morphs.value.split()) for text, morphs in sample(pairs, 150)]
        is_finer = (len(morphs) > len(text) and has_loose_affix(morphs) for text, morphs in lines if morphs)
        return measures.share(is_finer) > 0.5

    def _find_style(self, fields: list[Field], is_unicode: bool) -> Style:
        marker = self._markers.lines.get(MORPH)
        lines = sample([f.value for f in fields if f.marker == marker and f.value.strip()], 150)
        tokens = [token for line in lines for token in line.split()]
        texts = [f.value.strip() for f in fields[:500] if f.marker == self._markers.text]
        # Columns can hold joined morphs too, but hyphenated words never have an affix standing by itself.
        is_in_columns = measures.share(has_loose_affix(line.split()) for line in lines) > 0.5
        is_joined = measures.hyphenated(tokens) > measures.marked(tokens)
        is_hyphenated = self.format == "backslash" or (is_joined and not is_in_columns)
        if is_hyphenated and measures.share("\t" in text for text in texts) > 0.5:
            return Style(separator="\t")
        # Toolbox counts its columns in bytes, which in an older code page are the characters.
        return Style(columns=not is_hyphenated, padded=self.format == "toolbox", in_bytes=is_unicode)

    def _split(self, fields: list[Field]) -> list[tuple[str, list[list[Field]]]]:
        """Texts, each with its title and its sentences' fields."""
        markers = self._markers
        texts: list[tuple[str, list[list[Field]]]] = [("", [[]])]
        has_text = False
        # Where the text line is not the first of its block, only blank lines show where a block starts.
        first = next((f.marker for f in fields if f.marker[0] != "_"), "")
        leads = not markers.reference and first in markers.translations
        for f in fields:
            if f.marker == TITLE and not (self.format == "backslash" and markers.reference):
                # Some corpora repeat a text's title before each of its records.
                if (title := " ".join(f.value.split())) != texts[-1][0] or not title:
                    texts.append((title, []))
                texts[-1][1].append([])
                has_text = False
                continue
            groups = texts[-1][1]
            repeats = f.marker == markers.text and has_text and not (markers.reference and self.format == "toolbox")
            if f.marker == markers.reference or repeats or (leads and f.after_blank_line):
                groups.append([])
                has_text = False
            groups[-1].append(f)
            has_text = has_text or f.marker == markers.text
        spoken = (markers.text, markers.lines.get(CORRECTED))
        with_text = [(title, [g for g in groups if any(f.marker in spoken for f in g)]) for title, groups in texts]
        return [text for text in with_text if text[1]]

    def _read(self, item: Source) -> Sentence:
        markers = self._markers
        self.sources.append(item)
        values: dict[str, list[str]] = {}
        for f in item.fields:
            values.setdefault(f.marker, []).extend(f.value.split())

        def joined(marker: str) -> str:
            return " ".join(values.get(marker, ()))

        sentence = Sentence(joined(markers.text), id=joined(markers.reference), speaker=joined(SPEAKER))
        sentence.start, sentence.end = (times.milliseconds(joined(edge), times.SECOND) for edge in (START, END))
        for marker, language in markers.translations.items():
            if translation := joined(marker):
                sentence.translations[language] = translation
        notes = (" ".join(f.value.split()) for f in item.fields if f.marker in markers.notes)
        sentence.notes = [note for note in notes if note and not flag_text.looks_like_ours(note)]
        for group in self._bundles(item, sentence):
            item.parts.append(part := self._part(group, len(sentence.words)))
            sentence.words += part.bundle.words
            sentence.problem = sentence.problem or part.bundle.problem
        if sentence.problem:
            sentence.id = sentence.id or f"line {self._line_of(item.fields[0])}"
        return sentence

    def _bundles(self, item: Source, sentence: Sentence) -> list[dict[str, Field]]:
        markers = self._markers
        corrected = markers.lines.get(CORRECTED)
        # A whole sentence on one line may stand over words that are wrapped on a line of their own.
        counts = [sum(f.marker == marker for f in item.fields) for marker in (markers.text, corrected)]
        groups: list[dict[str, Field]] = [{}]
        for f in item.fields:
            if f.marker in (markers.text, corrected) and f.marker in groups[-1]:
                groups.append({})
            if f.marker in groups[-1] and f.marker in (markers.lines.get(MORPH), markers.lines.get(GLOSS)):
                sentence.problem = f"it has two \\{f.marker} lines under one \\{markers.text} line"
            groups[-1].setdefault(f.marker, f)
        if counts[1] and counts[0] != counts[1]:
            spelled = [sum(len(g[m].value.split()) for g in groups if m in g) for m in (markers.text, corrected)]
            if 2 * spelled[1] > spelled[0] and not all(map(self._pairs_with_text, groups)):
                groups = [{marker: f for marker, f in group.items() if marker != markers.text} for group in groups]
        return groups

    def _pairs_with_text(self, group: dict[str, Field]) -> bool:
        text, corrected = group.get(self._markers.text), group.get(self._markers.lines.get(CORRECTED, ""))
        sizes = [len(f.value.split()) if f else 0 for f in (text, corrected)]
        return sizes[1] in (0, sizes[0])

    def _part(self, group: dict[str, Field], first: int) -> Part:
        markers = self._markers
        lines = {line: group[marker].value if marker in group else "" for line, marker in markers.lines.items()}
        head = markers.text
        if not self._pairs_with_text(group):
            head = markers.lines[CORRECTED]  # words have been joined or parted there, so these are the words
            del lines[CORRECTED]
        text = group[head].value if head in group else ""
        sizes = {len(text.split()), len(lines.get(MORPH, "").split())}
        for marker, f in group.items() if self.style.padded else ():
            if marker not in markers.used and "  " in f.value.strip() and len(f.value.split()) in sizes:
                lines[UNKNOWN + marker] = f.value
        return Part(group, first, head, Bundle(text, lines, self.style))

    def _line_of(self, f: Field) -> int:
        start, line = self._counted
        self._counted = (f.start, line + self._text.count(self.newline[-1], start, f.start))
        return self._counted[1]

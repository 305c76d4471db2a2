"""The fields of a backslash-marked file, and which marker holds what."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from igtassist.converters import clues
from igtassist.converters.document import ReadOptions
from igtassist.errors import NotATextError
from igtassist.igt import language_tags

# A field runs to the last non-blank line before the next marker.
_FIELD = re.compile(r"(?:^\ufeff?|(?<=[\r\n]))[ \t]*(\\(\S+))[ \t]?([^\r\n]*(?:\s*[\r\n][ \t]*[^\\\s][^\r\n]*)*)")
_BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[ \t]*[\r\n]")
REVIEW = "rev"
TITLE = "id"


class Field(NamedTuple):
    marker: str  # in lower case
    value: str
    start: int  # of the backslash
    opened: int  # just after the marker
    end: int
    after_blank_line: bool


def read_fields(text: str) -> list[Field]:
    fields, done = [], 0
    for match in _FIELD.finditer(text):
        blank = bool(_BLANK_LINE.search(text, done, match.start(1)))
        fields.append(Field(match[2].lower(), match[3], match.start(1), match.end(2), match.end(), blank))
        done = match.end()
    return fields


@dataclass
class Markers:
    text: str
    word: str  # the same as `text`, unless the words have a line of their own
    morph: str = ""
    gloss: str = ""
    category: str = ""
    reference: str = ""
    translations: dict[str, str] = field(default_factory=dict)  # the language of each marker
    notes: list[str] = field(default_factory=list)


def infer(fields: list[Field], options: ReadOptions) -> Markers:
    counts = Counter(f.marker for f in fields if not f.marker.startswith("_") and f.marker not in (REVIEW, TITLE))
    values: dict[str, list[str]] = {marker: [] for marker in counts}
    for f in fields:
        if f.marker in values and f.value.strip():
            values[f.marker].append(f.value.strip())
    values = {marker: list(clues.sample(found)) for marker, found in values.items()}
    told = {marker: clues.forced(marker, options.tiers) for marker in counts}
    hints = {marker: told[marker] or options.known_roles.get("\\" + marker) or clues.hint(marker) for marker in counts}
    if "lx" in counts and "text" not in hints.values():
        raise NotATextError("it is a Toolbox dictionary, not a text. Exported as LIFT or CSV, it can be a --lexicon.")
    most = max(counts.values(), default=0)
    usual = [m for m in counts if values[m] and 4 * counts[m] >= most and not clues.is_numbering(values[m])]
    usual.sort(key=lambda m: clues.share(" " in value for value in values[m]) < 0.5)
    text = next(
        (
            m
            for group in ([m for m in counts if told[m] == "text"], [m for m in counts if hints[m] == "text"])
            for m in group
        ),
        next((m for m in usual if hints[m] in ("", "word") and 2 * len(set(values[m])) > len(values[m])), ""),
    )
    if not text:
        raise NotATextError("it has no lines of text such as \\t or \\tx. Name their marker with --tier text=MARKER.")
    markers = Markers(text, text)
    before = Counter(a.marker for a, b in pairwise(fields) if b.marker == text)
    first = list(counts).index(text)
    references = [m for m in counts if hints[m] == "id"]
    references += [
        m
        for m in list(counts)[:first]
        if 5 * before[m] > counts[text] and not hints[m] and (not values[m] or clues.is_numbering(values[m]))
    ]
    markers.reference = next(iter(references), "")
    free = [m for m in counts if m not in (text, markers.reference) and told[m] != "ignore"]
    _Inference(fields, markers, free, values, hints, told).run()
    return markers


@dataclass
class _Inference:
    fields: list[Field]
    markers: Markers
    free: list[str]
    values: dict[str, list[str]]
    hints: dict[str, str]
    told: dict[str, str]

    def pairs(self, above: str, below: str) -> list[tuple[str, str]]:
        found, last = [], ""
        for f in self.fields[:6000]:
            if f.marker == above:
                last = f.value.strip()
            elif f.marker == below and last and f.value.strip():
                found.append((last, f.value.strip()))
                last = ""
        return list(clues.sample(found, 80))

    def take(self, role: str, candidates: list[str]) -> str:
        """The marker that the user named, or the first candidate, or an empty marker with the right name."""
        named = [m for m in self.free if self.told[m] == role]
        empty = [m for m in self.free if not self.values[m] and self.hints[m] == role]
        chosen = next(iter(named + [m for m in candidates if not self.told[m]] + empty), "")
        if chosen:
            self.free.remove(chosen)
        return chosen

    def run(self) -> None:
        markers, hints = self.markers, self.hints
        spelled = [
            m for m in self.free if hints[m] in ("", "word", "morph") and clues.echo(self.pairs(markers.text, m)) > 0.6
        ]
        named = [m for m in self.free if hints[m] == "morph"]
        cuts = {
            m: clues.share(any(mark in token for mark in "-=") for v in self.values[m] for token in v.split())
            for m in spelled
        }
        base = clues.share("-" in token for v in self.values[markers.text] for token in v.split())
        cut = sorted((m for m in spelled if not hints[m] and cuts[m] > base + 0.03), key=lambda m: -cuts[m])
        markers.morph = self.take("morph", named + cut)
        order = list(self.values)
        between = [
            m for m in spelled if m in self.free and markers.morph and order.index(m) < order.index(markers.morph)
        ]
        markers.word = self.take("word", between[::-1]) or markers.text
        self._glosses(markers.morph if self.values.get(markers.morph) else markers.word)
        for marker in self.free:
            values = self.values[marker]
            language = language_tags.recognise(values)
            frequent = 2 * len(values) > len(self.values[markers.text])
            if hints[marker] == "translation" or (
                not hints[marker] and language and frequent and language not in markers.translations.values()
            ):
                markers.translations[marker] = language
            elif hints[marker] == "note":
                markers.notes.append(marker)

    def _glosses(self, above: str) -> None:
        scores, aligned = {}, []
        for marker in self.free:
            lines = [(forms.split(), glosses.split()) for forms, glosses in self.pairs(above, marker)]
            tokens = [
                pair
                for forms, glosses in lines
                if len(forms) == len(glosses)
                for pair in zip(forms, glosses, strict=True)
            ]
            in_step = clues.share(len(forms) == len(glosses) for forms, glosses in lines) > 0.45
            # A few short translations can have as many words as their sentences by chance.
            telling = len(tokens) > 30 or above == self.markers.morph or clues.labelled(self.values[marker]) > 0
            if in_step and (self.hints[marker] == "category" or (telling and not self.hints[marker])):
                aligned.append(marker)
                scores[marker] = clues.glossiness(tokens) if self.hints[marker] == "" else 0.0
        likely = [m for m in aligned if scores[m] > max(0.7, max(scores.values()) - 0.15)]
        named = [m for m in self.free if self.hints[m] == "gloss"]
        # Of glosses in several languages the first is the project's main one, unless it is little used.
        fullest = max((len(self.values[m]) for m in named or likely), default=0)
        self.markers.gloss = self.take("gloss", [m for m in named or likely if 2 * len(self.values[m]) >= fullest])
        categories = [m for m in self.free if self.hints[m] == "category"]
        self.markers.category = self.take(
            "category", categories + [m for m in aligned if m in self.free and m not in likely]
        )
        self.free = [m for m in self.free if m not in likely]

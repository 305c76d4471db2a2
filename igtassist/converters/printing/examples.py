"""Sentences as examples: the chosen lines in cells, with their source. Each printed format only has to set them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from igtassist.choices import DEFAULT_LINES
from igtassist.converters.printing import lines as printed
from igtassist.converters.private_paths import without_folders
from igtassist.igt import leipzig, scripts
from igtassist.igt.abbreviations import Explanations, plain_words
from igtassist.igt.labels import Labels, label_key
from igtassist.igt.model import Kind, Line, Sentence, Text, Word, words_of
from igtassist.igt.spelling import join_words, nfc

_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+")


class Cell(NamedTuple):
    """What one word has on one line."""

    runs: tuple[tuple[str, bool], ...]  # pieces of text, each with whether it is a label
    is_unreviewed: bool = False

    @property
    def text(self) -> str:
        return "".join([piece for piece, _ in self.runs])


class Column(NamedTuple):
    word: Word
    cells: list[Cell]  # one for each of its example's aligned lines


@dataclass(slots=True)
class PrintedExample:
    sentence: Sentence
    name: str  # its reference, or else its number in its text
    source: str  # how it is cited
    text: str  # "" if that line was not chosen, or would only repeat the first aligned one
    lines: list[str]  # the aligned ones that have something to show
    columns: list[Column]
    translations: dict[str, str]  # by language
    notes: list[str]
    is_right_to_left: bool

    @property
    def italic_line(self) -> str:
        """The first line is set in italics if it is speech, and in a script that has them."""
        first = printed.TEXT if self.text else next(iter(self.lines), "")
        letters = self.sentence.text or join_words(self.sentence.words)
        return first if printed.is_speech_line(first) and scripts.has_italics(letters) else ""

    @property
    def lines_below(self) -> list[str]:
        """Its translations and its notes."""
        return [*map(quoted, self.translations.values()), *self.notes]

    @property
    def has_gap(self) -> bool:
        """Whether it shows glosses, but not for all its words and morphemes."""
        if Line.GLOSS not in self.lines:
            return False
        glosses = (leipzig.gloss_of(column.word) for column in self.columns if column.word.is_word)
        return any(not gloss or leipzig.EMPTY in gloss for gloss in glosses)

    @property
    def has_unreviewed(self) -> bool:
        return any(cell.is_unreviewed for column in self.columns for cell in column.cells)


@dataclass
class Section:
    """The examples from one text."""

    title: str
    language: str  # its tag
    labels: Labels  # of its corpus
    plain_words: frozenset[str]  # the keys of glosses that only look like labels
    examples: list[PrintedExample] = field(default_factory=list)


def flat(text: str) -> str:
    """Text on one line, with its accents composed, since fonts set those better."""
    return _BLANKS.sub(" ", nfc(text)).strip()


def _public(text: str) -> str:
    return flat(without_folders(text))


def section_of(text: Text, labels: Labels, explanations: Explanations, lines: Sequence[str] = ()) -> Section:
    """A sentence that is only a pause, or has none of the lines, makes no example."""
    named = [name for line in lines or DEFAULT_LINES for name in _own_names(line, text)]
    lines = list(dict.fromkeys(named))
    section = Section(_public(text.title), text.language, labels, plain_words(explanations))
    for number, sentence in enumerate(text.sentences, 1):
        is_pause = bool(sentence.words) and all(word.kind is Kind.FILLER for word in sentence.words)
        if is_pause and not sentence.translations:
            continue
        example = _example(sentence, _public(sentence.id) or str(number), section, lines)
        if example.text or example.lines or example.translations or example.notes:
            section.examples.append(example)
    return section


def _own_names(line: str, text: Text) -> list[str]:
    """What a text calls the gloss lines in the languages that are asked for. One of them may be its main one."""
    kind = printed.kind_of(line)
    if line == kind or not printed.is_gloss_line(line):
        return [line]
    parts = (part for word in words_of([text]) for part in (word, *word.morphemes))
    tags = dict.fromkeys(tag for part in parts for tag in part.other_glosses)
    names = [kind, *(f"{kind}:{tag}" for tag in tags)]
    return [name for name in names if printed.is_among(name, [line], text.gloss_language)]


def _example(sentence: Sentence, name: str, section: Section, lines: Sequence[str]) -> PrintedExample:
    spoken = flat(sentence.text or join_words(sentence.words))
    tokens = _tokens(sentence.words, spoken)
    rows = _rows(tokens, printed.aligned(lines))
    text = spoken if printed.TEXT in lines else ""
    first = next(iter(rows), "")
    if text and list(rows) == [first] and rows[first] == [token.spelled for token in tokens]:
        rows = {}  # nothing is analysed, so there is nothing to align
    elif printed.is_speech_line(first) and text == " ".join(rows[first]):
        text = ""
    columns = []
    for position, token in enumerate(tokens):
        marked = printed.unreviewed_line(token.word, list(rows))
        cells = [
            Cell(_runs(row[position], line, section.labels, section.plain_words), line == marked)
            for line, row in rows.items()
        ]
        columns.append(Column(token.word, cells))
    cited = (section.title, name, sentence.language, flat(sentence.speaker), time_of(sentence))
    return PrintedExample(
        sentence=sentence,
        name=name,
        source=", ".join(filter(None, cited)),
        text=text,
        lines=list(rows),
        columns=columns,
        translations=_translations(sentence, lines),
        notes=list(filter(None, map(_public, sentence.notes))) if printed.NOTE in lines else [],
        is_right_to_left=scripts.is_right_to_left(spoken),
    )


@dataclass(slots=True)
class _Token:
    """A word with the punctuation that touches it in the text."""

    word: Word
    before: str = ""
    after: str = ""

    @property
    def spelled(self) -> str:
        return self.value(printed.WORD)

    def value(self, line: str) -> str:
        value = flat(printed.value_of(self.word, line))
        return self.before + value + self.after if line in (printed.WORD, Line.MORPH) else value


def _tokens(words: Sequence[Word], spoken: str) -> list[_Token]:
    """Pauses and other fillers get no column, unless they are glossed."""
    kept = [word for word in words if word.kind is not Kind.FILLER or leipzig.gloss_of(word)]
    tokens: list[_Token] = []
    opening = ""
    touching = set(pairwise(spoken))
    for position, word in enumerate(kept, 1):
        if word.kind is Kind.PUNCTUATION and not leipzig.gloss_of(word):
            mark = flat(word.form)
            before = tokens[-1].spelled if tokens and not opening else ""
            after = flat(kept[position].form) if position < len(kept) else ""
            if (before[-1:], mark[:1]) in touching:
                tokens[-1].after += mark
                continue
            if (mark[-1:], after[:1]) in touching:
                opening += mark
                continue
        tokens.append(_Token(word, before=opening))
        opening = ""
    return tokens


def _rows(tokens: Sequence[_Token], lines: Sequence[str]) -> dict[str, list[str]]:
    """Each line's cells. A line that is empty, or is the same as one above it, is left out."""
    rows: dict[str, list[str]] = {}
    for line in lines:
        row = [token.value(line) for token in tokens]
        if any(row) and row not in rows.values():
            rows[line] = row
    return rows


@lru_cache(maxsize=2**16)
def _runs(value: str, line: str, labels: Labels, no_labels: frozenset[str]) -> tuple[tuple[str, bool], ...]:
    if not printed.is_gloss_line(line):
        return ((value, False),) if value else ()
    runs: list[tuple[str, bool]] = []
    for piece, seems_label in labels.runs(value):
        is_label = seems_label and label_key(piece) not in no_labels
        if runs and not is_label and not runs[-1][1]:
            piece = runs.pop()[0] + piece
        runs.append((piece, is_label))
    return tuple(runs)


def _translations(sentence: Sentence, lines: Sequence[str]) -> dict[str, str]:
    """Each wording once, since some files have two tiers with the same translation."""
    found: dict[str, str] = {}
    for line in (line for line in lines if printed.kind_of(line) == printed.TRANSLATION):
        for tag, words in sentence.translations.items():
            is_new = flat(words) not in ("", *found.values())
            if is_new and printed.is_among(f"{printed.TRANSLATION}:{tag}", [line]):
                found[tag] = flat(words)
    return found


def time_of(sentence: Sentence) -> str:
    """When it is spoken, as `1:05–1:09`."""
    if sentence.start is None:
        return ""
    start = _clock(sentence.start // 1000)
    return start if sentence.end is None else f"{start}–{_clock(-(-sentence.end // 1000))}"


def _clock(seconds: int) -> str:
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def quoted(translation: str) -> str:
    """In single quotation marks, unless it was typed in them."""
    is_quoted = translation[0] in "‘`'" and translation.rstrip(".")[-1:] in ("’", "'")
    return translation if is_quoted else f"‘{translation}’"

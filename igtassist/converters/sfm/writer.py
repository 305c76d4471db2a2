"""New backslash and Toolbox files."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import count

from igtassist.converters import extras
from igtassist.converters.legend import Legend
from igtassist.converters.lines import fitting
from igtassist.converters.lines.bundle import Bundle
from igtassist.converters.lines.columns import Style
from igtassist.converters.lines.rewriting import TEXT, rewritten
from igtassist.converters.patching.record import GUESS
from igtassist.converters.roles.names import Role
from igtassist.converters.sfm.fields import LEGEND, REVIEW, usual_marker
from igtassist.converters.sfm.reader import END, MEDIA, SPEAKER, START
from igtassist.igt import slots
from igtassist.igt.leipzig import on_a_line, one_token
from igtassist.igt.model import SETTING, Analysis, Extra, Line, Morpheme, Sentence, Status, Text, Word

_COLUMNS = Style(columns=True, padded=True)
_EXTRA = "extra "  # in place of a gloss's language
_OUR_MARKERS = re.compile(
    r"(?i)id|ref|rev|tx|wd|mb|ge|ps|cf|hn|mt|wg|wps|ft|nt|lx|elan(begin|end|participant|mediaurl)"
)


def _flat(text: str) -> str:
    return " ".join(text.split())


def _guesses(sentence: Sentence) -> list[str]:
    numbers = [str(n) for n, word in enumerate(sentence.words, 1) if word.statuses - {Status.HUMAN}]
    return [f"\\{REVIEW} {GUESS}: {' '.join(numbers)}"] if numbers else []


def _lines(sentence: Sentence, style: Style, wanted: Callable[[str], bool]) -> dict[str, str]:
    """A sentence's line of words, and the lines of its analysis."""
    words = [on_a_line(word) for word in sentence.words]
    if style.padded:  # where the glosses of whole words have a line of their own
        words = [replace(new, gloss=one_token(old.gloss)) for old, new in zip(sentence.words, words, strict=True)]
    bundle = Bundle(" ".join(word.form for word in words), {}, style)
    changes = {}
    for index, word in enumerate(words):
        is_whole = not word.morphemes or word.misaligned
        analysis = Analysis().with_lines_of(replace(word, morphemes=[]) if is_whole else word)
        analysis = slots.changed(analysis, lambda line, value: value if wanted(line) else "")
        if slots.values(analysis.as_word()) and (fit := fitting.fit(Word(word.form), analysis, style)):
            for morpheme in fit.morphemes if style.columns else ():
                morpheme.inside = None  # Toolbox gives an infix a column of its own
            changes[index] = replace(fit.as_word(word.form), kind=word.kind)
    return {TEXT: bundle.text} | rewritten(bundle, changes)


def write_backslash(texts: Sequence[Text]) -> bytes:
    blocks = []
    for sentence in (sentence for text in texts for sentence in text.sentences):
        own = _lines(sentence, Style(), lambda line: line in (Line.GLOSS, Line.WORD_GLOSS, Line.CATEGORY))
        lines = ["\\t " + own[TEXT]]
        lines += [
            f"\\{usual_marker(line, short=True)} {own[line]}" for line in (Line.MORPH, Line.CATEGORY) if line in own
        ]
        lines.append("\\g " + own.get(Line.GLOSS, ""))
        if sentence.translations:
            lines.append("\\l " + _flat(sentence.translation()))
        blocks.append("\n".join(lines + _guesses(sentence)) + "\n")
    return "\n".join(blocks).encode()


class _Toolbox:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.roles: dict[str, str] = {}
        self._markers: dict[tuple[str, str], str] = {}

    def add(self, role: str, marker: str, value: str, label: str = "") -> None:
        """`marker` is the one that is wanted. Another line may have taken it."""
        if (role, label) not in self._markers:
            numbered = (f"{marker}{number if number > 1 else ''}" for number in count(1))
            free = next(name for name in numbered if name.lower() not in self.roles)
            self._markers[role, label], self.roles[free.lower()] = free, role
        self.lines.append(f"\\{self._markers[role, label]} {value}".rstrip())

    def extra(self, label: str, value: str) -> None:
        marker = re.sub(r"\W+", "_", label).strip("_") or "x"
        self.add(Role.NONE, "x_" * bool(_OUR_MARKERS.fullmatch(marker)) + marker, value, label)

    def extras(self, own: Iterable[Extra], joiner: str = " | ") -> None:
        for label, values in extras.grouped(extra for extra in own if extra.described).items():
            self.extra(label, _flat(joiner.join(values)))

    def sentence(self, sentence: Sentence, number: int, own: list[Extra]) -> None:
        self.lines.append("")
        self.add(Role.ID, "ref", _flat(sentence.id) or str(number))
        if sentence.start is not None and sentence.end is not None:
            self.add(Role.NONE, "ELANBegin", f"{sentence.start / 1000:.3f}", START)
            self.add(Role.NONE, "ELANEnd", f"{sentence.end / 1000:.3f}", END)
        if sentence.speaker:
            self.add(Role.NONE, "ELANParticipant", _flat(sentence.speaker), SPEAKER)
        lines = _lines(replace(sentence, words=list(map(_with_extra_lines, sentence.words))), _COLUMNS, lambda _: True)
        order = [TEXT, Line.CORRECTED, *Line]
        for line in sorted(lines, key=lambda line: order.index(line.partition(":")[0])):
            if _EXTRA in line:
                self.extra(line.partition(_EXTRA)[2], lines[line])
            else:
                self.add(line, "tx" if line == TEXT else usual_marker(line), lines[line])
        for tag, translation in sentence.translations.items():
            self.add(f"{Role.TRANSLATION}:{tag}".rstrip(":"), "ft", _flat(translation))
        for note in sentence.notes:
            self.add(Role.NOTE, "nt", _flat(note))
        self.extras([Extra("transcription", extras.transcription(sentence)), Extra("guid", sentence.guid), *own])
        self.extras(extra for extra in extras.of_words(sentence) if extra.start is not None)
        self.lines += _guesses(sentence)


def _with_extra_lines(word: Word) -> Word:
    """Extras go into columns as further glosses do. A guid there would make the columns unreadable."""

    def lines(part: Word | Morpheme) -> dict[str, str]:
        own = extras.grouped(extra for extra in part.extras if extra.start is None and extra.type != SETTING)
        return part.other_glosses | {_EXTRA + label: ",".join(values) for label, values in own.items()}

    if not word.extras and not any(morpheme.extras for morpheme in word.morphemes):
        return word
    morphemes = [replace(morpheme, other_glosses=lines(morpheme)) for morpheme in word.morphemes]
    return replace(word, morphemes=morphemes, other_glosses=lines(word))


def write_toolbox(texts: Sequence[Text]) -> bytes:
    file = _Toolbox()
    for place, text in enumerate(texts, 1):
        general, own = extras.by_sentence(text)
        file.lines += ["", f"\\id {_flat(text.title) or place}"]
        for url in text.media:
            file.add(Role.NONE, "ELANMediaURL", _flat(url), MEDIA)
        file.extras([Extra("guid", text.guid), *general])
        for number, (sentence, its) in enumerate(zip(text.sentences, own, strict=True), 1):
            file.sentence(sentence, number, its)
    languages, glosses = ({getattr(text, name) for text in texts} for name in ("language", "gloss_language"))
    legend = Legend(file.roles, *(min(tags) if len(tags) == 1 else "" for tags in (languages, glosses)))
    return "\r\n".join(["\\_sh v3.0  400  Text", f"\\{LEGEND} {legend}", *file.lines, ""]).encode()

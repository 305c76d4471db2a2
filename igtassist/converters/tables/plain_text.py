"""Plain text: a sentence to a line, running paragraphs, or interlinear examples as they are typed for a paper."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.encoding import decode
from igtassist.converters.lines.bundle import GLOSS, MORPH
from igtassist.converters.lines.columns import spelled_alike
from igtassist.converters.tables import examples
from igtassist.igt import language_tags, leipzig
from igtassist.igt.model import Extra, Sentence, Text, words_of
from igtassist.igt.spelling import peel

_LABEL = re.compile(r"(?:\(\d+[a-z]?\)|\d+[a-z]?[.)](?=\s)|\d+(?=\t))\s*(?:[a-z][.)]\s+)?|[a-z][.)]\s+")
_TRANSLATION = re.compile(r"""[‘“«„`'"](.*\s.*|.*[.!?])[’”»“'"](\W?)\s*([(\[].*)?""")
_ENDS = r"""[.!?…。।؟።][’”»"')\]]*"""
_BETWEEN_SENTENCES = re.compile(rf"({_ENDS})\s+")


def _blocks(text: str) -> Iterator[list[str]]:
    for block in re.split(r"\n\s*\n", "\n".join(text.removeprefix("\ufeff").splitlines())):
        if lines := [line.strip() for line in block.split("\n") if line.strip()]:
            yield lines


def _size(line: str) -> int:
    return sum(bool(peel(token)[1]) or leipzig.EMPTY in token for token in line.split())


def _glosses(above: str, line: str) -> bool:
    """Whether a line could be the glosses of the one above it, even with a word too many or too few."""
    parts = [part for token in line.split() for _, part, _ in leipzig.cut(peel(token)[1])]
    labels = sum(
        len(run) > 1 and is_label and not run.isdigit() for part in parts for run, is_label in leipzig.label_runs(part)
    )
    return labels > 0.1 * len(parts) and abs(_size(above) - _size(line)) < 3 and not _TRANSLATION.fullmatch(line)


def _examples(lines: list[str]) -> Iterator[list[str]]:
    """Examples need no empty line between them: one starts at its number, and ends at its translation."""
    start = 0
    for index in range(1, len(lines) + 1):
        if index == len(lines) or _LABEL.match(lines[index]) or _TRANSLATION.fullmatch(lines[index - 1]):
            yield lines[start:index]
            start = index


def _units(blocks: list[list[str]]) -> list[list[str]]:
    """An empty line does not end a numbered example that has come no further than its first lines."""
    units: list[list[str]] = []
    for unit in (unit for block in blocks for unit in _examples(block)):
        last = units[-1] if units else [""]
        is_open = _LABEL.match(last[0]) and len(last) < 4 and not _TRANSLATION.fullmatch(last[-1])
        if is_open and not _LABEL.match(unit[0]) and _TRANSLATION.fullmatch(unit[-1]):
            last += unit
        else:
            units.append(unit)
    return units


def _is_glossed(lines: list[str]) -> bool:
    """One line with a capitalised word in a page of sentences is no gloss line."""
    found = sum(_glosses(*pair) for pair in pairwise(lines))
    is_word_for_word = (
        len(lines) in (3, 4) and _TRANSLATION.fullmatch(lines[-1]) and _size(lines[-2]) == _size(lines[-3])
    )
    return bool(is_word_for_word) or 5 * found >= len(lines) > 0


class PlainDocument(Document):
    format = "plain text"

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        blocks = list(_blocks(decode(data, options.encoding)[0]))
        self.texts = [text := Text()]
        if len(blocks) > 1 and len(blocks[0]) == 1 and _is_title(blocks[0][0], blocks[1:]):
            text.title = blocks.pop(0)[0]
        units = _units(blocks)
        if any(len(unit) > 2 and _is_glossed(unit) for unit in units):
            self._read_examples(units, text)
        else:
            is_running = _is_running(blocks)
            text.sentences = [sentence for block in blocks for sentence in self._prose(block, is_running=is_running)]
        self._apply_orthography(s for s in self.sentences if not any(word.statuses for word in s.words))
        glosses = [leipzig.gloss_of(word) for word in words_of(self.texts) if word.glossed]
        text.gloss_language = language_tags.recognise_glosses(glosses)
        self.gloss_counts = Counter({text.gloss_language: len(glosses)})

    def _read_examples(self, units: list[list[str]], text: Text) -> None:
        last_lines = (unit[-1] for unit in units if len(unit) > 2)
        language = language_tags.recognise(last_lines)
        for unit in units:
            label = _LABEL.match(unit[0])
            lines = [unit[0][label.end() :] if label else unit[0], *unit[1:]]
            sentence = self._example([line for line in lines if line], language)
            if sentence and any(word.is_word for word in sentence.words):
                sentence.id = label[0].strip() if label else ""
                text.sentences.append(sentence)
            else:
                text.extras += (Extra("prose", " ".join(unit)),)

    def _example(self, lines: list[str], language: str) -> Sentence | None:
        """None for the paper's own prose."""
        quoted = _TRANSLATION.fullmatch(lines[-1]) if len(lines) > 1 else None
        is_glossed = _is_glossed(lines)
        if not lines or (not quoted and not is_glossed and language and language_tags.recognise(lines[:1]) == language):
            return None
        has_translation = len(lines) > 1 and (quoted or not _glosses(*lines[-2:]))
        body = lines[:-1] if has_translation else lines
        # A line on top that the next one does not spell names the language or the source.
        heading = body.pop(0) if len(body) % 2 and len(body) > 1 and not _spells(body[0], body[1::2]) else ""
        sentence = self._analysed(body)
        if has_translation:
            sentence.translations[language] = quoted[1] + quoted[2] if quoted else lines[-1]
        sentence.notes = list(filter(None, (heading, quoted and quoted[3])))
        return sentence

    def _analysed(self, lines: list[str]) -> Sentence:
        """A long example is wrapped, in pairs of lines or in threes."""
        flat = [" ".join(line.split()) for line in lines]
        if len(flat) == 1:
            return examples.sentence_of(flat[0], {}, self.orthography)
        if len(flat) % 3 == 0 and _spells(" ".join(flat[::3]), flat[1::3]):
            text, morphs, glosses = (" ".join(flat[start::3]) for start in range(3))
            return examples.sentence_of(text, {MORPH: morphs, GLOSS: glosses}, self.orthography)
        text = flat.pop(0) if len(flat) % 2 else ""
        first, glosses = " ".join(flat[::2]), " ".join(flat[1::2])
        if text:
            return examples.sentence_of(text, {MORPH: first, GLOSS: glosses}, self.orthography)
        if examples.is_cut(first, glosses):
            return examples.with_cut_text(first, glosses, self.orthography)
        return examples.sentence_of(first, {GLOSS: glosses}, self.orthography)

    def _prose(self, lines: list[str], *, is_running: bool) -> list[Sentence]:
        if len(lines) == 2 and (quoted := _TRANSLATION.fullmatch(lines[1])) and lines[1][0] in "‘`":
            example = self._example(
                [_LABEL.sub("", lines[0], 1) if _LABEL.match(lines[0]) else lines[0], quoted[0]], ""
            )
            return [example] if example else []
        if is_running:
            lines = _BETWEEN_SENTENCES.sub("\\1\n", " ".join(lines)).split("\n")
        sentences = []
        for line in lines:
            label = None if is_running else _LABEL.match(line)
            sentences.append(
                examples.sentence_of(" ".join(line[label.end() if label else 0 :].split()), {}, self.orthography)
            )
            sentences[-1].id = label[0].strip() if label else ""
        return sentences


def _spells(text: str, morphs: list[str]) -> bool:
    return spelled_alike([(text, " ".join(morphs))]) > 0.7


def _is_title(line: str, rest: list[list[str]]) -> bool:
    """It has no full stop, where most of what follows has."""
    closed = sum(bool(re.search(_ENDS + "$", block[-1])) for block in rest)
    return not re.search(_ENDS + "$", line) and len(line.split()) < 15 and 2 * closed > len(rest)


def _is_running(blocks: list[list[str]]) -> bool:
    """Whether sentences end within the lines, and not just where those do."""
    lines = [line[label.end() :] if (label := _LABEL.match(line)) else line for block in blocks for line in block]
    return 3 * sum(len(_BETWEEN_SENTENCES.findall(line)) for line in lines) > len(lines)

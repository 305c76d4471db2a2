"""The sentences of prose, which has one to a line or runs on in paragraphs."""

import re
from collections.abc import Sequence
from statistics import median

from igtassist.converters.tables.typed.lines import CLOSERS, STOP, TypedLine, ends_sentence
from igtassist.igt.model import Sentence

_SENTENCE_END = re.compile(rf"{STOP}(?P<closers>{CLOSERS}*+)\s+(?=(?P<next>\S))")
_QUOTED = re.compile(r"""“[^“”]*”|„[^„“”]*[“”]|«[^«»]*»|"[^"]*"|‘[^‘’]*’""")
_TITLE_WORDS = 15
_PARAGRAPH_WORDS = 25  # a line with several sentences and more words than this is a paragraph
_FULL_LINE = 0.75  # of the longest, which is about what a wrapped paragraph's lines fill


def looks_like_a_title(line: TypedLine) -> bool:
    """Whether it is short, and has no punctuation at its end."""
    if line.label or line.speaker:
        return False
    return not ends_sentence(line.text) and line.text[-1] not in ",:;" and len(line.text.split()) < _TITLE_WORDS


def is_title(lines: Sequence[TypedLine]) -> bool:
    """Whether the first line is one. It stands alone, and most of the paragraphs after it end in a full stop."""
    if len(lines) < 2 or not lines[1].after_blank:
        return False
    if not looks_like_a_title(lines[0]):
        return False
    last_lines = [paragraph[-1] for paragraph in _paragraphs(lines[1:])]
    return 2 * sum(ends_sentence(line.text) for line in last_lines) > len(last_lines)


def _paragraphs(lines: Sequence[TypedLine]) -> list[list[TypedLine]]:
    paragraphs: list[list[TypedLine]] = []
    for line in lines:
        if line.after_blank or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def _split(text: str) -> list[str]:
    """Running text, cut after each sentence. `“Where?” she asked.` is one."""
    sentences, start = [], 0
    for end in _SENTENCE_END.finditer(text):
        if not (end["closers"] and end["next"].islower()):
            sentences.append(text[start : end.end()])
            start = end.end()
    return [*sentences, text[start:]]


def _is_running(lines: Sequence[TypedLine]) -> bool:
    """Whether sentences end within the lines, and not just where those do. What is quoted says nothing of that."""
    if 2 * sum(bool(line.label or line.speaker) for line in lines) >= len(lines):
        return False
    ends_within = [len(_split(_QUOTED.sub("_", line.text))) - 1 for line in lines]
    if sum(ends_within) >= len(lines):
        return True
    with_several = [len(line.text.split()) for line, ends in zip(lines, ends_within, strict=True) if ends]
    if 3 * sum(ends_within) > len(lines) and median(with_several) > _PARAGRAPH_WORDS:
        return True
    inner = [line.text for paragraph in _paragraphs(lines) for line in paragraph[:-1]]
    if not inner or sum(ends_within) <= sum(map(ends_sentence, inner)):
        return False
    return median(map(len, inner)) >= _FULL_LINE * max(len(line.text) for line in lines)


def sentences_in(lines: Sequence[TypedLine]) -> list[Sentence]:
    """With their texts, and as yet no words."""
    if _is_running(lines):
        paragraphs = (" ".join(line.whole for line in paragraph) for paragraph in _paragraphs(lines))
        return [Sentence(" ".join(text.split())) for paragraph in paragraphs for text in _split(paragraph)]
    # Where few lines start with a number, that is a word of theirs: Turkish and German write `3.` for "third".
    is_numbered = 4 * sum(bool(line.label) for line in lines) >= len(lines)
    sentences = []
    label = ""
    for line in lines:
        if line.label and not is_numbered:
            sentences.append(Sentence(" ".join(line.whole.split())))
            continue
        label = line.label or label  # which may have a line of its own
        if line.text:
            sentences.append(Sentence(" ".join(line.text.split()), id=label, speaker=line.speaker))
            label = ""
    return sentences

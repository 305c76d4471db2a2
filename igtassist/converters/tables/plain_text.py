"""Plain text, which is prose unless its lines really align as the examples of a paper do."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.encoding import decode
from igtassist.converters.lines.bundle import GLOSS, MORPH
from igtassist.converters.tables import examples
from igtassist.converters.tables.typed import alignment, story
from igtassist.converters.tables.typed.lines import TypedLine, lines_of
from igtassist.converters.tables.typed.paper import Paper, Title, TypedExample
from igtassist.converters.tables.typed.translations import translated_sentences
from igtassist.igt import language_tags
from igtassist.igt.model import Extra, Sentence, Text
from igtassist.igt.sampling import sample

_SHOWN = 60  # characters of a sentence in a message
_SEVERAL = 5  # sentences, from which they show a pattern
_SAMPLE = 500  # sentences
_NEARLY_ALL = 0.9
_LISTED = 8  # places in one message


class PlainDocument(Document):
    format = "plain text"

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        text = Text()
        self.texts = [text]
        lines = lines_of(decode(data, options.encoding)[0])
        if story.is_title(lines):
            text.title = lines.pop(0).text
        if paper := self._as_paper(lines):
            self._read_paper(paper)
        else:
            text.sentences = self._story(lines)
        self._check_speech()
        self._finish_reading()

    def _as_paper(self, lines: Sequence[TypedLine]) -> Paper | None:
        """None for a story: a file with neither glosses nor translations."""
        possible = alignment.possible_pairs(lines)
        if proven := alignment.proven(alignment.likeliest(possible), len(lines)):
            return Paper.glossed(lines, possible, proven)
        found, doubt = translated_sentences(lines)
        if doubt:
            self.problems.append(doubt)
        return Paper.translated(lines, found) if found else None

    def _check_speech(self) -> None:
        """Glosses that were taken for a sentence show that its example was not understood."""
        odd = [sentence.text for sentence in self.sentences if alignment.looks_like_glosses(sentence.text)]
        if odd:
            self.problems.append(
                f"{len(odd):,} sentence(s) look like glosses, such as “{odd[0][:_SHOWN]}”. If they are, put each "
                "directly under its words, with a gloss for each word"
            )
        self.problems += _doubts_about_words(self.sentences)

    def _story(self, lines: Sequence[TypedLine]) -> list[Sentence]:
        sentences = story.sentences_in(lines)
        for sentence in sentences:
            sentence.words = self.orthography.tokenise(sentence.text)
        return sentences

    def _read_paper(self, paper: Paper) -> None:
        language = language_tags.recognise(example.translation for example in paper.examples)
        for item in paper.contents:
            text = self.texts[-1]
            if isinstance(item, TypedExample):
                text.sentences.append(self._sentence(item, language))
            elif isinstance(item, Title) and (text.sentences or text.title):
                self.texts.append(Text(item.text))
            elif isinstance(item, Title):
                text.title = item.text
            elif item.is_speech:
                text.sentences += self._story(item.lines)
            else:
                text.extras += (Extra("prose", _joined(item.lines)),)
        prose = paper.passages(is_speech=False)
        if prose:
            self.unread.append(f"the prose around the examples ({_places(prose)})")
        self.problems += _doubts(paper)

    def _sentence(self, example: TypedExample, language: str) -> Sentence:
        sentence = self._analysed(example)
        sentence.id = example.line.label
        sentence.speaker = example.speaker
        sentence.notes = example.notes
        if example.translation:
            sentence.translations[language] = example.translation
        return sentence

    def _analysed(self, example: TypedExample) -> Sentence:
        text = " ".join(example.text.split())
        if not example.parts:
            return examples.sentence_of(text, {}, self.orthography)
        above = " ".join(token for pair in example.parts for token in pair.above.split())
        below = " ".join(token for pair in example.parts for token in pair.below.split())
        if not any(pair.is_glossed for pair in example.parts):
            return examples.sentence_of(above, {MORPH: below}, self.orthography)
        if text:
            return examples.sentence_of(text, {MORPH: above, GLOSS: below}, self.orthography)
        if examples.is_cut(above, below):
            return examples.with_cut_text(above, below, self.orthography)
        return examples.sentence_of(above, {GLOSS: below}, self.orthography)


def _doubts_about_words(sentences: Sequence[Sentence]) -> Iterator[str]:
    """Translations and the labels of lines, if they were taken for speech."""
    if len(sentences) < _SEVERAL:
        return
    if language := language_tags.recognise(sentence.text for sentence in sample(sentences, _SAMPLE)):
        yield (
            f"its sentences have many words of the language {language!r}. If those are translations, put each under "
            "its sentence in single quotation marks"
        )
    starts = Counter(re.sub(r"\d", "", sentence.words[0].form) for sentence in sentences if sentence.words)
    for start, count in starts.most_common(1):
        if count > _NEARLY_ALL * len(sentences):
            yield f"nearly every sentence starts with “{start}”. If that is a label or a time, take it off each line"


def _doubts(paper: Paper) -> Iterator[str]:
    """What may have been misread."""
    prose = paper.passages(is_speech=False)
    if unknown := [passage for passage in prose if not paper.languages.is_in_a_big_language(_joined(passage))]:
        yield (
            f"what is neither an example nor spelled like one was passed over: {_places(unknown)}. "
            "If that is speech, give it a number or a translation"
        )
    speech = paper.passages(is_speech=True)
    if 0 < 2 * sum(map(len, speech)) <= len(paper.examples):
        yield (
            f"what belongs to no example was read as further sentences: {_places(speech)}. "
            "If it is part of an example, number that and put its translation in quotation marks"
        )
    if further := [example.unread_line for example in paper.examples if example.unread_line]:
        yield (
            f"{len(further):,} example(s) have a further line under their glosses, as line {further[0]} is, which "
            "is kept as a note. If it holds the glosses, move it up to stand under the morphemes"
        )


def _joined(lines: Sequence[TypedLine]) -> str:
    return " ".join(line.whole for line in lines)


def _places(passages: Sequence[Sequence[TypedLine]]) -> str:
    """Such as `lines 1–3, 9`."""
    spans = []
    for lines in passages[:_LISTED]:
        first, last = lines[0].number, lines[-1].number
        spans.append(str(first) if first == last else f"{first}–{last}")
    if len(passages) > _LISTED:
        spans.append(f"and {len(passages) - _LISTED:,} more places")
    noun = "line" if len(passages) == len(passages[0]) == 1 else "lines"
    return f"{noun} {', '.join(spans)}"

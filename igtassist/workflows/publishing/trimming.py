"""Copies of texts with only some of their lines, or with only what people have reviewed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from igtassist.converters.printing.lines import ALL_OTHERS, NOTE, TEXT, TRANSLATION, WORD, is_among, kind_of
from igtassist.errors import IgtError
from igtassist.igt import leipzig, slots
from igtassist.igt.model import Line, Sentence, Status, Text, Word, is_word_line, sentences_of
from igtassist.messages import remedies


def reviewed_part(text: Text) -> Text:
    def reviewed(sentence: Sentence) -> Sentence:
        words = [word.human_part for word in sentence.words]
        return replace(sentence, words=[replace(word, aside="") if word.aside else word for word in words])

    return replace(text, sentences=list(map(reviewed, text.sentences)), original=None)


def with_lines(text: Text, lines: Sequence[str]) -> Text:
    """For a format that holds data. The words always stay, and so do morphemes that have a chosen line under them."""
    has_morphemes = any(
        line == Line.MORPH or not (is_word_line(line) or kind_of(line) in (TEXT, WORD, TRANSLATION, NOTE))
        for line in lines
    )

    def trimmed_word(word: Word) -> Word:
        new = slots.copy(word)
        for slot in slots.values(word):
            names = [slot.line]
            if kind_of(slot.line) == Line.WORD_GLOSS and not leipzig.glosses(word.morphemes):
                names.append(slot.line.removeprefix("word-"))  # it stands in for the glosses of morphemes
            if slot != slots.SEGMENTATION and not any(is_among(name, lines, text.gloss_language) for name in names):
                slots.put(new, slot, "")
        if not has_morphemes:
            new.morphemes, new.segmentation_status = [], Status.HUMAN
        return replace(new, morphemes=[replace(own, extras=()) for own in new.morphemes], aside="", extras=())

    def trimmed(sentence: Sentence) -> Sentence:
        translations = {
            tag: words for tag, words in sentence.translations.items() if is_among(f"{TRANSLATION}:{tag}", lines)
        }
        notes = sentence.notes if NOTE in lines else []
        words = list(map(trimmed_word, sentence.words))
        return replace(sentence, words=words, translations=translations, notes=notes, extras=())

    return replace(text, sentences=list(map(trimmed, text.sentences)), extras=(), original=None)


def check_languages(lines: Sequence[str], texts: Sequence[Text]) -> None:
    """A slip in a language's code must not leave that line out in silence."""
    asked = [line for line in lines if line.partition(":")[2] not in ("", ALL_OTHERS)]
    there = dict.fromkeys(line for text in texts for line in _lines_in_languages(text)) if asked else {}
    for line in asked:
        if not any(is_among(own, [line]) for own in there):
            known = ", ".join(own for own in there if not own.endswith(":")) or "none"
            detail = f"These texts have no line {line}. Those that name their languages are: {known}."
            raise IgtError(detail, remedies.CORRECT_LINES)


def _lines_in_languages(text: Text) -> Iterator[str]:
    yield from (line.in_language(text.gloss_language) for line in (Line.GLOSS, Line.WORD_GLOSS))
    for sentence in sentences_of([text]):
        yield from (f"{TRANSLATION}:{tag}" for tag in sentence.translations)
        for word in sentence.words:
            # A word's own gloss stands in for those of its morphemes.
            yield from (line.in_language(tag) for tag in word.other_glosses for line in (Line.GLOSS, Line.WORD_GLOSS))
            yield from (Line.GLOSS.in_language(tag) for own in word.morphemes for tag in own.other_glosses)

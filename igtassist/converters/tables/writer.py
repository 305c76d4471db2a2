"""Texts as a spreadsheet, with a row for each morpheme."""

from collections.abc import Iterator, Sequence

from igtassist.converters import extras
from igtassist.converters.tables.cells import write_separated, write_workbook
from igtassist.converters.tables.statuses import SLOT_STATUS, mixed_slots, slot_cell, status_of
from igtassist.igt.language_names import languages_of
from igtassist.igt.model import SETTING, Extra, Line, Morpheme, Sentence, Text, Word
from igtassist.igt.spelling import join_words

# These are always there. Others follow them if they are needed.
COLUMNS = (
    *("text", "sentence", "speaker", "start", "end", "word_number", "word", "morpheme_number", "morpheme"),
    *("boundary", "gloss", "category", "word_gloss", "status", "confidence", "translation"),
)
# The marks before and after a morpheme.
BOUNDARIES = {
    "suffix": ("-", ""),
    "prefix": ("", "-"),
    "infix": ("-", "-"),
    "enclitic": ("=", ""),
    "proclitic": ("", "="),
    "reduplicant": ("~", ""),
}
EXTRA = "other: "  # before the name of a column that could be taken for one of ours
_Row = dict[str, object]


def _boundary(morpheme: Morpheme) -> str:
    names = {marks: name for name, marks in BOUNDARIES.items()} | {("", "~"): "reduplicant"}
    return names.get((morpheme.lead, morpheme.trail)) or names.get((morpheme.lead, ""), "")


def extra_cells(own: Sequence[Extra]) -> dict[str, str]:
    readable = extras.grouped(extra for extra in own if extra.type != SETTING)
    return {EXTRA + label.removeprefix(EXTRA): " | ".join(values) for label, values in readable.items()}


def _of_word(word: Word) -> Iterator[_Row]:
    lines = {line.replace("-", "_", 1): value for line, value in word.details.items()}
    own: _Row = {"word": word.form, "word_gloss": word.gloss, **lines, **extra_cells(word.extras)}
    own |= {"status": status_of(word), "confidence": word.confidence}
    mixed = mixed_slots(word)
    for number, m in enumerate(word.morphemes, 1):
        cells = {"morpheme_number": number, "morpheme": m.form, "boundary": _boundary(m), "gloss": m.gloss}
        cells[SLOT_STATUS] = slot_cell(word, (slot for slot in mixed if slot.morpheme in (None, number - 1)))
        yield own | cells | m.details | extra_cells(m.extras)
    if not word.morphemes:
        category = own.pop(Line.WORD_CATEGORY.replace("-", "_"), "")
        yield own | {"category": category, SLOT_STATUS: slot_cell(word, mixed)}


def _of_sentence(sentence: Sentence, own: list[Extra]) -> _Row:
    cells: _Row = {"speaker": sentence.speaker, "start": sentence.start, "end": sentence.end}
    cells |= {"translation": sentence.translation(), "reference": sentence.id, "note": " | ".join(sentence.notes)}
    cells |= {f"translation:{tag or 'und'}": words for tag, words in list(sentence.translations.items())[1:]}
    return cells | {"transcription": sentence.text * (sentence.text != join_words(sentence.words))} | extra_cells(own)


def _table(texts: Sequence[Text]) -> list[Sequence[object]]:
    rows: list[_Row] = []
    has_languages = len(languages_of(texts)) > 1
    for text in texts:
        for number, (sentence, own) in enumerate(zip(text.sentences, extras.by_sentence(text)[1], strict=True), 1):
            place = {"text": text.title, "sentence": number} | _of_sentence(sentence, own)
            if has_languages:
                place["language"] = sentence.language or text.language or "und"
            words = [{"word_number": n} | row for n, word in enumerate(sentence.words, 1) for row in _of_word(word)]
            rows += [place | row for row in words or [{}]]
    columns = list(dict.fromkeys([*COLUMNS, *(name for row in rows for name, value in row.items() if value)]))
    return [columns, *([row.get(name) for name in columns] for row in rows)]


def write_csv(texts: Sequence[Text]) -> bytes:
    return write_separated(_table(texts))


def write_tsv(texts: Sequence[Text]) -> bytes:
    return write_separated(_table(texts), "\t")


def write_xlsx(texts: Sequence[Text]) -> bytes:
    return write_workbook(_table(texts))

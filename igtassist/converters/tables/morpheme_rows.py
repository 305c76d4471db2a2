"""Sentences from a table with a row for each morpheme, or for each word."""

import unicodedata
from collections.abc import Iterator, Sequence

from igtassist.converters.lines import bundle
from igtassist.converters.tables.headings import NUMBER
from igtassist.converters.tables.rows import Row
from igtassist.converters.tables.statuses import read_slot_cell, set_status
from igtassist.converters.tables.writer import BOUNDARIES
from igtassist.errors import FormatError
from igtassist.igt import leipzig, slots
from igtassist.igt.model import Line, Morpheme, Sentence, Status, Word
from igtassist.igt.slots import Slot
from igtassist.igt.spelling import join_words, kind_of, plain

_OF_SENTENCES = ("title", NUMBER, "id", "text", "translation")
_OF_MORPHEMES = (Line.GLOSS, Line.CATEGORY, Line.CITATION, Line.HOMOGRAPH, Line.TYPE)
_OF_WORDS = (Line.WORD_GLOSS, Line.WORD_CATEGORY, Line.CORRECTED)
KINDS = (*_OF_MORPHEMES, *_OF_WORDS, "word", "morph", "word number", "morpheme number", "boundary")


def sentence_groups(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """What belongs to a sentence may be repeated in each of its rows, or stand only in one."""
    filled = [row for row in rows if row.cells]
    # An id that changes with every row counts the rows.
    telling = [k for k in _OF_SENTENCES if 0 < len({row[k] for row in filled} - {""}) < max(0.9 * len(filled), 2)]
    numbered = [kind for kind in telling if kind in (NUMBER, "id", "text")]
    numbered += [NUMBER] * (not numbered and any(row[NUMBER] for row in filled))
    gaps = {row.number + 1 for row in rows if not row.cells}
    if not numbered and "translation" not in telling and len(filled) > 60 and not gaps & {r.number for r in filled[1:]}:
        remedy = "Add a column “sentence” with each sentence's number, or put an empty row after each sentence."
        raise FormatError("nothing in it shows where a sentence ends.", remedy)
    # A translation that stands only in a sentence's last row closes it.
    closes = not numbered and bool(filled) and not filled[0]["translation"]
    kinds = ["title", *(numbered or ["translation"] * (not closes))]
    group: list[Row] = []
    known: dict[str, str] = {}
    for row in filled:
        own = {kind: unicodedata.normalize("NFKC", row[kind]) for kind in kinds if row[kind]}
        is_new = any(known.get(kind, value) != value for kind, value in own.items())
        is_new |= bool(group) and (row["word number"], row["morpheme number"] or "1") == ("1", "1")
        if group and (is_new or (not numbered and row.number in gaps) or (closes and group[-1]["translation"])):
            yield group
            group, known = [], {"title": known["title"]} if "title" in known else {}
        group.append(row)
        known |= own
    if group:
        yield group


def _morphemes(row: Row, gloss_language: str) -> list[Morpheme]:
    lines, form = row.lines(_OF_MORPHEMES, gloss_language), row["morph"]
    gloss = lines.pop(Line.GLOSS, "")
    is_one = row["morpheme number"] or len(leipzig.cut(form)) == 1
    found = None if is_one else leipzig.pair(form, gloss)
    word = Word("", found or [leipzig.morpheme(form, gloss)])
    if row["boundary"].lower() in BOUNDARIES:
        word.morphemes[0].lead, word.morphemes[0].trail = BOUNDARIES[row["boundary"].lower()]
    for line, value in lines.items():
        if found:
            bundle.add_hyphenated(word, line, value)
        else:
            word.morphemes[0].set_detail(line, leipzig.bare(value) if line.startswith(Line.GLOSS) else value)
    return word.morphemes


def _continues(rows: list[Row], row: Row, *, has_words: bool, repeats_words: bool) -> bool:
    """Whether a row is of the same word as those before it."""
    last = rows[-1]
    if row["word number"] or row["morpheme number"]:
        return row["word number"] in ("", last["word number"]) and row["morpheme number"] not in (
            "1",
            last["morpheme number"],
        )
    is_bound = (
        bool(leipzig.unmark(row["morph"])[0] or leipzig.unmark(last["morph"])[2]) and kind_of(row["morph"]) == "word"
    )
    if not has_words:
        return is_bound
    if not row["word"] or not repeats_words:
        return not row["word"]
    # A word that is said twice has been spelled out, or begins again with the same morpheme.
    is_spelled = len(plain("".join(each["morph"] for each in rows))) >= len(plain(row["word"]))
    return plain(row["word"]) == plain(rows[0]["word"]) and (
        is_bound or not (is_spelled or row["morph"] == rows[0]["morph"])
    )


def _word(rows: list[Row], gloss_language: str) -> Word:
    first = rows[0]
    morphemes: list[Morpheme] = []
    by_slot: dict[Slot, Status] = {}
    for row in rows:
        by_slot |= read_slot_cell(row["slot status"], gloss_language, len(morphemes))
        if row["morph"] or row["morpheme number"]:
            morphemes += _morphemes(row, gloss_language)
    form = first["word"] or "".join(morpheme.form for morpheme in morphemes) or first["morph"]
    word = Word(form, morphemes, kind=kind_of(form))
    lines = {line: value for row in rows for line, value in row.lines(_OF_WORDS, gloss_language).items()}
    if not morphemes:
        lines |= {
            own: v
            for line, v in first.lines(_OF_MORPHEMES, gloss_language).items()
            if (own := bundle.word_line_for(line))
        }
    for line, value in lines.items():
        slots.put(word, Slot(line), leipzig.value(value))
    bundle.drop_trivial(word)
    set_status(word, first["status"], first["confidence"], by_slot)
    return word


def sentence_of(rows: list[Row], gloss_language: str, *, has_words: bool) -> Sentence:
    spoken = [row for row in rows if row["word"] or row["morph"]]
    repeats_words = all(row["word"] for row in spoken)
    groups: list[list[Row]] = []
    for row in spoken:
        if groups and _continues(groups[-1], row, has_words=has_words, repeats_words=repeats_words):
            groups[-1].append(row)
        else:
            groups.append([row])
    words = [_word(group, gloss_language) for group in groups]
    return Sentence(next((row["text"] for row in rows if row["text"]), join_words(words)), words)

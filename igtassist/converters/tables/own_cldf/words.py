"""A sentence's words as the cells that have an item for each word, and back.

Analyzed_Word and Gloss are CLDF's own lines. They follow the Leipzig rules, and so cannot show a hyphen within a gloss,
or tell a prefix from a stem. The exact values then stand in Morpheme and Morpheme_Gloss. Where a person has since
changed one of CLDF's lines, that prevails.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from igtassist.converters.lines.bundle import unsegmented
from igtassist.converters.tables.own_cldf import lists
from igtassist.converters.tables.own_cldf.layout import name_in_language
from igtassist.converters.tables.statuses import mixed_slots, slot_cell, status_of
from igtassist.igt import leipzig, slots
from igtassist.igt.model import Kind, Line, Morpheme, Word, is_word_line
from igtassist.igt.slots import Slot
from igtassist.igt.spelling import kind_of

_NONE = "none"  # keeps a list of statuses or flags in step with the words
_FLAGS = ("misaligned", "declined", "doubtful")  # attributes of a word
# The column of each line besides the morphemes and their main glosses.
_COLUMNS = {
    Line.CATEGORY: "Morpheme_Category",
    Line.CITATION: "Citation_Form",
    Line.HOMOGRAPH: "Homograph_Number",
    Line.TYPE: "Morph_Type",
    Line.WORD_GLOSS: "Word_Gloss",
    Line.WORD_CATEGORY: "Word_Category",
    Line.CORRECTED: "Corrected_Word",
}
_BY_LANGUAGE = {Line.GLOSS: "Morpheme_Gloss", Line.WORD_GLOSS: "Word_Gloss"}


class Shown(NamedTuple):
    """A word's items in Analyzed_Word and Gloss."""

    morphs: str
    gloss: str


def column_of(line: str, language_id: Callable[[str], str]) -> str:
    kind, in_a_language, tag = line.partition(":")
    return name_in_language(_BY_LANGUAGE[Line(kind)], language_id(tag)) if in_a_language else _COLUMNS[Line(kind)]


def further_lines(language_ids: Mapping[str, str]) -> dict[str, str]:
    """The line that each column would hold. `language_ids` has the tag for each ID."""
    found = {name: line.value for line, name in _COLUMNS.items()}
    for line, name in _BY_LANGUAGE.items():
        found |= {name_in_language(name, each): line.in_language(tag) for each, tag in language_ids.items()}
    return found


def _shown(word: Word) -> Shown:
    plain = leipzig.on_a_line(word)
    no_gloss = leipzig.EMPTY if word.is_word else plain.form
    return Shown(leipzig.segmentation(plain.morphemes) or plain.form, leipzig.gloss_of(plain) or no_gloss)


def _follow(word: Word, shown: Shown) -> None:
    """Give a word the analysis that CLDF's own lines show, unless it has that already."""
    if _shown(word) == shown:
        return
    is_unglossed = shown.gloss == "…" or (shown.gloss == word.form and not word.is_word)
    gloss = "" if is_unglossed else leipzig.value(shown.gloss)
    if word.gloss and not word.morphemes and shown.morphs == _shown(word).morphs:
        word.gloss = gloss
        return
    paired = leipzig.pair(shown.morphs, gloss)
    morphemes = paired or leipzig.pair(shown.morphs, "") or []
    if word.misaligned or not paired:
        word.gloss = "" if paired else gloss
    word.misaligned = not paired
    word.morphemes = _with_what_is_unchanged(morphemes, word)


def _with_what_is_unchanged(morphemes: list[Morpheme], old: Word) -> list[Morpheme]:
    """Morphemes that a word had before keep their exact values and their further lines."""
    pairs = zip(leipzig.on_a_line(old).morphemes, old.morphemes, strict=True)
    known = {plain.form: (plain, exact) for plain, exact in pairs}
    found = []
    for morpheme in morphemes:
        plain, exact = known.pop(morpheme.form, (morpheme, morpheme))
        gloss = exact.gloss if morpheme.gloss == plain.gloss else morpheme.gloss
        found.append(replace(exact, gloss=gloss, lead=morpheme.lead, trail=morpheme.trail, inside=morpheme.inside))
    return found


def _exact_form(morpheme: Morpheme) -> str:
    return lists.marked_value(morpheme.lead, morpheme.form, morpheme.trail)


def _exact_gloss(morpheme: Morpheme) -> str:
    """With the marks that the linguist typed into it."""
    lead, _, trail = leipzig.unmark(morpheme.marked_gloss if morpheme.typed_gloss else "")
    return lists.marked_value(lead, morpheme.gloss, trail)


def _infix_position(morpheme: Morpheme) -> str:
    return lists.morpheme_value("" if morpheme.inside is None else str(morpheme.inside))


_EXACT = {"Morpheme": _exact_form, "Morpheme_Gloss": _exact_gloss, "Infix_Position": _infix_position}


def needs_exact_lines(word: Word) -> bool:
    """Whether its morphemes would come back otherwise from CLDF's own lines."""
    if not word.morphemes:
        return False
    read = replace(word, morphemes=[])
    _follow(read, _shown(word))
    if (read.gloss, read.misaligned) != (word.gloss, word.misaligned):
        return True
    return any(list(map(exact, read.morphemes)) != list(map(exact, word.morphemes)) for exact in _EXACT.values())


def standard_cells(words: Sequence[Word]) -> dict[str, str]:
    """CLDF's own lines, and who each analysis comes from."""
    shown = list(map(_shown, words))
    lines = {
        "Analyzed_Word": [each.morphs for each in shown],
        "Gloss": [each.gloss for each in shown],
        "Status": [status_of(word) or _NONE for word in words],
    }
    if any(word.suggested for word in words):
        lines["Confidence"] = [str(word.confidence or 0) for word in words]
    by_slot = [slot_cell(word, mixed_slots(word), numbered=True) for word in words]
    for name, items in (("Slot_Status", by_slot), ("Word_Flags", list(map(_flags, words)))):
        if any(items):
            lines[name] = [item or _NONE for item in items]
    return {name: "\t".join(items) for name, items in lines.items()}


def _flags(word: Word) -> str:
    kind = [] if word.kind is kind_of(word.form) else [word.kind.value]
    return ",".join([*kind, *(flag for flag in _FLAGS if getattr(word, flag))])


def exact_cells(words: Sequence[Word]) -> dict[str, str]:
    if not any(word.morphemes for word in words):
        return {}
    cells = {name: lists.morpheme_cell([*map(exact, w.morphemes)] for w in words) for name, exact in _EXACT.items()}
    if all(morpheme.inside is None for word in words for morpheme in word.morphemes):
        del cells["Infix_Position"]
    return cells


def further_cells(words: Sequence[Word], language_id: Callable[[str], str]) -> dict[str, str]:
    """A cell for each further line that some word has."""
    of_words = [word.details | ({Line.WORD_GLOSS.value: word.gloss} if word.gloss else {}) for word in words]
    of_morphemes = [[morpheme.details for morpheme in word.morphemes] for word in words]
    cells = {}
    for line in dict.fromkeys(line for details in of_words for line in details):
        cells[column_of(line, language_id)] = lists.list_cell(details.get(line, "") for details in of_words)
    for line in dict.fromkeys(line for word in of_morphemes for details in word for line in details):
        values = ([lists.morpheme_value(details.get(line, "")) for details in word] for word in of_morphemes)
        cells[column_of(line, language_id)] = lists.morpheme_cell(values)
    return cells


def word_of(items: Mapping[str, str], lines: Mapping[str, str]) -> Word:
    """A word, without its statuses, from its item in each column. `lines` are the `further_lines`."""
    morphs = items["Analyzed_Word"]
    form = lists.decoded(items["Written_Tokens"]) if "Written_Tokens" in items else unsegmented(morphs)
    flags = items.get("Word_Flags", "").split(",")
    kind = next((kind for kind in Kind if kind in flags), kind_of(form))
    word = Word(form, _exact_morphemes(items), kind=kind)
    for flag in _FLAGS:
        setattr(word, flag, flag in flags)
    further = {lines[name]: item for name, item in items.items() if name in lines}
    for line in filter(is_word_line, list(further)):
        if value := lists.decoded(further.pop(line)):
            slots.put(word, Slot(line), value)
    shown = Shown(morphs, items["Gloss"] if "Gloss" in items else _shown(word).gloss)
    # The further lines are in step with the exact morphemes where there are those, and else with the shown ones.
    if word.morphemes:
        _add_morpheme_lines(word, further)
        _follow(word, shown)
    else:
        _follow(word, shown)
        _add_morpheme_lines(word, further)
    return word


def _exact_morphemes(items: Mapping[str, str]) -> list[Morpheme]:
    forms, glosses, positions = (lists.parts_of(items.get(name, "")) for name in _EXACT)
    morphemes = [Morpheme(form, "", lead, trail) for lead, form, trail in map(lists.unmarked, forms)]
    for morpheme, (lead, gloss, trail) in zip(morphemes, map(lists.unmarked, glosses), strict=False):
        morpheme.gloss = gloss
        morpheme.typed_gloss = lead + gloss + trail if lead or trail else ""
    for morpheme, position in zip(morphemes, positions, strict=False):
        morpheme.inside = lists.number_in(position)
    return morphemes


def _add_morpheme_lines(word: Word, items: Mapping[str, str]) -> None:
    """`items` are by line. One with another number of values cannot be paired with the morphemes."""
    for line, item in items.items():
        parts = lists.parts_of(item)
        if len(parts) == len(word.morphemes):
            for morpheme, part in zip(word.morphemes, parts, strict=True):
                morpheme.set_detail(line, lists.decoded(part))

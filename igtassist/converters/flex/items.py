"""The elements that FLExText is made of."""

from functools import lru_cache

from igtassist.converters.xml_text import Node
from igtassist.igt import slots
from igtassist.igt.model import AFFIX, CLITIC, Line, Morpheme, Status, Word
from igtassist.igt.slots import Slot

STATUS = "analysisStatus"
GUESS = "guess"  # FLEx 9.3 takes the more descriptive values as approved

# The item that holds each line, in the order of FLEx's exports.
ITEMS = {
    Line.CITATION.value: "cf",
    Line.HOMOGRAPH.value: "hn",
    Line.GLOSS.value: "gls",
    Line.CATEGORY.value: "msa",
    Line.WORD_GLOSS.value: "gls",
    Line.WORD_CATEGORY.value: "pos",
}

MORPH_EXTRAS = ("glsPrepend", "glsAppend", "variantTypes")  # further items that FLEx gives a morph

_TAIL = "-e8cf-11d3-9764-00c04f186933"
# Each morph type's guid, and the marks that FLEx writes before and after its forms.
MORPH_TYPES = {
    "stem": ("d7f713e8" + _TAIL, "", ""),
    "root": ("d7f713e5" + _TAIL, "", ""),
    "bound stem": ("d7f713e7" + _TAIL, "", ""),
    "bound root": ("d7f713e4" + _TAIL, "", ""),
    "prefix": ("d7f713db" + _TAIL, "", "-"),
    "suffix": ("d7f713dd" + _TAIL, "-", ""),
    "infix": ("d7f713da" + _TAIL, "-", "-"),
    "circumfix": ("d7f713df" + _TAIL, "", ""),
    "proclitic": ("d7f713e2" + _TAIL, "", "="),
    "enclitic": ("d7f713e1" + _TAIL, "=", ""),
    "simulfix": ("d7f713dc" + _TAIL, "=", "="),
    "suprafix": ("d7f713de" + _TAIL, "~", "~"),
    "clitic": ("c2d140e5-7ca9-41f4-a69a-22fc7049dd2c", "", ""),
    "particle": ("56db04bf-3d58-44cc-b292-4c8aa68538f4", "", ""),
    "phrase": ("a23b6faa-1052-4f4d-984b-4b338bdaf95f", "", ""),
    "discontiguous phrase": ("0cc8c35a-cee9-434d-be58-5d29130fba5b", "", ""),
    "prefixing interfix": ("af6537b0-7175-4387-ba6a-36547d37fb13", "", "-"),
    "infixing interfix": ("18d9b1c3-b5b6-4c07-b92c-2fe1d2281bd4", "-", "-"),
    "suffixing interfix": ("3433683d-08a9-4bae-ae53-2a7798f64068", "-", ""),
}


def is_audio(writing_system: str) -> bool:
    """Such a writing system holds the names of sound files."""
    return "-zxxx" in writing_system.lower() and "audio" in writing_system.lower()


def type_by_marks(morpheme: Morpheme) -> str:
    marks = (morpheme.lead, morpheme.trail)
    return next((name for name, (_, *its) in MORPH_TYPES.items() if tuple(its) == marks), "stem")


def sense_gloss(morpheme: Morpheme) -> str:
    """The gloss as the lexicon has it: with any hyphen that the linguist typed, without the exporter's `=`."""
    typed = morpheme.marked_gloss.strip(CLITIC)
    return typed if typed.strip(AFFIX) == morpheme.gloss else morpheme.gloss


def item(kind: str, language: str, text: str, *, guess: bool = False) -> Node:
    return Node("item", {"type": kind, "lang": language or "und", STATUS: GUESS if guess else None}, text)


def slot_item(word: Word, slot: Slot, value: str, language: str, gloss_language: str, *, guess: bool) -> Node:
    line, _, own_language = slot.line.partition(":")
    text = sense_gloss(word.morphemes[slot.morpheme or 0]) if slot.line == Line.GLOSS else value
    return item(ITEMS[line], own_language or (language if line == Line.CITATION else gloss_language), text, guess=guess)


@lru_cache(maxsize=2**10)  # most words have the same few sets of slots
def in_item_order(filled: tuple[Slot, ...]) -> tuple[Slot, ...]:
    """Those of these slots that are items."""
    order = list(ITEMS)
    items = [slot for slot in filled if slot.line.partition(":")[0] in ITEMS]
    return tuple(sorted(items, key=lambda slot: order.index(slot.line.partition(":")[0])))


def morphemes_node(word: Word, values: dict[Slot, str], language: str, gloss_language: str) -> Node:
    """`values` are those of the word's slots. A guess on the whole covers what is in it."""
    guessed = word.segmentation_status is not Status.HUMAN
    rows = [[item("txt", language, morpheme.marked)] for morpheme in word.morphemes]
    for slot in in_item_order(tuple(values)):
        if slot.morpheme is not None:
            guess = not guessed and slots.status(word, slot) is not Status.HUMAN
            rows[slot.morpheme].append(slot_item(word, slot, values[slot], language, gloss_language, guess=guess))
    for row, morpheme in zip(rows, word.morphemes, strict=True):
        row += [item(e.name, e.language or gloss_language, e.value) for e in morpheme.extras if e.name in MORPH_EXTRAS]
    types = (m.type if m.type in MORPH_TYPES else None if m.inside is None else "infix" for m in word.morphemes)
    morphs = [Node("morph", {"type": kind}, items) for kind, items in zip(types, rows, strict=True)]
    return Node("morphemes", {STATUS: GUESS if guessed else None}, morphs)


def token(word: Word, language: str) -> Node:
    """The item that spells a word or a punctuation mark."""
    return item("txt" if word.is_word or word.morphemes or word.gloss else "punct", language, word.form)

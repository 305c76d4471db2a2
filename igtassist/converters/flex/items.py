"""The elements that FLExText is made of."""

from igtassist.converters.xml_text import Node
from igtassist.igt.model import AFFIX, CLITIC, Morpheme, Word

NOTE_PREFIX = "[igtassist]"
STATUS = "analysisStatus"
GUESS = "guess"  # FLEx 9.3 takes the more descriptive values as approved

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


def type_by_marks(morpheme: Morpheme) -> str:
    marks = (morpheme.lead, morpheme.trail)
    return next((name for name, (_, *its) in MORPH_TYPES.items() if tuple(its) == marks), "stem")


def sense_gloss(morpheme: Morpheme) -> str:
    """The gloss as the lexicon has it: with any hyphen that the linguist typed, without the exporter's `=`."""
    typed = morpheme.typed_gloss.strip(CLITIC)
    return typed if typed.strip(AFFIX) == morpheme.gloss else morpheme.gloss


def item(kind: str, language: str, text: str, *, guess: bool = False) -> Node:
    return Node("item", {"type": kind, "lang": language or "und", STATUS: GUESS if guess else None}, text)


def morph_items(morpheme: Morpheme, language: str, gloss_language: str, *, guess: bool = False) -> list[Node]:
    """`guess` marks the gloss alone."""
    items = [item("txt", language, morpheme.marked)]
    items += [item("cf", language, morpheme.citation)] if morpheme.citation else []
    items += [item("hn", gloss_language, morpheme.homograph)] if morpheme.homograph else []
    items += [item("gls", gloss_language, sense_gloss(morpheme), guess=guess)] if morpheme.gloss else []
    items += [item("gls", other, gloss, guess=guess) for other, gloss in morpheme.other_glosses.items()]
    return items + ([item("msa", gloss_language, morpheme.category)] if morpheme.category else [])


def morph(morpheme: Morpheme, items: list[Node]) -> Node:
    return Node("morph", {"type": morpheme.type if morpheme.type in MORPH_TYPES else None}, items)


def token(word: Word, language: str) -> Node:
    """The item that spells a word or a punctuation mark."""
    return item("txt" if word.is_word or word.morphemes or word.gloss else "punct", language, word.form)

"""What the headings of a dictionary sheet mean. A heading counts only as a whole: `parser_entry` is no `entry`."""

import re
from enum import Enum, auto
from typing import NamedTuple

from igtassist.converters.tables.headings import REMARK, WITH_CODE
from igtassist.igt import language_tags
from igtassist.igt.spelling import plain


class ColumnKind(Enum):
    """What a column holds."""

    HEADWORD = auto()  # only a dictionary is headed so
    FORM = auto()
    MORPH = auto()
    WORD = auto()
    LEMMA = auto()  # beside a column of forms, it is a further line
    VARIANTS = auto()
    HOMOGRAPH = auto()
    TYPE = auto()
    CATEGORY = auto()
    GLOSS = auto()
    MEANING = auto()  # glosses or definitions
    TRANSLATION = auto()  # of the form, or of a sentence
    DEFINITION = auto()
    LANGUAGE = auto()
    EXAMPLE = auto()
    SENTENCE = auto()
    ID = auto()
    POSITION = auto()  # of a sentence, word or morpheme in a text
    PRONUNCIATION = auto()  # the forms, if no other column holds those
    OTHER = auto()  # known to hold neither forms nor glosses
    UNKNOWN = auto()


# A heading's words, without case, diacritics, spaces and a plural's `s`.
_NAMES = {
    ColumnKind.HEADWORD: "headword lexeme lexemeform lexicalform lexicalunit lexicalentry lexicalitem lx hw lexema "
    "entrada vedette лексема",
    ColumnKind.FORM: "form entry forma forme форма",
    ColumnKind.MORPH: "morph morpheme morphemeform segmentation segmented analyzedword analysedword analysis parse "
    "mb morphemebreak morfema морфема",
    ColumnKind.WORD: "word wordform token palabra mot palavra wort слово kata",
    ColumnKind.LEMMA: "lemma citation citationform lema lemme root stem affix vernacular orthography term",
    ColumnKind.VARIANTS: "allomorph variant variantform alternate alternateform alternativeform variante va",
    ColumnKind.HOMOGRAPH: "homograph homographnumber homonym hn hm",
    ColumnKind.TYPE: "type morphtype morphemetype",
    ColumnKind.CATEGORY: "category pos ps partofspeech wordclass grammaticalcategory grammaticalinfo lexicalcategory "
    "morphemecategory categoria categorie wortart частьречи",
    ColumnKind.GLOSS: "gloss glosse morphemegloss morphgloss wordgloss lexicalgloss shortgloss ge gl glosa glose "
    "глосса",
    ColumnKind.MEANING: "meaning sense concept significado sens signification bedeutung значение arti",
    ColumnKind.TRANSLATION: "translation freetranslation translatedtext ft traduccion traduction traducao "
    "ubersetzung перевод terjemahan",
    ColumnKind.DEFINITION: "definition def description definicion definicao определение",
    ColumnKind.LANGUAGE: "language languageid languagename doculect",
    ColumnKind.EXAMPLE: "example examplesentence ejemplo exemple exemplo beispiel пример contoh",
    ColumnKind.SENTENCE: "text primarytext transcription transcript sentence utterance baseline phrase line "
    "sourcetext tx texto transcripcion transcricao oracion frase текст предложение kalimat",
    ColumnKind.ID: "id no nr number numero ref reference",
    ColumnKind.POSITION: "sentenceid sentenceno sentencenumber exampleid exampleno lineno linenumber utteranceid "
    "wordno wordnumber wordindex morphemeno morphemenumber morphemeindex",
    ColumnKind.PRONUNCIATION: "ipa pronunciation phonetic phoneticform phonemic phonemicform",
    ColumnKind.OTHER: "tone syllable plural singular gender class nounclass etymology origin loan source note "
    "comment remark nota checked verified status date speaker consultant author audio sound recording file picture "
    "image frequency count domain semanticdomain semanticfield glottocode dialect page scientificname synonym "
    "antonym entryid wordid senseid sensenumber guid exampletranslation",
}
_KIND_OF = {name: kind for kind, names in _NAMES.items() for name in names.split()}
# The kinds of columns that may hold the forms, the likeliest first.
FORMS = (ColumnKind.HEADWORD, ColumnKind.FORM, ColumnKind.MORPH, ColumnKind.WORD)
MEANINGS = (ColumnKind.GLOSS, ColumnKind.MEANING, ColumnKind.TRANSLATION, ColumnKind.DEFINITION)
_LONGEST = 60  # characters


class SheetHeading(NamedTuple):
    name: str
    kind: ColumnKind = ColumnKind.UNKNOWN
    language: str = ""  # of a meaning


def _words(name: str) -> list[str]:
    return [plain(word) for word in re.findall(r"[^\W\d_]+", name)]


def _kind(words: list[str]) -> ColumnKind:
    joined = "".join(words)
    return _KIND_OF.get(joined) or _KIND_OF.get(joined.removesuffix("s"), ColumnKind.UNKNOWN)


def heading(name: str) -> SheetHeading:
    """`English gloss`, `Gloss (es)` and `gloss:fr` name their language. `English` alone heads a meaning."""
    if len(name) > _LONGEST:
        return SheetHeading(name)
    words = _words(name)
    if name == "#":
        return SheetHeading(name, ColumnKind.ID)
    if _kind(words) is not ColumnKind.UNKNOWN:
        return SheetHeading(name, _kind(words))
    coded = WITH_CODE.fullmatch(name)
    if coded and _kind(_words(coded[1])) in MEANINGS:
        return SheetHeading(name, _kind(_words(coded[1])), coded[2])
    if language := language_tags.named_in(words):
        rest = [word for word in words if not language_tags.named_in([word])]
        kind = _kind(rest)
        if not rest or kind is ColumnKind.WORD:
            return SheetHeading(name, ColumnKind.MEANING, language)
        return SheetHeading(name, kind, language if kind in MEANINGS else "")
    words = _words(REMARK.sub("", name))
    # `Tok Pisin gloss` holds glosses, but `Parser entry` and `Source word` need not hold the forms.
    if len(words) > 1 and _kind(words[-1:]) in (ColumnKind.GLOSS, ColumnKind.EXAMPLE, ColumnKind.SENTENCE):
        kind = _kind(words[-1:])
        if kind is not ColumnKind.GLOSS:
            return SheetHeading(name, kind)
        if _kind(words[:-1]) is ColumnKind.UNKNOWN:
            return SheetHeading(name, kind, "und-x-" + "".join(words[:-1])[:8])
    return SheetHeading(name, _kind(words))

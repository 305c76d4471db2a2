"""What the headings of a table mean, as people write them."""

import re
from typing import NamedTuple

from igtassist.converters.tables.cells import Rows
from igtassist.igt import language_tags
from igtassist.igt.spelling import plain

# A heading's words, without case, diacritics, spaces and a plural's `s`.
_KINDS = {
    "text": "text primarytext transcription transcript sentence utterance vernacular baseline orthography example "
    "original source sourcetext objectlanguage phrase line tx t texto transcripcion transcricao oracion frase "
    "текст предложение kalimat",
    "translation": "translation translatedtext freetranslation free ft l trans traduccion traduction traducao "
    "traduccionlibre ubersetzung перевод terjemahan",
    "morph": "morph morpheme segmentation segmented analyzedword analysedword morphemebreak morphemeform "
    "morphologicalsegmentation analysis parse mb m morfema segmentacion морфема морфемы",
    "word": "word wordform token palabra mot palavra wort слово kata",
    "form": "form lexeme lexemeform lexicalform headword citationform lemma entry lx forma forme lexema лексема форма",
    "gloss": "gloss glosse morphemegloss morphgloss interlineargloss glossing ge gl g glosa glose глосса глоссы",
    "meaning": "meaning sense definition significado sens значение arti",
    "category": "category pos ps partofspeech wordclass grammaticalcategory grammaticalinfo morphemecategory "
    "categoria categorie частьречи",
    "allomorphs": "allomorph variant alternateform alternate variante",
    "citation": "citation cf",
    "homograph": "homograph homographnumber hn hm",
    "type": "type morphtype",
    "word-gloss": "wordgloss",
    "word-category": "wordcategory wordpos",
    "corrected": "corrected correctedword",
    "id": "id ref reference no nr n number sentenceid sentenceno sentencenumber exampleid exampleno lineno linenumber "
    "utteranceid numero",
    "word number": "wordid wordno wordnumber wordindex",
    "morpheme number": "morphemeid morphemeno morphemenumber morphemeindex",
    "title": "title texttitle textid textname story file filename document titulo",
    "speaker": "speaker participant hablante locuteur falante",
    "start": "start begin starttime begintime",
    "end": "end endtime",
    "note": "note comment remark nota comentario",
    "boundary": "boundary",
    "status": "status",
    "slot status": "slotstatus",
    "confidence": "confidence",
    "written tokens": "writtentoken",
    "language": "language languageid",
    "gloss language": "metalanguageid glosslanguage",
}
_KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names.split()}
_TITLE_ROWS = 10  # that may stand above the headings


class Heading(NamedTuple):
    name: str
    kind: str = ""
    language: str = ""


def _kind(words: list[str]) -> str:
    joined = "".join(words)
    return _KIND_OF.get(joined) or _KIND_OF.get(joined.removesuffix("s"), "")


def heading(name: str) -> Heading:
    """`English gloss`, `Gloss (es)` and `gloss:fr` name their language. `English` alone heads a meaning."""
    words = [plain(word) for word in re.findall(r"[^\W_]+", name)]
    coded = re.fullmatch(r"(.*?)\s*(?:[:_]|[(\[]\s*)([a-z]{2,3}(?:-[\w-]+)?)\s*[)\]]?", name)
    if coded and (kind := heading(coded[1]).kind) in ("gloss", "word-gloss", "translation", "meaning"):
        return Heading(name, kind, coded[2])
    if kind := "id" if name == "#" else _kind(words):
        return Heading(name, kind)
    rest = [word for word in words if not language_tags.named_in([word])]
    if language := language_tags.named_in(words):
        kind = _kind(rest) if rest else "meaning"
        return Heading(name, kind, language if kind in ("gloss", "word-gloss", "translation", "meaning") else "")
    # `Turkish text`, `Start (ms)`, `Morpheme 1`.
    bare = [plain(word) for word in re.findall(r"[^\W_]+", re.sub(r"\(.*\)|\[.*\]", "", name))]
    last = _kind(bare[-1:]) if len(bare) == 2 and len(bare[-1]) > 3 else ""
    return Heading(name, _kind(bare) or (last if last in ("text", "translation", "gloss", "form", "word") else ""))


def headed(rows: Rows) -> tuple[list[Heading], Rows, Rows]:
    """A table's headings, the rows above them and those below. There are no headings if no row has telling ones."""
    filled = [number for number, row in enumerate(rows) if any(row)][:_TITLE_ROWS]
    for number in filled:
        headings = list(map(heading, rows[number]))
        # `n`, `no` and `m` are also words, categories and glosses.
        kinds = {each.kind for each in headings if each.kind and (len(each.name) > 2 or number == filled[0])}
        cells = sum(map(bool, rows[number]))
        is_first = not any(sum(map(bool, rows[above])) > 1 for above in filled if above < number)
        is_lone = (
            is_first
            and kinds & {"text", "gloss"}
            and any(len(h.name) > 3 for h in headings if h.kind in ("text", "gloss"))
        )
        if (len(kinds) > 1 and (is_first or 2 * len(kinds) > cells)) or (
            is_lone and (cells > 1 or len(rows[number]) == 1)
        ):
            return headings, rows[:number], rows[number + 1 :]
    return [], [], rows

"""The lexicons of ELAN's lexicon component, and the `.eafl` lexicons of ELAN-CorpA."""

from igtassist.converters.document import ReadOptions
from igtassist.converters.lexicons.entries import Headword, ReadLexicon, Sense, lexicon_of
from igtassist.converters.xml_text import Element, parse, text_of


def _texts(element: Element, path: str) -> list[str]:
    """Newer versions put the elements into a namespace."""
    return [text for found in element.iterfind("{*}" + path.replace("/", "/{*}")) if (text := text_of(found))]


def _first(element: Element, path: str) -> str:
    return next(iter(_texts(element, path)), "")


def read_elan_lexicon(data: bytes, options: ReadOptions) -> list[ReadLexicon]:
    root = parse(data)
    entries = [*map(_entry, root.iterfind("{*}entry")), *map(_corpa_entry, root.iterfind("{*}lexicalEntry"))]
    language = _first(root, "header/language")
    is_code = len(language.partition("-")[0]) <= 3
    return [lexicon_of(entries, language if is_code else "", options.gloss_language)]


def _entry(element: Element) -> Headword:
    entry = Headword(_first(element, "lexical-unit") or _first(element, "citation"), _first(element, "morph-type"))
    entry.allomorphs = [(form, "") for form in _texts(element, "variant")]
    for inner in element.iterfind("{*}sense"):
        entry.senses.append(sense := Sense(category=_first(inner, "grammatical-category")))
        for gloss in inner.iterfind("{*}gloss"):
            sense.add_gloss(gloss.get("lang", ""), text_of(gloss))
        sense.definitions = {each.get("lang", ""): text_of(each) for each in inner.iterfind("{*}definition")}
    return entry


def _corpa_entry(element: Element) -> Headword:
    entry = Headword(
        _first(element, "Lexeme"), allomorphs=[(form, "") for form in _texts(element, "form/altForm/WForm")]
    )
    for gloss in element.iterfind("{*}sense/{*}Gloss"):
        holders = (gloss, gloss.getparent(), element)
        tiers = (each.get("tierX") or _first(each, "tierX") for each in holders if each is not None)
        entry.senses.append(Sense(category=next(filter(None, tiers), "")))
        entry.senses[-1].add_gloss(gloss.get("lang", ""), text_of(gloss))
    return entry

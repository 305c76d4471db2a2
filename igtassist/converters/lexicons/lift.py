"""LIFT lexicons: reading one, and writing the entries that a project still lacks."""

import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from igtassist.converters.flex.items import MORPH_TYPES, sense_gloss, type_by_marks
from igtassist.converters.xml_text import Element, Node, parse, text_of
from igtassist.igt import language_tags, leipzig
from igtassist.igt.model import Lexicon, Morpheme


def entry_morpheme(form: str, morph_type: str, gloss: str) -> Morpheme:
    """Dictionaries keep the marks in the morph type, and not in the form."""
    morpheme = leipzig.morpheme(form.lstrip("*"), gloss)
    if morph_type in MORPH_TYPES:
        morpheme.type = morph_type
        _, morpheme.lead, morpheme.trail = MORPH_TYPES[morph_type]
    return morpheme


def headword(morpheme: Morpheme) -> str:
    """A lexeme form as FLEx's importer compares it."""
    return "*" * morpheme.type.startswith("bound") + morpheme.marked


def _forms(element: Element | None, path: str = "form") -> dict[str, str]:
    found = element.iterfind(path) if element is not None else ()
    return {form.get("lang", ""): text for form in found for inner in form.iterfind("text") if (text := text_of(inner))}


def _type(element: Element) -> str:
    return next((trait.get("value", "") for trait in element.iterfind("trait[@name='morph-type']")), "")


def _in_language(texts: dict[str, str], language: str) -> str:
    return texts.get(language) or next(
        (t for tag, t in texts.items() if language_tags.primary(tag) == language_tags.primary(language)), ""
    )


def read_lift(data: bytes, gloss_language: str) -> Lexicon:
    root = parse(data)
    entries = [entry for entry in root.iterfind("entry") if not entry.get("dateDeleted")]
    languages = Counter(tag for entry in entries for tag in _forms(entry.find("lexical-unit")))
    glossed = Counter(tag for sense in root.iter("sense") for tag in _forms(sense, "gloss"))
    lexicon = Lexicon([], *(next((tag for tag, _ in counts.most_common()), "") for counts in (languages, glossed)))
    lexicon.gloss_language = gloss_language or lexicon.gloss_language
    by_id = {entry.get("id"): entry for entry in entries}
    for entry in entries:
        # A variant with no senses of its own has those of its main entry.
        mains = [
            by_id[r.get("ref")] for r in entry.iterfind("relation[@type='_component-lexeme']") if r.get("ref") in by_id
        ]
        senses = entry.findall("sense") or [sense for main in mains[:1] for sense in main.iterfind("sense")]
        spellings = _forms(entry.find("lexical-unit"))
        # FLEx's importer looks for the gloss in the entry that `cf` names, so a variant cites its main entry.
        cited = mains[0] if mains and entry.find("sense") is None else entry
        lexeme = entry_morpheme(_forms(cited.find("lexical-unit")).get(lexicon.language, ""), _type(cited), "")
        forms = [(form, _type(entry)) for form in spellings.values()]
        forms += [(form, _type(v) or _type(entry)) for v in entry.iterfind("variant") for form in _forms(v).values()]
        citation, homograph = headword(lexeme) if lexeme.form else "", cited.get("order", "")
        for sense in [inner for outer in senses for inner in outer.iter("sense", "subsense")]:
            gloss = _in_language(_forms(sense, "gloss"), lexicon.gloss_language)
            category = next((info.get("value", "") for info in sense.iterfind("grammatical-info")), "")
            lexicon.entries += [
                replace(entry_morpheme(*form, gloss), citation=citation, homograph=homograph, category=category)
                for form in dict.fromkeys(forms)
                if gloss
            ]
    return lexicon


def write_lift(morphemes: Sequence[Morpheme], language: str, gloss_language: str) -> bytes:
    def text(tag: str, language: str, value: str) -> Node:
        return Node(tag, {"lang": language or "und"}, [Node("text", {}, value)])

    entries: dict[tuple[str, str], list[Node]] = {}
    for m in morphemes:
        sense = Node("sense", {}, [text("gloss", gloss_language or "en", sense_gloss(m))])
        entries.setdefault((m.form, m.type or type_by_marks(m)), []).append(sense)
    nodes = []
    for (form, morph_type), senses in entries.items():
        # The same entry gets the same guid, so that importing the file twice adds nothing.
        guid = str(uuid.uuid5(uuid.NAMESPACE_URL, f"igtassist:{language}:{form}:{morph_type}"))
        children = [
            Node("lexical-unit", {}, [text("form", language, form)]),
            Node("trait", {"name": "morph-type", "value": morph_type}),
        ]
        nodes.append(Node("entry", {"id": f"{form}_{guid}", "guid": guid}, [*children, *senses]))
    return Node("lift", {"producer": "igtassist", "version": "0.13"}, nodes).document()

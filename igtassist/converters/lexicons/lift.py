"""LIFT lexicons: reading one, and writing entries."""

import uuid
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace

from igtassist.converters.document import ReadOptions
from igtassist.converters.flex.items import is_audio, sense_gloss, type_by_marks
from igtassist.converters.lexicons.entries import Headword, ReadLexicon, Sense, lexicon_of
from igtassist.converters.xml_text import Element, Node, parse, text_of
from igtassist.igt import leipzig
from igtassist.igt.model import Morpheme
from igtassist.messages.numbers import count


def _forms(element: Element, path: str) -> list[tuple[str, str]]:
    """Each text with its language."""
    forms = (form for form in element.iterfind(path) if not is_audio(form.get("lang", "")))
    return [
        (form.get("lang", ""), text) for form in forms for inner in form.iterfind("text") if (text := text_of(inner))
    ]


def _spellings(entry: Element) -> list[tuple[str, str]]:
    return _forms(entry, "lexical-unit/form") or _forms(entry, "citation/form")


def _type(element: Element) -> str:
    return next((trait.get("value", "") for trait in element.iterfind("trait[@name='morph-type']")), "")


def _senses(element: Element) -> list[Sense]:
    """With their subsenses, which have their category unless they give their own."""
    senses = []
    for inner in element.iter("sense", "subsense"):
        infos = (info for holder in (inner, *inner.iterancestors()) for info in holder.iterfind("grammatical-info"))
        category = next((info.get("value", "") for info in infos), "")
        senses.append(Sense({}, dict(_forms(inner, "definition/form")), category))
        for language, gloss in _forms(inner, "gloss"):
            senses[-1].add_gloss(language, gloss)
    return senses


def read_lift(data: bytes, options: ReadOptions) -> list[ReadLexicon]:
    elements = [entry for entry in parse(data).iterfind("entry") if not entry.get("dateDeleted")]
    languages = Counter(tag for element in elements for tag, _ in _spellings(element))
    language = next((tag for tag, _ in languages.most_common()), "")
    entries, targets = dict[Element, Headword](), dict[str, Headword]()
    for element in elements:
        spellings = [form for _, form in sorted(_spellings(element), key=lambda pair: pair[0] != language)]
        entry = Headword(next(iter(spellings), ""), _type(element), element.get("order", ""), _senses(element))
        entry.allomorphs = [(form, entry.type) for form in spellings[1:]]
        entry.allomorphs += [(form, _type(v)) for v in element.iterfind("variant") for _, form in _forms(v, "form")]
        entries[element] = entry
        for inner in (element, *element.iter("sense", "subsense")):
            own = entry if inner is element else replace(entry, senses=_senses(inner))
            targets |= {name: own for name in (inner.get("id"), inner.get("guid")) if name}
    variants = []
    for element, variant in entries.items():
        # A variant with no senses of its own has those of its main entry, which FLEx's importer needs it to cite.
        relations = element.iterfind("relation[@type='_component-lexeme']")
        mains = [targets[name] for relation in relations if (name := relation.get("ref", "")) in targets]
        if not variant.has_meaning:
            is_compound = element.find("relation/trait[@name='complex-form-type']") is not None
            forms = [(variant.form, variant.type), *variant.allomorphs]
            variants += [replace(main, allomorphs=forms) for main in mains if not is_compound]
    return [lexicon_of(list(entries.values()), language, options.gloss_language, variants)]


def write_lift(morphemes: Sequence[Morpheme], language: str, gloss_language: str) -> bytes:
    """The bare entries that FLEx needs in order to keep these morphemes' glosses."""
    entries: dict[tuple[str, str], Headword] = {}
    for m in morphemes:
        key = m.form, m.type or type_by_marks(m)
        entries.setdefault(key, Headword(*key)).senses.append(Sense({gloss_language: [sense_gloss(m)]}))
    return lift_file([entry_node(entry, language) for entry in entries.values()])


def lift_file(entries: Sequence[Node]) -> bytes:
    return Node("lift", {"producer": "igtassist", "version": "0.13"}, entries).document()


def _text(tag: str, language: str, value: str) -> Node:
    return Node(tag, {"lang": language or "und"}, [Node("text", {}, value)])


def _guid(language: str, *content: str) -> str:
    """The same entry or sense gets the same guid, so that importing the file twice adds nothing."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, ":".join(("igtassist", language, *content))))


def _spelled(form: str, morph_type: str, language: str) -> list[Node]:
    """LIFT has the marks of an affix in its morph type."""
    trait = Node("trait", {"name": "morph-type", "value": morph_type})
    return [_text("form", language, leipzig.unmark(form)[1]), trait]


def entry_node(entry: Headword, language: str, taken: Container[str] = ()) -> Node:
    """`taken` are the guids of the other entries in its file."""
    form, trait = _spelled(entry.form, entry.type, language)
    name = [leipzig.unmark(entry.form)[1], entry.type, *filter(None, [entry.homograph])]
    children = [Node("lexical-unit", {}, [form]), trait]
    children += [Node("variant", {}, _spelled(own, entry.type, language)) for own, _ in entry.allomorphs]
    glosses = [sense.gloss for sense in entry.senses]
    for sense, gloss in zip(entry.senses, glosses, strict=True):
        children.append(Node("sense", {"id": _guid(language, *name, gloss)}, _sense_nodes(sense, language)))
    guid = _guid(language, *name)
    guid = _guid(language, *name, *glosses, "entry") if guid in taken else guid
    order = entry.homograph if entry.homograph.isdecimal() else None
    return Node("entry", {"id": f"{name[0]}_{guid}", "guid": guid, "order": order}, children)


def _sense_nodes(sense: Sense, language: str) -> list[Node]:
    nodes = [Node("grammatical-info", {"value": sense.category})] if sense.category else []
    nodes += [_text("gloss", tag or "en", glosses[0]) for tag, glosses in sense.glosses.items()]
    if example := sense.example:
        parts = [_text("form", language, example.text)]
        if example.translation:
            translation = _text("form", example.language, example.translation)
            parts.append(Node("translation", {"type": "Free translation"}, [translation]))
        nodes.append(Node("example", {"source": example.source}, parts))
    if sense.uses:
        nodes.append(Node("note", {}, [_text("form", "en", f"{count(sense.uses, 'use')} in the texts")]))
    return nodes

"""All that a FLExText file holds besides its interlinear text."""

from collections.abc import Collection, Iterator, Sequence
from copy import deepcopy

from lxml import etree

from igtassist.converters.flex.reader import PhraseSource
from igtassist.converters.patching.flag_text import REVIEW_ITEM
from igtassist.converters.xml_text import DECLARATION, Element, Node, text_of
from igtassist.igt.model import SETTING, Extra, Original, Sentence, Text

PARAGRAPH = "paragraph"  # the extra of a sentence that shares its paragraph, or whose paragraph has a guid


def _importable(text: Element) -> Element:
    """A copy in the shape that FLEx's schema and importer want, which some of its own exports lack."""
    text = deepcopy(text)
    for phrase in text.iterfind("paragraphs/paragraph/phrases/word"):
        phrase.tag = "phrase"
    for paragraph in text.iterfind("paragraphs/paragraph"):
        if paragraph.find("phrases") is None:
            etree.SubElement(paragraph, "phrases")
    for morph in text.iterfind(".//morph[@type='']"):
        del morph.attrib["type"]
    return text


def originals(root: Element) -> list[Original]:
    head = (
        DECLARATION
        + Node("document", {str(k): str(v) for k, v in root.items() if "{" not in str(k)}).render()[:-2]
        + ">\n"
    )
    texts = map(_importable, root.iterfind("interlinear-text"))
    bodies = (etree.tostring(text, encoding="unicode", with_tail=False) for text in texts)
    return [Original("flextext", head, body + "\n", "</document>\n") for body in bodies]


def _items(parent: Element, read: Collection[Element], values: Collection[tuple[str, str]]) -> Iterator[Extra]:
    """Those that are neither among the `read` elements, nor have one of these types and values."""
    for item in parent.iterchildren("item"):
        kind = item.get("type", "")
        if item not in read and (value := text_of(item)) and (kind, value) not in values and kind != REVIEW_ITEM:
            yield Extra(kind, value, item.get("lang", ""))


def attach(root: Element, phrases: Sequence[PhraseSource], texts: Sequence[Text]) -> None:
    sources = iter(phrases)
    for element, text in zip(root.iterfind("interlinear-text"), texts, strict=True):
        found = list(_items(element, (), [("title", text.title)]))
        found += [extra for each in element.iterfind("objects/*") for extra in _items(each, (), ())]
        fonts = (each for each in element.iterfind("languages/language") if each.get("font"))
        text.extras = (*found, *(Extra("font", e.get("font", ""), e.get("lang", ""), SETTING) for e in fonts))
        numbers = {each: str(n) for n, each in enumerate(element.iterfind("paragraphs/paragraph/phrases"), 1)}
        for sentence, source in zip(text.sentences, sources, strict=False):
            _attach_to_sentence(sentence, source)
            holder = source.element.getparent()
            assert holder is not None
            is_shared = next(source.element.itersiblings(etree.Element), None) is not None
            is_shared |= next(source.element.itersiblings(etree.Element, preceding=True), None) is not None
            if name := next(holder.iterancestors()).get("guid") or (numbers[holder] if is_shared else ""):
                sentence.extras += (Extra(PARAGRAPH, name, type=SETTING),)


def _attach_to_sentence(sentence: Sentence, source: PhraseSource) -> None:
    values = {
        ("txt", sentence.text),
        ("segnum", sentence.id),
        *(("gls", its) for its in sentence.translations.values()),
    }
    sentence.extras = tuple(extra for extra in _items(source.element, (), values) if extra.name != "note")
    for word, own in zip(sentence.words, source.words, strict=False):
        read = set(own.slots.values())
        word.extras = tuple(_items(own.element, read, [("txt", word.form), ("punct", word.form)]))
        word.extras += tuple(Extra("guid", guid, type=SETTING) for guid in [own.element.get("guid")] if guid)
        for morpheme, element in zip(word.morphemes, own.morphs, strict=False):
            morpheme.extras = tuple(_items(element, read, [("txt", morpheme.marked), ("txt", morpheme.form)]))

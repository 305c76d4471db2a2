"""Respelling, splitting and joining the words of a FLExText phrase, and correcting its translation."""

from igtassist.converters.flex.items import item, token
from igtassist.converters.flex.reader import PhraseSource, WordSource
from igtassist.converters.patching.splice import Splice
from igtassist.converters.xml_text import Element, Node, text_of
from igtassist.igt.rewording import Retranslation, Rewording

_FORMATTED = "it has formatting that would be lost, so change it in FLEx."


def _spelling(source: WordSource) -> Element | None:
    return _item(source.element, "txt", source.language)


def _item(parent: Element, kind: str, language: str) -> Element | None:
    """The one that is read: a blank one gives way to any other."""
    items = [e for e in parent.iterchildren("item") if (e.get("type"), e.get("lang", "")) == (kind, language)]
    return next(filter(text_of, items), items[-1] if items else None)


def _translation(phrase: PhraseSource, change: Retranslation) -> Element | None:
    languages = [change.language] if change.language else ["", "und", "und-x-gloss"]
    found = (_item(phrase.element, "gls", language) for language in languages)
    return next((element for element in found if element is not None), None)


def touched(phrase: PhraseSource, rewording: Rewording) -> list[Element]:
    """The elements that a rewording may change or take out."""
    if rewording.translation:
        found = [_translation(phrase, rewording.translation)]
    elif rewording.regroups:
        found = [source.element for source in phrase.words[rewording.start : rewording.stop]]
    else:
        found = [_spelling(phrase.words[index]) for index in rewording.respelled if phrase.words]
    if rewording.old:
        found.append(_item(phrase.element, "txt", phrase.language))
    return [element for element in found if element is not None]


def refusal(phrase: PhraseSource, rewording: Rewording) -> str:
    if any(len(element) > 1 for element in touched(phrase, rewording) if element.tag == "item"):
        return _FORMATTED
    for source in phrase.words[rewording.start : rewording.stop] if rewording.regroups else ():
        if any(text_of(other) for other in source.element.iter("item") if other is not _spelling(source)):
            return "it has a second spelling or other items, so change it in FLEx."
    return ""


def reword(splice: Splice, phrase: PhraseSource, rewording: Rewording) -> None:
    if rewording.translation:
        _translate(splice, phrase, rewording.translation)
        return
    text = _item(phrase.element, "txt", phrase.language)
    if text is not None and (retyped := rewording.retyped(text_of(text))) != text_of(text):
        set_item(splice, text, retyped)
    if not phrase.words:
        return
    if rewording.regroups:
        old = phrase.words[rewording.start : rewording.stop]
        nodes = [Node("word", {}, [token(word, old[0].language)]) for word in rewording.new]
        splice.insert_after(old[-1].element, nodes)
        for source in old:
            splice.remove(source.element)
    for index, form in rewording.respelled.items():
        if (spelling := _spelling(phrase.words[index])) is not None:
            set_item(splice, spelling, form)
            # By its guid, FLEx would give the word its old spelling back.
            splice.set_attribute(phrase.words[index].element, "guid", None)


def _translate(splice: Splice, phrase: PhraseSource, change: Retranslation) -> None:
    element = _translation(phrase, change)
    if element is None:
        splice.append(phrase.element, [item("gls", change.language, change.new)])
    else:
        set_item(splice, element, change.new)


def set_item(splice: Splice, element: Element, text: str) -> None:
    """FLEx may keep an item's text in a `run`."""
    runs = [child for child in element if child.tag == "run"]
    splice.set_text(runs[0] if len(runs) == 1 else element, text)

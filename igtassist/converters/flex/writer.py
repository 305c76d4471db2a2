"""New FLExText files."""

import re
import uuid
from collections.abc import Iterable, Sequence
from functools import partial

from igtassist.converters import extras
from igtassist.converters.flex.extras import PARAGRAPH
from igtassist.converters.flex.items import MORPH_EXTRAS, in_item_order, item, morphemes_node, slot_item, token
from igtassist.converters.xml_text import Deferred, Node, as_uri
from igtassist.igt import slots
from igtassist.igt.model import SETTING, Extra, Sentence, Status, Text, Word

# An item of a text or a sentence whose type FLEx does not know can stop its import part-way.
_OF_TEXTS = ("title", "title-abbreviation", "source")


def valid_guid(guid: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}", guid))


def _media_guid(location: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, location))


def _as_item(extra: Extra, language: str) -> Node:
    return item(extra.name, extra.language or language, extra.value)


def _word(word: Word, language: str, gloss_language: str) -> Node:
    children = [token(word, language)]
    values = slots.values(word)
    if word.morphemes:
        children.append(morphemes_node(word, values, language, gloss_language))
    for slot in in_item_order(tuple(values)):
        if slot.morpheme is None:
            guess = slots.status(word, slot) is not Status.HUMAN
            children.append(slot_item(word, slot, values[slot], language, gloss_language, guess=guess))
    return Node("word", {}, children)


def _remarks(own: Iterable[Extra], joiner: str) -> list[str]:
    """What FLEx has no item for, and a person may want to read."""
    readable = (extra for extra in own if extra.value and extra.type != SETTING)
    return [f"{name}: {joiner.join(values)}" for name, values in extras.grouped(readable).items()]


def _notes(sentence: Sentence, own: list[Extra]) -> list[str]:
    """The times of words and sounds would make no readable note."""
    of_words = (e for e in extras.of_words(sentence) if e.start is None and e.name not in MORPH_EXTRAS)
    corrected = [word.corrected or word.form for word in sentence.words]
    is_corrected = corrected != [word.form for word in sentence.words]
    return [
        *sentence.notes,
        *_remarks((extra for extra in own if extra.name != "lit"), " | "),
        *_remarks([*of_words, Extra("corrected", " ".join(corrected) * is_corrected)], " "),
    ]


def _phrase(sentence: Sentence, own: list[Extra], text: Text, gloss_language: str) -> Node:
    language, media = sentence.language or text.language, sentence.media or next(iter(text.media), "")
    timed = sentence.start is not None and sentence.end is not None
    attributes = {
        "guid": sentence.guid if valid_guid(sentence.guid) else None,
        "begin-time-offset": str(sentence.start) if timed else None,
        "end-time-offset": str(sentence.end) if timed else None,
        "speaker": sentence.speaker or None,
        "media-file": _media_guid(media) if (timed or sentence.speaker) and media else None,
    }
    children = [item("txt", language, sentence.text)] if sentence.text else []
    children += [item("segnum", gloss_language, sentence.id)] if sentence.id else []
    children.append(Node("words", {}, [_word(word, language, gloss_language) for word in sentence.words]))
    children += [item("gls", its or gloss_language, words) for its, words in sentence.translations.items()]
    children += [_as_item(extra, gloss_language) for extra in own if extra.name == "lit"]
    children += [item("note", gloss_language, note) for note in _notes(sentence, own)]
    return Node("phrase", attributes, children)


def _languages(text: Text, gloss_language: str) -> Node:
    tags = dict.fromkeys((text.language or "und", gloss_language))
    for sentence in text.sentences:
        parts = [part for word in sentence.words for part in (word, *word.morphemes)]
        tags |= dict.fromkeys((sentence.language, *sentence.translations, *(t for p in parts for t in p.other_glosses)))
        tags |= {
            e.language: None for e in (*sentence.extras, *extras.of_words(sentence)) if e.name in (*MORPH_EXTRAS, "lit")
        }
    tags |= {extra.language: None for extra in text.extras if extra.name in _OF_TEXTS}
    fonts = {extra.language: extra.value for extra in text.extras if extra.name == "font"}
    nodes = [
        Node("language", {"lang": tag, "font": fonts.get(tag), "vernacular": None if number else "true"})
        for number, tag in enumerate(filter(None, tags))
    ]
    return Node("languages", {}, nodes)


def _text(text: Text) -> Node:
    # FLEx needs a language for glosses that is not the vernacular's, even where the source declares neither.
    gloss_language = text.gloss_language or "und-x-gloss"
    general, own = extras.by_sentence(text)
    paragraphs: list[tuple[str, list[Deferred]]] = []
    for sentence, its in zip(text.sentences, own, strict=True):
        name = next((extra.value for extra in its if extra.name == PARAGRAPH and extra.type == SETTING), "")
        if not name or not paragraphs or name != paragraphs[-1][0]:
            paragraphs.append((name, []))
        paragraphs[-1][1].append(Deferred(partial(_phrase, sentence, its, text, gloss_language)))
    children = [item("title", gloss_language, text.title)] if text.title else []
    children += [_as_item(extra, gloss_language) for extra in general if extra.name in _OF_TEXTS]
    # FLEx keeps one comment in each language.
    comments = [extra.value for extra in general if extra.name == "comment"]
    comments += _remarks((extra for extra in general if extra.name not in (*_OF_TEXTS, "comment")), ", ")
    children += [item("comment", gloss_language, " | ".join(comments))] if comments else []
    nodes = [Node("paragraph", {}, [Node("phrases", {}, phrases)]) for _, phrases in paragraphs]
    children += [Node("paragraphs", {}, nodes), _languages(text, gloss_language)]
    if text.media:
        media = [Node("media", {"guid": _media_guid(where), "location": as_uri(where)}) for where in text.media]
        children.append(Node("media-files", {"offset-type": ""}, media))
    return Node("interlinear-text", {"guid": text.guid if valid_guid(text.guid) else None}, children)


def write_flextext(texts: Sequence[Text]) -> bytes:
    return Node("document", {"version": "2"}, [_text(text) for text in texts or [Text()]]).document()

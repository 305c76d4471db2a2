"""New FLExText files."""

import re
import uuid
from collections.abc import Iterable, Sequence

from igtassist.converters.flex.items import in_item_order, item, morphemes_node, slot_item, token
from igtassist.converters.xml_text import Node, as_uri
from igtassist.igt import slots
from igtassist.igt.model import Sentence, Status, Text, Word


def valid_guid(guid: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}", guid))


def languages(vernacular: str, others: Iterable[str]) -> Node:
    tags = dict.fromkeys(tag or "und" for tag in (vernacular, *others))
    return Node(
        "languages",
        {},
        [Node("language", {"lang": tag, "vernacular": None if i else "true"}) for i, tag in enumerate(tags)],
    )


def _media_guid(location: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, location))


def _word(word: Word, language: str, gloss_language: str) -> Node:
    children = [token(word, language)]
    if word.morphemes:
        children.append(morphemes_node(word, language, gloss_language))
    values = slots.values(word)
    for slot in in_item_order(values):
        if slot.morpheme is None:
            guess = slots.status(word, slot) is not Status.HUMAN
            children.append(slot_item(word, slot, values[slot], language, gloss_language, guess=guess))
    return Node("word", {}, children)


def _phrase(sentence: Sentence, text: Text, gloss_language: str) -> Node:
    language, media = sentence.language or text.language, sentence.media or next(iter(text.media), "")
    timed = sentence.start is not None and sentence.end is not None
    attributes = {
        "guid": sentence.guid if valid_guid(sentence.guid) else None,
        "begin-time-offset": str(sentence.start) if timed else None,
        "end-time-offset": str(sentence.end) if timed else None,
        "speaker": sentence.speaker or None,
        "media-file": _media_guid(media) if timed and media else None,
    }
    children = [item("txt", language, sentence.text)] if sentence.text else []
    children += [item("segnum", gloss_language, sentence.id)] if sentence.id else []
    children.append(Node("words", {}, [_word(word, language, gloss_language) for word in sentence.words]))
    children += [item("gls", its or gloss_language, words) for its, words in sentence.translations.items()]
    children += [item("note", gloss_language, note) for note in sentence.notes]
    return Node("phrase", attributes, children)


def _text(text: Text) -> Node:
    # FLEx needs a language for glosses that is not the vernacular's, even where the source declares neither.
    gloss_language = text.gloss_language or "und-x-gloss"
    others = {gloss_language: None}
    for sentence in text.sentences:
        others |= dict.fromkeys(tag for tag in (sentence.language, *sentence.translations) if tag)
        others |= {
            tag: None for word in sentence.words for part in (word, *word.morphemes) for tag in part.other_glosses
        }
    paragraphs = [
        Node("paragraph", {}, [Node("phrases", {}, [_phrase(s, text, gloss_language)])]) for s in text.sentences
    ]
    children = [item("title", gloss_language, text.title)] if text.title else []
    children += [Node("paragraphs", {}, paragraphs), languages(text.language, others)]
    if text.media:
        media = [Node("media", {"guid": _media_guid(where), "location": as_uri(where)}) for where in text.media]
        children.append(Node("media-files", {"offset-type": ""}, media))
    return Node("interlinear-text", {"guid": text.guid if valid_guid(text.guid) else None}, children)


def write_flextext(texts: Sequence[Text]) -> bytes:
    return Node("document", {"version": "2"}, [_text(text) for text in texts or [Text()]]).document()

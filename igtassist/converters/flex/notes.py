"""Suggestions as sentence notes, which every version of FLEx imports without touching a token."""

from collections.abc import Sequence

from igtassist.converters.flex.items import item
from igtassist.converters.flex.writer import valid_guid
from igtassist.converters.patching.flag_text import NOTE_PREFIX
from igtassist.converters.xml_text import Node, parse, text_of
from igtassist.errors import FormatError
from igtassist.igt import leipzig
from igtassist.igt.model import Text, Word
from igtassist.messages import remedies


def describe(word: Word) -> str:
    return f"{leipzig.segmentation(word.morphemes)} ‘{leipzig.gloss_of(word)}’".strip()


def note(words: Sequence[Word]) -> str:
    """What a sentence's note says, or "" if we have suggested nothing there."""
    parts = []
    for word in words:
        if word.aside:
            parts.append(f"{word.form}: {word.aside} (differs from the guess shown)")
        elif word.suggested:
            parts.append(f"{word.form}: {describe(word)}" + " (unsure)" * word.unsure)
    return f"{NOTE_PREFIX} {' | '.join(parts)}" if parts else ""


def write_notes(texts: Sequence[Text]) -> bytes:
    """The notes-only file. With no words and no baseline, FLEx's merge rebuilds nothing."""
    nodes = []
    for text in texts:
        language = text.gloss_language or "en"
        phrases = [
            Node("phrase", {"guid": sentence.guid}, [Node("words"), item("note", language, said)])
            for sentence in text.sentences
            if valid_guid(sentence.guid) and (said := note(sentence.words))
        ]
        if phrases and valid_guid(text.guid):
            # The note of a sentence that has since been deleted then gets a new paragraph, and displaces nothing.
            paragraphs = [Node("paragraph", {}, [Node("phrases", {}, [phrase])]) for phrase in phrases]
            # There are no `languages`: FLEx would look for a word to show if one of them were hidden, and fail.
            nodes.append(Node("interlinear-text", {"guid": text.guid}, [Node("paragraphs", {}, paragraphs)]))
    if not nodes:
        raise FormatError(
            "it has no suggestions in a text that FLEx has given guids. A notes-only file is made from a filled FLEx "
            "export. For a text that FLEx does not have yet, make a new text with the suggestions as notes.",
            remedies.EXPORT_FOR_FLEX,
        )
    return Node("document", {"version": "2"}, nodes).document()


def shown_by_notes(data: bytes) -> str:
    return " ".join(map(text_of, parse(data).iter("item")))

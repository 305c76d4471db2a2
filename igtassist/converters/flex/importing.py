"""Files that FLEx imports as a new text. It is never merged, so no existing token can change."""

from collections.abc import Sequence
from dataclasses import replace

from igtassist.converters.flex import notes
from igtassist.converters.flex.writer import write_flextext
from igtassist.igt import leipzig
from igtassist.igt.model import Sentence, Status, Text


def _for_import(sentence: Sentence, forms_are_known: bool) -> Sentence:
    # Some versions of FLEx take a marked guess as approved, so suggestions travel only as notes.
    words = [word.keeping(Status.HUMAN) for word in sentence.words]
    if not forms_are_known:
        for word in words:
            # FLEx keeps the morphemes of a word that is new to it only if the word has a gloss too.
            if word.analysed and not word.gloss:
                word.gloss = leipzig.glosses(word.morphemes)
    said = notes.note(sentence.words)
    return replace(sentence, words=words, guid="", notes=[*sentence.notes, said] if said else sentence.notes)


def write_import(texts: Sequence[Text]) -> bytes:
    return write_flextext(
        [replace(text, guid="", sentences=[_for_import(s, bool(text.guid)) for s in text.sentences]) for text in texts]
    )

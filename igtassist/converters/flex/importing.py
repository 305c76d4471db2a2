"""Files that FLEx imports as a new text. It is never merged, so no existing token can change."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from igtassist.converters.flex import notes
from igtassist.converters.flex.writer import write_flextext
from igtassist.igt import leipzig
from igtassist.igt.model import Morpheme, Sentence, Status, Text


def _as_in_the_lexicon(morpheme: Morpheme) -> Morpheme:
    """The importer compares a morph's items, unchanged, with a lexicon that is decomposed and marks bound forms."""

    def nfd(text: str) -> str:
        return unicodedata.normalize("NFD", text)

    found = morpheme.twin()
    found.form = "*" * morpheme.type.startswith("bound") + nfd(morpheme.form)
    found.gloss = nfd(morpheme.gloss)
    for line, value in morpheme.details.items():
        found.set_detail(line, nfd(value))
    return found


def _for_import(sentence: Sentence, has_media: bool) -> Sentence:
    # Some versions of FLEx take a marked guess as approved, so suggestions travel only as notes.
    words = [word.keeping(Status.HUMAN) for word in sentence.words]
    for word in words:
        # Only by its word gloss does FLEx keep the morphemes of a new word, or find an analysis again for a like one.
        if word.analysed and not word.gloss:
            word.gloss = leipzig.glosses(word.morphemes)
        word.morphemes = list(map(_as_in_the_lexicon, word.morphemes))
    said = notes.note(sentence.words)
    found = replace(sentence, words=words, guid="", notes=[*sentence.notes, said] if said else sentence.notes)
    # FLEx drops these where there is no recording. Leaving them out has them reported as lost.
    return found if has_media or sentence.media else replace(found, start=None, end=None, speaker="")


def write_import(texts: Sequence[Text]) -> bytes:
    return write_flextext(
        [replace(text, guid="", sentences=[_for_import(s, bool(text.media)) for s in text.sentences]) for text in texts]
    )

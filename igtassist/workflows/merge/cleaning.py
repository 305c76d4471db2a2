"""Taking out of a glossed text what is only there because it went through FLEx."""

import re
from dataclasses import replace

from igtassist.igt import language_tags, leipzig, slots
from igtassist.igt.model import Line, Status, Text, Word, words_of
from igtassist.igt.slots import SEGMENTATION, WORD_GLOSS
from igtassist.igt.spelling import nfc

_PIECE = re.compile(r"[^\W_]+")


def clean(text: Text, gloss_language: str) -> None:
    """Change a text that is only read. `gloss_language` is the original's."""
    made_up = _has_made_up_glosses(text)
    other_language = _other_language(text, gloss_language)
    for sentence in text.sentences:
        for index, word in enumerate(sentence.words):
            if not word.statuses:
                continue
            # A guess at a further line would flag the whole of a person's analysis as unreviewed.
            own = word.keeping(Status.HUMAN) if word.glossed else slots.copy(word)
            if _repeats_morph_glosses(own) and (made_up or len(own.morphemes) > 1):
                slots.put(own, WORD_GLOSS, "")
            # FLEx marks a bound stem with an asterisk.
            own.morphemes = [
                replace(m, form=m.form.removeprefix("*")) if m.type.startswith("bound") else m for m in own.morphemes
            ]
            if other_language:
                _move_glosses(own, other_language)
            sentence.words[index] = own


def _repeats_morph_glosses(word: Word) -> bool:
    """FLEx may since have given the morphemes other marks, or another order."""
    own, glosses = (sorted(_PIECE.findall(nfc(gloss))) for gloss in (word.gloss, leipzig.glosses(word.morphemes)))
    return bool(word.gloss and word.morphemes) and own == glosses


def _has_made_up_glosses(text: Text) -> bool:
    """Whether its word glosses are those that a file for import has. Only words of several morphemes show that."""
    telling = [word for word in words_of([text]) if word.gloss and len(word.morphemes) > 1]
    return 2 * sum(map(_repeats_morph_glosses, telling)) >= len(telling)


def _other_language(text: Text, gloss_language: str) -> str:
    """The language of its glosses, if it is not the original's. Their words count for more than their tag."""
    if language_tags.agree(text.gloss_language, gloss_language):
        return ""
    seen = language_tags.recognise_glosses(map(leipzig.gloss_of, words_of([text])))
    return "" if language_tags.same(seen, gloss_language) else text.gloss_language


def _move_glosses(word: Word, language: str) -> None:
    for slot, value in slots.values(word).items():
        if slot != SEGMENTATION and slot.line in (Line.GLOSS, Line.WORD_GLOSS):
            status = slots.status(word, slot)
            slots.put(word, slot, "")
            slots.put(word, slot._replace(line=Line(slot.line).in_language(language)), value, status)

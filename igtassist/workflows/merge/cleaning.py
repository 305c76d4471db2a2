"""Taking out of a glossed text what is only there because it went through FLEx."""

import re
from dataclasses import replace

from igtassist.igt import leipzig, slots
from igtassist.igt.model import Status, Text, Word, words_of
from igtassist.igt.slots import WORD_GLOSS
from igtassist.igt.spelling import nfc

_PIECE = re.compile(r"[^\W_]+")


def clean(text: Text) -> None:
    """Its analysed words are replaced by copies."""
    made_up = _has_made_up_glosses(text)
    for sentence in text.sentences:
        for index, word in enumerate(sentence.words):
            if not word.statuses:
                continue
            # A guess at a further line would flag the whole of a person's analysis as unreviewed.
            own = word.keeping(Status.HUMAN) if word.glossed else slots.copy(word)
            _complete_morph_glosses(own)
            if _repeats_morph_glosses(own) and (made_up or len(own.morphemes) > 1):
                slots.put(own, WORD_GLOSS, "")
            # FLEx marks a bound stem with an asterisk.
            own.morphemes = [
                replace(m, form=m.form.removeprefix("*")) if m.type.startswith("bound") else m for m in own.morphemes
            ]
            sentence.words[index] = own


def _complete_morph_glosses(word: Word) -> None:
    """In a reviewed backup, the word gloss stands in for the glosses of morphemes that have no entry yet."""
    parts = leipzig.split(word.gloss, word.morphemes)
    if not parts or not leipzig.glosses(word.morphemes):
        return
    pairs = list(zip(word.morphemes, parts, strict=True))
    if all(nfc(morpheme.gloss) in ("", nfc(part)) for morpheme, part in pairs):
        for morpheme, part in (pair for pair in pairs if not pair[0].gloss):
            morpheme.gloss, morpheme.status = part, word.gloss_status


def _repeats_morph_glosses(word: Word) -> bool:
    """FLEx may since have given the morphemes other marks, or another order."""
    own, glosses = (sorted(_PIECE.findall(nfc(gloss))) for gloss in (word.gloss, leipzig.glosses(word.morphemes)))
    return bool(word.gloss and word.morphemes) and own == glosses


def _has_made_up_glosses(text: Text) -> bool:
    """Whether its word glosses are those that a file for import has. Only words of several morphemes show that."""
    telling = [word for word in words_of([text]) if word.gloss and len(word.morphemes) > 1]
    return 2 * sum(map(_repeats_morph_glosses, telling)) >= len(telling)

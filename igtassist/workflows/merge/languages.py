"""Seeing to it that glosses go onto the tier for their language."""

from dataclasses import replace

from igtassist.converters.document import Fillable
from igtassist.igt import language_tags, leipzig, slots
from igtassist.igt.model import Line, Text, words_of
from igtassist.project.corpus import Source

_MAIN_LINES = (Line.GLOSS, Line.WORD_GLOSS)


def read_alike(original: Source, glossed: Source) -> None:
    """Read both files with the same language for their main glosses, if both have a place for one."""
    ours, theirs = original.document, glossed.document
    assert isinstance(ours, Fillable)
    if not ours.gloss_language:
        ours.options = replace(ours.options, gloss_language=theirs.gloss_language)
    elif language_tags.agree(ours.gloss_language, theirs.gloss_language):
        return
    elif any(map(_is_for_any_language, ours.lines)):
        original.reread(replace(ours.options, gloss_language=theirs.gloss_language))
    elif any(size and language_tags.same(tag, ours.gloss_language) for tag, size in theirs.gloss_counts.items()):
        glossed.reread(replace(theirs.options, gloss_language=ours.gloss_language))


def _is_for_any_language(line: str) -> bool:
    """Whether it is that of a further gloss tier whose language nothing shows, as when it is empty."""
    kind, _, tag = line.partition(":")
    return kind in _MAIN_LINES and bool(tag) and not language_tags.primary(tag)


def move_foreign_glosses(text: Text, gloss_language: str) -> set[str]:
    """If the main glosses are in another language than the original's, make them further ones. Returns their lines."""
    seen = language_tags.recognise_glosses(map(leipzig.gloss_of, words_of([text])))
    # A wrong tag is likelier than glosses that only look like the original's.
    if language_tags.agree(text.gloss_language, gloss_language) or language_tags.same(seen, gloss_language):
        return set()
    lines = set()
    for word in (word for sentence in text.sentences for word in sentence.words):
        for slot, value in slots.values(word).items():
            if slot.line in _MAIN_LINES:
                moved = slot._replace(line=Line(slot.line).in_language(text.gloss_language))
                slots.put(word, moved, value, slots.status(word, slot))
                slots.put(word, slot, "")
                lines.add(moved.line)
    return lines

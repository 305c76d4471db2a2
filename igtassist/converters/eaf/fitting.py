"""What the tiers under a word can hold."""

from dataclasses import replace

from igtassist.converters.document import NO_ROOM
from igtassist.converters.eaf.layout import Layout, Words
from igtassist.converters.eaf.reader import SentenceSource, WordSource, holds_content
from igtassist.converters.eaf.tiers import Tier
from igtassist.converters.lines import bundle, fitting
from igtassist.converters.lines.bundle import GLOSS
from igtassist.converters.lines.columns import Style
from igtassist.converters.roles.names import FLEX_NAME
from igtassist.igt import leipzig, slots
from igtassist.igt.edits import Edit
from igtassist.igt.model import Analysis, Line, Status, Word
from igtassist.igt.spelling import plain

_DEPENDED_ON = "other annotations or times depend on these morphemes, so cut them anew in ELAN."


def word_tier_for(layout: Layout) -> Words | None:
    """Where new words go. A time-aligned tier is no place for them: their times are not known."""
    return next((words for words in layout.words if not words.tier.timed and words.tier.divides), None)


def above_words(layout: Layout) -> Tier | None:
    return layout.words[0].tier.parent if layout.words else layout.text


def has_room_for_words(source: SentenceSource) -> bool:
    return len(source.on(above_words(source.layout))) == 1


def _tiers_of(source: SentenceSource, index: int) -> Words | None:
    return source.words[index].words if source.words else word_tier_for(source.layout)


def _is_hyphenated(words: Words) -> bool:
    return bool(words.forms or GLOSS in words.lines)


def has_morph_cells(source: SentenceSource, index: int) -> bool:
    """Whether each morph of a word stands by itself, and not in one hyphenated token."""
    if source.bundle:
        return source.bundle.style.columns
    words = _tiers_of(source, index)
    return not words or not _is_hyphenated(words)


def glosses_whole_words(words: Words, *, keeps_morphs: bool) -> bool:
    """Whether a word's glosses go into one annotation under it, and its morphs get no tier."""
    whole = None if words.morphs else words.lines.get(Line.WORD_GLOSS)
    return bool(whole and (whole[0].filled or not (keeps_morphs or FLEX_NAME.fullmatch(whole[0].name))))


def fit(source: SentenceSource, index: int, word: Word, analysis: Analysis, *, keeps_morphs: bool) -> Analysis | None:
    """An analysis in the shape that the tiers of a word have. With `keeps_morphs`, the user has asked for those."""
    words = _tiers_of(source, index)
    if words and _is_hyphenated(words):
        is_taken = word.gloss and Line.WORD_GLOSS not in words.lines
        return None if is_taken else fitting.fit(word, analysis, Style())
    if words and glosses_whole_words(words, keeps_morphs=keeps_morphs):
        gloss = analysis.gloss or leipzig.glosses(analysis.morphemes)
        return None if word.gloss else replace(analysis, morphemes=[], gloss=gloss)
    return analysis


def refusal(source: SentenceSource, index: int, edit: Edit) -> str:
    """Why the tiers of a word cannot take an edit, or "" if they can."""
    words, own = _tiers_of(source, index), source.words[index] if source.words else None
    is_uncut = words and words.forms is words.tier and edit.old.is_word and not edit.old.morphemes
    if not own and (is_uncut or not has_room_for_words(source)):
        return NO_ROOM
    if own and own.morphs and edit.recuts and edit.new.morphemes and _is_depended_on(own, edit):
        return _DEPENDED_ON
    if own and _covers_unread_morphs(own, edit):
        return "it has other morphs on their tier already, so change those in ELAN."
    if own and own.morphs and own.morphs.tier.timed and len(edit.respelled) > 1:
        return _DEPENDED_ON  # a boundary may have moved, and its time would not
    if own and not edit.recuts and _respells_a_blank_morph(own, edit):
        return "its morpheme is spelled only by its citation form, so change that in ELAN."
    if not words or not _is_hyphenated(words):
        return ""
    cut = leipzig.segmentation(edit.new.morphemes)
    if words.forms is words.tier and cut != leipzig.segmentation(edit.old.morphemes):
        return "this file has one tier for both the words and their morphemes, so change it in ELAN."
    if edit.new.morphemes and edit.new.gloss and Line.WORD_GLOSS not in words.lines and GLOSS not in words.lines:
        return NO_ROOM
    return "" if _reads_back(edit.new, has_morph_tier=not words.forms) else fitting.why_not(edit, Style())


def _covers_unread_morphs(own: WordSource, edit: Edit) -> bool:
    """The morphs of a token that is no word, such as a hesitation, are read only once they have a gloss."""
    if edit.old.is_word or edit.old.morphemes or not edit.new.morphemes:
        return False
    there = [plain(part.value) for part in own.parts]
    return any(there) and there != [plain(morpheme.form) for morpheme in edit.new.morphemes]


def _respells_a_blank_morph(own: WordSource, edit: Edit) -> bool:
    if own.morphs and own.morphs.forms:
        return False
    blank = {index for index, part in enumerate(own.parts) if not part.value}
    return any(slot.line == Line.CITATION and slot.morpheme in blank for slot in edit.changed)


def _is_depended_on(own: WordSource, edit: Edit) -> bool:
    """Whether new morphs would take over times or notes that were meant for others."""
    assert own.morphs
    tier, there = own.morphs.tier, own.on(own.morphs.tier)
    if not edit.old.morphemes:
        # A time-aligned blank is taken only by a word's one morph. Several go on a tier beside it.
        return not tier.timed and any(holds_content(blank, tier) for blank in there)
    if own.morphs.forms and any(part.value for part in there):
        return True  # their second spelling
    if len(there) == len(edit.new.morphemes) == 1 or edit.old.segmentation_status is Status.SUGGESTED:
        return False
    known = tuple(tier for tiers in own.morphs.lines.values() for tier in tiers)
    return tier.timed or any(holds_content(part, tier, but=known) for part in there)


def _reads_back(word: Word, *, has_morph_tier: bool) -> bool:
    """Whether a word's morphemes can be told apart again, once their values are joined with hyphens."""
    if not word.morphemes:
        return True
    values, read = slots.values(word), Word(word.form)
    bundle.analyse(read, leipzig.segmentation(word.morphemes), "")
    if has_morph_tier:
        read.morphemes = word.morphemes
    for line in {slot.line for slot in values if slot.morpheme is not None}:
        own = [values.get(slots.Slot(line, index), "") for index in range(len(word.morphemes))]
        token = leipzig.join(word.morphemes, [value or leipzig.EMPTY for value in own])
        if leipzig.split(token, read.morphemes) != own:
            return False
    return len(read.morphemes) == len(word.morphemes)

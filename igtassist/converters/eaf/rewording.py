"""Respelling, splitting and joining the words of an ELAN sentence, and correcting its translation."""

from collections.abc import Iterator

from igtassist.converters.eaf.annotations import Annotation
from igtassist.converters.eaf.annotator import Annotator, ref_to
from igtassist.converters.eaf.reader import SentenceSource, holds_content
from igtassist.converters.eaf.tiers import Tier
from igtassist.converters.lines import rewriting
from igtassist.igt.rewording import Retranslation, Rewording

_IN_ELAN = "so change it in ELAN."


def _translation_tier(source: SentenceSource, change: Retranslation) -> Tier | None:
    return source.layout.translations.get(change.language)


def _run(source: SentenceSource, rewording: Rewording) -> list[Annotation]:
    return [word.annotation for word in source.words[rewording.start : rewording.stop]]


def refusal(source: SentenceSource, rewording: Rewording) -> str:
    if rewording.translation:
        return _translation_refusal(source, rewording.translation)
    if rewording.keeps_text and not (source.words and source.value(source.layout.text)):
        return f"its words are its transcription, {_IN_ELAN}"
    if len(source.on(source.layout.text)) > 1 and rewording.retyped(source.sentence.text) != source.sentence.text:
        return f"its transcription is in several annotations, {_IN_ELAN}"
    if source.bundle:
        return rewriting.rewording_refusal(source.bundle, rewording)
    if not source.words:
        return ""
    words = source.words[0].words
    if words.forms is words.tier:
        return f"this file has one tier for both the words and their morphemes, {_IN_ELAN}"
    if rewording.regroups and (words.tier.timed or not words.tier.divides):
        return f"its words have times of their own, {_IN_ELAN}"
    if rewording.regroups and any(a.further or holds_content(a, words.tier) for a in _run(source, rewording)):
        return f"other annotations depend on it, {_IN_ELAN}"
    return ""


def _translation_refusal(source: SentenceSource, change: Retranslation) -> str:
    tier = _translation_tier(source, change)
    if not tier:
        return "its speaker has no tier for translations. Add one in ELAN."
    there = source.on(tier)
    can_be_added = not there and not change.old and not tier.timed and len(source.on(tier.parent)) == 1
    if not can_be_added and [annotation.value for annotation in there] != [change.old]:
        return f"its translation is not one annotation under the sentence, {_IN_ELAN}"
    return ""


def reword(annotator: Annotator, source: SentenceSource, number: int, rewording: Rewording) -> None:
    layout = source.layout
    if change := rewording.translation:
        tier = _translation_tier(source, change)
        assert tier
        if there := source.on(tier):
            annotator.retype(there[0], tier, change.new)
        else:
            annotator.put(tier, ref_to(source.on(tier.parent)[0]), [change.new], (number,), {})
        return
    for annotation in source.on(layout.text):
        assert layout.text
        annotator.retype(annotation, layout.text, rewording.retyped(annotation.text))
    if source.bundle:
        for line, text in rewriting.reworded(source.bundle, rewording).items():
            for annotation in source.on(layout.lines.get(line))[:1]:
                annotator.retype(annotation, layout.lines[line], text)
    elif source.words and rewording.regroups:
        annotator.regroup(source.words[0].words.tier, _run(source, rewording), [word.form for word in rewording.new])
    elif source.words:
        for index, form in rewording.respelled.items():
            annotator.retype(source.words[index].annotation, source.words[index].words.tier, form)


def touched(source: SentenceSource, rewording: Rewording) -> Iterator[Annotation]:
    """The annotations that a rewording may change or take out."""
    if rewording.translation:
        yield from source.on(_translation_tier(source, rewording.translation))
        return
    for tier in (source.layout.text, *source.layout.lines.values()):
        yield from source.on(tier)
    for word in source.words[rewording.start : rewording.stop]:
        yield word.annotation
        for tier in word.words.tier.descendants() if rewording.regroups else ():
            yield from word.on(tier)

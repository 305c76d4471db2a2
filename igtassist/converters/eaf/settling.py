"""Which annotations go when a suggestion is accepted, removed or declined, in each layout."""

from collections.abc import Mapping

from igtassist.converters.document import Verdict
from igtassist.converters.eaf import header_record
from igtassist.converters.eaf.annotations import Annotation
from igtassist.converters.eaf.header_record import SHAPE, ElanSentence
from igtassist.converters.eaf.reader import SentenceSource, WordSource
from igtassist.converters.eaf.removals import Removals
from igtassist.converters.eaf.tiers import Tier
from igtassist.converters.lines import edits, shapes
from igtassist.converters.patching import flag_text, record, trust
from igtassist.converters.patching.record import CONFIRMED, Entry
from igtassist.igt import leipzig, slots
from igtassist.igt.model import AFFIX, Word, is_word_line
from igtassist.igt.slots import SEGMENTATION, Slot


def _lower_flag(removals: Removals, tier: Tier, flag: Annotation, undo: Mapping[str, str]) -> None:
    if text := flag_text.lowered(flag.value) or CONFIRMED * undo.get(flag.id, "").startswith(SHAPE):
        removals.splice.set_text(flag.value_element, text)
    else:
        removals.clear(tier, [flag], undo)


def _deepest_first(tiers: list[tuple[str, Tier]]) -> list[tuple[str, Tier]]:
    return sorted(tiers, key=lambda pair: -len(list(pair[1].ancestors())))


def _clear_chain(removals: Removals, unit: Tier, annotation: Annotation, tier: Tier, undo: Mapping[str, str]) -> None:
    """A value, and any blank annotations that we made for it to hang from."""
    removals.clear(tier, unit.related(annotation, tier), undo)
    for between in (above for above in tier.ancestors() if tier.is_below(above) and above.is_below(unit)):
        for blank in unit.related(annotation, between):
            if not blank.value and blank.id not in undo and not between.timed:
                removals.clear(between, [blank], undo)


def settle_word(
    removals: Removals, source: WordSource, word: Word, entry: Entry, verdict: Verdict, hyphen: str
) -> None:
    words, morphs = source.words, source.morphs
    undo = header_record.by_id(entry.undo, source.annotation, words.tier)
    if verdict is not Verdict.DECLINE and source.review and words.review:
        _lower_flag(removals, words.review, source.review, undo)
    if verdict is Verdict.ACCEPT:
        return
    rest = trust.without_ours(word)
    kept, ours = slots.values(rest), slots.values(word).keys() - slots.values(rest).keys()
    if morphs:
        for line, tier in _deepest_first([(line, tier) for line, tiers in morphs.lines.items() for tier in tiers]):
            for index, part in enumerate(source.parts):
                if Slot(line, index) in ours:
                    _clear_chain(removals, morphs.tier, part, tier, undo)
    lines = {slot.line for slot in ours} | {
        edits.row_for(slot.line, has_morph_line=bool(word.morphemes)) for slot in ours
    }
    for line, tier in _deepest_first(
        [(line, t) for line, tiers in words.lines.items() for t in tiers if line in lines]
    ):
        annotations = source.on(tier)
        theirs = [] if is_word_line(line) else [kept.get(Slot(line, i), "") for i in range(len(rest.morphemes))]
        if not any(theirs):
            _clear_chain(removals, words.tier, source.annotation, tier, undo)
        elif len(annotations) > 1:
            for annotation in (a for index, a in enumerate(annotations) if Slot(line, index) in ours):
                removals.blank(annotation, undo)
        elif annotations:
            token = leipzig.join(rest.morphemes, [value or leipzig.EMPTY for value in theirs])
            removals.leave(annotations[0], token.replace(AFFIX, hyphen), undo)
    if SEGMENTATION in ours and (cut := words.forms or (morphs and morphs.tier)) and cut is not words.tier:
        _clear_chain(removals, words.tier, source.annotation, cut, undo)


def remove_words(removals: Removals, source: SentenceSource, recorded: ElanSentence) -> None:
    """The words that we cut a sentence into go with its last suggestion, unless someone has worked on them."""
    if not source.words or recorded.text != record.digest(word.form for word in source.sentence.words):
        return
    tier, annotations = source.words[0].words.tier, [word.annotation for word in source.words]
    if not any(removals.holds_work(annotation, tier) for annotation in annotations):
        removals.clear(tier, annotations, header_record.by_id(recorded.undo, source.annotation, source.layout.sentence))


def settle_lines(
    removals: Removals, source: SentenceSource, verdicts: Mapping[int, Verdict], recorded: ElanSentence, *, done: bool
) -> None:
    """`done` says that no word of the sentence stays on record."""
    layout, bundle = source.layout, source.bundle
    assert bundle
    undo = header_record.by_id(recorded.undo, source.annotation, layout.sentence)
    changes = {
        i: trust.without_ours(bundle.words[i]) for i, verdict in verdicts.items() if verdict is not Verdict.ACCEPT
    }
    there = {line: found[0] for line, tier in layout.lines.items() if (found := source.on(tier))}
    # Lines are compared with the space before them, which ELAN's do not have.
    was = {line: undo[a.id] for line, a in there.items() if a.id in undo}
    was = {line: "1" + (old[1:] if old.startswith(SHAPE) else "") for line, old in was.items()}
    new = edits.cleared(bundle, changes, was) if changes else {}
    for line, tier in _deepest_first([(line, layout.lines[line]) for line in new if line in there]):
        text = (new[line] or "")[1:]
        is_blank = not shapes.words_in(text) and not undo.get(there[line].id, "").startswith(SHAPE)
        if is_blank and not text.strip():
            _clear_chain(removals, layout.sentence, source.annotation, tier, undo)
        else:
            removals.splice.set_text(there[line].value_element, text)
    if done and layout.review:
        for flag in source.on(layout.review):
            _lower_flag(removals, layout.review, flag, undo)

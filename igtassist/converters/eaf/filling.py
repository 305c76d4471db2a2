"""Which annotations a suggestion becomes, in each layout."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from igtassist import limits
from igtassist.converters.eaf import header_record
from igtassist.converters.eaf.additions import Annotator, Rank, Ref, ref_to
from igtassist.converters.eaf.header_record import ElanSentence
from igtassist.converters.eaf.layout import Layout, Lines, Morphs, Words
from igtassist.converters.eaf.new_tiers import NewTiers
from igtassist.converters.eaf.reader import SentenceSource, WordSource, holds_content
from igtassist.converters.eaf.tiers import Tier
from igtassist.converters.lines import edits
from igtassist.converters.lines.bundle import GLOSS, MORPH
from igtassist.converters.lines.columns import Style
from igtassist.converters.lines.rewriting import rewritten
from igtassist.converters.patching import flag_text
from igtassist.converters.patching.record import SUGGESTED, UNSURE, Entry
from igtassist.converters.roles.measures import sample
from igtassist.converters.roles.names import FLEX_NAME, Role
from igtassist.igt import leipzig, slots
from igtassist.igt.model import AFFIX, Analysis, Line, Status, Word, is_word_line
from igtassist.igt.slots import SEGMENTATION, Slot

Merged = tuple[Word, list[Slot], Entry]


def _word_tier_for(layout: Layout) -> Words | None:
    """Where new words go. A time-aligned tier is no place for them: their times are not known."""
    return next((words for words in layout.words if not words.tier.timed and words.tier.divides), None)


def _above_words(layout: Layout) -> Tier | None:
    return layout.words[0].tier.parent if layout.words else layout.text


def fit(source: SentenceSource, index: int, analysis: Analysis) -> Analysis | None:
    """An analysis as the tiers of a word can hold it."""
    word, own = source.sentence.words[index], source.words[index] if source.words else None
    words = own.words if own else _word_tier_for(source.layout)
    if not own and len(source.on(_above_words(source.layout))) != 1:
        return None
    has_gloss = bool(word.gloss) and word.gloss_status is not Status.SUGGESTED
    if words and (words.forms or GLOSS in words.lines):
        if (words.forms is words.tier and not own) or (has_gloss and Line.WORD_GLOSS not in words.lines):
            return None
        return edits.fit(word, analysis, Style())
    whole = words.lines.get(Line.WORD_GLOSS) if words and not words.morphs else None
    if whole and (whole[0].filled or not FLEX_NAME.fullmatch(whole[0].name)):
        gloss = analysis.gloss or leipzig.glosses(analysis.morphemes)
        return None if has_gloss else replace(analysis, morphemes=[], gloss=gloss)
    tier = own.morphs.tier if own and own.morphs and not word.morphemes else None
    if own and tier and any(holds_content(blank, tier) for blank in own.on(tier)):
        return None  # these blank morphs carry notes or categories, which our morphs might not fit
    return replace(analysis, morphemes=[replace(morpheme, inside=None) for morpheme in analysis.morphemes])


@dataclass
class _Unit:
    """A word, a morph or a sentence that is being written under."""

    tier: Tier
    ref: Ref
    rank: Rank
    undo: dict[str, str]
    written: dict[Tier, Ref] = field(default_factory=dict)  # what has just been put below it


class Filler:
    def __init__(self, annotator: Annotator, new: NewTiers, layouts: list[Layout]) -> None:
        self._annotator, self._new, self._layouts = annotator, new, layouts

    def fill(self, source: SentenceSource, number: int, merged: Mapping[int, Merged], record: ElanSentence) -> None:
        layout = source.layout
        if source.words:
            words, refs = source.words[0].words, [ref_to(word.annotation) for word in source.words]
        else:
            above = _above_words(layout)
            assert above
            words = _word_tier_for(layout) or Words(self._new.tier(Role.WORD, above, layout, spare=bool(layout.words)))
            undo: dict[str, str] = {}
            forms = [word.form for word in source.sentence.words]
            refs = self._annotator.put(words.tier, ref_to(source.on(above)[0]), forms, (number,), undo)
            record.made, record.undo = True, header_record.by_address(undo, source.annotation, layout.sentence)
        for index, (word, written, entry) in merged.items():
            own = source.words[index] if source.words else None
            unit = _Unit(words.tier, refs[index], (number, index), {})
            self._word(layout, words, unit, own, word, written)
            review = words.review or self._new.tier(Role.REVIEW, words.tier, layout)
            self._put(review, unit, [flag_text.raised(entry.flag, own.review.value if own and own.review else "")])
            if existing := unit.ref.existing:
                entry.undo = header_record.by_address(unit.undo, existing, words.tier)

    def _put(self, tier: Tier, unit: _Unit, values: Sequence[str | None]) -> list[Ref]:
        """Write values on a tier that hangs from a unit's, perhaps by way of another tier."""
        parent = unit.ref
        if tier.parent and tier.parent is not unit.tier:
            there = unit.tier.related(unit.ref.existing, tier.parent) if unit.ref.existing else []
            parent = unit.written.get(tier.parent) or (
                ref_to(there[0]) if there else self._put(tier.parent, unit, [""])[0]
            )
        refs = self._annotator.put(tier, parent, values, unit.rank, unit.undo)
        unit.written[tier] = refs[0]
        return refs

    def _tier_for(self, line: str, lines: Lines, unit: _Unit, layout: Layout) -> Tier:
        """A time-aligned tier can take a value only in an annotation that is there already."""
        for tier in lines.get(line, ()):
            between = [above for above in tier.ancestors() if above.is_below(unit.tier)]
            is_there = unit.ref.existing and unit.tier.related(unit.ref.existing, tier)
            if between and (is_there or not any(above.timed for above in between)):
                return tier
        return self._new.tier(line, unit.tier, layout, spare=line in lines)

    def _word(
        self, layout: Layout, words: Words, unit: _Unit, own: WordSource | None, word: Word, written: list[Slot]
    ) -> None:
        values = slots.values(word)
        morphs, parts = own.morphs if own else None, list(map(ref_to, own.parts)) if own else []
        if SEGMENTATION in written and words.forms:
            self._put(words.forms, unit, [values[SEGMENTATION].replace(AFFIX, layout.hyphen)])
        elif SEGMENTATION in written:
            morphs = self._morph_tier(layout, words, own, word)
            last = replace(unit, rank=(*unit.rank, limits.WORD_MORPHEMES))
            parts = self._put(morphs.tier, last, [m.marked or leipzig.ZERO for m in word.morphemes])
        units = [_Unit(morphs.tier, part, (*unit.rank, i), unit.undo) for i, part in enumerate(parts)] if morphs else []
        for line in _in_tree_order([slot.line for slot in written if slot != SEGMENTATION], words, morphs):
            ours = [slot for slot in written if slot.line == line]
            if is_word_line(line):
                shared = edits.row_for(line, has_morph_line=bool(word.morphemes) or not words.forms)
                self._put(self._tier_for(shared, words.lines, unit, layout), unit, [values[ours[0]]])
            elif morphs and line not in words.lines:
                for slot in ours:
                    part = units[slot.morpheme or 0]
                    self._put(
                        self._tier_for(line, morphs.lines, part, layout),
                        part,
                        [self._as_typed(word, slot, values[slot])],
                    )
            else:
                tier = self._tier_for(line, words.lines, unit, layout)
                self._put(tier, unit, _under_the_word(tier, word, line, ours, layout))

    def _morph_tier(self, layout: Layout, words: Words, own: WordSource | None, word: Word) -> Morphs:
        # One morph can take over one time-aligned blank. Several would need times that nobody has measured.
        if own and own.morphs and len(word.morphemes) == len(own.on(own.morphs.tier)) == 1:
            return own.morphs
        symbolic = next((morphs for morphs in words.morphs if not morphs.tier.timed), None)
        return symbolic or Morphs(self._new.tier(MORPH, words.tier, layout, spare=bool(words.morphs)))

    @cached_property
    def _repeats_marks(self) -> Counter[tuple[str, str]]:
        """For each pair of boundary marks: glosses here that repeat them, less those that do not."""
        votes: Counter[tuple[str, str]] = Counter()
        for morphs in (morphs for layout in self._layouts for words in layout.words for morphs in words.morphs):
            for tier in morphs.lines.get(GLOSS, ()):
                for gloss in sample(tier.filled, 2000):
                    if gloss.parent and leipzig.value(gloss.value):
                        votes[leipzig.unmark(gloss.parent.value)[::2]] += (
                            1 if any(leipzig.unmark(gloss.value)[::2]) else -1
                        )
        return votes

    def _as_typed(self, word: Word, slot: Slot, value: str) -> str:
        morpheme = word.morphemes[slot.morpheme or 0]
        votes = self._repeats_marks[morpheme.lead, morpheme.trail]
        if not slot.line.startswith(GLOSS) or votes < 0:
            return value
        if votes:
            return morpheme.lead + value + morpheme.trail
        return morpheme.typed_gloss.replace(morpheme.gloss, value) or value

    def fill_lines(
        self,
        source: SentenceSource,
        number: int,
        merged: Mapping[int, Merged],
        record: ElanSentence,
        entries: list[Entry],
    ) -> None:
        """`entries` are all that the sentence will have."""
        layout, bundle = source.layout, source.bundle
        assert bundle
        unit = _Unit(layout.sentence, ref_to(source.annotation), (number,), {})
        new = rewritten(bundle, {index: word for index, (word, _, _) in merged.items()})
        ours = {slot.line for word in bundle.words for slot in slots.with_status(word, Status.SUGGESTED)}
        fresh: dict[str, str] = {}
        for line in sorted(
            new, key=lambda line: len(list(layout.lines[line].ancestors())) if line in layout.lines else 0
        ):
            tier = layout.lines.get(line)
            tier = tier if tier and tier.parent else self._new.tier(line, layout.sentence, layout)
            # A line that holds our earlier suggestions is on record as it was before those.
            self._put(tier, replace(unit, undo={} if {line, "word-" + line} & ours else fresh), [new[line]])
        flag = UNSURE if any(entry.flag == UNSURE for entry in entries) else SUGGESTED
        review = layout.review or self._new.tier(Role.REVIEW, layout.sentence, layout)
        is_first = len(entries) == len(merged)
        self._put(
            review, replace(unit, undo=fresh if is_first else {}), [flag_text.raised(flag, source.value(layout.review))]
        )
        record.undo = record.undo | header_record.by_address(fresh, source.annotation, layout.sentence)


def _in_tree_order(lines: list[str], words: Words, morphs: Morphs | None) -> list[str]:
    """A tier must be written before those that hang from it."""
    tiers = words.lines | (morphs.lines if morphs else {})
    return sorted(dict.fromkeys(lines), key=lambda line: len(list(tiers[line][0].ancestors())) if line in tiers else 0)


def is_by_parts(tier: Tier) -> bool:
    """Whether a tier under the words has an annotation for each morpheme, and not one hyphenated value."""
    return tier.divides and len(tier.cells) > 1.05 * len(tier.by_parent)


def _under_the_word(tier: Tier, word: Word, line: str, ours: list[Slot], layout: Layout) -> list[str | None]:
    values = slots.values(word)
    own = [Slot(line, index) for index in range(len(word.morphemes))]
    if is_by_parts(tier):
        return [values[slot] if slot in ours else None for slot in own]
    return [
        leipzig.join(word.morphemes, [values.get(slot, leipzig.EMPTY) for slot in own]).replace(AFFIX, layout.hyphen)
    ]

"""Which annotations an edit writes and clears, in each layout."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from igtassist import limits
from igtassist.converters.eaf import header_record
from igtassist.converters.eaf.annotator import Annotator, Rank, Ref, Undo, ref_to
from igtassist.converters.eaf.fitting import above_words, word_tier_for
from igtassist.converters.eaf.header_record import SHAPE, ElanSentence
from igtassist.converters.eaf.layout import Layout, Lines, Morphs, Words
from igtassist.converters.eaf.new_tiers import NewTiers
from igtassist.converters.eaf.reader import SentenceSource, WordSource
from igtassist.converters.eaf.tiers import Tier
from igtassist.converters.lines import fitting
from igtassist.converters.lines.bundle import GLOSS, MORPH
from igtassist.converters.patching import flag_text
from igtassist.converters.patching.record import CONFIRMED, GUESS, REJECTED, SUGGESTED, UNSURE, Entry
from igtassist.converters.roles.names import Role
from igtassist.igt import leipzig, slots
from igtassist.igt.edits import Edit
from igtassist.igt.model import AFFIX, Place, Status, Word, is_word_line
from igtassist.igt.sampling import sample
from igtassist.igt.slots import SEGMENTATION, Slot


@dataclass
class _Unit:
    """A word, a morph or a sentence that is being written under."""

    tier: Tier
    ref: Ref
    rank: Rank
    undo: Undo
    written: dict[Tier, Ref] = field(default_factory=dict)  # what has just been put below it


class Editor:
    """Writes the edits of one sentence after another into an ELAN file."""

    def __init__(self, annotator: Annotator, new: NewTiers, layouts: list[Layout], old: Mapping[Place, Entry]) -> None:
        """`old` are the entries that the file has now."""
        self._annotator, self._new, self._layouts, self._old = annotator, new, layouts, old

    def edit_words(
        self,
        source: SentenceSource,
        number: int,
        edits: Mapping[int, Edit],
        entries: Mapping[int, Entry],
        record: ElanSentence,
    ) -> None:
        """`entries` are those that the sentence is to have. They and `record` get what is needed to take them out."""
        layout = source.layout
        if source.words:
            words, refs = source.words[0].words, [ref_to(word.annotation) for word in source.words]
        elif entries or any(edit.changed for edit in edits.values()):
            words, refs = self.add_words(source, number, record)
        else:
            return
        for index, edit in edits.items():
            own, entry = source.words[index] if source.words else None, entries.get(index)
            earlier = self._old.get(edit.place)
            undo = header_record.by_id(earlier.undo, own.annotation, words.tier) if own and earlier else {}
            unit = _Unit(words.tier, refs[index], (number, index), undo)
            if own:
                self._clear_word(replace(unit, undo=dict(undo)), own, edit)
            self._write_word(layout, words, unit, own, edit)
            flag = entry.flag if entry else GUESS if Status.GUESS in edit.new.statuses else ""
            if flag or words.review:
                self._set_flag(words.review or self._new.tier(Role.REVIEW, words.tier, layout), unit, flag)
            if entry and unit.ref.existing:
                entry.undo = header_record.by_address(undo, unit.ref.existing, words.tier)
        if record.made and source.words and not entries:
            self._remove_words(source, record)

    def add_words(self, source: SentenceSource, number: int, record: ElanSentence) -> tuple[Words, list[Ref]]:
        layout, above, undo = source.layout, above_words(source.layout), Undo()
        assert above
        words = word_tier_for(layout) or Words(self._new.tier(Role.WORD, above, layout, spare=bool(layout.words)))
        # Only words that are cut for a hyphenated tier have morphs before they are written.
        forms = [leipzig.segmentation(word.morphemes) or word.form for word in source.sentence.words]
        refs = self._annotator.put(words.tier, ref_to(source.on(above)[0]), forms, (number,), undo)
        record.made, record.undo = True, header_record.by_address(undo, source.annotation, layout.sentence)
        return words, refs

    def _remove_words(self, source: SentenceSource, record: ElanSentence) -> None:
        """The words that we cut a sentence into go with its last suggestion, unless someone has worked on them."""
        tier, annotations = source.words[0].words.tier, [word.annotation for word in source.words]
        if not any(self._annotator.holds_work(annotation, tier) for annotation in annotations):
            undo = header_record.by_id(record.undo, source.annotation, source.layout.sentence)
            self._annotator.clear(tier, annotations, undo)

    def _put(self, tier: Tier, unit: _Unit, values: Sequence[str]) -> list[Ref]:
        """Write values on a tier that hangs from a unit's, perhaps by way of another tier."""
        parent = unit.ref
        if tier.parent and tier.parent is not unit.tier:
            there = unit.tier.related(unit.ref.existing, tier.parent) if unit.ref.existing else []
            if tier.parent in unit.written:
                parent = unit.written[tier.parent]
            elif there:
                parent = ref_to(there[0])
                unit.undo |= {} if there[0].value or parent.id in unit.undo else {parent.id: ""}  # it is not ours
            else:
                parent = self._put(tier.parent, unit, [""])[0]
        refs = self._annotator.put(tier, parent, values, unit.rank, unit.undo)
        unit.written[tier] = refs[0]
        return refs

    def _clear(self, tiers: Sequence[Tier], unit: _Unit) -> None:
        """Clear a unit's values on some tiers, and any blank annotations that we made for them to hang from."""
        for tier in tiers if unit.ref.existing else ():
            assert unit.ref.existing
            self._annotator.clear(tier, unit.tier.related(unit.ref.existing, tier), unit.undo)
            for between in (above for above in tier.ancestors() if tier.is_below(above) and above.is_below(unit.tier)):
                blanks = (a for a in unit.tier.related(unit.ref.existing, between) if not a.value)
                self._annotator.clear(between, blanks, unit.undo)

    def _set_flag(self, tier: Tier, unit: _Unit, flag: str) -> None:
        """Raise a flag or, with "", take it off. A remark that someone has typed into it stays."""
        old = next(iter(unit.tier.related(unit.ref.existing, tier)), None) if unit.ref.existing else None
        if flag and old and flag_text.is_flag(old.value):
            self._put(tier, replace(unit, undo={}), [flag_text.raised(flag, old.value)])
        elif flag:
            self._put(tier, unit, [flag_text.raised(flag, old.value if old else "")])
        elif old and flag_text.is_flag(old.value):
            was_confirmed = unit.undo.get(old.id, "").startswith(SHAPE)
            if left := flag_text.lowered(old.value) or (CONFIRMED if was_confirmed else ""):
                self._put(tier, unit, [left])
            else:
                self._annotator.clear(tier, [old], unit.undo)

    def _clear_word(self, unit: _Unit, own: WordSource, edit: Edit) -> None:
        """Clear whatever the edit changes. Annotations that get a new value are then written to, and so stay."""
        words, morphs, old = own.words, own.morphs, slots.values(edit.old)
        going = [slot for slot in edit.changed if slot in old]
        for slot in going:
            shared = fitting.row_for(slot.line, has_morph_line=False)
            self._clear(words.lines.get(slot.line) or words.lines.get(shared, []), unit)
            if morphs and slot.morpheme is not None:
                part = replace(unit, tier=morphs.tier, ref=ref_to(own.parts[slot.morpheme]))
                self._clear(morphs.lines.get(slot.line, []), part)
        if SEGMENTATION not in going or words.forms is words.tier or edit.respelled:
            return
        if words.forms:
            self._clear([words.forms], unit)
        elif morphs:
            self._clear([morphs.forms or morphs.tier], unit)
            # A hyphen in an annotation of its own is no morpheme, and may be repeated beneath.
            for mark in (annotation for annotation in own.on(morphs.tier) if leipzig.is_lone_mark(annotation.value)):
                for tiers in morphs.lines.values():
                    self._clear(tiers, replace(unit, tier=morphs.tier, ref=ref_to(mark)))

    def _write_word(self, layout: Layout, words: Words, unit: _Unit, own: WordSource | None, edit: Edit) -> None:
        word, values, changed = edit.new, slots.values(edit.new), edit.changed
        morphs = own.morphs if own else None
        parts = _units_of(morphs.tier, map(ref_to, own.parts), unit) if own and morphs else []
        if SEGMENTATION in changed and word.morphemes and words.forms is not words.tier:
            if words.forms:
                self._put(words.forms, unit, [values[SEGMENTATION].replace(AFFIX, layout.hyphen)])
            elif own and edit.respelled:
                self._respell_morphs(own, parts, edit)
            else:
                morphs = self._morph_tier(layout, words, own, word)
                parts = self._put_morphs(morphs, unit, [morpheme.marked for morpheme in word.morphemes])
        filled = {slot.line for slot in values if slot != SEGMENTATION}
        for line in _in_tree_order([slot.line for slot in changed if slot.line in filled], words, morphs):
            if is_word_line(line):
                is_paired = bool(word.morphemes) and not word.misaligned
                shared = fitting.row_for(line, has_morph_line=is_paired or not words.forms)
                self._put(self._tier_for(shared, words.lines, unit, layout), unit, [values[Slot(line)]])
            elif morphs and line not in words.lines:
                for slot in (slot for slot in changed if slot.line == line and slot in values):
                    part = parts[slot.morpheme or 0]
                    tier = self._tier_for(line, morphs.lines, part, layout)
                    self._put(tier, part, [self._as_typed(word, slot, values[slot])])
            else:
                tier = self._tier_for(line, words.lines, unit, layout)
                there = [annotation.value for annotation in own.on(tier)] if own and tier.cells else []
                self._put(tier, unit, _under_the_word(tier, edit, line, there, layout))

    def _respell_morphs(self, own: WordSource, parts: Sequence[_Unit], edit: Edit) -> None:
        """Each keeps its annotation, and so its times and whatever hangs from it."""
        assert own.morphs
        for index in edit.respelled:
            form = edit.new.morphemes[index]
            if own.morphs.forms:
                self._put(own.morphs.forms, parts[index], [form.marked])
            else:
                value = own.parts[index].value.replace(edit.old.morphemes[index].form, form.form, 1)
                self._annotator.retype(own.parts[index], own.morphs.tier, value or form.marked)

    def _put_morphs(self, morphs: Morphs, unit: _Unit, forms: list[str]) -> list[_Unit]:
        last = replace(unit, rank=(*unit.rank, limits.WORD_MORPHEMES))
        # A second spelling is not ours to write, so its annotations stay blank.
        refs = self._put(morphs.tier, last, [""] * len(forms) if morphs.forms else forms)
        parts = _units_of(morphs.tier, refs, unit)
        if morphs.forms:
            for part, form in zip(parts, forms, strict=True):
                self._put(morphs.forms, part, [form])
        return parts

    def _tier_for(self, line: str, lines: Lines, unit: _Unit, layout: Layout) -> Tier:
        """A time-aligned tier can take a value only in an annotation that is there already."""
        for tier in lines.get(line, ()):
            between = [above for above in tier.ancestors() if above.is_below(unit.tier)]
            is_there = unit.ref.existing and unit.tier.related(unit.ref.existing, tier)
            if between and (is_there or not any(above.timed for above in between)):
                return tier
        return self._new.tier(line, unit.tier, layout, spare=line in lines)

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
                        is_repeated = any(leipzig.unmark(gloss.value)[::2])
                        votes[leipzig.unmark(gloss.parent.value)[::2]] += 1 if is_repeated else -1
        return votes

    def _as_typed(self, word: Word, slot: Slot, value: str) -> str:
        morpheme = word.morphemes[slot.morpheme or 0]
        votes = self._repeats_marks[morpheme.lead, morpheme.trail]
        if not slot.line.startswith(GLOSS) or votes < 0:
            return value
        if votes:
            return morpheme.lead + value + morpheme.trail
        return replace(morpheme, gloss=value).marked_gloss

    def edit_lines(
        self,
        source: SentenceSource,
        number: int,
        edits: Mapping[int, Edit],
        entries: Mapping[int, Entry],
        record: ElanSentence,
    ) -> None:
        """The same in a layout of whole lines, which has one flag for the sentence."""
        layout, bundle = source.layout, source.bundle
        assert bundle
        undo = header_record.by_id(record.undo, source.annotation, layout.sentence)
        unit = _Unit(layout.sentence, ref_to(source.annotation), (number,), dict(undo))
        there = {line: found[0] for line, tier in layout.lines.items() if (found := source.on(tier))}
        # Lines are compared with the space before them, which ELAN's do not have.
        notes = {line: undo[annotation.id] for line, annotation in there.items() if annotation.id in undo}
        was = {line: "1" + (note[1:] if note.startswith(SHAPE) else "") for line, note in notes.items()}
        tails = fitting.patched(bundle, edits, was)
        ours = {slot.line for word in bundle.words for slot in slots.with_status(word, Status.SUGGESTED)}
        for line in sorted(tails, key=lambda line: _depth(layout.lines.get(line))):
            text, tier = (tails[line] or "")[1:], layout.lines.get(line)
            if not text.strip():
                self._clear([tier] if tier and line in there else [], replace(unit, undo=undo))
                continue
            tier = tier if tier and tier.parent else self._new.tier(line, layout.sentence, layout)
            # A line that holds our earlier suggestions is on record as it was before those.
            self._put(tier, replace(unit, undo=undo) if {line, "word-" + line} & ours else unit, [text])
        flags = {entry.flag for entry in entries.values()}
        flag = next((flag for flag in (UNSURE, SUGGESTED, REJECTED) if flag in flags), "")
        if flag or layout.review:
            self._set_flag(layout.review or self._new.tier(Role.REVIEW, layout.sentence, layout), unit, flag)
        record.undo = header_record.by_address(unit.undo, source.annotation, layout.sentence)


def _units_of(tier: Tier, morphs: Iterable[Ref], word: _Unit) -> list[_Unit]:
    return [_Unit(tier, morph, (*word.rank, index), word.undo) for index, morph in enumerate(morphs)]


def _depth(tier: Tier | None) -> int:
    return len(list(tier.ancestors())) if tier else 0


def _in_tree_order(lines: list[str], words: Words, morphs: Morphs | None) -> list[str]:
    """A tier must be written before those that hang from it."""
    tiers = words.lines | (morphs.lines if morphs else {})
    return sorted(dict.fromkeys(lines), key=lambda line: _depth(tiers[line][0] if line in tiers else None))


def _under_the_word(tier: Tier, edit: Edit, line: str, there: list[str], layout: Layout) -> list[str]:
    """A line of morphemes as a tier under the words has it: in one hyphenated value, or in one for each."""
    values = slots.values(edit.new)
    own = [Slot(line, index) for index in range(len(edit.new.morphemes))]
    if not tier.divides or len(tier.cells) <= 1.05 * len(tier.by_parent):
        token = leipzig.join(edit.new.morphemes, [values.get(slot, leipzig.EMPTY) for slot in own])
        return [token.replace(AFFIX, layout.hyphen)]
    changed, kept = edit.changed, dict(zip(own, there, strict=False)) if len(there) == len(own) else {}
    return [kept[slot] if slot in kept and slot not in changed else values.get(slot, "") for slot in own]

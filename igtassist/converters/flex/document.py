"""A FLExText file, and filling it in place."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from itertools import islice, zip_longest
from typing import Self

import msgspec

from igtassist.converters.document import NO_ROOM, Fillable, ReadOptions
from igtassist.converters.flex import editing, extras, note_record, notes, rewording
from igtassist.converters.flex.items import ITEMS, MORPH_TYPES, STATUS, item, token
from igtassist.converters.flex.note_record import FlexRecord, slot_name
from igtassist.converters.flex.reader import Reader, WordSource, count_glosses
from igtassist.converters.patching import record, remainder
from igtassist.converters.patching.flag_text import NOTE_PREFIX
from igtassist.converters.patching.record import Entry
from igtassist.converters.patching.recorded import Note
from igtassist.converters.patching.splice import Splice
from igtassist.converters.xml_text import Element, Node, parse
from igtassist.errors import FormatError
from igtassist.igt import leipzig, slots
from igtassist.igt.edits import Edit, by_sentence
from igtassist.igt.model import Analysis, Line, Original, Place, Status, Word, is_word_line
from igtassist.igt.rewording import Rewording
from igtassist.igt.slots import SEGMENTATION, Slot


class FlexDocument(Fillable):
    format = "flextext"
    replaces_guesses = takes_more_languages = True

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._root = parse(data)
        if self._root.find("interlinear-text") is None:
            raise FormatError("it holds no interlinear text. In FLEx, export the text as FLExText.")
        self.gloss_counts = count_glosses(self._root)
        self._reader = reader = Reader(self._root, options, self.gloss_counts)
        self.texts, self._phrases, self._language = reader.texts, reader.phrases, reader.gloss_language
        self.unread = sorted(reader.unread)
        self._learn_orthography(s for s, phrase in zip(self.sentences, self._phrases, strict=True) if not phrase.words)
        self._notes, self.recorded = note_record.match(self._phrases, self.sentences, self._language)
        self._read_notation(of_entries=True)
        from_flex = (
            word
            for sentence, phrase in zip(self.sentences, self._phrases, strict=True)
            for word, source in zip(sentence.words, phrase.words, strict=False)
            if source.element.get("guid")
        )
        statuses = {status for word in from_flex for status in word.statuses} - {Status.SUGGESTED}
        self.may_hide_guesses = (
            self._root.get("version", "") < "3" and statuses == {Status.HUMAN} and not options.bare_wordforms
        )

    def attach_extras(self) -> None:
        extras.attach(self._root, self._phrases, self.texts)

    def originals(self) -> list[Original]:
        return extras.originals(self._root)

    @property
    def as_read(self) -> ReadOptions:
        return replace(super().as_read, gloss_language=self._language)

    @cached_property
    def lines(self) -> set[str]:
        """FLEx links a morph to its entry by the first four, so they are written whenever they are known."""
        further = (
            Line.GLOSS.in_language(tag) for tag, count in self.gloss_counts.items() if count and tag != self._language
        )
        return {Line.CITATION, Line.HOMOGRAPH, Line.CATEGORY, Line.TYPE, Line.WORD_GLOSS, *further}

    def _has_room(self, line: str, value: str) -> bool:
        name, _, language = line.partition(":")
        return value in MORPH_TYPES if line == Line.TYPE else name in ITEMS and language != self._language

    def _fit(self, place: Place, word: Word, analysis: Analysis) -> Analysis | None:
        # A morph's type is an attribute, which cannot be flagged, so it is suggested only on morphs of our own.
        has_own_morphs = bool(word.morphemes) and word.segmentation_status is Status.HUMAN

        def kept(line: str, value: str) -> str:
            is_gap = is_word_line(line) and leipzig.EMPTY in value  # FLEx would keep it as part of the gloss
            return "" if is_gap or (line == Line.TYPE and has_own_morphs) or not self._has_room(line, value) else value

        fitted = slots.changed(analysis, kept)
        for morpheme in fitted.morphemes:
            morpheme.inside = None
        return fitted

    def _refusals(self, number: int, edits: Mapping[int, Edit]) -> dict[int, str]:
        found = {}
        for index, edit in edits.items():
            values = slots.values(edit.new)
            if any(morpheme.inside is not None for morpheme in edit.new.morphemes):
                found[index] = "FLEx has an infix after its host, between hyphens, and not in angle brackets."
            for slot in (slot for slot in edit.changed if slot in values and slot != SEGMENTATION):
                if not self._has_room(slot.line, values[slot]):
                    found[index] = f"FLEx has no morph type “{values[slot]}”." if slot.line == Line.TYPE else NO_ROOM
        return found

    def _replaced_at(self, place: Place) -> dict[str, str]:
        """The XML that stood in a word's slots before our suggestion."""
        return dict(self.entries[place].undo) if place in self.entries else {}

    def without_suggestion(self, place: Place) -> Word:
        """A guess that our suggestion has replaced comes back."""
        rest, undo = super().without_suggestion(place), self._replaced_at(place)
        going = slots.values(self.word(place)).keys() - slots.values(rest).keys() if undo else set()
        if not (restored := [slot for slot in going if slot_name(slot) in undo]):
            return rest
        source = self._phrases[place.sentence].words[place.word]
        copy = WordSource(deepcopy(source.element), source.language)
        self._reader.word(copy)
        for slot in (slot for slot in restored if slot in copy.slots):
            copy.slots[slot].getparent().replace(copy.slots[slot], parse(undo[slot_name(slot)].encode()))  # type: ignore[union-attr]
        before = self._reader.word(WordSource(copy.element, source.language))
        if SEGMENTATION in restored:
            rest.morphemes, rest.segmentation_status = before.morphemes, before.segmentation_status
        for slot, value in slots.values(before).items():
            if slot in restored and slot != SEGMENTATION:
                slots.put(rest, slot, value, slots.status(before, slot))
        return rest

    def _apply(self, edits: Sequence[Edit]) -> bytes:
        splice, grouped, after = Splice(self.data, self._root), by_sentence(edits), self.recorded.after(edits)
        for number in grouped.keys() | self.recorded.outdated:
            phrase, own, entries = self._phrases[number], grouped.get(number, {}), after.get(number, {})
            words = [own[i].new if i in own else word for i, word in enumerate(self.sentences[number].words)]
            renewed = msgspec.structs.replace(self.recorded.records.get(number) or FlexRecord())
            has_analysis = any(word.statuses for word in words)
            if phrase.words:
                for index, edit in own.items():
                    undo = entries[index].undo if index in entries else self._replaced_at(edit.place)
                    editing.edit_word(splice, phrase.words[index], edit, self._language, undo)
                if own and renewed.made is not None and not has_analysis:
                    editing.remove_words(splice, phrase, renewed.made)
                    renewed.made = None
            elif has_analysis:
                nodes = [self._word_node(word, phrase.language) for word in words]
                renewed.made = editing.add_words(splice, phrase.element, nodes)
            self._write_note(splice, number, renewed, words, entries)
        return splice.result()

    def _rewording_refusal(self, change: Rewording) -> str:
        return rewording.refusal(self._phrases[change.sentence], change)

    def reword(self, changes: Sequence[Rewording]) -> bytes:
        splice = Splice(self.data, self._root)
        for change in changes:
            rewording.reword(splice, self._phrases[change.sentence], change)
        return splice.result()

    def besides(self, changes: Sequence[Rewording]) -> list[object]:
        touched = {e for change in changes for e in rewording.touched(self._phrases[change.sentence], change)}
        phrases = [self._phrases[change.sentence] for change in changes]
        around = [phrase.element for phrase in phrases] + [word.element for phrase in phrases for word in phrase.words]
        respelled = [
            word for element in touched for word in element.iterancestors("word") if word.find("words") is None
        ]
        return list(remainder.without(self._root, touched, around, changing=set(respelled)))

    def _word_node(self, word: Word, language: str) -> Node:
        whole = [slot for slot in slots.values(word) if slot.morpheme is None]
        return Node(
            "word", {}, [token(word, language), *editing.nodes_for(word, whole, language, self._language).values()]
        )

    def _write_note(
        self, splice: Splice, number: int, new: FlexRecord, words: list[Word], entries: Mapping[int, Entry]
    ) -> None:
        phrase, note = self._phrases[number], self._notes.get(number) or Note()
        for element in note.holders[1:]:
            splice.remove(element)
        new.asides = {str(position): word.aside for position, word in enumerate(words, 1) if word.aside}
        if not entries and not new.asides:
            _remove_note(splice, note, new)
            return
        old = next(iter(note.holders or phrase.notes), None)
        if old is not None and not note.holders:
            new.note = splice.source(old)
        shown = notes.note(words) or NOTE_PREFIX
        new.set_entries(words, entries)
        new.lang, new.shown = self._language, record.digest(shown.split())
        node = item("note", phrase.note_language, f"{shown} {record.dumps(new)} {note.remark}".strip())
        if old is not None:
            splice.replace(old, node)
        else:
            splice.append(phrase.element, [node])

    def keeps_the_rest(self, new: Self, edits: Sequence[Edit]) -> bool:
        grouped = by_sentence(edits)
        rewritten: dict[Place, list[Slot]] = {}
        for edit in edits:
            rewritten.setdefault(edit.place, []).extend(editing.rewritten_slots(edit))
        noted = grouped.keys() | self._notes.keys() | new._notes.keys()
        # Piece by piece, since all the pieces together take more room than the file.
        pairs = zip_longest(self._remainder(noted, rewritten), new._remainder(noted, rewritten))
        return all(before == after for before, after in pairs)

    def _remainder(self, noted: set[int], rewritten: Mapping[Place, list[Slot]]) -> Iterator[object]:
        """`noted` are the sentences whose note and words may come or go. What is left out here is read as text."""
        left_out: set[Element] = set()
        around: list[Element] = []
        retyped: set[Element] = set()
        for number in noted:
            phrase = self._phrases[number]
            left_out.update(phrase.element.iterfind("item[@type='note']"))
            around += [phrase.element, *phrase.element.iterchildren("words")]
            for index, source in enumerate(phrase.words):
                around.append(source.element)
                left_out.update(islice(source.element.iterchildren("item"), 1))  # its spelling
                if (written := rewritten.get(Place(number, index))) is not None:
                    left_out.update(source.slots[slot] for slot in written if slot in source.slots)
                    around += source.morphs
                    around += (element for element in source.slots.values() if element not in left_out)
                    if written:
                        retyped.update(morph for i, morph in enumerate(source.morphs) if Slot(Line.TYPE, i) in written)
        return remainder.without(self._root, left_out, around, free=STATUS, changing=retyped)


def _remove_note(splice: Splice, note: Note[Element], old: FlexRecord) -> None:
    for element in note.holders[:1]:
        if note.remark:
            splice.set_text(element, note.remark)
        elif old.note:
            splice.replace(element, old.note)
        else:
            splice.remove(element)

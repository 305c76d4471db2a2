"""A FLExText file, and filling it in place."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import msgspec

from igtassist.converters.document import Fillable, ReadOptions, Verdict, by_sentence
from igtassist.converters.flex import extras, notes
from igtassist.converters.flex.items import (
    ITEMS,
    MORPH_TYPES,
    STATUS,
    in_item_order,
    item,
    morphemes_node,
    slot_item,
    token,
)
from igtassist.converters.flex.note_record import OPENED, FlexRecord, Note, Recorded, slot_name
from igtassist.converters.flex.reader import PhraseSource, Reader, WordSource, count_glosses, is_guess
from igtassist.converters.patching import record, trust
from igtassist.converters.patching.flag_text import NOTE_PREFIX
from igtassist.converters.patching.record import Entry
from igtassist.converters.patching.splice import Splice
from igtassist.converters.xml_text import Element, Node, parse
from igtassist.errors import FormatError
from igtassist.igt import slots
from igtassist.igt.model import Analysis, Line, Original, Place, Status, Word
from igtassist.igt.slots import SEGMENTATION, Slot


class FlexDocument(Fillable):
    format = "flextext"
    replaces_guesses = True

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._root = parse(data)
        if self._root.find("interlinear-text") is None:
            raise FormatError("it holds no interlinear text. In FLEx, export the text as FLExText.")
        self.gloss_counts = count_glosses(self._root)
        reader = Reader(self._root, options, self.gloss_counts)
        self.texts, self._phrases, self._language = reader.texts, reader.phrases, reader.gloss_language
        self.unread = sorted(reader.unread)
        self._apply_orthography(s for s, phrase in zip(self.sentences, self._phrases, strict=True) if not phrase.words)
        self._recorded = Recorded(self._phrases, self.sentences, self._language)
        self.entries = self._recorded.entries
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

    def _fit(self, fills: Mapping[Place, Analysis]) -> dict[Place, Analysis]:
        found = {}
        for place, analysis in fills.items():
            word = self.word(place)
            # A morph's type is an attribute, which cannot be flagged, so it is set only on morphs of our own.
            types = () if word.morphemes and word.segmentation_status is Status.HUMAN else MORPH_TYPES

            def kept(line: str, value: str, types: tuple[str, ...] = tuple(types)) -> str:
                name, _, language = line.partition(":")
                has_place = value in types if line == Line.TYPE else name in ITEMS and language != self._language
                return value if has_place else ""

            found[place] = fit = slots.changed(analysis, kept)
            for morpheme in fit.morphemes:
                morpheme.inside = None
        return found

    def fill(self, fills: Mapping[Place, Analysis], asides: Mapping[Place, str]) -> bytes:
        splice, entries = Splice(self.data, self._root), dict(self.entries)
        words = {place: replace(self.word(place), aside=aside) for place, aside in asides.items()}
        made: dict[int, str] = {}
        for number, places in by_sentence(fills).items():
            phrase, new = self._phrases[number], dict[int, dict[Slot, Node]]()
            for place in places:
                words[place], written, entries[place] = self.merged(place, fills[place])
                source = phrase.words[place.word] if phrase.words else None
                new[place.word] = self._nodes(words[place], written, source.language if source else phrase.language)
                if source:
                    _put(splice, source, new[place.word], entries[place])
            if not phrase.words:
                tokens = enumerate(self.sentences[number].words)
                nodes = [Node("word", {}, [token(w, phrase.language), *new.get(i, {}).values()]) for i, w in tokens]
                made[number] = _add_words(splice, phrase.element, nodes)
        self._write_notes(splice, {place.sentence for place in words}, words, entries, made)
        return splice.result()

    def _nodes(self, word: Word, written: list[Slot], language: str) -> dict[Slot, Node]:
        values = slots.values(word)
        nodes = {SEGMENTATION: morphemes_node(word, language, self._language)} if SEGMENTATION in written else {}
        for slot in in_item_order({slot: values[slot] for slot in written}):
            if slot.morpheme is None or SEGMENTATION not in nodes:
                nodes[slot] = slot_item(word, slot, values[slot], language, self._language, guess=True)
        return nodes

    def _write_notes(
        self,
        splice: Splice,
        touched: set[int],
        changed: Mapping[Place, Word],
        entries: Mapping[Place, Entry],
        made: Mapping[int, str],
    ) -> None:
        grouped = by_sentence(entries)
        for number in touched | self._recorded.outdated:
            phrase, note = self._phrases[number], self._recorded.notes.get(number) or Note()
            own = {place.word: entries[place] for place in grouped.get(number, ())}
            words = [changed.get(Place(number, i), word) for i, word in enumerate(self.sentences[number].words)]
            words = [word if index in own or word.aside else Word(word.form) for index, word in enumerate(words)]
            new = msgspec.structs.replace(note.record) if note.record else FlexRecord()
            for element in note.elements[1:]:
                splice.remove(element)
            if not own and not any(changed[p].aside for i in range(len(words)) if (p := Place(number, i)) in changed):
                _remove_note(splice, note, new)
                continue
            old = next(iter(note.elements or phrase.notes), None)
            if old is not None and not note.elements:
                new.note = splice.source(old)
            shown = notes.note(words) or NOTE_PREFIX
            new.set_entries(words, own)
            new.lang, new.shown, new.made = self._language, record.digest(shown.split()), made.get(number, new.made)
            new.asides = {str(index): word.aside for index, word in enumerate(words, 1) if word.aside}
            node = item("note", phrase.note_language, f"{shown} {record.dumps(new)} {note.remark}".strip())
            if old is not None:
                splice.replace(old, node)
            else:
                splice.append(phrase.element, [node])

    def settle(self, verdicts: Mapping[Place, Verdict]) -> bytes:
        splice, words = Splice(self.data, self._root), dict[Place, Word]()
        for place, verdict in verdicts.items():
            word = self.word(place)
            words[place] = word if verdict is Verdict.ACCEPT else trust.without_ours(word)
            _settle(
                splice,
                self._phrases[place.sentence].words[place.word],
                word,
                words[place],
                self.entries[place],
                verdict,
            )
        staying = {p: entry for p, entry in self.entries.items() if verdicts.get(p, Verdict.DECLINE) is Verdict.DECLINE}
        touched = {place.sentence for place in verdicts}
        # A note with no word on record goes when the whole file is settled.
        if all(place in verdicts or self.word(place).declined for place in self.entries):
            touched |= self._recorded.notes.keys() - {place.sentence for place in self.entries}
        if not touched:
            return self.data
        self._write_notes(splice, touched, {p: replace(word, aside="") for p, word in words.items()}, staying, {})
        for number in touched - {place.sentence for place in staying}:
            phrase, note = self._phrases[number], self._recorded.notes.get(number)
            left = [words.get(Place(number, i), word) for i, word in enumerate(self.sentences[number].words)]
            if note and note.record and note.record.made is not None and _only_ours(phrase, left):
                _remove_words(splice, phrase, note.record.made)
        return splice.result()


def _remove_note(splice: Splice, note: Note, old: FlexRecord) -> None:
    for element in note.elements[:1]:
        if note.remark:
            splice.set_text(element, note.remark)
        elif old.note:
            splice.replace(element, old.note)
        else:
            splice.remove(element)


def _parent(source: WordSource, slot: Slot) -> Element:
    return source.element if slot.morpheme is None else source.morphs[slot.morpheme]


def _put(splice: Splice, source: WordSource, nodes: dict[Slot, Node], entry: Entry) -> None:
    order = ["txt", *dict.fromkeys(ITEMS.values())]
    for slot, node in nodes.items():
        parent = _parent(source, slot)
        earlier = order[: order.index(node.attributes.get("type") or "txt") + 1]
        anchor = next((e for e in reversed(parent) if e.tag == "morphemes" or e.get("type") in earlier), None)
        if slot in source.slots:
            entry.undo[slot_name(slot)] = splice.replace(source.slots[slot], node)
        elif anchor is not None:
            splice.insert_after(anchor, [node])
        elif (ending := splice.append(parent, [node])) is not None:
            entry.undo[OPENED + slot_name(slot)] = ending


def _settle(splice: Splice, source: WordSource, word: Word, rest: Word, entry: Entry, verdict: Verdict) -> None:
    """`rest` is the word as it is to be."""
    going = slots.values(word).keys() - slots.values(rest).keys()
    for slot in going:
        element, name = source.slots.get(slot), slot_name(slot)
        if SEGMENTATION in going and slot.morpheme is not None:
            continue
        if element is None:
            splice.set_attribute(_parent(source, slot), "type", None)
        elif verdict is Verdict.DECLINE and is_guess(element):
            splice.set_ending(element, "/>")
        elif name in entry.undo:
            splice.replace(element, entry.undo[name])
        elif OPENED + name in entry.undo:
            splice.set_ending(_parent(source, slot), entry.undo[OPENED + name])
        else:
            splice.remove(element)
    if verdict is not Verdict.DECLINE:
        # Slots whose language has been renamed are not on record by their name.
        ours = {*entry.prints, *slots.with_status(word, Status.SUGGESTED)}
        for slot in ours - going:
            if is_guess(source.slots.get(slot)):
                splice.set_attribute(source.slots[slot], STATUS, None)


def _add_words(splice: Splice, phrase: Element, nodes: list[Node]) -> str:
    """Returns how to undo it, as `FlexRecord.made` has it."""
    holder = phrase.find("words")
    if holder is not None:
        return splice.append(holder, nodes) or "+"
    splice.insert_after(phrase.findall("item[@type='txt']")[-1], [Node("words", {}, nodes)])
    return ""


def _only_ours(phrase: PhraseSource, words: list[Word]) -> bool:
    """Whether nothing is left in or on these words but their spelling."""
    return not any(word.statuses for word in words) and all(
        not source.element.attrib and sum(not is_guess(child) for child in source.element) == 1
        for source in phrase.words
    )


def _remove_words(splice: Splice, phrase: PhraseSource, made: str) -> None:
    holder = phrase.element.findall("words")[0]
    if made == "+" or len(holder) != len(phrase.words):
        for source in phrase.words:
            splice.remove(source.element)
    elif made:
        splice.set_ending(holder, made)
    else:
        splice.remove(holder)

"""A FLExText file, and filling it in place."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from igtassist.converters.document import Fillable, Place, ReadOptions, Verdict, by_sentence
from igtassist.converters.flex import notes
from igtassist.converters.flex.items import GUESS, NOTE_PREFIX, STATUS, item, morph, morph_items, sense_gloss, token
from igtassist.converters.flex.reader import PhraseSource, Reader, WordSource, count_glosses, details, is_guess
from igtassist.converters.patching import record
from igtassist.converters.patching.record import SEGMENTATION, WORD_GLOSS, Entry
from igtassist.converters.patching.splice import Splice
from igtassist.converters.xml_text import Element, Node, parse
from igtassist.errors import FormatError
from igtassist.igt.model import Analysis, Status, Word


class FlexDocument(Fillable):
    format = "flextext"
    replaces_guesses = True

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._root = parse(data)
        if self._root.find("interlinear-text") is None:
            raise FormatError("it holds no interlinear text. In FLEx, export the text as FLExText.")
        self.gloss_counts = count_glosses(self._root)
        reader = Reader(self._root, options.gloss_language, self.gloss_counts)
        self.texts, self._phrases, self._gloss_language = reader.texts, reader.phrases, reader.gloss_language
        self.unread, self.as_read = sorted(reader.unread), replace(options, gloss_language=reader.gloss_language)
        self.entries = {Place(n, i): e for n, phrase in enumerate(self._phrases) for i, e in phrase.entries.items()}

    def fill(self, fills: Mapping[Place, Analysis], asides: Mapping[Place, str]) -> bytes:
        splice = Splice(self.data, self._root)
        for number, places in by_sentence({**fills, **asides}).items():
            phrase, words = self._phrases[number], list(self.sentences[number].words)
            entries, state = dict(phrase.entries), dict(phrase.record)
            new: dict[int, dict[str, Node]] = {}
            for place in places:
                if place not in fills:
                    words[place.word] = replace(words[place.word], aside=asides[place])
                    continue
                word, entry = record.merge(words[place.word], fills[place])
                source = phrase.words[place.word] if phrase.words else None
                new[place.word] = self._nodes(word, entry, source.language if source else phrase.language)
                if source:
                    _put(splice, source, new[place.word], entry)
                entries[place.word] = entry
                words[place.word] = word
            if not phrase.words:
                nodes = [
                    Node("word", {}, [token(w, phrase.language), *new.get(i, {}).values()]) for i, w in enumerate(words)
                ]
                state["made"] = [_tokens(words), _add_words(splice, phrase.element, nodes)]
            self._write_note(splice, phrase, words, entries, state)
        return splice.result()

    def _nodes(self, word: Word, entry: Entry, language: str) -> dict[str, Node]:
        nodes = {}
        for slot in entry.slots:
            if slot == SEGMENTATION:
                rows = [
                    morph_items(replace(m, other_glosses={}), language, self._gloss_language) for m in word.morphemes
                ]
                nodes[slot] = Node("morphemes", {STATUS: GUESS}, list(map(morph, word.morphemes, rows)))
                extras = details(parse(nodes[slot].document()), self._gloss_language)
                entry.prints[slot] = record.fingerprint(word, slot, extras)
            else:
                gloss = word.gloss if slot == WORD_GLOSS else sense_gloss(word.morphemes[int(slot)])
                nodes[slot] = item("gls", self._gloss_language, gloss, guess=True)
        return nodes

    def _write_note(
        self, splice: Splice, phrase: PhraseSource, words: list[Word], entries: dict[int, Entry], state: dict[str, Any]
    ) -> None:
        keys = record.word_keys(words)
        state["lang"] = self._gloss_language
        state["words"] = {keys[index]: entries[index].to_json() for index in sorted(entries)}
        state["asides"] = {key: word.aside for key, word in zip(keys, words, strict=True) if word.aside}
        if phrase.note is not None and not phrase.record:
            state["note"] = splice.source(phrase.note)  # an old one that came back from FLEx
        shown = notes.note(words) or NOTE_PREFIX
        state["shown"] = record.digest(shown.split())
        node = item("note", phrase.note_language, f"{shown} {record.dumps(state)} {phrase.remark}".strip())
        if phrase.note is not None:
            splice.replace(phrase.note, node)
        else:
            splice.append(phrase.element, [node])

    def settle(self, verdicts: Mapping[Place, Verdict]) -> bytes:
        splice, grouped = Splice(self.data, self._root), by_sentence(verdicts)
        # A note with no word on record goes when the whole file is settled.
        whole = all(place in verdicts or self.word(place).declined for place in self.entries)
        for number, phrase in enumerate(self._phrases):
            if phrase.note is None or not phrase.record or not (number in grouped or (whole and not phrase.entries)):
                continue
            words, entries = list(self.sentences[number].words), dict(phrase.entries)
            state = dict(phrase.record)
            for place in grouped.get(number, ()):
                _settle(splice, phrase.words[place.word], words[place.word], entries[place.word], verdicts[place])
                if verdicts[place] is not Verdict.ACCEPT:
                    words[place.word] = words[place.word].keeping(Status.HUMAN, Status.GUESS)
                if verdicts[place] is not Verdict.DECLINE:
                    del entries[place.word]
            if entries:
                shown = [
                    word if index in entries or word.aside else Word(word.form) for index, word in enumerate(words)
                ]
                self._write_note(splice, phrase, shown, entries, state)
                continue
            if phrase.remark:
                splice.set_text(phrase.note, phrase.remark)
            elif "note" in state:
                splice.replace(phrase.note, str(state["note"]))
            else:
                splice.remove(phrase.note)
            if "made" in state and state["made"][0] == _tokens(words) and _only_ours(phrase, words):
                _remove_words(splice, phrase, state["made"][1])
        return splice.result()


def _tokens(words: list[Word]) -> str:
    return record.digest(word.form for word in words)


def _put(splice: Splice, source: WordSource, nodes: dict[str, Node], entry: Entry) -> None:
    def after(parent: Element, kinds: tuple[str, ...]) -> Element | None:
        return next((e for e in reversed(parent) if e.tag == "morphemes" or e.get("type") in kinds), None)

    for slot, node in nodes.items():
        parent = source.morphs[int(slot)] if slot.isdecimal() else source.element
        if slot in source.slots:
            entry.replaced[slot] = splice.replace(source.slots[slot], node)
        elif (anchor := after(parent, ("txt",) if slot == SEGMENTATION else ("txt", "cf", "hn", "gls"))) is not None:
            splice.insert_after(anchor, [node])
        elif (ending := splice.append(parent, [node])) is not None:
            entry.replaced["/" + slot] = ending


def _settle(splice: Splice, source: WordSource, word: Word, entry: Entry, verdict: Verdict) -> None:
    for slot in entry.slots:
        element = source.slots.get(slot)
        if element is None or not is_guess(element):
            continue
        if verdict is Verdict.DECLINE:
            splice.set_ending(element, "/>")
        elif word.suggested and verdict is Verdict.REMOVE:
            if slot in entry.replaced:
                splice.replace(element, entry.replaced[slot])
            elif "/" + slot in entry.replaced:
                splice.set_ending(source.morphs[int(slot)], entry.replaced["/" + slot])
            else:
                splice.remove(element)
        else:
            splice.set_attribute(element, STATUS, None)


def _add_words(splice: Splice, phrase: Element, nodes: list[Node]) -> str | bool | None:
    """Returns how to undo it: False if `words` is new, else that element's old ending if it had to be opened."""
    holder = phrase.find("words")
    if holder is not None:
        return splice.append(holder, nodes)
    splice.insert_after(phrase.findall("item[@type='txt']")[-1], [Node("words", {}, nodes)])
    return False


def _only_ours(phrase: PhraseSource, words: list[Word]) -> bool:
    """Whether nothing is left in or on these words but their spelling."""
    return not any(word.statuses for word in words) and all(
        not source.element.attrib and sum(not is_guess(child) for child in source.element) == 1
        for source in phrase.words
    )


def _remove_words(splice: Splice, phrase: PhraseSource, ending: str | bool | None) -> None:
    holder = phrase.element.findall("words")[0]
    if ending is False and len(holder) == len(phrase.words):
        splice.remove(holder)
    elif isinstance(ending, str) and len(holder) == len(phrase.words):
        splice.set_ending(holder, ending)
    else:
        for source in phrase.words:
            splice.remove(source.element)

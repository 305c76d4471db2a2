"""The record in a sentence's `[igtassist]` note, and finding the words that it speaks of."""

from collections.abc import Sequence

from msgspec import Struct, structs

from igtassist.converters.flex.items import STATUS
from igtassist.converters.flex.reader import PhraseSource, WordSource, is_guess
from igtassist.converters.patching import record, version_1
from igtassist.converters.patching.flag_text import NOTE_PREFIX
from igtassist.converters.patching.matching import Claim
from igtassist.converters.patching.record import Entry, SentenceRecord
from igtassist.converters.patching.recorded import Note, Recorded
from igtassist.converters.patching.version_1 import OldEntry
from igtassist.converters.xml_text import Element, text_of
from igtassist.igt import slots
from igtassist.igt.model import Place, Sentence, Status, Word
from igtassist.igt.slots import SEGMENTATION, Slot

OPENED = "/"  # before the name of a slot whose parent element had to be opened up for it


class FlexRecord(SentenceRecord, omit_defaults=True, kw_only=True):
    lang: str = ""
    asides: dict[str, str] = {}  # noqa: RUF012 (our analysis beside another program's guess, by the word's number)
    note: str | None = None  # an old one of ours that came back from FLEx, and that this one replaces
    shown: str = ""  # a digest of the readable part
    # If we cut the sentence into words: "" where `words` is ours too, its old ending if it had to be opened, else "+".
    made: str | None = None


class _Version1(Struct):
    lang: str = ""
    words: dict[str, OldEntry] = {}
    asides: dict[str, str] = {}
    note: str | None = None
    shown: str = ""
    made: tuple[str, str | bool | None] | None = None


def slot_name(slot: Slot) -> str:
    return f"{slot.line} {slot.morpheme}".removesuffix(" None").replace(" ", "/")


def _details(morphs: Sequence[Element], gloss_language: str) -> str:
    """What version 1 took into the fingerprint of a segmentation."""
    found = []
    for morph in morphs:
        found.append(morph.get("type", ""))
        for item in morph.iter("item"):
            main = item.get("type") == "txt" or (item.get("type"), item.get("lang")) == ("gls", gloss_language)
            found += ["" if main else text_of(item), item.get(STATUS, "")]
    return " ".join(sorted(filter(None, found)))


def _migrated(old: _Version1, phrase: PhraseSource, words: list[Word], shown: str, language: str) -> FlexRecord:
    def details(index: int) -> str:
        return _details(phrase.words[index].morphs, language) if phrase.words else ""

    entries = version_1.migrated(words, old.words, details)
    for entry in entries.values():
        named = ((key.startswith(OPENED), key.removeprefix(OPENED), value) for key, value in entry.undo.items())
        entry.undo = {
            OPENED * opened + slot_name(version_1.slot_named(name)): value
            for opened, name, value in named
            if name in ("m", "w") or name.isdecimal()
        }
    numbers = {name: str(number) for number, name in enumerate(version_1.names_of(words), 1)}
    asides = {numbers[name]: aside for key, aside in old.asides.items() if (name := key.partition(".")[2]) in numbers}
    new = FlexRecord(lang=old.lang, asides=asides, note=old.note)
    new.shown = record.digest(shown.split()) if old.shown == version_1.digest(shown.split()) else ""
    if old.made and old.made[0] == version_1.digest(word.form for word in words):
        new.made = "" if old.made[1] is False else "+" if old.made[1] is None else str(old.made[1])
    new.set_entries(words, entries)
    return new


def _flagged_slots(source: WordSource) -> list[Slot]:
    return [slot for slot, element in source.slots.items() if is_guess(element)]


def _may_be_ours(source: WordSource) -> bool:
    """FLEx names each morph's type by guid, and we never do: those are its own guesses, beside our old note."""
    flagged = _flagged_slots(source)
    return bool(flagged) and not (SEGMENTATION in flagged and any(morph.get("guid") for morph in source.morphs))


def match(
    phrases: Sequence[PhraseSource], sentences: Sequence[Sentence], language: str
) -> tuple[dict[int, Note[Element]], Recorded[FlexRecord]]:
    """Bring our notes together with the words. This sets the words' statuses."""
    noted = [(number, element) for number, phrase in enumerate(phrases) for element in phrase.notes]
    numbered = (
        (Place(n, i), word) for n, phrase in enumerate(phrases if noted else ()) for i, word in enumerate(phrase.words)
    )
    flagged = {place for place, source in numbered if _may_be_ours(source)}
    notes: dict[int, Note[Element]] = {}
    claims: list[Claim[FlexRecord]] = []
    for number, element in noted:
        if not (stored := record.find(text_of(element))):
            continue
        old = stored.read(_Version1) if stored.version == 1 else None
        own = (
            _migrated(old, phrases[number], sentences[number].words, stored.before, language)
            if old
            else stored.read(FlexRecord)
        )
        # The readable part counts as the linguist's once they have changed it.
        is_ours = not own or own.shown == record.digest(stored.before.split())
        typed = "" if is_ours else stored.before.removeprefix(NOTE_PREFIX).strip()
        notes.setdefault(number, Note()).add(element, typed, stored.after)
        if own:
            # A rejected word has nothing to carry a flag, so its entry is its only mark.
            rejections = [entry for entry in own.words if entry.is_rejection]
            own.words = [entry for entry in own.words if not entry.is_rejection]
            claims += [Claim(own, number, flagged)]
            claims += [Claim(structs.replace(own, words=rejections), number)] if rejections else []
    recorded = Recorded(sentences, claims)
    # A flagged word beside a record that is damaged, or has lost a word, may be that one, retyped.
    unexplained = notes.keys() - recorded.records.keys()
    recorded.doubt(sorted(place for place in flagged if place.sentence in unexplained))
    for (number, index), entry in recorded.entries.items():
        if phrases[number].words:
            _confirm(phrases[number].words[index], sentences[number].words[index], entry)
    for number, note in notes.items():
        sentences[number].notes += [note.remark] if note.remark else []
    for number, own in recorded.records.items():
        words = sentences[number].words
        for key, aside in own.asides.items():
            if key.isdecimal() and 0 < int(key[:6]) <= len(words) and Status.GUESS in words[int(key) - 1].statuses:
                words[int(key) - 1].aside = aside
    in_use = {place.sentence for place in recorded.entries}
    recorded.outdated |= {n for n in notes.keys() - in_use if not any(word.aside for word in sentences[n].words)}
    return notes, recorded


def _confirm(source: WordSource, word: Word, entry: Entry) -> None:
    """Taking the flag off the morphemes, or off the first thing that we wrote, covers the rest of the word."""
    ours = [slot for slot in entry.prints if slot in source.slots]
    within = SEGMENTATION in ours
    own = [slot for slot in ours if not (within and slot.morpheme is not None)]
    confirmed = [slot for slot in own if not is_guess(source.slots[slot])]
    if confirmed:
        slots.set_status(word, entry.prints if own[0] in confirmed else confirmed, Status.HUMAN)
        word.confidence = word.confidence if word.suggested else None
        word.doubtful = word.doubtful and Status.GUESS in word.statuses

"""The record in an EAF file's header, and finding the words that it speaks of."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence

from msgspec import Struct

from igtassist.converters.eaf.annotations import Annotation
from igtassist.converters.eaf.reader import SentenceSource, holds_content
from igtassist.converters.eaf.tiers import Tier, TierFile
from igtassist.converters.lines import shapes
from igtassist.converters.patching import flag_text, record, version_1
from igtassist.converters.patching.matching import Claim
from igtassist.converters.patching.record import GUESS, REJECTED, Entry, SentenceRecord
from igtassist.converters.patching.recorded import Recorded
from igtassist.converters.patching.version_1 import OldEntry
from igtassist.igt import slots
from igtassist.igt.model import Place, Status
from igtassist.igt.slots import Slot

PROPERTY = "igtassist"
# In a note of what an annotation was, the shape of words that are still in it follows this. Else it is its XML.
SHAPE = "~"
CVE = "@"  # before the name of an annotation to which we added a reference to a vocabulary
VALUE_END = "</ANNOTATION_VALUE>"


class ElanSentence(SentenceRecord, omit_defaults=True, kw_only=True):
    tier: str = ""  # a digest of the name of its tier
    start: int | None = None
    made: bool = False  # we cut it into words
    undo: dict[str, str] = {}  # noqa: RUF012 (for those words, and for whole lines)


class Additions(Struct, omit_defaults=True, kw_only=True):
    """What we added to the file as a whole, and how we read it."""

    roles: dict[str, str] = {}
    lang: str = ""
    tiers: list[str] = []
    types: list[str] = []
    constraints: list[str] = []
    languages: list[str] = []
    endings: dict[str, str] = {}
    header: str | None = None  # its ending, if it had no children
    counter: tuple[str, int, int] | None = None  # its old ending, our first number and our last


class ElanRecord(Additions, omit_defaults=True, kw_only=True):
    sentences: list[ElanSentence] = []


class _Version1(Additions, kw_only=True):
    words: dict[str, OldEntry] = {}
    made: dict[str, tuple[str, dict[str, str]]] = {}
    lines: dict[str, tuple[list[str | None], dict[str, str]]] = {}


def read(file: TierFile) -> ElanRecord | _Version1 | None:
    stored = record.find(file.property(PROPERTY))
    if stored is None:
        return None
    return (stored.read(_Version1) if stored.version == 1 else stored.read(ElanRecord)) or ElanRecord()


def as_undo(ending: str) -> str:
    """How an annotation's value was written, without any words that it had."""
    value = ending.removeprefix(">").removesuffix(VALUE_END)
    return SHAPE + shapes.shape_of(value) if ending.endswith(VALUE_END) and shapes.words_in(value) else ending


def _addresses(annotation: Annotation, tier: Tier, path: str = "") -> dict[str, str]:
    """For the id of each annotation below this one, a name that outlasts renumbering."""
    found = {}
    for below in tier.children:
        for index, child in enumerate(below.under(annotation)):
            found[child.id] = f"{below.name}/{path}{index}"
            found |= _addresses(child, below, f"{path}{index}.")
    return found


def _renamed(undo: Mapping[str, str], names: Mapping[str, str]) -> dict[str, str]:
    names = {**names, **{CVE + old: CVE + new for old, new in names.items()}}
    return {names[key]: value for key, value in undo.items() if key in names}


def by_address(undo: Mapping[str, str], annotation: Annotation, tier: Tier) -> dict[str, str]:
    return _renamed(undo, _addresses(annotation, tier)) if undo else {}


def by_id(undo: Mapping[str, str], annotation: Annotation, tier: Tier) -> dict[str, str]:
    return _renamed(undo, {name: key for key, name in _addresses(annotation, tier).items()}) if undo else {}


def new_sentence(source: SentenceSource) -> ElanSentence:
    return ElanSentence(tier=record.digest([source.layout.sentence.name], 2), start=source.annotation.times[0])


def _migrated(old: _Version1, sources: Sequence[SentenceSource], flagged: set[Place]) -> ElanRecord:
    found: dict[Place, Entry] = {}
    unused = dict(old.words)
    waiting = [place for place in sorted(flagged) if not sources[place.sentence].bundle]
    # Annotations may have got new ids, so an entry first goes to a word that it describes.
    for step in ("by id and content", "by content", "by id", "by segmentation"):
        by_first_print: dict[tuple[Slot, str], list[str]] = {}
        for key, its in unused.items():
            for item in list(its.prints.items())[:1]:
                by_first_print.setdefault(item, []).append(key)
        for place in (place for place in waiting if place not in found):
            own, word = sources[place.sentence].words[place.word], sources[place.sentence].sentence.words[place.word]
            prints = ((slot, version_1.fingerprint(word, slot)) for slot in slots.values(word))
            keys = (
                [own.annotation.id]
                if "id" in step
                else [key for item in prints for key in by_first_print.get(item, ())]
            )
            if key := next((k for k in keys if k in unused and ("content" not in step or unused[k].matches(word))), ""):
                found[place] = entry = unused.pop(key).migrated(word)
                undo = {name: as_undo(ending) for name, ending in entry.undo.items()}
                entry.undo = by_address(undo, own.annotation, own.words.tier)
    in_lines: dict[str, dict[str, OldEntry]] = {}
    for key, its in old.words.items():
        sentence_id, _, name = key.partition("/")
        in_lines.setdefault(sentence_id, {})[name] = its
    sentences = []
    for number, source in enumerate(sources):
        words, key = source.sentence.words, source.annotation.id
        entries = {i: found[number, i] for i in range(len(words)) if (number, i) in found}  # type: ignore[index]
        entries |= version_1.migrated(words, in_lines.get(key, {})) if source.bundle else {}
        if entries:
            sentences.append(new := new_sentence(source))
            new.set_entries(words, entries)
            new.made = key in old.made and old.made[key][0] == version_1.digest(
                w.annotation.value for w in source.words
            )
            undo = {
                name: as_undo(end) for name, end in (old.made.get(key) or old.lines.get(key) or ("", {}))[1].items()
            }
            new.undo = by_address(undo, source.annotation, source.layout.sentence)
    shared = {name: getattr(old, name) for name in Additions.__struct_fields__}
    return ElanRecord(**shared, sentences=sentences)


def _flag_of(source: SentenceSource, index: int) -> str:
    if source.bundle:
        return source.value(source.layout.review)
    review = source.words[index].review if source.words else None
    return review.value if review else ""


def _homes(sentences: Sequence[ElanSentence], sources: Sequence[SentenceSource], flagged: set[int]) -> list[int | None]:
    """Each record's sentence: the one with its words and its time, with its words, or with its time."""
    by_text: dict[tuple[str, int | None] | str, list[int]] = {}
    by_tier: dict[str, list[tuple[int, int]]] = {}
    for number, source in reversed(list(enumerate(sources))):
        its, text = new_sentence(source), record.digest(word.form for word in source.sentence.words)
        by_text.setdefault((its.tier + text, its.start), []).append(number)
        by_tier.setdefault(its.tier, []).append((its.start or 0, number))
        if number in flagged:
            by_text.setdefault(text, []).append(number)
    exact = (by_text.get((its.tier + its.text, its.start)) for its in sentences)
    homes = [waiting.pop() if waiting else None for waiting in exact]
    taken = set(homes)
    for starts in by_tier.values():
        starts.sort()
    for index, its in enumerate(sentences):
        if homes[index] is None:
            alike = [number for number in by_text.get(its.text, [])[-50:] if number not in taken]
            starts = by_tier.get(its.tier, [])
            before = bisect_right(starts, (its.start or 0, len(sources))) - 1
            homes[index] = alike[0] if len(alike) == 1 else starts[max(before, 0)][1] if starts and not alike else None
    return homes


def match(
    stored: ElanRecord | _Version1 | None, sources: Sequence[SentenceSource]
) -> tuple[ElanRecord, Recorded[ElanSentence]]:
    """Bring the header's record together with the flags on the review tiers. This sets the words' statuses."""
    sentences = [source.sentence for source in sources]
    reviewed = ((n, s) for n, s in enumerate(sources) if s.layout.review or any(w.review for w in s.layout.words))
    values = {Place(n, i): _flag_of(source, i) for n, source in reviewed for i in range(len(source.sentence.words))}
    flags = {place: value.lower() for place, value in values.items() if flag_text.is_flag(value)}
    flagged = {place for place, flag in flags.items() if flag != GUESS}
    whole = _migrated(stored, sources, flagged) if isinstance(stored, _Version1) else stored or ElanRecord()
    numbers = {place.sentence for place in flagged}
    homes = _homes(whole.sentences, sources, numbers) if whole.sentences else []
    claims = []
    for its, home in zip(whole.sentences, homes, strict=True):
        if home is None or not sources[home].bundle:
            claims.append(Claim(its, home, flagged))
        elif home in numbers:
            claims.append(Claim(its, home))
    recorded = Recorded(sentences, claims)
    on_record = {place.sentence for place in recorded.entries}
    for place, flag in flags.items():
        source, word = sources[place.sentence], sentences[place.sentence].words[place.word]
        if place in recorded.entries:
            _notice_work_beneath(source, place.word)
        elif flag == GUESS:
            slots.mark_as_guess(word)
        elif source.bundle and place.sentence in on_record:
            continue  # the sentence's one flag is for its other words
        elif flag == REJECTED:
            word.declined = not word.glossed
        else:
            recorded.doubt([place])
    for source in sources:
        for text in map(source.value, source.layout.carried_flags):
            if flag_text.looks_like_ours(text):
                flag_text.doubt_carried_flags(source.sentence, text)
    return whole, recorded


def _notice_work_beneath(source: SentenceSource, index: int) -> None:
    """Someone may have built on our morphs on a tier that has no role."""
    own = source.words[index] if source.words else None
    if own and own.morphs:
        known = tuple(tier for tiers in own.morphs.lines.values() for tier in tiers)
        is_respelled = bool(own.morphs.forms) and any(part.value for part in own.parts)
        if is_respelled or any(holds_content(part, own.morphs.tier, but=known) for part in own.parts):
            source.sentence.words[index].segmentation_status = Status.HUMAN

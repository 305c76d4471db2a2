"""New EAF files, with the names of tiers and types that ELAN's FLEx export expects."""

import mimetypes
import re
from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count

from igtassist.converters import extras
from igtassist.converters.eaf.elements import NewAnnotation, constraint_node, type_node
from igtassist.converters.eaf.reader import IN_ORDER, LEGEND, PLACEHOLDER, PUNCTUATION, UNTIMED
from igtassist.converters.eaf.tiers import ASSOCIATION, MORPH_TYPE, REVIEW_TYPE, SUBDIVISION
from igtassist.converters.legend import Legend
from igtassist.converters.patching.flag_text import REVIEW_ITEM
from igtassist.converters.patching.record import GUESS
from igtassist.converters.roles.names import Role
from igtassist.converters.xml_text import Node, as_uri
from igtassist.igt.leipzig import EMPTY
from igtassist.igt.model import Extra, Morpheme, Sentence, Status, Text, Word, sentences_of

_TYPES = {"txt": None, "phrase": None, "span": None, "word": SUBDIVISION, "morph": SUBDIVISION}
_ROOT = {
    "FORMAT": "3.0",
    "VERSION": "3.0",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}


@dataclass
class _Lane:
    """One speaker's tiers. Annotations on a tier may not overlap, so a speaker can need several lanes."""

    prefix: str
    speaker: str = ""
    language: str = ""
    spans: list[tuple[int, int]] = field(default_factory=list)

    def take(self, start: int, end: int) -> bool:
        """Occupy a span, if it is free."""
        index = bisect_left(self.spans, (start, end))
        is_free = all(end <= first or last <= start for first, last in self.spans[max(index - 1, 0) : index + 1])
        if is_free:
            insort(self.spans, (start, end))
        return is_free


class _Writer:
    def __init__(self, gloss_language: str) -> None:
        self.gloss_language = gloss_language or "und"
        self.tiers: dict[str, tuple[dict[str, str | None], list[Node | NewAnnotation]]] = {}
        self.roles: dict[str, str] = {}
        self.slots: list[int] = []
        self.lanes: list[_Lane] = []
        self.timed: list[Extra] = []
        self.count = 0

    def tier(self, name: str, type_id: str, parent: str | None, speaker: str, role: str) -> str:
        if name not in self.tiers:
            attributes = {"LINGUISTIC_TYPE_REF": type_id, "PARENT_REF": parent, "PARTICIPANT": speaker or None}
            self.tiers[name], self.roles[name] = ({**attributes, "TIER_ID": name}, []), str(role)
        return name

    def aligned(self, tier: str, start: int, end: int, value: str) -> str:
        self.count += 1
        self.slots += [start, end]
        attributes = {
            "ANNOTATION_ID": f"a{self.count}",
            "TIME_SLOT_REF1": f"ts{len(self.slots) - 1}",
            "TIME_SLOT_REF2": f"ts{len(self.slots)}",
        }
        self.tiers[tier][1].append(
            Node("ANNOTATION", {}, [Node("ALIGNABLE_ANNOTATION", attributes, [Node("ANNOTATION_VALUE", {}, value)])])
        )
        return f"a{self.count}"

    def child(self, tier: str, parent: str, value: str, previous: str | None = None, link: str | None = None) -> str:
        self.count += 1
        self.tiers[tier][1].append(NewAnnotation(f"a{self.count}", parent, previous, value, external=link))
        return f"a{self.count}"

    def item(self, lane: _Lane, name: str, above: str, parent: str, value: str, role: str) -> None:
        if value:
            type_id = name if name == MORPH_TYPE else name.partition("-")[0] + "-item"
            self.child(self.tier(f"{lane.prefix}_{name}", type_id, above, lane.speaker, role), parent, value)

    def extras(self, lane: _Lane, level: str, above: str, parent: str, own: Iterable[Extra]) -> None:
        seen: Counter[str] = Counter()
        for extra in own:
            if is_timed(extra):
                self.timed.append(extra)
                continue
            # The first kinds of item are those of the lines, so a name like theirs is set apart.
            name = re.sub(r"^(?=(txt|gls|cf|hn|msa|pos|type|note|segnum|review)$)", "other ", extra.name)
            seen[name := f"{level}-{name}-{extra.language or 'und'}"] += 1
            self.item(lane, name + f"-x-{seen[name]}" * (seen[name] > 1), above, parent, extra.described, Role.NONE)

    def sentence(self, sentence: Sentence, language: str, start: int, end: int) -> None:
        own = (lane for lane in self.lanes if (lane.speaker, lane.language) == (sentence.speaker, language))
        if not (lane := next((lane for lane in own if lane.take(start, end)), None)):
            rounds, letter = divmod(len(self.lanes), 26)
            lane = _Lane(chr(ord("A") + letter) + str(rounds or ""), sentence.speaker, language, [(start, end)])
            self.lanes.append(lane)
        phrases = self.tier(f"{lane.prefix}_phrase-txt-{language}", "phrase", None, lane.speaker, Role.TEXT)
        phrase = self.aligned(phrases, start, end, sentence.text)
        self.item(lane, f"phrase-segnum-{self.gloss_language}", phrases, phrase, sentence.id, Role.ID)
        for its, translation in sentence.translations.items():
            self.item(lane, f"phrase-gls-{its or 'und'}", phrases, phrase, translation, Role.TRANSLATION)
        for index, note in enumerate(sentence.notes):
            variant = f"-x-{index + 1}" if index else ""
            self.item(lane, f"phrase-note-{self.gloss_language}{variant}", phrases, phrase, note, Role.NOTE)
        self.extras(lane, "phrase", phrases, phrase, (Extra("guid", sentence.guid), *sentence.extras))
        words = self.tier(f"{lane.prefix}_word-txt-{language}", "word", phrases, lane.speaker, Role.WORD)
        previous = None
        for word in sentence.words:
            previous = self.child(words, phrase, word.form, previous, None if word.is_word else "punctuation")
            self.word(lane, words, previous, word)

    def word(self, lane: _Lane, words: str, parent: str, word: Word) -> None:
        language, previous = self.gloss_language, None
        self.item(lane, f"word-gls-{language}", words, parent, word.gloss, Role.WORD_GLOSS)
        for tag, gloss in word.other_glosses.items():
            self.item(lane, f"word-gls-{tag}", words, parent, gloss, f"{Role.WORD_GLOSS}:{tag}")
        self.item(lane, f"word-pos-{language}", words, parent, word.category, Role.WORD_CATEGORY)
        self.extras(lane, "word", words, parent, (Extra("corrected", word.corrected, lane.language), *word.extras))
        if word.statuses - {Status.HUMAN}:
            name = f"{lane.prefix}_word-{REVIEW_ITEM}-{lane.language}"
            self.child(self.tier(name, REVIEW_TYPE, words, lane.speaker, Role.REVIEW), parent, GUESS)
        morphs = self.tier(f"{lane.prefix}_morph-txt-{lane.language}", "morph", words, lane.speaker, Role.MORPH)
        self.tier(f"{lane.prefix}_morph-gls-{language}", "morph-item", morphs, lane.speaker, Role.GLOSS)
        for morpheme in word.morphemes:
            previous = self.child(morphs, parent, morpheme.marked or EMPTY * (not morpheme.gloss), previous)
            self.morpheme(lane, morphs, previous, morpheme)

    def morpheme(self, lane: _Lane, morphs: str, parent: str, m: Morpheme) -> None:
        language = self.gloss_language
        for name, value, role in (
            (f"gls-{language}", m.marked_gloss, Role.GLOSS),
            *((f"gls-{tag}", gloss, f"{Role.GLOSS}:{tag}") for tag, gloss in m.other_glosses.items()),
            (f"cf-{lane.language}", m.citation, Role.CITATION),
            (f"hn-{language}", m.homograph, Role.HOMOGRAPH),
            (f"msa-{language}", m.category, Role.CATEGORY),
            ("type", m.type, Role.TYPE),
        ):
            self.item(lane, "morph-" + name, morphs, parent, value, role)
        if m.extras:
            self.extras(lane, "morph", morphs, parent, m.extras)

    def spans(self) -> None:
        """Whatever has times of its own gets a tier of its own, under its old name if that is free."""
        lanes: dict[tuple[str, str], list[_Lane]] = {}
        for extra in self.timed:
            start, end, own = extra.start or 0, extra.end or 0, lanes.setdefault((extra.name, extra.speaker), [])
            if not (lane := next((lane for lane in own if lane.take(start, end)), None)):
                names = (extra.name + f" {number}" * (number > 1) for number in count(1))
                own.append(lane := _Lane(next(name for name in names if name not in self.tiers), spans=[(start, end)]))
            type_id = "txt" if extra.name.startswith("interlinear-text-") else "span"
            self.aligned(self.tier(lane.prefix, type_id, None, extra.speaker, Role.NONE), start, end, extra.value)


def is_timed(part: Sentence | Extra) -> bool:
    return part.start is not None and part.end is not None and 0 <= part.start < part.end < 2**32


def _languages(texts: Sequence[Text]) -> dict[str, str]:
    """The properties from which ELAN's FLEx export makes its list of languages."""
    sentences = list(sentences_of(texts))
    parts = (part for sentence in sentences for word in sentence.words for part in (word, *word.morphemes))
    others = [*(text.gloss_language for text in texts), *(tag for s in sentences for tag in s.translations)]
    fonts = dict.fromkeys([*others, *(tag for part in parts for tag in part.other_glosses)], "Charis SIL")
    fonts |= dict.fromkeys([*(text.language for text in texts), *(s.language for s in sentences)], "Charis SIL-true")
    fonts.pop("", None)
    return fonts | {"languages": " ".join(fonts)}


def _descriptors(texts: Sequence[Text]) -> list[Node]:
    return [
        Node(
            "MEDIA_DESCRIPTOR",
            {
                "MEDIA_URL": as_uri(url),
                "MIME_TYPE": mimetypes.guess_type(url)[0] or "unknown",
                "RELATIVE_MEDIA_URL": as_uri(text.nearby_media.get(url) or url * url.startswith(".")) or None,
                "TIME_ORIGIN": str(text.media_offsets.get(url, "")) or None,
            },
        )
        for url, text in {url: text for text in texts for url in text.media}.items()
    ]


def write_eaf(texts: Sequence[Text]) -> bytes:
    writer = _Writer(next((text.gloss_language for text in texts if text.gloss_language), ""))
    latest = max((sentence.end or 0 for sentence in sentences_of(texts) if is_timed(sentence)), default=0)
    # ELAN cannot show a sentence without times, so those get placeholders after all the real ones.
    free = first_free = -(-latest // PLACEHOLDER) * PLACEHOLDER
    titles = []
    for text in texts:
        first = len(writer.slots)
        for sentence in text.sentences:
            start, end = (
                (sentence.start or 0, sentence.end or 0) if is_timed(sentence) else (free, free := free + PLACEHOLDER)
            )
            writer.sentence(sentence, sentence.language or text.language or "und", start, end)
        times = writer.slots[first:] or [0, 1]
        titles += [
            Extra(f"interlinear-text-title-{writer.gloss_language}", text.title, start=min(times), end=max(times))
        ]
        writer.timed += filter(is_timed, text.extras)
    starts = writer.slots[::2]
    writer.timed += [title for title in titles if title.value]
    writer.spans()
    general = (e for text in texts for e in (Extra("guid", text.guid), *text.extras) if e.described and not is_timed(e))
    properties = {name: " | ".join(values) for name, values in extras.grouped(general).items()}
    properties |= _languages(texts) | {
        UNTIMED: str(first_free) if free > first_free else "",
        IN_ORDER: "" if starts == sorted(set(starts)) and all(s.text for s in sentences_of(texts)) else "yes",
        LEGEND: str(Legend(writer.roles, glosses=writer.gloss_language)),
        "lastUsedAnnotationId": str(writer.count),
    }
    header = _descriptors(texts) + [Node("PROPERTY", {"NAME": name}, text) for name, text in properties.items() if text]
    slots = sorted(enumerate(writer.slots, 1), key=lambda slot: slot[1])
    types = dict.fromkeys(str(attributes["LINGUISTIC_TYPE_REF"]) for attributes, _ in writer.tiers.values())
    children = [
        Node("HEADER", {"MEDIA_FILE": "", "TIME_UNITS": "milliseconds"}, header),
        Node("TIME_ORDER", {}, [Node("TIME_SLOT", {"TIME_SLOT_ID": f"ts{n}", "TIME_VALUE": str(t)}) for n, t in slots]),
        *(Node("TIER", attributes, nodes) for attributes, nodes in writer.tiers.values()),
        *(type_node(name, _TYPES.get(name, ASSOCIATION)) for name in types),
        *map(constraint_node, (SUBDIVISION, ASSOCIATION)),
        Node("EXTERNAL_REF", {"EXT_REF_ID": "punctuation", "TYPE": "iso12620", "VALUE": PUNCTUATION}),
    ]
    today = datetime.now(UTC).strftime("%Y-%m-%dT00:00:00Z")
    return Node("ANNOTATION_DOCUMENT", {"AUTHOR": "", "DATE": today, **_ROOT}, children).document("    ")

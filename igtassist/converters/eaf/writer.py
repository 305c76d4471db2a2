"""New EAF files, with the tier names that ELAN's FLEx export expects."""

import mimetypes
from bisect import bisect_left, insort
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from igtassist.converters.eaf.elements import annotation_node, constraint_node, type_node
from igtassist.converters.eaf.reader import IN_ORDER, PLACEHOLDER, PUNCTUATION, UNTIMED
from igtassist.converters.eaf.tiers import ASSOCIATION, REVIEW_TYPE, SUBDIVISION
from igtassist.converters.patching.record import GUESS
from igtassist.converters.xml_text import Node, as_uri
from igtassist.igt.leipzig import EMPTY
from igtassist.igt.model import Sentence, Status, Text, Word, sentences_of

_TYPES = {"txt": None, "phrase": None, "word": SUBDIVISION, "morph": SUBDIVISION}
_ROOT = {
    "FORMAT": "3.0",
    "VERSION": "3.0",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}


@dataclass
class _Lane:
    """One speaker's tiers. Sentences on a tier may not overlap, so a speaker can need several lanes."""

    prefix: str
    speaker: str
    language: str
    spans: list[tuple[int, int]] = field(default_factory=list)

    def is_free(self, start: int, end: int) -> bool:
        index = bisect_left(self.spans, (start, end))
        return all(end <= first or last <= start for first, last in self.spans[max(index - 1, 0) : index + 1])


class _Writer:
    def __init__(self, gloss_language: str) -> None:
        self.gloss_language = gloss_language or "und"
        self.tiers: dict[str, tuple[dict[str, str | None], list[Node]]] = {}
        self.slots: list[int] = []
        self.lanes: list[_Lane] = []
        self.count = 0

    def tier(self, name: str, type_id: str, parent: str | None, speaker: str) -> str:
        if name not in self.tiers:
            self.tiers[name] = (
                {"LINGUISTIC_TYPE_REF": type_id, "PARENT_REF": parent, "PARTICIPANT": speaker or None, "TIER_ID": name},
                [],
            )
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

    def child(
        self, tier: str, parent: str, value: str, previous: str | None = None, reference: str | None = None
    ) -> str:
        self.count += 1
        self.tiers[tier][1].append(annotation_node(f"a{self.count}", parent, previous, value, {"EXT_REF": reference}))
        return f"a{self.count}"

    def item(self, lane: _Lane, name: str, above: str, parent: str, value: str) -> None:
        if value:
            self.child(
                self.tier(f"{lane.prefix}_{name}", name.partition("-")[0] + "-item", above, lane.speaker), parent, value
            )

    def sentence(self, sentence: Sentence, language: str, start: int, end: int) -> None:
        lane = next(
            (
                x
                for x in self.lanes
                if (x.speaker, x.language) == (sentence.speaker, language) and x.is_free(start, end)
            ),
            None,
        )
        if lane is None:
            rounds, letter = divmod(len(self.lanes), 26)
            self.lanes.append(lane := _Lane(chr(ord("A") + letter) + str(rounds or ""), sentence.speaker, language))
        insort(lane.spans, (start, end))
        phrases = self.tier(f"{lane.prefix}_phrase-txt-{language}", "phrase", None, lane.speaker)
        phrase = self.aligned(phrases, start, end, sentence.text)
        self.item(lane, f"phrase-segnum-{self.gloss_language}", phrases, phrase, sentence.id)
        for its, translation in sentence.translations.items():
            self.item(lane, f"phrase-gls-{its or 'und'}", phrases, phrase, translation)
        for index, note in enumerate(sentence.notes):
            variant = f"-x-{index + 1}" if index else ""
            self.item(lane, f"phrase-note-{self.gloss_language}{variant}", phrases, phrase, note)
        words, previous = self.tier(f"{lane.prefix}_word-txt-{language}", "word", phrases, lane.speaker), None
        for word in sentence.words:
            previous = self.child(words, phrase, word.form, previous, None if word.is_word else "punctuation")
            self.analysis(lane, words, previous, word)

    def analysis(self, lane: _Lane, words: str, parent: str, word: Word) -> None:
        language, previous = self.gloss_language, None
        self.item(lane, f"word-gls-{language}", words, parent, word.gloss)
        for tag, gloss in word.other_glosses.items():
            self.item(lane, f"word-gls-{tag}", words, parent, gloss)
        self.item(lane, f"word-pos-{language}", words, parent, word.category)
        if word.statuses - {Status.HUMAN}:
            self.child(self.tier(f"review@{lane.prefix}", REVIEW_TYPE, words, lane.speaker), parent, GUESS)
        morphs = self.tier(f"{lane.prefix}_morph-txt-{lane.language}", "morph", words, lane.speaker)
        self.tier(f"{lane.prefix}_morph-gls-{language}", "morph-item", morphs, lane.speaker)
        for m in word.morphemes:
            previous = self.child(morphs, parent, m.marked or EMPTY * (not m.gloss), previous)
            items = {
                f"gls-{language}": m.typed_gloss or m.gloss,
                **{f"gls-{tag}": gloss for tag, gloss in m.other_glosses.items()},
            }
            items |= {
                f"cf-{lane.language}": m.citation,
                f"hn-{language}": m.homograph,
                f"msa-{language}": m.category,
                "type": m.type,
            }
            for name, value in items.items():
                self.item(lane, "morph-" + name, morphs, previous, value)


def is_timed(sentence: Sentence) -> bool:
    return sentence.start is not None and sentence.end is not None and sentence.start < sentence.end < 2**32


def write_eaf(texts: Sequence[Text]) -> bytes:
    writer = _Writer(next((text.gloss_language for text in texts if text.gloss_language), ""))
    latest = max((sentence.end or 0 for sentence in sentences_of(texts) if is_timed(sentence)), default=0)
    # ELAN cannot show a sentence without times, so those get placeholders after all the real ones.
    free = first_free = -(-latest // PLACEHOLDER) * PLACEHOLDER
    for text in texts:
        for sentence in text.sentences:
            start, end = (
                (sentence.start or 0, sentence.end or 0) if is_timed(sentence) else (free, free := free + PLACEHOLDER)
            )
            writer.sentence(sentence, sentence.language or text.language or "und", start, end)
    starts = writer.slots[::2]
    properties = {
        UNTIMED: str(first_free) if free > first_free else "",
        IN_ORDER: "" if starts == sorted(set(starts)) and all(s.text for s in sentences_of(texts)) else "yes",
    }
    if title := "; ".join(text.title for text in texts if text.title):
        writer.aligned(
            writer.tier(f"interlinear-text-title-{writer.gloss_language}", "txt", None, ""), 0, max(free, 1), title
        )
    properties["lastUsedAnnotationId"] = str(writer.count)
    media = dict.fromkeys(url for text in texts for url in text.media)
    header = [
        Node("MEDIA_DESCRIPTOR", {"MEDIA_URL": as_uri(url), "MIME_TYPE": mimetypes.guess_type(url)[0] or "unknown"})
        for url in media
    ]
    header += [Node("PROPERTY", {"NAME": name}, value) for name, value in properties.items() if value]
    slots = sorted(enumerate(writer.slots, 1), key=lambda slot: slot[1])
    types = dict.fromkeys(str(attributes["LINGUISTIC_TYPE_REF"]) for attributes, _ in writer.tiers.values())
    children = [
        Node("HEADER", {"MEDIA_FILE": "", "TIME_UNITS": "milliseconds"}, header),
        Node(
            "TIME_ORDER",
            {},
            [Node("TIME_SLOT", {"TIME_SLOT_ID": f"ts{n}", "TIME_VALUE": str(time)}) for n, time in slots],
        ),
        *(Node("TIER", attributes, nodes) for attributes, nodes in writer.tiers.values()),
        *(type_node(name, _TYPES.get(name, ASSOCIATION)) for name in types),
        *map(constraint_node, (SUBDIVISION, ASSOCIATION)),
        Node("EXTERNAL_REF", {"EXT_REF_ID": "punctuation", "TYPE": "iso12620", "VALUE": PUNCTUATION}),
    ]
    today = datetime.now(UTC).strftime("%Y-%m-%dT00:00:00Z")
    return Node("ANNOTATION_DOCUMENT", {"AUTHOR": "", "DATE": today, **_ROOT}, children).document("    ")

"""The roles of one speaker's tiers."""

import re
from dataclasses import dataclass, field

from igtassist.converters.eaf.tiers import Tier
from igtassist.igt import language_tags

FLEX_NAME = re.compile(r"(.*_)?(phrase|word|morph)-([A-Za-z]+)-(.+)")


@dataclass
class Morphs:
    tier: Tier
    gloss: Tier | None = None
    other_glosses: list[Tier] = field(default_factory=list)
    details: dict[str, Tier] = field(default_factory=dict)  # by the attribute of a morpheme that they hold


@dataclass
class Words:
    tier: Tier
    morphs: list[Morphs] = field(default_factory=list)  # any after the first stands in for a time-aligned one
    forms: Tier | None = None  # each word's hyphenated form; this may be the word tier itself
    gloss: Tier | None = None  # one gloss for each word, hyphenated or not
    category: Tier | None = None
    review: Tier | None = None
    of_morphs: bool = False  # the tier holds morphemes, and only their hyphens show the words


@dataclass
class Layout:
    sentence: Tier  # each of its annotations is a sentence
    text: Tier | None = None
    words: list[Words] = field(default_factory=list)  # any after the first stands in for a time-aligned one
    morph_line: Tier | None = None  # these three are for whole-line layouts
    gloss_line: Tier | None = None
    review: Tier | None = None
    reference: Tier | None = None
    translations: list[Tier] = field(default_factory=list)  # a top-level one is linked only by time
    notes: list[Tier] = field(default_factory=list)

    @property
    def in_lines(self) -> bool:
        return bool(self.morph_line or self.gloss_line)

    @property
    def speaker(self) -> str:
        if participant := self.sentence.participant or (self.text and self.text.participant):
            return participant
        return self.sentence.id.rpartition("@")[2] if "@" in self.sentence.id else ""

    def roles(self) -> list[tuple[str, Tier]]:
        found = [
            ("text", self.text),
            ("id", self.reference),
            ("morph", self.morph_line),
            ("gloss", self.gloss_line),
            ("review", self.review),
        ]
        for words in self.words:
            found += [("word", words.tier), ("word-gloss" if words.morphs else "gloss", words.gloss)]
            found += [
                ("morph", words.forms if words.forms is not words.tier else None),
                ("category", words.category),
                ("review", words.review),
            ]
            for morphs in words.morphs:
                found += [("morph", morphs.tier), ("gloss", morphs.gloss), *morphs.details.items()]
                found += [("other gloss", tier) for tier in morphs.other_glosses]
        found += [("translation", tier) for tier in self.translations] + [("note", tier) for tier in self.notes]
        return [(role, tier) for role, tier in found if tier]


def language_of(tier: Tier | None) -> str:
    """The language that a tier declares, by a name in FLEx's style or by its content language."""
    if tier is None:
        return ""
    named = FLEX_NAME.fullmatch(tier.id)
    tags = (named[4] if named else "", tier.element.get("LANG_REF", ""))
    return next((tag for tag in tags if language_tags.primary(tag)), "")


def without_speaker(tier: Tier) -> str:
    """A tier's name as any speaker's tier of that kind would have it."""
    return re.sub(r"@.*|^.*_(?=(phrase|word|morph)-)", "", tier.id)

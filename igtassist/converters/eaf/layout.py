"""One speaker's tiers, arranged by what they hold."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import cast

from igtassist.converters.eaf import time_links
from igtassist.converters.eaf.tiers import Tier, TierFile
from igtassist.converters.lines.fitting import row_for
from igtassist.converters.roles import names
from igtassist.converters.roles.names import Role
from igtassist.converters.roles.profiles import Profile
from igtassist.converters.roles.reading import Reading
from igtassist.converters.roles.survey import Guidance, Survey
from igtassist.igt import language_tags, leipzig
from igtassist.igt.model import AFFIX, is_word_line

# The tiers of each line. Any after the first is ours, and stands in for a time-aligned one.
Lines = dict[str, list[Tier]]
_NO_ANALYSIS = (Role.TEXT, Role.ID, Role.TRANSLATION, Role.NOTE, Role.WORD, Role.MORPH, Role.SPELLING)


@dataclass(eq=False)
class Morphs:
    """A tier that divides words into morphs, and the tiers below it."""

    tier: Tier
    lines: Lines = field(default_factory=dict)

    @property
    def forms(self) -> Tier | None:
        """The tier that has the morphs' forms, where the dividing one has a second spelling of them."""
        return self.lines[Role.MORPH][0] if Role.MORPH in self.lines else None


@dataclass(eq=False)
class Words:
    tier: Tier
    lines: Lines = field(default_factory=dict)  # also those of morphemes, if they do not hang from a tier of morphs
    morphs: list[Morphs] = field(default_factory=list)  # any after the first stands in for a time-aligned one
    forms: Tier | None = None  # each word's hyphenated form; this may be the word tier itself
    review: Tier | None = None
    of_morphs: bool = False  # the tier holds morphemes, and only their hyphens show the words


@dataclass(eq=False)
class Layout:
    sentence: Tier  # each of its annotations is a sentence
    text: Tier | None = None
    language: str = ""
    words: list[Words] = field(default_factory=list)  # any after the first stands in for a time-aligned one
    lines: dict[str, Tier] = field(default_factory=dict)  # in a layout of whole lines
    review: Tier | None = None  # of whole lines
    carried_flags: list[Tier] = field(default_factory=list)  # those of another format, which ELAN has imported
    reference: Tier | None = None
    translations: dict[str, Tier] = field(default_factory=dict)  # by language
    notes: list[Tier] = field(default_factory=list)
    hyphen: str = AFFIX

    @property
    def speaker(self) -> str:
        if participant := self.sentence.speaker or (self.text and self.text.speaker):
            return participant
        return self.sentence.name.rpartition("@")[2] if "@" in self.sentence.name else ""

    def analysis_tiers(self) -> Iterator[tuple[str, Tier]]:
        """Each tier of the analysis, with its line."""
        yield from self.lines.items()
        for words in self.words:
            yield Role.MORPH if words.of_morphs else Role.WORD, words.tier
            if words.forms and words.forms is not words.tier:
                yield Role.MORPH, words.forms
            yield from ((Role.MORPH, morphs.tier) for morphs in words.morphs if not morphs.forms)
            for lines in (words.lines, *(morphs.lines for morphs in words.morphs)):
                for line, tiers in lines.items():
                    # Glosses of words with no morphs under them are the only glosses that there are.
                    own = row_for(line, has_morph_line=bool(words.morphs or words.forms))
                    yield from ((own, tier) for tier in tiers)

    def roles(self) -> Iterator[tuple[str, Tier]]:
        single = [(Role.TEXT, self.text), (Role.ID, self.reference), (Role.REVIEW, self.review)]
        single += [(Role.REVIEW, words.review) for words in self.words]
        yield from ((role, tier) for role, tier in single if tier)
        yield from self.analysis_tiers()
        yield from ((Role.REVIEW, tier) for tier in self.carried_flags if tier.holds_flags)
        yield from ((Role.TRANSLATION, tier) for tier in self.translations.values())
        yield from ((Role.NOTE, tier) for tier in self.notes)


def survey_of(file: TierFile, guidance: Guidance) -> Survey:
    told_text = {
        t.name
        for t in file.tiers
        if Role.TEXT in (names.told_role(t.name, guidance.tiers), guidance.pinned.get(t.name))
    }
    profiles = list(map(Profile, file.tiers))
    unsure = time_links.link_by_time(profiles, told_text)
    if any(not tier.is_attached for tier in file.tiers):
        profiles = list(map(Profile, file.tiers))
    survey = Survey(profiles, guidance)
    # A tier that has no role beside the one with its times may be a speaker after all.
    used = {profile.track for profile, choice in survey.choices.items() if choice.role not in (Role.TEXT, Role.NOTE)}
    tied = {profile.track for question in survey.questions for _, profile in question}
    if free := [tier for tier in unsure if tier not in used and tier not in tied]:
        for tier in free:
            time_links.unlink(tier)
        return Survey(list(map(Profile, file.tiers)), guidance)
    return survey


def _tier(profile: Profile) -> Tier:
    return cast(Tier, profile.track)


def _sentence_tier(text: Tier | None, words: Tier | None) -> Tier:
    tier = (words.parent or words) if words else text
    assert tier
    while tier.parent and not tier.divides:
        tier = tier.parent
    return tier


def layout_of(reading: Reading, survey: Survey) -> Layout:
    text, words = reading.first(Role.TEXT), reading.having(Role.WORD)
    text_tier = _tier(text) if text else None
    layout = Layout(_sentence_tier(text_tier, _tier(words[0]) if words else None), text_tier)
    layout.language = next(filter(None, (_spoken_language(own, reading) for own in (*words[:1], text) if own)), "")
    layout.words = [_words(own, reading, survey) for own in words]
    analysis = [own for own, choice in reading.choices.items() if choice.role not in _NO_ANALYSIS]
    if not words:
        morphs = reading.first(Role.MORPH)
        for own in (*filter(None, [morphs]), *analysis):
            layout.lines.setdefault(row_for(survey.lines[own], has_morph_line=bool(morphs)), _tier(own))
    tree = [_tier(reading.root), *_tier(reading.root).descendants()]
    flags = [tier for tier in tree if tier.holds_flags and not any(tier is own.review for own in layout.words)]
    layout.review = next(
        (tier for tier in flags if layout.lines and not any("{" in c.value for c in tier.filled)), None
    )
    layout.reference = next(map(_tier, reading.having(Role.ID)), None)
    layout.notes = list(map(_tier, reading.having(Role.NOTE)))
    layout.carried_flags = [tier for tier in flags if tier is not layout.review] + layout.notes
    layout.translations = {tag: _tier(profile) for profile, tag in survey.translations(reading)}
    cut = "".join(value for own in (*words[:1], *reading.having(Role.MORPH)) for value in own.values)
    layout.hyphen = leipzig.EN_DASH if cut.count(leipzig.EN_DASH) > cut.count(AFFIX) else AFFIX
    return layout


def _words(own: Profile, reading: Reading, survey: Survey) -> Words:
    tier = _tier(own)
    words = Words(tier, review=next((child for child in tier.children if child.holds_flags), None))
    for morphs in (profile for profile in reading.having(Role.MORPH) if profile.track.is_below(tier)):
        is_hyphenated = morphs.fanout < 1.02 and morphs.hyphenated > own.hyphenated + 0.05
        if (is_hyphenated and survey.lines[morphs] == Role.MORPH) or not morphs.track.divides:
            words.forms = _tier(morphs)
        else:
            words.morphs.append(Morphs(_tier(morphs)))
    other_words = [profile.track for profile in reading.having(Role.WORD) if profile is not own]
    lines = {
        profile: survey.lines[profile]
        for profile, choice in reading.choices.items()
        if choice.role not in _NO_ANALYSIS
        and (profile.track.is_below(tier) or not (tier.ours or any(map(profile.track.is_below, other_words))))
    }
    gloss = next((profile for profile, line in lines.items() if line == Role.WORD_GLOSS), None)
    if gloss and not words.morphs and not words.forms:
        if own.hyphenated > 0.1 and (not gloss.size or gloss.beside(own, in_lines=False).cut_alike > 0.8):
            words.forms = tier
        words.of_morphs = not words.forms and own.affixes > 0.15
    for profile, line in lines.items():
        above = next((morphs for morphs in words.morphs if profile.track.is_below(morphs.tier)), None)
        if above and (line == Role.MORPH or not is_word_line(line)):
            above.lines.setdefault(line, []).append(_tier(profile))
        else:
            # Beside hyphenated forms, a gloss of the word is hyphenated too, unless another tier has that one.
            shared = row_for(line, has_morph_line=not words.forms)
            is_taken = shared in lines.values() or (line == Role.WORD_CATEGORY and profile.hyphenated < 0.05)
            words.lines.setdefault(line if is_taken else shared, []).append(_tier(profile))
    return words


def _spoken_language(own: Profile, reading: Reading) -> str:
    """ELAN gives new tiers a default content language, so a big one counts only if the words bear it out."""
    if names.FLEX_NAME.fullmatch(own.track.name):
        return names.language_in(own.track.name)
    tag = own.track.declared_language
    shared = any(other.track.declared_language == tag for other in reading.having(Role.TRANSLATION, Role.GLOSS))
    is_borne_out = own.language == language_tags.primary(tag)
    return tag if is_borne_out or not (shared or language_tags.is_big(tag)) else ""

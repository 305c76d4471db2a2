"""The roles of all the tracks of one file, and why each has its role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from igtassist.converters.roles import names, speech
from igtassist.converters.roles.assignment import Tree
from igtassist.converters.roles.names import Role, family
from igtassist.converters.roles.precedents import Precedents, name_key, pooled
from igtassist.converters.roles.profiles import Profile
from igtassist.converters.roles.reading import GLOSSES, Reading
from igtassist.converters.roles.scorer import Score
from igtassist.errors import FormatError
from igtassist.igt import language_tags
from igtassist.messages import remedies

_CLEARLY_LESS = 2.5  # in score: about what a fitting name is worth
_NEARLY_ALL = 0.95  # a few glosses more do not put a later line before the first
_ENOUGH = 0.7  # of the fullest gloss track's values, for an earlier one to be the main one


@dataclass(frozen=True)
class Guidance:
    """What is known of a file's tracks from outside the file."""

    tiers: tuple[tuple[str, str], ...] = ()  # from --tier: a role, and a wildcard pattern for names
    gloss_language: str = ""
    precedents: Precedents = field(default_factory=Precedents)
    # Roles by name, as they were when we wrote to the file. A further gloss has its language: `gloss:fr`.
    pinned: Mapping[str, str] = field(default_factory=dict)


def _pinned_role(pin: str) -> Role | None:
    name = pin.partition(":")[0]
    return Role(name) if name in tuple(Role) else None


class Survey:
    def __init__(self, profiles: Sequence[Profile], guidance: Guidance) -> None:
        self.profiles, self.guidance = profiles, guidance
        self._by_track = {profile.track: profile for profile in profiles}
        self.asked = {p: role for p in profiles if (role := names.told_role(p.track.name, guidance.tiers))}
        pinned = {p: role for p in profiles if (role := _pinned_role(guidance.pinned.get(p.track.name, "")))}
        self.told = self.asked | pinned | {p: Role.REVIEW for p in profiles if p.track.holds_flags}
        self._trees = {
            root: [root, *(self._by_track[track] for track in root.track.descendants())]
            for root in profiles
            if root.track.parent is None and root.track.cells
        }
        self._read({})
        if len(self._trees) > 1 and self.readings:
            # Speakers inform each other. A tree's own first reading must not count as a precedent for it.
            shown = {reading.root: self._shown_by(reading) for reading in self.readings}
            self._read(shown)
        self._lend_translations()
        self.choices = {profile: choice for reading in self.readings for profile, choice in reading.choices.items()}
        self.lines = self._name_lines()

    def _read(self, shown: Mapping[Profile, Precedents]) -> None:
        corpus = self.guidance.precedents
        everything = pooled([corpus, *shown.values()]) if shown else corpus
        results = []
        for root, tree in self._trees.items():
            others = everything.without(shown[root]) if root in shown else everything
            results.append(Tree(tree, self.told, others).best())
        self.all_readings = [reading for reading, _ in results]
        self.speech, self.repeats = speech.judge(self.all_readings, corpus)
        results = [result for result in results if self.speech.get(result[0].root, Score(0, {})).total > 0]
        self.readings = [reading for reading, _ in results]
        self.questions = [question for _, questions in results for question in questions]

    def _lend_translations(self) -> None:
        """Sentences may have the translations, while the analysis is under the intonation units that repeat them."""
        untranslated = [reading for reading in self.readings if not reading.filled(Role.TRANSLATION)]
        spoken_trees = {reading.root for reading in self.readings}
        for root, tree in self._trees.items():
            spelling = next((p for p in tree if p in self.repeats or self.told.get(p) is Role.SPELLING), None)
            if spelling is None or root in spoken_trees or not untranslated:
                continue
            lender, _ = Tree(tree, self.told | {spelling: Role.TEXT}, self.guidance.precedents).best()
            translations = {profile: lender.choices[profile] for profile in lender.filled(Role.TRANSLATION)}
            for reading in untranslated:
                if reading.spoken and speech.repeats(spelling, reading.spoken):
                    reading.choices |= translations

    def tree_of(self, reading: Reading) -> list[Profile]:
        return self._trees[reading.root]

    def _shown_by(self, reading: Reading) -> Precedents:
        shown = Precedents()
        for profile in self.tree_of(reading):
            choice = reading.choices.get(profile)
            if not profile.track.ours and not profile.track.holds_flags:
                shown.vote(profile, choice.role if choice else Role.NONE, glossed=reading.is_glossed)
        if reading.is_glossed and reading.spoken:
            shown.vocabulary = reading.spoken.vocabulary
        return shown

    @property
    def precedents(self) -> Precedents:
        """What this file shows to the others of its corpus."""
        found = pooled(map(self._shown_by, self.readings))
        found.languages = self._gloss_languages
        found.layout = frozenset(name_key(profile) for profile in self.profiles if profile.track.name)
        return found

    def differs_with(self, precedents: Precedents) -> bool:
        """Whether the file would be read otherwise in the light of these."""
        other = Survey(self.profiles, replace(self.guidance, precedents=precedents))
        return (other.pins, other.questions, other.gloss_language) != (self.pins, self.questions, self.gloss_language)

    @property
    def pins(self) -> dict[str, str]:
        """What makes another survey of this file come out the same."""
        return {profile.track.name: self.lines.get(profile, Role.NONE.value) for profile in self.profiles}

    @cached_property
    def _gloss_languages(self) -> dict[str, str]:
        """By the name that all speakers' tracks share, from the first of them that shows it."""
        glosses = [profile for reading in self.readings for profile in reading.filled(*GLOSSES)]
        return {p.bare_name: tag for p in reversed(glosses) if (tag := self._own_language(p))}

    def _own_language(self, profile: Profile) -> str:
        """What the glosses are seen to be in overrules ELAN's content language, which is often just its default."""
        named = names.language_in(profile.track.name)
        declared, seen = profile.track.declared_language, profile.gloss_language
        return named or (declared if language_tags.agree(declared, seen) else "") or seen

    def language_of(self, profile: Profile) -> str:
        """The language of a gloss track, or "" if nothing shows it."""
        pinned = self.guidance.pinned.get(profile.track.name, "").partition(":")[2]
        return (
            names.language_in(profile.track.name)
            or pinned
            or (self._own_language(profile) if profile.size else "")
            or self._gloss_languages.get(profile.bare_name)
            or self.guidance.precedents.languages.get(profile.bare_name)
            or profile.track.declared_language
        )

    def _name_lines(self) -> dict[Profile, str]:
        """The line of each track of an analysis. All speakers have their main glosses in one language."""
        glosses = [p for p, choice in self.choices.items() if choice.role in GLOSSES]
        languages = {profile: self.language_of(profile) for profile in glosses}
        self.gloss_sizes: dict[str, int] = {}
        for profile in glosses:
            self.gloss_sizes[languages[profile]] = self.gloss_sizes.get(languages[profile], 0) + profile.size
        self.gloss_language = self._main_language(languages)
        lines = {p: str(choice.role) for p, choice in self.choices.items()}
        for reading in self.readings:
            for divider, forms in zip(reading.having(Role.MORPH), reading.having(Role.MORPH_FORM), strict=False):
                lines |= {divider: Role.SPELLING, forms: Role.MORPH}
        lines |= {profile: Role.SPELLING for profile in self.repeats if profile not in self.choices}
        lines |= {profile: role for profile, role in self.told.items() if role is Role.SPELLING}
        rivals: dict[tuple[object, ...], list[Profile]] = {}
        for reading in self.readings:
            for profile in reading.having(*GLOSSES):
                spare = next((track for track in profile.track.ancestors() if track.ours), None)
                rivals.setdefault((reading.root, spare, reading.choices[profile].role), []).append(profile)
        for group in rivals.values():
            main = self._main_gloss(group, languages)
            for profile in group:
                if profile is not main:
                    tag = languages[profile]
                    alike = [other for other in group if languages[other] == tag]
                    if not tag or main in alike or profile is not max(alike, key=lambda other: other.size):
                        tag = _private_tag(tag, profile)
                    lines[profile] += ":" + tag
        return lines

    @property
    def spellings(self) -> list[str]:
        """The names of the tracks that hold a second spelling."""
        return [profile.track.name for profile in self.profiles if self.lines.get(profile) == Role.SPELLING]

    def _is_told_main(self, profile: Profile) -> bool:
        pin = self.guidance.pinned.get(profile.track.name)
        return ":" not in pin if pin else profile in self.asked

    def _main_language(self, languages: Mapping[Profile, str]) -> str:
        if told := [profile for profile in languages if self._is_told_main(profile)]:
            return next(filter(None, map(languages.get, told)), "")
        wanted = self.guidance.gloss_language
        if wanted:
            same = (tag for tag in languages.values() if language_tags.primary(tag) == language_tags.primary(wanted))
            return wanted if wanted in languages.values() else next(same, wanted)
        declared = all(names.language_in(profile.track.name) for profile in languages)
        enough = max(self.gloss_sizes.values(), default=0) * (_NEARLY_ALL if declared else _ENOUGH)
        return next((tag for tag, size in self.gloss_sizes.items() if size >= enough), "")

    def _main_gloss(self, group: list[Profile], languages: Mapping[Profile, str]) -> Profile | None:
        told = [profile for profile in group if self._is_told_main(profile)]
        open_ = [profile for profile in group if profile.track.name not in self.guidance.pinned]
        exact = [profile for profile in open_ if languages[profile] == self.gloss_language]
        fitting = told or exact or [p for p in open_ if language_tags.agree(languages[p], self.gloss_language)]
        enough = _ENOUGH * max((profile.size for profile in fitting), default=0)
        full = [self.choices[profile] for profile in fitting if profile.size >= enough]
        if settled := [choice for choice in full if choice.is_settled]:
            return settled[0].profile
        best = max((choice.score.total for choice in full), default=0)
        return next((choice.profile for choice in full if choice.score.total > best - _CLEARLY_LESS), None)

    def translations(self, reading: Reading) -> list[tuple[Profile, str]]:
        """Each with its language. The one for the glosser comes first: one in the language of the glosses."""
        profiles = reading.having(Role.TRANSLATION)
        fullest = max((profile.size for profile in profiles), default=0)
        best = max((reading.choices[profile].score.total for profile in profiles), default=0.0)
        tags = {}
        for profile in profiles:
            declared = profile.track.declared_language
            declared = declared if language_tags.agree(declared, profile.language) else ""
            pinned = self.guidance.pinned.get(profile.track.name, "").partition(":")[2]
            tags[profile] = names.language_in(profile.track.name) or pinned or declared or profile.language

        def rank(profile: Profile) -> tuple[bool, ...]:
            fits = language_tags.primary(tags[profile]) == language_tags.primary(self.gloss_language) != ""
            is_clear = profile.named is Role.TRANSLATION or reading.choices[profile].score.total > best - _CLEARLY_LESS
            return profile.track.is_attached, is_clear, fits, 2 * profile.size > fullest

        found: dict[str, Profile] = {}
        for profile in sorted(profiles, key=rank, reverse=True):
            found[
                tags[profile] if tags[profile] not in found else _private_tag(tags[profile], profile) + str(len(found))
            ] = profile
        return [(profile, tag) for tag, profile in found.items()]

    def check_options(self) -> None:
        """A --tier that cannot be honoured must not be passed over."""
        for tree in self._trees.values():
            for role in dict.fromkeys(self.asked[p] for p in tree if p in self.asked):
                asked = [p for p in tree if self.asked.get(p) is role]
                is_honoured = role in (Role.NONE, Role.SPELLING) or any(map(self._is_usable, asked))
                if not is_honoured and self._is_in_use(tree, asked):
                    detail = f"{asked[0].track.name} cannot have the role {role}: {_NEEDS[family(role)]}."
                    raise FormatError(detail, remedies.EXPLAIN_ROLES)

    def _is_usable(self, profile: Profile) -> bool:
        """Whether a track has its role and, if that makes it a line of an analysis, ever pairs with the words."""
        choice = self.choices.get(profile)
        return choice is not None and choice.pairs_up

    def _is_in_use(self, tree: list[Profile], asked: list[Profile]) -> bool:
        """A pattern may also match the empty tiers of a speaker who says nothing."""
        return any(p.size for p in asked) or any(p in self.choices for p in tree)


_NEEDS = {
    Role.TEXT: "a transcription holds whole sentences",
    Role.WORD: "words stand one to an annotation, below their sentence",
    Role.MORPH: "morphs stand under the words, or on a line that pairs with them",
    Role.GLOSS: "glosses stand under the words or morphs, or on a line that pairs with them",
    Role.CATEGORY: "categories stand under the words or morphs, or on a line that pairs with them",
    Role.TRANSLATION: "a translation belongs to whole sentences of a transcription",
    Role.NOTE: "a note belongs to whole sentences of a transcription",
}
_NEEDS |= dict.fromkeys((Role.CITATION, Role.HOMOGRAPH, Role.TYPE), "that line stands under the morphs")


def _private_tag(tag: str, profile: Profile) -> str:
    name = "".join(c for c in profile.bare_name.lower() if c.isascii() and c.isalnum())
    return f"{tag or 'und'}-x-{name[-8:] or 'tier'}"

"""The roles of all the tracks of one file, and why each has its role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from igtassist.converters.roles import names, speech
from igtassist.converters.roles.assignment import Reading, Tree
from igtassist.converters.roles.names import Role, family
from igtassist.converters.roles.precedents import Precedents, name_key, pooled
from igtassist.converters.roles.profiles import Profile
from igtassist.converters.roles.scorer import Score
from igtassist.errors import FormatError
from igtassist.igt import language_tags

_GLOSSES = (Role.GLOSS, Role.WORD_GLOSS)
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
        self._asked = {p: role for p in profiles if (role := names.told_role(p.track.name, guidance.tiers))}
        pinned = {p: role for p in profiles if (role := _pinned_role(guidance.pinned.get(p.track.name, "")))}
        self.told = self._asked | pinned | {p: Role.REVIEW for p in profiles if p.track.holds_flags}
        self._trees = [
            [root, *(self._by_track[track] for track in root.track.descendants())]
            for root in profiles
            if root.track.parent is None and root.track.cells
        ]
        self._read({})
        if len(self._trees) > 1 and self.readings:
            # Speakers inform each other. A tree's own first reading must not count as a precedent for it.
            shown = {reading.root: self._shown_by(reading) for reading in self.readings}
            self._read(shown)
        self.lines = self._name_lines()

    def _read(self, shown: Mapping[Profile, Precedents]) -> None:
        corpus = self.guidance.precedents
        results = []
        for tree in self._trees:
            others = [precedents for root, precedents in shown.items() if root is not tree[0]]
            results.append(Tree(tree, self.told, pooled([corpus, *others]) if others else corpus).best())
        self.all_readings = [reading for reading, _ in results]
        self.speech = speech.judge(self.all_readings, self.told, corpus)
        results = [result for result in results if self.speech.get(result[0].root, Score(0, {})).total > 0]
        self.readings = [reading for reading, _ in results]
        self.ties = [tie for _, ties in results for tie in ties]
        self.choices = {profile: choice for reading in self.readings for profile, choice in reading.choices.items()}

    def _shown_by(self, reading: Reading) -> Precedents:
        shown = Precedents()
        for track in (reading.root.track, *reading.root.track.descendants()):
            profile = self._by_track[track]
            choice = reading.choices.get(profile)
            if not track.ours and not track.holds_flags:
                shown.vote(profile, choice.role if choice else Role.NONE, glossed=reading.is_glossed)
        if reading.is_glossed and reading.spoken:
            shown.vocabulary = reading.spoken.vocabulary
        return shown

    @property
    def precedents(self) -> Precedents:
        """What this file shows to the others of its corpus."""
        found = pooled(map(self._shown_by, self.readings))
        glosses = (p for p, choice in self.choices.items() if choice.role in _GLOSSES and p.size)
        found.languages = {p.bare_name: tag for p in glosses if (tag := self._own_language(p))}
        found.layout = frozenset(name_key(profile) for profile in self.profiles if profile.track.name)
        return found

    def differs_with(self, precedents: Precedents) -> bool:
        """Whether the file would be read otherwise in the light of these."""
        other = Survey(self.profiles, replace(self.guidance, precedents=precedents))
        return (other.pins, other.ties, other.gloss_language) != (self.pins, self.ties, self.gloss_language)

    @property
    def pins(self) -> dict[str, str]:
        """What makes another survey of this file come out the same."""
        return {profile.track.name: self.lines.get(profile, Role.NONE.value) for profile in self.profiles}

    def _own_language(self, profile: Profile) -> str:
        """What the glosses are seen to be in overrules ELAN's content language, which is often just its default."""
        named = names.language_in(profile.track.name)
        declared, seen = profile.track.declared_language, profile.gloss_language
        return named or (declared if language_tags.agree(declared, seen) else "") or seen

    def language_of(self, profile: Profile) -> str:
        """The language of a gloss track, or "" if nothing shows it."""
        pinned = self.guidance.pinned.get(profile.track.name, "").partition(":")[2]
        twins = [
            p for p in self.profiles if p.bare_name == profile.bare_name and p in self.choices and p is not profile
        ]
        return next(
            filter(
                None,
                (
                    names.language_in(profile.track.name),
                    pinned,
                    self._own_language(profile) if profile.size else "",
                    *(self._own_language(twin) for twin in twins if twin.size),
                    self.guidance.precedents.languages.get(profile.bare_name),
                    profile.track.declared_language,
                ),
            ),
            "",
        )

    def _name_lines(self) -> dict[Profile, str]:
        """The line of each track of an analysis. All speakers have their main glosses in one language."""
        glosses = [p for p, choice in self.choices.items() if choice.role in _GLOSSES]
        languages = {profile: self.language_of(profile) for profile in glosses}
        self.gloss_sizes: dict[str, int] = {}
        for profile in glosses:
            self.gloss_sizes[languages[profile]] = self.gloss_sizes.get(languages[profile], 0) + profile.size
        self.gloss_language = self._main_language(languages)
        lines = {p: str(choice.role) for p, choice in self.choices.items()}
        rivals: dict[tuple[object, ...], list[Profile]] = {}
        for reading in self.readings:
            for profile in reading.having(*_GLOSSES):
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

    def _is_told_main(self, profile: Profile) -> bool:
        pin = self.guidance.pinned.get(profile.track.name)
        return ":" not in pin if pin else profile in self._asked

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
        best = max((self.choices[profile].score.total for profile in fitting), default=0)
        full = [profile for profile in fitting if profile.size >= enough]
        return next((p for p in full if self.choices[p].score.total > best - _CLEARLY_LESS), next(iter(full), None))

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
        for tree in self._trees:
            for role in dict.fromkeys(self._asked[p] for p in tree if p in self._asked):
                asked = [p for p in tree if self._asked.get(p) is role]
                if role is not Role.NONE and not any(p in self.choices for p in asked) and self._is_in_use(tree, asked):
                    raise FormatError(
                        f"--tier {role}={asked[0].track.name} cannot be honoured: {_NEEDS[family(role)]}. "
                        "`igtassist check --explain` shows how the file is read without it."
                    )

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

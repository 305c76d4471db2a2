"""The best reading of one tree of tracks.

A reading starts from a spine: the transcription, the words and the morphs, any of which may be missing. The spine
says which roles each other track can have, and beside what it is measured. The highest total wins.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from igtassist.converters.roles.evidence import Proposal
from igtassist.converters.roles.grounds import Ground, is_conventional
from igtassist.converters.roles.morph_forms import tier_of_forms
from igtassist.converters.roles.names import Role, family
from igtassist.converters.roles.precedents import Precedents
from igtassist.converters.roles.profiles import Profile
from igtassist.converters.roles.questions import Question, questions_about
from igtassist.converters.roles.reading import Choice, Reading
from igtassist.converters.roles.scorer import Score, score
from igtassist.converters.roles.tracks import LineTrack, Track

_ONLY_OF_MORPHS = (Role.CITATION, Role.HOMOGRAPH, Role.TYPE)
_OF_MORPHS = (Role.GLOSS, Role.CATEGORY, *_ONLY_OF_MORPHS)
_OF_WORDS = (Role.WORD_GLOSS, Role.WORD_CATEGORY)
_OF_SENTENCES = (Role.TRANSLATION, Role.NOTE, Role.ID)
_OF_SPEECH = (Role.TEXT, Role.WORD, Role.MORPH)
_BEAM = 3  # candidates that are tried for each part of the spine
_HOPELESS = -2.0  # a part of the spine may score below 0, if the tracks under it make up for that
_HALF = 0.5
_NEARLY_ALL = 0.8
_SOME_TOKENS = 0.3  # the share of single words below which a track cannot be the words
_DIVIDED = 1.3  # cells under one parent, on a tier that holds parts of words
_SOME_HYPHENS = 0.1  # the share of hyphenated values on a tier of whole segmentations
_CUT_ALIKE = 0.6  # the share of those that a track matches part for part, if it is about the morphs
_FINER = 1.1  # tokens for each word, on a line that has one for each morph


class Spine(NamedTuple):
    text: Choice | None
    words: Choice | None
    morphs: Choice | None


class Tree:
    """Tracks that hang from one root."""

    def __init__(self, profiles: list[Profile], told: Mapping[Profile, Role], precedents: Precedents) -> None:
        """`profiles` start with the root's. `told` are roles that the user gave, or that a record of ours holds."""
        self._profiles, self._told, self._precedents = profiles, told, precedents
        self._open = [p for p in profiles if p.track.name and told.get(p) not in (Role.NONE, Role.REVIEW)]
        self._choices: dict[tuple[object, ...], Choice] = {}
        cut = [p.track for p in profiles if p.is_cut_into_tokens]
        self._whole = [p for p in self._open if not any(track in cut for track in p.track.ancestors())]
        self._sentences = max((p.size for p in self._whole), default=0)

    def best(self) -> tuple[Reading, list[Question]]:
        """The best reading, and what the user must settle about it."""
        readings = sorted(map(self._complete, self._spines()), key=lambda reading: -reading.total)
        best = readings[0] if readings else Reading(self._profiles[0])
        questions = questions_about(best, readings[1:])
        for other in readings[1:]:
            best.passed_over += other.choices.values()
        if words := best.first(Role.WORD):
            self._add_spares(best, words)
        order = {profile: place for place, profile in enumerate(self._profiles)}
        best.choices = dict(sorted(best.choices.items(), key=lambda item: (item[0].track.ours, order[item[0]])))
        return best, questions

    def _known_role(self, own: Profile) -> Role | None:
        return self._told.get(own) or own.track.declared_role

    def _weigh(
        self,
        own: Profile,
        roles: Iterable[Role],
        base: Profile | None,
        *,
        in_lines: bool = False,
        in_place: float = 0.0,
        part_for_part: bool = False,
    ) -> Iterator[Choice]:
        """A choice for each of these roles that neither the user nor the file has ruled out."""
        for role in roles:
            key = (own, role, base, in_lines, in_place, part_for_part)
            if key not in self._choices and self._may_have(own, role):
                proposal = Proposal(
                    own,
                    role,
                    base,
                    in_lines=in_lines,
                    in_place=in_place,
                    part_for_part=part_for_part,
                    sentences=self._sentences,
                    precedents=self._precedents,
                )
                self._choices[key] = Choice(own, role, score(proposal), self._ground(proposal), proposal.pairs_up)
            if key in self._choices:
                yield self._choices[key]

    def _may_have(self, own: Profile, role: Role) -> bool:
        known = self._known_role(own)
        if known is None or family(known) is family(role):
            return True
        if own in self._told:
            # A second spelling of the morphs may be what divides the words: see `tier_of_forms`.
            return known is Role.SPELLING and role is Role.MORPH and own.track.divides and bool(own.track.children)
        is_in_two_writing_systems = sum(other.track.declared_role is known for other in self._profiles) > 1
        return role is Role.SPELLING and known in _OF_SPEECH and is_in_two_writing_systems

    def _ground(self, proposal: Proposal) -> Ground:
        if proposal.own in self._told:
            return Ground.USER
        if proposal.own.track.declared_role and proposal.role not in (Role.SPELLING, Role.CORRECTED):
            return Ground.DECLARATION
        return Ground.CONVENTION if is_conventional(proposal) else Ground.EVIDENCE

    # The spines that are worth trying.

    def _spines(self) -> Iterator[Spine]:
        for words in _beam(self._as_words()):
            texts = _beam(self._as_text(words and words.profile))
            if words:
                morphs = _beam(self._as_morphs(words.profile))
                yield from (Spine(text, words, morph) for text, morph in product(texts, morphs))
                continue
            for text in filter(None, texts):
                lines = _beam(self._as_morph_line(text.profile))
                yield from (Spine(text, None, line) for line in lines)

    def _of_sentences(self, words: Profile | None) -> list[Profile]:
        return [own for own in self._whole if not (words and words.track in own.track.ancestors())]

    def _lines_of(self, text: Profile) -> list[Profile]:
        return [own for own in self._whole if own.track not in text.track.ancestors()]

    def _between(self, lower: Profile, upper: Profile) -> list[Profile]:
        return [p for p in self._profiles if lower.track.is_below(p.track) and p.track.is_below(upper.track)]

    def _as_words(self) -> Iterator[Choice]:
        for own in self._open:
            holds_tokens = own.single_words > _SOME_TOKENS if own.size else own.track.divides
            if holds_tokens and own.track.can_hold_words and not _is_spare(own):
                yield from self._weigh(own, [Role.WORD], self._spelled_by(own))

    def _spelled_by(self, words: Profile) -> Profile | None:
        """The sentences that some words would be those of. Toolbox imports may have only a translation there."""
        texts = [p for p in self._of_sentences(words) if p.size and not p.numbering] if words.size else []
        text = max(texts, key=lambda other: words.beside(other, in_lines=False).spells, default=None)
        if not text or text.track.children or not text.language:
            return text
        return text if words.beside(text, in_lines=False).is_spelled_alike else None

    def _as_morphs(self, words: Profile) -> Iterator[Choice]:
        for own in self._open:
            if not own.track.is_below(words.track) or _is_spare(own):
                continue
            # Below a tier that divides the words, all others speak of its parts.
            if not any(p.is_divided or (p.track.divides and not p.size) for p in self._between(own, words)):
                yield from self._weigh(own, [Role.MORPH], words)

    def _as_morph_line(self, text: Profile) -> Iterator[Choice]:
        for own in self._lines_of(text):
            yield from self._weigh(own, [Role.MORPH], text, in_lines=True)

    def _as_text(self, words: Profile | None) -> Iterator[Choice]:
        for own in self._of_sentences(words):
            # Words that hang from parts of a transcription, such as intonation units, are those of the parts.
            parts = self._between(words, own) if words else []
            if not any(part.track.divides and _is_written(part) for part in parts):
                yield from self._weigh(own, [Role.TEXT], words, in_place=self._in_place_of_text(own, words))

    def _in_place_of_text(self, own: Profile, words: Profile | None) -> float:
        """A transcription is what the words hang from, or else the highest or first track that is written in."""
        written = [p.track for p in self._whole if _is_written(p)]
        if words and words.track.parent in (own.track, *written):
            return float(words.track.parent is own.track)
        if own.track not in written or (own.track.is_attached and any(map(own.track.is_below, written))):
            return 0.0
        if any(track.is_below(own.track) and track.is_attached for track in written):
            return 1.0
        return own.track.order_counts if own.track is self._usual_text(written) else 0.0

    def _usual_text(self, written: list[Track[Any]]) -> Track[Any]:
        """Of those that are named as the text, the last above the morphs or else the first."""
        named = [p for p in self._whole if p.track in written and p.named is Role.TEXT]
        morphs = next((place for place, p in enumerate(self._whole) if p.named is Role.MORPH), 0)
        above = [p for p in named if p in self._whole[:morphs]]
        return next((p.track for p in (*reversed(above), *named)), written[0])

    # What the other tracks can be, given a spine.

    def _complete(self, spine: Spine) -> Reading:
        reading = Reading(self._profiles[0], {choice.profile: choice for choice in spine if choice})
        text, words, morphs = (choice and choice.profile for choice in spine)
        spoken = text or words
        assert spoken
        if words and morphs:
            self._find_forms(reading, words, morphs)
        others = [own for own in self._of_sentences(words) if own not in reading.choices]
        if words:
            options = list(self._under_words(words, morphs))
        else:
            options = list(self._in_lines(spoken, morphs))
            others = [own for own in others if own in self._told or not _belongs_to(own, morphs, spoken)]
        reading.take_best([*self._beside_sentences(others, spoken), *options])
        return reading

    def _find_forms(self, reading: Reading, words: Profile, morphs: Profile) -> None:
        forms = tier_of_forms(words, morphs, self._open, self._told, self._precedents)
        if forms:
            ground = Ground.USER if forms in self._told else Ground.EVIDENCE
            reading.choices[forms] = Choice(forms, Role.MORPH_FORM, Score(1.0, {"spells the words best": 1.0}), ground)
        elif self._told.get(morphs) is Role.SPELLING:
            del reading.choices[morphs]

    def _beside_sentences(self, tracks: list[Profile], spoken: Profile) -> list[Choice]:
        options = [choice for own in tracks for choice in self._weigh(own, [Role.SPELLING], spoken)]
        for own in tracks:
            if own.track.can_hold_sentences or own in self._told or own.named is Role.NOTE:
                options += self._weigh(own, _OF_SENTENCES, spoken)
        if any(map(_is_known_translation, options)):
            return [c for c in options if c.role is not Role.TRANSLATION or _may_join_translation(c, spoken)]
        return options

    def _under_words(self, words: Profile, morphs: Profile | None) -> Iterator[Choice]:
        for own in self._open:
            track = own.track
            if own in (words, morphs) or self._is_under_a_spare(own, words, morphs):
                continue
            if morphs and track.is_below(morphs.track):
                # An empty tier needs no name to be the gloss, if it is right under the morphs.
                in_place = float(track.parent is morphs.track)
                yield from self._weigh(own, (*_OF_MORPHS, Role.SPELLING), morphs, in_place=in_place)
                if not morphs.is_divided:
                    yield from self._weigh(own, [Role.WORD_CATEGORY], words)
            elif track.is_below(words.track):
                yield from self._beside_morphs(own, words, morphs)
            elif track.parent is words.track.parent and own.is_cut_into_tokens:
                yield from self._weigh(own, [Role.WORD_GLOSS], words)

    def _is_under_a_spare(self, own: Profile, words: Profile, morphs: Profile | None) -> bool:
        return any(p.track.ours and p.track.divides and p is not morphs for p in (own, *self._between(own, words)))

    def _beside_morphs(self, own: Profile, words: Profile, morphs: Profile | None) -> Iterator[Choice]:
        """A track under the words may still speak of morphs: part by part, or in one hyphenated value."""
        if any(p.fanout > _DIVIDED for p in self._between(own, words)):
            return
        is_of_morphs = self._told.get(own) in _ONLY_OF_MORPHS
        if morphs and (is_of_morphs or _goes_part_for_part(own, morphs)):
            roles = _OF_MORPHS if own.size or is_of_morphs else [Role.GLOSS]
            yield from self._weigh(own, roles, morphs, part_for_part=True)
            return
        yield from self._weigh(own, (*_OF_WORDS, Role.SPELLING), words)
        leads_to_morphs = morphs is not None and morphs.track.is_below(own.track)
        yield from self._weigh(own, [Role.CORRECTED], words, in_place=float(leads_to_morphs))

    def _in_lines(self, text: Profile, morphs: Profile | None) -> Iterator[Choice]:
        for own in self._lines_of(text):
            if own is morphs:
                continue
            if not morphs:
                in_place = float(own.beside(text, in_lines=True).is_always_word_for_word)
                yield from self._weigh(own, _OF_WORDS, text, in_lines=True, in_place=in_place)
            elif self._is_by_word(own, morphs):
                yield from self._weigh(own, _OF_WORDS, text, in_lines=True)
            else:
                # Its place is under the morphs if it follows them where they differ from the words.
                in_place = float(_is_finer(morphs, text) and own.beside(morphs, in_lines=True).is_token_for_token)
                yield from self._weigh(
                    own, _OF_MORPHS, morphs if morphs.size else text, in_lines=True, in_place=in_place
                )
            # An empty tier that can divide the sentence is waiting for its words.
            if morphs and (own.size or own in self._told or not own.track.divides):
                in_place = float(self._leads_to(own, text, morphs))
                yield from self._weigh(own, [Role.CORRECTED], text, in_lines=True, in_place=in_place)

    def _leads_to(self, own: Profile, text: Profile, morphs: Profile) -> bool:
        """Whether a line stands between the text and the morphs."""
        place = self._profiles.index
        is_between = own.track.order_counts == 1 and place(text) < place(own) < place(morphs)
        return is_between or morphs.track.is_below(own.track)

    def _is_by_word(self, own: Profile, morphs: Profile) -> bool:
        if known := self._known_role(own):
            return known in _OF_WORDS
        return own.beside(morphs, in_lines=True).ignores_cuts > _HALF

    def _add_spares(self, reading: Reading, words: Profile) -> None:
        """Our own tiers of words and morphs, beside time-aligned ones, with the lines under each."""
        spares = [p for p in self._open if p.track.ours and p.track.divides and p not in reading.choices]
        for spare in spares:
            if spare.track.parent is words.track.parent:
                below = (p for p in self._open if p.track.parent is spare.track and p.track.divides)
                base, role, morphs = spare, Role.WORD, next(below, None)
            elif spare.track.parent is words.track:
                base, role, morphs = words, Role.MORPH, spare
            else:
                continue
            part = Reading(reading.root, {spare: Choice(spare, role, Score(0.0, {}), Ground.USER)})
            if morphs:
                part.choices[morphs] = Choice(morphs, Role.MORPH, Score(0.0, {}), Ground.USER)
            options = self._under_words(base, morphs)
            part.take_best(choice for choice in options if choice.profile.track.is_below(spare.track))
            reading.choices |= part.choices


def _beam(choices: Iterable[Choice]) -> list[Choice | None]:
    """The best few, and None for a spine that lacks this part."""
    hopeful = [c for c in choices if c.is_settled or c.worth > (_HOPELESS if c.profile.size else 0)]
    return [*sorted(hopeful, key=lambda choice: -choice.worth)[:_BEAM], None]


def _is_written(own: Profile) -> bool:
    return bool(own.size) and own.prose > _HALF and not own.numbering


def _is_spare(own: Profile) -> bool:
    """A tier of ours stands in for a time-aligned one beside it, which is the one to weigh."""
    siblings = own.track.parent.children if own.track.parent else []
    return own.track.ours and any(not track.ours and track.cells and track.divides for track in siblings)


def _goes_part_for_part(own: Profile, morphs: Profile) -> bool:
    if morphs.is_divided:
        return bool(own.size) and own.is_divided
    if not own.size:
        return morphs.hyphenated > _SOME_HYPHENS
    return bool(morphs.size) and own.beside(morphs, in_lines=False).cut_alike > _CUT_ALIKE


def _belongs_to(own: Profile, morphs: Profile | None, text: Profile) -> bool:
    """Whether a line follows the morphs or words so closely that it cannot be about the sentence as a whole."""
    if not own.size or own.beside(text, in_lines=True).is_spelled_alike:
        return False
    if not morphs or not morphs.size:
        beside_text = own.beside(text, in_lines=True)
        return beside_text.is_always_word_for_word and bool(own.gloss_language)
    comparison = own.beside(morphs, in_lines=True)
    return comparison.is_mark_for_mark or (_is_finer(morphs, text) and comparison.is_token_for_token)


def _is_finer(morphs: Profile, text: Profile) -> bool:
    """Whether a line has a token for each morph, and not one for each word."""
    return morphs.beside(text, in_lines=True).finer > _FINER


def _is_named(choice: Choice) -> bool:
    return choice.is_settled or choice.profile.named is choice.role


def _may_join_translation(choice: Choice, spoken: Profile) -> bool:
    """In an excerpt, some remarks read just like a translation. Toolbox records and tables have many such fields."""
    own = choice.profile
    if _is_named(choice) or not own.track.is_attached:
        return True
    return not isinstance(own.track, LineTrack) and own.size >= _NEARLY_ALL * spoken.size


def _is_known_translation(choice: Choice) -> bool:
    is_named_so = choice.role is Role.TRANSLATION and _is_named(choice)
    return is_named_so and choice.is_likely and bool(choice.profile.track.cells)

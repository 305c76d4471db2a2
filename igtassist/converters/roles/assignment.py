"""The best assignment of roles to one tree of tracks.

A reading starts from a spine: the transcription, the words and the morphs, any of which may be missing. The spine
says which roles each other track can have, and beside what it is measured. The highest total wins.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from igtassist.converters.roles.evidence import Proposal
from igtassist.converters.roles.names import Role, family
from igtassist.converters.roles.precedents import Precedents
from igtassist.converters.roles.profiles import Profile
from igtassist.converters.roles.scorer import Score, score
from igtassist.converters.roles.tracks import Track

_OF_MORPHS = (Role.GLOSS, Role.CATEGORY, Role.CITATION, Role.HOMOGRAPH, Role.TYPE)
_OF_WORDS = (Role.WORD_GLOSS, Role.WORD_CATEGORY, Role.CORRECTED)
_OF_SENTENCES = (Role.TRANSLATION, Role.NOTE, Role.ID)
_SEVERAL = (Role.GLOSS, Role.WORD_GLOSS, Role.TRANSLATION, Role.NOTE)  # one tree can have several of these
_TOLD = 100.0  # outweighs all evidence
_BEAM = 3  # candidates that are tried for each part of the spine
_HOPELESS = -2.0  # a part of the spine may score below 0, if the tracks under it make up for that
_FURTHER = 0.1  # a second gloss or translation says little about whether the spine is right
_TIE = 0.5


class Choice(NamedTuple):
    profile: Profile
    role: Role
    score: Score


@dataclass
class Reading:
    root: Profile
    choices: dict[Profile, Choice] = field(default_factory=dict)
    passed_over: list[Choice] = field(default_factory=list)  # every other role that was weighed
    total: float = 0.0

    def having(self, *roles: Role) -> list[Profile]:
        return [profile for profile, choice in self.choices.items() if choice.role in roles]

    def first(self, *roles: Role) -> Profile | None:
        return next(iter(self.having(*roles)), None)

    @property
    def is_glossed(self) -> bool:
        return any(profile.size for profile in self.having(Role.GLOSS, Role.WORD_GLOSS))

    @property
    def spoken(self) -> Profile | None:
        """The track that best shows what was said."""
        return next((profile for profile in self.having(Role.TEXT) + self.having(Role.WORD) if profile.size), None)


class Tree:
    def __init__(self, profiles: list[Profile], told: Mapping[Profile, Role], precedents: Precedents) -> None:
        """`profiles` start with the root's. `told` are roles that the user gave, or that a record of ours holds."""
        self._profiles, self._told, self._precedents = profiles, told, precedents
        self._open = [p for p in profiles if p.track.name and told.get(p) not in (Role.NONE, Role.REVIEW)]
        self._scores: dict[tuple[object, ...], Choice | None] = {}
        cut = [p.track for p in profiles if p.is_cut_into_tokens]
        self._whole = [p for p in self._open if not any(track in cut for track in p.track.ancestors())]
        self._sentences = max((p.size for p in self._whole), default=0)

    def _weigh(
        self, own: Profile, role: Role, base: Profile | None, *, in_lines: bool = False, first: float = 0.0
    ) -> Choice | None:
        key = (own, role, base, in_lines, first)
        if key not in self._scores:
            proposal = Proposal(own, role, base, in_lines, self._sentences, self._precedents, first)
            self._scores[key] = self._choice(proposal)
        return self._scores[key]

    def _choice(self, proposal: Proposal) -> Choice | None:
        told = self._told.get(proposal.own)
        if told and family(told) != family(proposal.role):
            return None
        found = score(proposal)
        if told:
            # Not even the user can make a line of analysis out of one that never pairs with the words.
            if (
                proposal.in_lines
                and proposal.own.size > 2
                and proposal.measure(lambda c: c.in_step < 0.2 > c.spells - 0.4)
            ):
                return None
            found = Score(found.total + _TOLD, {"was given this role": _TOLD} | found.reasons)
        return Choice(proposal.own, proposal.role, found)

    def best(self) -> tuple[Reading, list[tuple[Role, list[Profile]]]]:
        """The best reading, and the roles in which another track would do as well."""
        readings = sorted(map(self._complete, self._spines()), key=lambda reading: -reading.total)
        best = readings[0] if readings else Reading(self._profiles[0])
        for other in readings[1:]:
            best.passed_over += other.choices.values()
        for words in best.having(Role.WORD)[:1]:
            self._add_spares(best, words)
        order = {profile: place for place, profile in enumerate(self._profiles)}
        best.choices = dict(sorted(best.choices.items(), key=lambda item: (item[0].track.ours, order[item[0]])))
        return best, self._ties(best, readings[1:])

    def _spines(self) -> Iterator[tuple[Choice | None, Choice | None, Choice | None]]:
        for words in _beam(map(self._as_words, self._open)):
            texts = _beam(self._as_text(own, words and words.profile) for own in self._of_sentences(words))
            if words:
                below = [own for own in self._open if own.track.is_below(words.profile.track)]
                yield from product(texts, [words], _beam(self._as_morphs(own, words.profile) for own in below))
                continue
            for text in filter(None, texts):
                lines = self._lines_of(text.profile)
                morphs = _beam(self._weigh(own, Role.MORPH, text.profile, in_lines=True) for own in lines)
                yield from product([text], [None], morphs)

    def _of_sentences(self, words: Choice | None) -> list[Profile]:
        return [own for own in self._whole if not (words and words.profile.track in own.track.ancestors())]

    def _lines_of(self, text: Profile) -> list[Profile]:
        return [own for own in self._whole if own.track not in text.track.ancestors()]

    def _as_words(self, own: Profile) -> Choice | None:
        possible = own.single_words > 0.3 if own.size else own.track.divides
        if not possible or not own.track.can_hold_words or (own.track.ours and self._has_twin(own)):
            return None
        texts = [other for other in self._whole if other.size and own.track not in other.track.ancestors()]
        texts = [other for other in texts if not other.numbering] if own.size else []
        text = max(texts, key=lambda other: own.beside(other, in_lines=False).spells, default=None)
        if text and not text.track.children and own.beside(text, in_lines=False).spells < 0.55 and text.language:
            text = None  # only a translation: words with no sentence above them, as Toolbox imports have
        return self._weigh(own, Role.WORD, text)

    def _has_twin(self, own: Profile) -> bool:
        """A tier of ours stands in for a time-aligned one beside it, which is the one to weigh."""
        siblings = own.track.parent.children if own.track.parent else []
        return any(not track.ours and track.cells and track.divides for track in siblings)

    def _as_morphs(self, own: Profile, words: Profile) -> Choice | None:
        between = [p for p in self._profiles if own.track.is_below(p.track) and p.track.is_below(words.track)]
        if any(p.fanout > 1.05 for p in between) or (own.track.ours and self._has_twin(own)):
            return None
        return self._weigh(own, Role.MORPH, words)

    def _as_text(self, own: Profile, words: Profile | None) -> Choice | None:
        written = [p.track for p in self._whole if p.size and p.prose > 0.5 and not p.numbering]
        if words and words.track.parent is own.track:
            first = 1.0
        elif own.track not in written or any(own.track.is_below(track) for track in written if own.track.is_attached):
            first = 0.0
        elif any(track.is_below(own.track) and track.is_attached for track in written):
            first = 1.0
        else:
            first = own.track.order_counts * (own.track is written[0])
        return self._weigh(own, Role.TEXT, words, first=first)

    def _complete(self, spine: tuple[Choice | None, Choice | None, Choice | None]) -> Reading:
        text, words, morphs = spine
        reading = Reading(self._profiles[0], {choice.profile: choice for choice in spine if choice})
        spoken = text or words
        assert spoken
        options: list[Choice | None] = []
        for own in self._of_sentences(words):
            options += [self._weigh(own, role, spoken.profile) for role in _OF_SENTENCES if own not in reading.choices]
        if words:
            options += self._under_words(words.profile, morphs and morphs.profile)
        else:
            options += self._in_lines(spoken.profile, morphs and morphs.profile)
        _take_best(reading, options)
        seen = set()
        for choice in sorted(reading.choices.values(), key=lambda choice: -choice.score.total):
            further = choice.role in seen and choice.profile not in self._told
            reading.total += choice.score.total * (_FURTHER if further else 1)
            seen.add(choice.role)
        return reading

    def _under_words(self, words: Profile, morphs: Profile | None) -> Iterator[Choice | None]:
        for own in self._open:
            track = own.track
            if own in (words, morphs) or any(
                t.ours and t.divides and t.is_below(words.track) for t in _above(track, morphs)
            ):
                continue
            if morphs and track.is_below(morphs.track):
                # An empty tier needs no name to be the gloss, if it is right under the morphs.
                first = float(track.parent is morphs.track)
                yield from (self._weigh(own, role, morphs, first=first) for role in _OF_MORPHS)
                if morphs.fanout < 1.05:
                    yield self._weigh(own, Role.WORD_CATEGORY, words)
            elif track.is_below(words.track):
                yield from self._beside_morphs(own, words, morphs)
            elif track.parent is words.track.parent and own.is_cut_into_tokens:
                yield self._weigh(own, Role.WORD_GLOSS, words)

    def _beside_morphs(self, own: Profile, words: Profile, morphs: Profile | None) -> Iterator[Choice | None]:
        """A track under the words may still speak of morphs: part by part, or in one hyphenated value."""
        if any(
            p.fanout > 1.3 and own.track.is_below(p.track) and p.track.is_below(words.track) for p in self._profiles
        ):
            return
        if morphs and own.size and morphs.size:
            comparison = own.beside(morphs, in_lines=False)
            by_parts = own.fanout > 1.05 and morphs.fanout > 1.05
            if by_parts or (morphs.fanout < 1.05 and comparison.cut_alike > 0.6):
                for role in _OF_MORPHS:
                    yield _as_if_below(self._weigh(own, role, morphs))
                return
        elif morphs and not own.size and morphs.hyphenated > 0.1 and morphs.fanout < 1.05:
            yield _as_if_below(self._weigh(own, Role.GLOSS, morphs))
            return
        for role in _OF_WORDS:
            leads = role is Role.CORRECTED and morphs is not None and morphs.track.is_below(own.track)
            yield self._weigh(own, role, words, first=float(leads))

    def _in_lines(self, text: Profile, morphs: Profile | None) -> Iterator[Choice | None]:
        place = self._profiles.index
        for own in self._lines_of(text):
            if own is morphs:
                continue
            if morphs and self._told.get(own) not in (Role.WORD_GLOSS, Role.WORD_CATEGORY):
                base = morphs if morphs.size else text
                yield from (self._weigh(own, role, base, in_lines=True) for role in _OF_MORPHS)
                leads = morphs.track.is_below(own.track) or (
                    own.track.order_counts == 1 and place(text) < place(own) < place(morphs)
                )
                yield self._weigh(own, Role.CORRECTED, text, in_lines=True, first=float(leads))
            if not morphs or self._is_by_word(own, text, morphs):
                for role in (Role.WORD_GLOSS, Role.WORD_CATEGORY):
                    yield _preferred(self._weigh(own, role, text, in_lines=True), bool(morphs))

    def _is_by_word(self, own: Profile, text: Profile, morphs: Profile) -> bool:
        """Whether a line has one plain token for each word, though the words are cut into morphs."""
        if own in self._told:
            return self._told[own] in (Role.WORD_GLOSS, Role.WORD_CATEGORY)
        is_cut = max(morphs.hyphenated, morphs.marked) > 0.1
        is_plain = own.hyphenated + own.marked < (morphs.hyphenated + morphs.marked) / 4
        return bool(own.size) and is_cut and is_plain and own.beside(text, in_lines=True).finer < 1.1

    def _add_spares(self, reading: Reading, words: Profile) -> None:
        """Our own tiers of words and morphs, beside time-aligned ones, with the lines under each."""
        spares = [p for p in self._open if p.track.ours and p.track.divides and p not in reading.choices]
        for spare in spares:
            if spare.track.parent is words.track.parent:
                below = [p for p in self._open if p.track.parent is spare.track and p.track.divides]
                base, role, morphs = spare, Role.WORD, next(iter(below), None)
            elif spare.track.parent is words.track:
                base, role, morphs = words, Role.MORPH, spare
            else:
                continue
            ours = Score(_TOLD, {"was made by igtassist": _TOLD})
            part = Reading(reading.root, {spare: Choice(spare, role, ours)})
            if morphs:
                part.choices[morphs] = Choice(morphs, Role.MORPH, ours)
            options = self._under_words(base, morphs)
            _take_best(part, [choice for choice in options if choice and choice.profile.track.is_below(spare.track)])
            reading.choices |= part.choices

    def _ties(self, best: Reading, others: list[Reading]) -> list[tuple[Role, list[Profile]]]:
        """Where it matters: tracks that we would write to or under, and that nothing tells apart."""
        ties = []
        for role in (Role.TEXT, Role.WORD, Role.MORPH):
            chosen = best.first(role)
            close = (other.first(role) for other in others if best.total - other.total < _TIE)
            rivals = [rival for rival in dict.fromkeys(close) if chosen and rival and rival is not chosen]
            rivals = [rival for rival in rivals if chosen and _differ(chosen, rival, role)]
            if chosen and rivals:
                ties.append((role, [chosen, *rivals]))
        glosses = [best.choices[p] for p in best.having(Role.GLOSS) if not p.track.ours]
        if len(glosses) > 1 and all(not choice.profile.size and choice.score.total < 1 for choice in glosses):
            ties.append((Role.GLOSS, [choice.profile for choice in glosses]))
        return ties


def _above(track: Track[Any], morphs: Profile | None) -> list[Track[Any]]:
    return [above for above in track.ancestors() if not (morphs and above is morphs.track)]


def _differ(one: Profile, other: Profile, role: Role) -> bool:
    """Two spellings of a transcription would do equally well, and filled words or morphs speak for themselves."""
    if role is Role.TEXT:
        comparison = one.beside(other, in_lines=False)
        return comparison.spells < 0.55 and comparison.word_for_word < 0.8
    return not one.size and not other.size


def _beam(choices: Iterator[Choice | None] | Any) -> list[Choice | None]:
    hopeful = [
        choice for choice in choices if choice and choice.score.total > (_HOPELESS if choice.profile.size else 0)
    ]
    return [*sorted(hopeful, key=lambda choice: -choice.score.total)[:_BEAM], None]


def _with_reasons(choice: Choice, reasons: dict[str, float]) -> Choice:
    return choice._replace(score=Score(sum(reasons.values()), reasons))


def _as_if_below(choice: Choice | None) -> Choice | None:
    """Matching the morphs part for part is as good as hanging from them."""
    if choice is None:
        return None
    return _with_reasons(choice, {n: v for n, v in choice.score.reasons.items() if not n.startswith("does not hang")})


def _preferred(choice: Choice | None, preferred: bool) -> Choice | None:
    if choice is None or not preferred:
        return choice
    return _with_reasons(choice, choice.score.reasons | {"has one token for each word": 1.0})


def _take_best(reading: Reading, options: list[Choice | None]) -> None:
    """The strongest claims first. Most roles go to one track only."""
    taken: set[Role] = set()
    for choice in sorted(filter(None, options), key=lambda choice: -choice.score.total):
        own, role = choice.profile, choice.role
        # An empty tier with nothing to show is a gloss tier only for want of another.
        may_join = role in _SEVERAL and (own.size or choice.score.total > 1 or not _has_filled(reading, role))
        if choice.score.total > 0 and own not in reading.choices and (role not in taken or may_join or own.track.ours):
            reading.choices[own] = choice
            taken.add(role)
        else:
            reading.passed_over.append(choice)


def _has_filled(reading: Reading, role: Role) -> bool:
    return any(profile.size or reading.choices[profile].score.total > 1 for profile in reading.having(role))

"""A reading: a role for each track of one tree."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from igtassist.converters.roles.grounds import Ground
from igtassist.converters.roles.measures import ramp
from igtassist.converters.roles.names import Role
from igtassist.converters.roles.profiles import Profile
from igtassist.converters.roles.scorer import Score

GLOSSES = (Role.GLOSS, Role.WORD_GLOSS)
_SEVERAL = (*GLOSSES, Role.TRANSLATION, Role.NOTE, Role.SPELLING)  # one tree can have several of these
_TOLD = 100.0  # outweighs all evidence
_SETTLED = 5.0  # about what clear evidence comes to, so that odd content does not count against a settled role
_MADE_UP = 0.8  # of what it lacks of that; the rest lets evidence decide between two settled readings
_FURTHER = 0.1  # a second gloss or translation says little about whether a reading is right
NAMED = 1.0  # an empty track scores less than this, unless its name or its like elsewhere speaks for it


class Choice(NamedTuple):
    """A role for a track."""

    profile: Profile
    role: Role
    score: Score
    ground: Ground = Ground.EVIDENCE
    pairs_up: bool = True  # False for a whole line whose tokens hardly ever go with those of its base

    @property
    def is_settled(self) -> bool:
        """Whether it rests on more than evidence."""
        return self.ground is not Ground.EVIDENCE

    @property
    def is_likely(self) -> bool:
        return self.is_settled or self.score.total > 0

    @property
    def worth(self) -> float:
        """What it adds to a reading."""
        if self.ground is Ground.USER:
            return _TOLD + self.score.total
        if self.is_settled:
            # A field or two in a file's header must not decide how the rest is read.
            is_declared = self.ground is Ground.DECLARATION and self.profile.size
            least = _SETTLED if is_declared else _SETTLED * ramp(self.profile.size, 1, 4)
            shortfall = max(least - self.score.total, 0.0)
            return self.score.total + _MADE_UP * shortfall
        return self.score.total


@dataclass
class Reading:
    """The tracks of one tree that have a role."""

    root: Profile
    choices: dict[Profile, Choice] = field(default_factory=dict)
    passed_over: list[Choice] = field(default_factory=list)  # every other role that was weighed

    def having(self, *roles: Role) -> list[Profile]:
        return [profile for profile, choice in self.choices.items() if choice.role in roles]

    def first(self, *roles: Role) -> Profile | None:
        return next(iter(self.having(*roles)), None)

    def filled(self, *roles: Role) -> list[Profile]:
        return [profile for profile in self.having(*roles) if profile.size]

    @property
    def is_glossed(self) -> bool:
        return bool(self.filled(*GLOSSES))

    @property
    def spoken(self) -> Profile | None:
        """The track that best shows what was said."""
        return next(iter(self.filled(Role.TEXT) + self.filled(Role.WORD)), None)

    @property
    def total(self) -> float:
        total = 0.0
        seen = set()
        for choice in sorted(self.choices.values(), key=lambda choice: -choice.worth):
            is_further = choice.role in seen and choice.ground is not Ground.USER
            total += choice.worth * _FURTHER if is_further else choice.worth
            seen.add(choice.role)
        return total

    def take_best(self, options: Iterable[Choice]) -> None:
        """Give the tracks that have no role yet the best of these, the strongest claims first."""
        for choice in sorted(options, key=lambda choice: (choice.ground.rank, choice.score.total), reverse=True):
            if choice.is_likely and choice.profile not in self.choices and self._has_room_for(choice):
                self.choices[choice.profile] = choice
            else:
                self.passed_over.append(choice)

    def _has_room_for(self, choice: Choice) -> bool:
        holders = [holder for holder in self.choices.values() if holder.role is choice.role]
        if not holders or choice.profile.track.ours:
            return True
        if choice.role not in _SEVERAL:
            return False
        if choice.profile.size or choice.score.total > NAMED:
            return True
        # An empty tier with nothing to show is a gloss tier only for want of another.
        return not any(holder.profile.size or holder.score.total > NAMED for holder in holders)

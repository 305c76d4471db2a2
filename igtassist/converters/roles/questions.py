"""Near ties between readings, which only the user can settle."""

from collections.abc import Iterator, Sequence

from igtassist.converters.roles.names import Role
from igtassist.converters.roles.profiles import Profile
from igtassist.converters.roles.reading import GLOSSES, NAMED, Choice, Reading

Question = list[tuple[Role, Profile]]  # the answers, of which one is right

_TIE = 0.5  # in score


def questions_about(best: Reading, others: Sequence[Reading]) -> list[Question]:
    """Only those that matter: about the tracks that are learned from, or written to or under."""
    close = [other for other in others if best.total - other.total < _TIE]
    return [
        *_which_track(best, close),
        *_morphs_or_spelling(best, close),
        *_glosses_or_not(best),
        *_which_empty_gloss(best),
    ]


def _which_track(best: Reading, close: list[Reading]) -> Iterator[Question]:
    for role in (Role.TEXT, Role.WORD, Role.MORPH):
        chosen = best.first(role)
        if not chosen:
            continue
        rivals = dict.fromkeys(other.first(role) for other in close)
        differing = [rival for rival in rivals if rival and rival is not chosen and _differ(chosen, rival, role)]
        if differing:
            yield [(role, profile) for profile in (chosen, *differing)]


def _differ(one: Profile, other: Profile, role: Role) -> bool:
    """Two spellings of a transcription would do equally well, and filled words or morphs speak for themselves."""
    if role is Role.TEXT:
        return not one.beside(other, in_lines=False).is_same_speech
    return not one.size and not other.size


def _morphs_or_spelling(best: Reading, close: list[Reading]) -> Iterator[Question]:
    for other in close:
        for cut, uncut in ((best, other), (other, best)):
            morphs = cut.first(Role.MORPH)
            if morphs and not uncut.first(Role.MORPH) and morphs in uncut.having(Role.SPELLING):
                yield [(Role.MORPH, morphs), (Role.SPELLING, morphs)]
                return


def _glosses_or_not(best: Reading) -> Iterator[Question]:
    """A track that is about as likely to be the only glosses as to be something else."""
    glosses = best.filled(*GLOSSES)
    for rival in best.passed_over:
        chosen = best.choices.get(rival.profile)
        if not chosen or chosen.is_settled or not chosen.profile.size or glosses not in ([], [chosen.profile]):
            continue
        is_near = rival.score.total > max(chosen.score.total - _TIE, 0)
        if is_near and _is_gloss(chosen) != _is_gloss(rival):
            yield [(chosen.role, chosen.profile), (rival.role, rival.profile)]
            return


def _is_gloss(choice: Choice) -> bool:
    return choice.role in GLOSSES


def _which_empty_gloss(best: Reading) -> Iterator[Question]:
    glosses = [best.choices[profile] for profile in best.having(Role.GLOSS) if not profile.track.ours]
    if len(glosses) > 1 and not any(c.is_settled or c.profile.size or c.score.total >= NAMED for c in glosses):
        yield [(Role.GLOSS, choice.profile) for choice in glosses]

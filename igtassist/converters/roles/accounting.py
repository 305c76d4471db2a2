"""Checking a reading by its result: what it leaves out, or counts twice."""

from collections.abc import Iterator

from igtassist.converters.roles.measures import share
from igtassist.converters.roles.names import Role
from igtassist.converters.roles.profiles import Profile
from igtassist.converters.roles.reading import Reading
from igtassist.converters.roles.survey import Survey
from igtassist.messages import remedies
from igtassist.messages.problems import Message

_FEW_VALUES = 3
_FEW_TOKENS = 5
# Shares of a track's tokens or rows.
_SOME_LABELS, _SOME, _SHARED_WORDS, _MOST, _NEARLY_ALL = 0.08, 0.22, 0.3, 0.5, 0.8
_SOMETHING_ELSE = (Role.NONE, Role.NOTE, Role.CATEGORY)
_NO_GLOSSES = (Role.TRANSLATION, Role.NOTE, Role.ID)


def problems(survey: Survey) -> Iterator[Message]:
    """What `check` says of a reading."""
    found: dict[Profile, Message] = {}
    for reading in survey.readings:
        found |= _in_step_with_bare_morphs(survey, reading)
    yield from (_left_over(survey) | _fuller_translations(survey) | found).values()
    for profile, role in survey.asked.items():
        if profile.size and profile not in survey.lines and role is not Role.NONE:
            name = profile.track.name
            yield Message(f"{name} was given the role {role}, but another has that already, so it is not used.")
    for profile in survey.repeats:
        if profile in survey.choices:
            name = profile.track.name
            detail = f"{name} repeats the speech of another tier, so it is counted twice."
            yield Message(detail, remedies.give_role(Role.SPELLING, name, "If it is a second spelling"))


def _is_unexplained(survey: Survey, profile: Profile, *roles: Role) -> bool:
    """Whether a filled track has no role, or one of these, and not because the user said so."""
    line = survey.lines.get(profile)
    return bool(profile.size) and profile not in survey.told and (line is None or line in roles)


def _in_step_with_bare_morphs(survey: Survey, reading: Reading) -> dict[Profile, Message]:
    morphs = next(iter(reading.filled(Role.MORPH)), None)
    if not morphs or reading.is_glossed:
        return {}
    in_lines = not reading.first(Role.WORD)
    found = {}
    for profile in survey.tree_of(reading):
        if not _is_unexplained(survey, profile, *_NO_GLOSSES) or profile.lexical < _SOME or profile.phones:
            continue
        comparison = profile.beside(morphs, in_lines=in_lines)
        is_beside = in_lines or profile.track.parent is morphs.track
        if is_beside and len(comparison.rows) >= _FEW_VALUES and comparison.in_step > _NEARLY_ALL:
            name = profile.track.name
            detail = f"the morphs on {morphs.track.name} have no glosses, but {name} keeps step with them."
            found[profile] = Message(detail, remedies.give_role(Role.GLOSS, name, "If it holds their glosses"))
    return found


def _fuller_translations(survey: Survey) -> dict[Profile, Message]:
    translated = sum(profile.size for reading in survey.readings for profile in reading.having(Role.TRANSLATION))
    sentences = sum(reading.spoken.size for reading in survey.readings if reading.spoken)
    found = {}
    for profile in survey.profiles:
        is_full = profile.size > max(2 * translated, sentences / 2, _FEW_VALUES)
        if not is_full or not _is_unexplained(survey, profile, Role.NOTE) or profile.named is Role.NOTE:
            continue
        if profile.single_words < _MOST and (profile.language or profile.named is Role.TRANSLATION):
            found[profile] = _not_used(profile, "a translation")
    return found


def _left_over(survey: Survey) -> dict[Profile, Message]:
    """The tracks that look like speech, morphs or glosses, and have no role."""
    vocabularies = (reading.spoken.vocabulary for reading in survey.readings if reading.spoken)
    vocabulary = survey.guidance.precedents.vocabulary.union(*vocabularies)
    unused = (profile for profile in survey.profiles if _is_unexplained(survey, profile))
    return {profile: _not_used(profile, looks) for profile in unused if (looks := _looks_like(profile, vocabulary))}


def _not_used(profile: Profile, looks: str) -> Message:
    name = profile.track.name
    return Message(f"{name} looks like {looks}, but is not used.", remedies.give_role_or_ignore(name))


def _looks_like(profile: Profile, vocabulary: frozenset[str]) -> str:
    is_coded = profile.numbering or max(profile.phones, profile.figures, profile.morph_types) > _MOST
    if is_coded:
        return ""
    if _is_like_glosses(profile):
        return "glosses"
    if _is_like_morphs(profile):
        return "morphs"
    return "speech" if _is_like_speech(profile, vocabulary) else ""


def _is_like_glosses(profile: Profile) -> bool:
    if profile.named is Role.GLOSS:
        return len(profile.tokens) > 1
    is_telling = len(profile.tokens) >= _FEW_TOKENS and profile.size >= _FEW_VALUES
    has_labels = is_telling and profile.labelled > _SOME_LABELS and profile.lexical > _SOME
    has_meanings = profile.single_words > _MOST and bool(profile.gloss_language) and not profile.codes
    return profile.named not in _SOMETHING_ELSE and (has_labels or has_meanings)


def _is_like_morphs(profile: Profile) -> bool:
    if profile.named is Role.MORPH:
        return len(set(profile.values)) > 2 or not profile.codes  # and not just `yes` and `no`
    is_cut = max(profile.affixes, profile.hyphenated) > _SOME and profile.categorial < _SOME
    return profile.named not in _SOMETHING_ELSE and len(profile.tokens) >= _FEW_TOKENS and is_cut


def _is_like_speech(profile: Profile, vocabulary: frozenset[str]) -> bool:
    if profile.named in (Role.TEXT, Role.WORD) and len(profile.tokens) >= _FEW_TOKENS:
        return True
    if len(profile.words) > 2 and share(word in vocabulary for word in profile.words) > _SHARED_WORDS:
        return True
    is_running_text = profile.single_words <= _MOST and profile.size >= _FEW_VALUES and profile.prose > _MOST
    return is_running_text and profile.named is None and not (profile.language or profile.codes)

"""Which marker of a backslash-marked file holds what."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from igtassist.converters.lines.fitting import row_for
from igtassist.converters.patching import flag_text
from igtassist.converters.roles import names
from igtassist.converters.roles.names import Role
from igtassist.converters.roles.profiles import Profile
from igtassist.converters.roles.survey import Guidance, Survey
from igtassist.converters.roles.tracks import Cell, LineTrack
from igtassist.converters.sfm.fields import REVIEW, TITLE, Field
from igtassist.errors import NotATextError
from igtassist.igt.sampling import sample
from igtassist.messages import remedies

# The format of the SIGMORPHON shared task fixes what its markers mean.
_SHARED_TASK = {"t": Role.TEXT, "m": Role.MORPH, "p": Role.CATEGORY, "g": Role.GLOSS, "l": Role.TRANSLATION}
_NEARLY_ALL = 0.8


@dataclass
class Markers:
    text: str
    lines: dict[str, str] = field(default_factory=dict)  # the marker of each line of the analysis
    reference: str = ""
    translations: dict[str, str] = field(default_factory=dict)  # the language of each marker
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)  # of another format, which ELAN has exported

    @cached_property
    def used(self) -> set[str]:
        return {
            self.text,
            self.reference,
            *self.lines.values(),
            *self.translations,
            *self.notes,
            *self.flags,
            REVIEW,
            TITLE,
        }


def _opener(fields: list[Field]) -> str:
    """The marker that starts a record: the first common one that follows a blank line, or counts the records."""
    counts = Counter(f.marker for f in fields)
    spaced = Counter(f.marker for f in fields if f.after_blank_line)
    common = (marker for marker, count in counts.items() if 4 * count >= max(counts.values()))
    return next((m for m in common if 2 * spaced[m] >= counts[m] or names.suggested_role(m) is Role.ID), "")


def survey_of(fields: list[Field], guidance: Guidance) -> Survey:
    bundles, markers = LineTrack(), dict[str, LineTrack]()
    opener, seen = _opener(fields), set[str]()
    for f in fields:
        if f.marker in (TITLE, opener) or f.marker in seen or not bundles.cells:
            bundles.cells.append(Cell(""))
            seen.clear()
        if f.marker[0] == "_" or f.marker in (REVIEW, TITLE):
            continue
        if f.marker not in markers:
            markers[f.marker] = LineTrack(f.marker, bundles)
            markers[f.marker].named_role = names.suggested_role(f.typed_marker)  # capitals part its words
        markers[f.marker].cells.append(Cell(f.value.strip(), bundles.cells[-1]))
        seen.add(f.marker)
    is_shared_task = markers.keys() <= _SHARED_TASK.keys()
    for marker in markers.values():
        values = [cell.value for cell in sample(marker.filled, 30)]
        marker.holds_flags = bool(values) and all(flag_text.looks_like_ours(value.split()[0]) for value in values)
        marker.declared_role = _SHARED_TASK[marker.name] if is_shared_task else None
    return Survey([Profile(track) for track in (bundles, *markers.values())], guidance)


def markers_of(survey: Survey) -> Markers:
    reading = survey.readings[0] if survey.readings else None
    text = reading and reading.first(Role.TEXT)
    if not reading or not text:
        raise NotATextError("it has no lines of text such as \\t or \\tx.", remedies.NAME_TEXT_MARKER)
    markers = Markers(text.track.name, flags=[p.track.name for p in survey.profiles if p.track.holds_flags])
    has_morph_line = bool(reading.first(Role.MORPH))
    for profile, choice in reading.choices.items():
        name = profile.track.name
        if choice.role is Role.ID:
            markers.reference = name
        elif choice.role is Role.NOTE:
            markers.notes.append(name)
        elif choice.role not in (Role.TEXT, Role.TRANSLATION, Role.SPELLING):
            markers.lines.setdefault(row_for(survey.lines[profile], has_morph_line=has_morph_line), name)
    markers.translations = {profile.track.name: tag for profile, tag in survey.translations(reading)}
    markers.reference = markers.reference or _blank_reference(survey, text)
    return markers


def is_like_a_text(survey: Survey) -> bool:
    """Single words under a marker of a project's own, with no morphs, may as well be the entries of a dictionary."""
    reading = survey.readings[0]
    [text] = reading.having(Role.TEXT)
    is_named = text in survey.told or text.named in (Role.TEXT, Role.WORD)
    return is_named or text.single_words < _NEARLY_ALL or bool(reading.filled(Role.MORPH))


def _blank_reference(survey: Survey, text: Profile) -> str:
    """A marker with no values still parts the records, if it is what stands before their text."""
    before = survey.profiles[1 : survey.profiles.index(text)]
    blank = (p for p in before if p not in survey.choices and 5 * len(p.track.cells) > len(text.track.cells))
    return next((p.track.name for p in blank if not p.size or p.named is Role.ID), "")

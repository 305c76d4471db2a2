"""Which column of a table of texts holds what. Columns get their roles from the same scorer as tiers and markers."""

import re
from typing import NamedTuple

from igtassist.converters.roles import names
from igtassist.converters.roles.names import Role
from igtassist.converters.roles.profiles import Profile
from igtassist.converters.roles.reading import GLOSSES, Reading
from igtassist.converters.roles.survey import Guidance, Survey
from igtassist.converters.roles.tracks import Cell, LineTrack
from igtassist.converters.tables import records
from igtassist.converters.tables.cells import Rows, with_tabs
from igtassist.converters.tables.headings import (
    NUMBER,
    Heading,
    heading,
    is_plain_heading,
    row_of_headings,
    title_rows,
    words_per_cell,
)
from igtassist.converters.tables.records import Cells
from igtassist.converters.tables.rows import Table
from igtassist.errors import NotATextError
from igtassist.igt.spelling import plain
from igtassist.messages import remedies

_NO_TEXT = (
    "none of its columns was found to hold a text.",
    remedies.NAME_TEXT_COLUMN,
)
_WORDS_ACROSS = (
    "it has a sentence's words across the columns, and its lines in rows under each other.",
    "Save it as tab-delimited text, which is read as typed examples.",
)
_GLOTTOCODE = re.compile(r"[a-z]{4}\d{4}")
_ONLY_BY_HEADING = (Role.WORD_GLOSS, Role.WORD_CATEGORY, Role.CORRECTED)
_SPEECH = (Role.TEXT, Role.SPELLING, Role.WORD, Role.MORPH)
# Headings by which our own exports are known.
_OUR_SHEET = {"sentence", "word_number", "morpheme_number", "boundary"}
_OUR_CLDF = {"Primary_Text", "Analyzed_Word", "Status", "Confidence"}
_MOST = 0.5
_SENTENCE_WORDS = 2.5  # on average; names and titles are shorter


class Surveyed(NamedTuple):
    """A sheet that holds texts, with what the roles of its columns rest on."""

    table: Table
    survey: Survey | None  # None for our own export, whose headings declare the roles
    is_proven: bool  # else it only looks like a text, which is not enough for a file that lies in a folder


def survey_sheet(sheet: Rows, guidance: Guidance) -> Surveyed:
    """Raises `NotATextError` if a sheet holds something else."""
    index = row_of_headings(sheet)
    if index is None and records.has_words_across(sheet):
        raise NotATextError(*_WORDS_ACROSS)
    top = title_rows(sheet) if index is None else index
    title = " ".join(cell for above in sheet[:top] for cell in above if cell)
    row = [""] * len(sheet[0]) if index is None else sheet[index]
    # Headings may be repeated further down.
    body = [cells for cells in sheet[top:] if index is None or cells != row]
    is_ours = _is_our_export(row)
    body = body if is_ours else _without_na(body)
    if not any(map(any, body)):
        raise NotATextError("it has no rows.")
    columns = [list(cells) for cells in zip(*body, strict=True)]
    headings = _headings(row, columns, guidance)
    by_sentence = set(row) >= _OUR_CLDF or records.has_sentence_rows(headings, columns)
    if is_ours and not any(names.told_role(own.name, guidance.tiers) for own in headings):
        return Surveyed(Table(_as_kinds(headings), body, by_sentence, title), None, is_proven=True)

    survey = Survey(_profiles(headings, columns, by_sentence=by_sentence), guidance)
    survey.check_options()
    reading = next(iter(survey.readings), None)
    is_proven = reading is not None and _is_proven(reading, survey)
    if not is_proven and not (reading and _is_likely(reading, columns)):
        raise NotATextError(*_NO_TEXT)
    if not is_ours:
        headings = _with_roles(survey, headings)
        headings = headings if by_sentence else _with_words(headings, survey)
    return Surveyed(Table(_as_kinds(headings), body, by_sentence, title), survey, is_proven)


def _without_na(body: Rows) -> Rows:
    """R writes `NA` for an empty cell. Once in a row, and among single words, it may be a word or a gloss."""
    if not any("NA" in row for row in body):
        return body
    others = ([cell for cell in column if cell != "NA"] for column in zip(*body, strict=True))
    of_sentences = [words_per_cell(column) > _SENTENCE_WORDS for column in others]
    rows = []
    for row in body:
        cells = zip(row, of_sentences, strict=True)
        rows.append(["" if cell == "NA" and (is_long or row.count("NA") > 1) else cell for cell, is_long in cells])
    return rows


def _as_kinds(headings: list[Heading]) -> list[Heading]:
    """A column that is ignored has no kind, and so is carried along."""
    return [own._replace(kind="" if own.kind == Role.NONE else str(own.kind)) for own in headings]


def _letters(index: int) -> str:
    """A column's name as a spreadsheet shows it."""
    before, last = divmod(index, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)


def _headings(row: list[str], columns: list[Cells], guidance: Guidance) -> list[Heading]:
    """What the user or its heading says of each column. One with no heading of its own goes by its letter."""
    found: list[Heading] = []
    for index, (name, column) in enumerate(zip(row, columns, strict=True)):
        own = heading(name)
        if not name or name in row[:index]:
            own = own._replace(name=f"{name} {_letters(index)}".strip())
        if own.kind == Role.TEXT and records.is_numbered(column):
            own = own._replace(kind=NUMBER)
        elif own.kind in ("word number", "morpheme number") and not all(cell.isdecimal() for cell in column if cell):
            own = own._replace(kind=Role.NONE)  # the ids of a sentence's words in a dictionary
        elif (own.kind == "language" or plain(name) == "story") and records.holds_sentences(column):
            own = own._replace(kind="")  # `Story` may head the story itself
        elif not own.kind and any(column) and all(_GLOTTOCODE.fullmatch(cell) for cell in column if cell):
            own = own._replace(kind="language")
        found.append(own)
    for index, own in enumerate(found):
        if told := names.told_role(own.name, guidance.tiers):
            found[index] = own._replace(kind=told)
        elif plain(own.name) == "text" and _is_title(index, found, columns):
            found[index] = own._replace(kind="title")
    return found


def _is_title(index: int, headings: list[Heading], columns: list[Cells]) -> bool:
    """`Text` can head a title, which lasts over several sentences."""
    others = (columns[n] for n, own in enumerate(headings) if n != index and own.kind in (Role.TEXT, NUMBER))
    is_ours = _is_our_export([own.name for own in headings])
    return is_ours or 2 * records.runs(columns[index]) <= max(map(records.runs, others), default=0)


def _is_our_export(headings: list[str]) -> bool:
    found = set(headings)
    return found >= _OUR_SHEET or found >= _OUR_CLDF


def _profiles(headings: list[Heading], columns: list[Cells], *, by_sentence: bool) -> list[Profile]:
    """One for the records, and one for each column that may have a role."""
    sentences = [] if by_sentence else records.sentence_rows(headings, columns)
    root = LineTrack()
    root.cells = [Cell("") for _ in sentences or columns[0]]
    for own, column in zip(headings, columns, strict=True):
        if own.kind not in ("", *Role):
            continue
        track = LineTrack(own.name, root)
        values = column if by_sentence else records.lines(own, column, sentences)
        track.cells = [Cell(with_tabs(value), row) for value, row in zip(values, root.cells, strict=True)]
        track.declared_language = own.language
        named = Role(own.kind) if own.kind else None
        if not by_sentence and records.holds_tokens(column, sentences):
            track.can_hold_sentences = False
            named = Role.GLOSS if named is Role.TRANSLATION else named  # `English`, beside each morpheme
        track.named_role = named and names.family(named)
        if named in _ONLY_BY_HEADING:
            track.declared_role = named
    return [Profile(track) for track in (root, *root.children)]


def _is_proven(reading: Reading, survey: Survey) -> bool:
    """Whether the user says that a table holds a text, or its glosses show it, or a heading and its sentences do."""
    [text] = reading.having(Role.TEXT)
    if text in survey.told:
        return True
    # Any two columns of single words keep step, so that alone shows nothing.
    is_cut = bool(reading.filled(Role.MORPH))
    glosses = reading.filled(*GLOSSES)
    is_headed = any(reading.choices[p].is_settled and is_plain_heading(p.track.name) for p in glosses)
    if is_headed or any(profile.gloss_language or (is_cut and profile.lexical) for profile in glosses):
        return True
    is_translated = bool(reading.filled(Role.TRANSLATION))
    has_sentences = text.size > 1 and text.single_words < _MOST and not text.language
    return _is_headed_as_speech(text) and (is_cut or is_translated or has_sentences)


def _is_headed_as_speech(text: Profile) -> bool:
    return text.named in _SPEECH and is_plain_heading(text.track.name)


def _is_likely(reading: Reading, columns: list[Cells]) -> bool:
    """Whether a heading names a text, or there are sentences in no big language, alone or with their translations."""
    [text] = reading.having(Role.TEXT)
    if _is_headed_as_speech(text):
        return True
    if text.language or text.length < _SENTENCE_WORDS:
        return False
    others = [column for column in columns if records.runs(column) > 1 and not records.is_numbered(column)]
    return len(others) <= 1 or bool(reading.filled(Role.TRANSLATION))


def _with_roles(survey: Survey, headings: list[Heading]) -> list[Heading]:
    """The headings, each with the kind that its column was found to have."""
    profiles = {profile.track.name: profile for profile in survey.profiles}
    has_morphs = bool(survey.readings[0].first(Role.MORPH))
    found = []
    for own in headings:
        if profile := profiles.get(own.name):
            line, _, language = survey.lines.get(profile, "").partition(":")
            kind = _kind(profile, line, own, has_morphs=has_morphs)
            own = Heading(own.name, kind, language or own.language)
        found.append(own)
    return found


def _kind(profile: Profile, line: str, named: Heading, *, has_morphs: bool) -> str:
    """A table calls its one line of glosses or categories so, whatever they are those of."""
    if line == Role.NOTE and named.kind != Role.NOTE:
        return ""  # it is carried along under its own heading
    if line == Role.TEXT and named.kind == Role.MORPH and not has_morphs:
        return Role.MORPH
    if line == Role.CORRECTED and named.kind != Role.CORRECTED:
        return Role.SPELLING
    if line in _ONLY_BY_HEADING and not has_morphs and not profile.track.declared_role:
        return names.family(Role(line))
    return line


def _with_words(headings: list[Heading], survey: Survey) -> list[Heading]:
    """In a table of tokens, the speech may stand once as sentences and once as words."""
    of_tokens = {profile.track.name: profile for profile in survey.profiles if not profile.track.can_hold_sentences}
    speech = [own for own in headings if own.kind == Role.TEXT] + [own for own in headings if own.kind == Role.SPELLING]
    of_words = [own for own in speech if own.name in of_tokens]
    tokens = max(of_words, key=lambda own: of_tokens[own.name].named is Role.WORD, default=None)
    sentences = next((own for own in speech if own.name not in of_tokens), None)
    kinds = dict.fromkeys(speech, Role.SPELLING)
    if sentences:
        kinds[sentences] = Role.TEXT
    if tokens:
        profile = of_tokens[tokens.name]
        is_cut = max(profile.affixes, profile.hyphenated) > 0.1
        has_morphs = any(own.kind == Role.MORPH for own in headings)
        kinds[tokens] = Role.MORPH if is_cut and not has_morphs else Role.WORD
    return [own._replace(kind=kinds.get(own, own.kind)) for own in headings]

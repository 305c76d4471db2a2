"""ELAN's tab-delimited export, as an ordinary table.

ELAN writes a row for each annotation with no headings, or a column for each tier. Either way only the times say what
belongs together.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from igtassist.converters import times
from igtassist.converters.roles import names
from igtassist.converters.roles.measures import share
from igtassist.converters.roles.names import Role
from igtassist.converters.tables.cells import Rows
from igtassist.errors import NotATextError

_TIME_HEADING = re.compile(r".* - (hh:mm:ss[.:]\w+|ss\.msec|msec|PAL\S*|NTSC\S*)")
# ELAN's formats for a time, each with its unit.
_FORMATS = {
    r"\d{1,3}:\d\d:\d\d\.\d{1,3}": times.SECOND,
    r"\d{1,7}\.\d{1,3}": times.SECOND,
    r"\d{1,10}": times.MILLISECOND,
}
_ANY_TIME = re.compile(r"\d+([:.]\d+)*")
_HEADINGS = ("Title", "Sentence", "Speaker", "Start (ms)", "End (ms)")
_SHORTEST = 30  # milliseconds that a typical annotation lasts at least; page and line numbers differ by less
_NAME = 40  # characters
_MOST = 0.5


class _Span(NamedTuple):
    """An annotation."""

    file: str  # an export of several files names them
    speaker: str
    start: int
    end: int
    tier: str
    value: str


def as_table(sheet: Rows) -> Rows | None:
    """With a row for each sentence, or for each of the smallest annotations. None if the sheet is no such export."""
    # An annotation has two times and something more. The lines that name the recordings do not.
    rows = [row for row in sheet if sum(map(bool, row)) > 2]
    has_headings = bool(rows) and sum(bool(_TIME_HEADING.fullmatch(cell)) for cell in rows[0]) > 1
    if spans := _by_tier(rows[0], rows[1:]) if has_headings else _by_annotation(rows):
        return _table(_with_speakers(spans))
    if _names_tiers([row for row in sheet if any(row)]):
        detail = "its rows are annotations of tiers, but not all of them have a begin time, an end time and a value."
        raise NotATextError(detail, "Export it from ELAN with the begin and end times, or use the .eaf file.")
    return None


def _names_tiers(rows: Rows) -> bool:
    """Whether the first column is full of a few names such as `tx` and `Translation`."""
    counts = Counter(row[0] for row in rows)
    roles = {name: names.suggested_role(name) for name, count in counts.items() if count > 1 and len(name) < _NAME}
    named = sum(counts[name] for name, role in roles.items() if role)
    return named > _MOST * len(rows) and Role.TEXT in roles.values() and len(set(roles.values())) > 1


def _times(rows: Rows, indexes: list[int]) -> list[tuple[int, int]]:
    """Each row's start and end, from some columns that may have each in several formats. Empty if they have none."""
    for pattern, unit in _FORMATS.items():
        found = [index for index in indexes if all(re.fullmatch(pattern, row[index]) for row in rows)]
        if len(found) > 1:
            starts, ends = ([times.milliseconds(row[index], unit) or 0 for row in rows] for index in found[:2])
            pairs = list(zip(starts, ends, strict=True))
            has_durations = share(end < start for start, end in pairs) > _MOST
            return [(start, start + duration) for start, duration in pairs] if has_durations else pairs
    return []


def _file_of(row: list[str]) -> str:
    return next((cell for cell in row if cell.lower().endswith(".eaf")), "")


def _by_tier(headings: list[str], rows: Rows) -> list[_Span]:
    timed = [index for index, name in enumerate(headings) if _TIME_HEADING.fullmatch(name)]
    spans = []
    for row, (start, end) in zip(rows, _times(rows, timed), strict=False):
        file = _file_of(row)
        for index, (tier, value) in enumerate(zip(headings, row, strict=True)):
            if value and index not in timed and not _file_of([value]):
                spans.append(_Span(file, tier.partition("@")[2], start, end, tier, value))
    return spans


def _by_annotation(rows: Rows) -> list[_Span]:
    """A row has the tier, perhaps its participant, some times, and then the value."""
    is_time = [all(map(_ANY_TIME.fullmatch, column)) for column in zip(*rows, strict=True)]
    timed = [index for index, found in enumerate(is_time) if found]
    if not timed or timed[0] not in (1, 2) or timed[-1] + 1 == len(is_time):
        return []
    value = timed[-1] + 1
    # A table with a speaker's name in its first column is in the order of time. An export goes tier by tier.
    is_by_tier = all(row[0] for row in rows) and share(row[0] == after[0] for row, after in pairwise(rows)) > _MOST
    has_one_value = not any(cell and not _file_of([cell]) for row in rows for cell in row[value + 1 :])
    spanned = _times(rows, timed) if has_one_value and (is_by_tier or _names_tiers(rows)) else []
    if not spanned or median(end - start for start, end in spanned) < _SHORTEST:
        return []
    spans = []
    for row, (start, end) in zip(rows, spanned, strict=True):
        participant = row[1] if timed[0] == 2 else ""
        spans.append(_Span(_file_of(row), participant or row[0].partition("@")[2], start, end, row[0], row[value]))
    return [span for span in spans if span.value]


def _speakers_in_names(spans: list[_Span]) -> dict[str, str]:
    """For an export with no participants, whose tiers are called `Maria`, `Maria translation` and `Juan`."""
    found = {}
    for tier in {span.tier for span in spans}:
        words = re.findall(r"[^\W_]+", tier)
        found[tier] = next((word for word in words if not names.suggested_role(word)), "")
    starting = defaultdict(set)
    for span in spans:
        if found[span.tier]:
            starting[span.file, span.start].add(found[span.tier])
    # Tiers that always start together are lines of one speaker.
    take_turns = share(len(speakers) == 1 for speakers in starting.values()) > _MOST
    turns = Counter(found[span.tier] for span in spans if found[span.tier] and " " in span.value)
    return found if take_turns and len(turns) > 1 else {}


def _with_speakers(spans: list[_Span]) -> list[_Span]:
    """All speakers' tiers of one kind get one name. A tier with no speaker is that of whoever starts with it."""
    if not any(span.speaker for span in spans):
        named = _speakers_in_names(spans)
        spans = [span._replace(speaker=named.get(span.tier, "")) for span in spans]
    starting = {(span.file, span.start): span.speaker for span in spans if span.speaker}
    speakers = set(starting.values())
    only_speaker = speakers.pop() if len(speakers) == 1 else ""
    bare = {key: names.without_speaker(*key) for key in {(span.tier, span.speaker) for span in spans}}
    found = []
    for span in spans:
        tier = "speech" if span.tier == span.speaker else bare[span.tier, span.speaker]
        speaker = span.speaker or starting.get((span.file, span.start), only_speaker)
        found.append(span._replace(tier=tier, speaker=speaker))
    return found


def _bounds(spans: list[_Span]) -> list[_Span]:
    """One for each of a speaker's sentences. The tier with the most values of several words shows where they are."""
    phrases = Counter(span.tier for span in spans if " " in span.value) or Counter(span.tier for span in spans)
    [(guide, _)] = phrases.most_common(1)
    own = sorted({span for span in spans if span.tier == guide})
    # ELAN can repeat a sentence in the row of each of its words.
    goes_on = [(before.end, before.value) == (span.start, span.value) for before, span in pairwise(own)]
    if share(goes_on) < _MOST:
        return own
    bounds = own[:1]
    for span, is_same in zip(own[1:], goes_on, strict=True):
        if is_same:
            bounds[-1] = bounds[-1]._replace(end=span.end)
        else:
            bounds.append(span)
    return bounds


def _sentences(spans: list[_Span]) -> dict[_Span, list[_Span]]:
    """One speaker's annotations, each under the sentence that its middle lies in."""
    bounds = _bounds(spans)
    starts = [bound.start for bound in bounds]
    sentences = defaultdict(list)
    for span in spans:
        middle = (span.start + span.end) / 2
        bound = bounds[max(bisect_right(starts, middle) - 1, 0)]
        own = bound if bound.start <= middle <= bound.end else span
        sentences[own._replace(tier="", value="")].append(span)
    return sentences


def _table(spans: list[_Span]) -> Rows:
    tiers = list(dict.fromkeys(span.tier for span in spans))
    by_speaker = defaultdict(list)
    for span in spans:
        by_speaker[span.file, span.speaker].append(span)
    sentences = {bound: inner for own in by_speaker.values() for bound, inner in _sentences(own).items()}
    table = [[*_HEADINGS, *tiers]]
    for number, bound in enumerate(sorted(sentences, key=lambda bound: (bound.file, bound.start)), 1):
        about = [bound.file, str(number), bound.speaker, str(bound.start), str(bound.end)]
        table += [[*about, *(cells.get(tier, "") for tier in tiers)] for cells in _rows(sentences[bound])]
    return table


def _rows(sentence: list[_Span]) -> list[dict[str, str]]:
    """What starts at one time shares a row. What the sentence has only once stands in its first row."""
    counts = Counter(span.tier for span in sentence)
    first = min((span.start for span in sentence if counts[span.tier] > 1), default=0)
    rows: dict[tuple[int, int], dict[str, str]] = defaultdict(dict)
    taken: Counter[tuple[str, int]] = Counter()  # words with no times of their own may all have their sentence's
    for span in sentence:
        start = span.start if counts[span.tier] > 1 else first
        rows[start, taken[span.tier, start]][span.tier] = span.value
        taken[span.tier, start] += 1
    return [rows[key] for key in sorted(rows)]
